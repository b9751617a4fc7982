/**
 * Returns the shard of an object. The hash covers the namespace and name rather than the uid, for two reasons. A
 * recreated object lands in the same shard as its predecessor, and the mark on a child is enough to find its parent's
 * shard.
 * The hash must never change, because two releases run side by side during a rolling update.
 */
export function shardOf(
  { namespace = '', name }: { readonly namespace?: string; readonly name: string },
  shards: number,
): number {
  if (shards === 1) return 0
  const key = `${namespace}/${name}`
  // The hash is FNV-1a. Its low bits depend only on the low bits of the characters, so MurmurHash3's finalizer mixes
  // them afterwards.
  let hash = 0x811c9dc5
  for (let index = 0; index < key.length; index++) hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193)
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b)
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35)
  return ((hash ^ (hash >>> 16)) >>> 0) % shards
}
