/**
 * By name, so that a successor follows its predecessor, and a child's mark tells its parent's shard.
 * Releases run side by side in a rolling update, so this must never change.
 */
export function shardOf(
  { namespace = '', name }: { readonly namespace?: string; readonly name: string },
  shards: number,
): number {
  if (shards === 1) return 0
  const key = `${namespace}/${name}`
  // FNV-1a. Its low bits follow those of the characters, so MurmurHash3's last step stirs them.
  let hash = 0x811c9dc5
  for (let index = 0; index < key.length; index++) hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193)
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b)
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35)
  return ((hash ^ (hash >>> 16)) >>> 0) % shards
}
