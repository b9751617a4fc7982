import { blake2b } from '@noble/hashes/blake2.js'

/**
 * Returns the annotation keys under which Kopf stores the data of an id: the current form first, then the older form if
 * it differs. Kopf measures lengths in code points. It adds a suffix on a Deployment's ReplicaSets, because the
 * Deployment's own annotations are copied onto them.
 */
export function keysFor(prefix: string, id: string, isReplicaSetOfDeployment: boolean): string[] {
  const key = isReplicaSetOfDeployment ? `${id}-ofDRS` : id
  const safe = key.replaceAll('/', '.').replaceAll(/[<>]/g, '_')
  const points = Array.from(safe)
  const within = (room: number, hashed: string): string =>
    points.length <= room ? safe : `${points.slice(0, room - 7).join('')}-${digestOf(hashed)}`
  return [...new Set([within(63, key), within(62 - prefix.length, safe)])].map((name) => `${prefix}/${name}`)
}

/**
 * The digest length is a parameter of BLAKE2b, so truncating the 64-byte digest that Node.js offers would give a
 * different result.
 */
function digestOf(text: string): string {
  const digest = Buffer.from(blake2b(new TextEncoder().encode(text), { dkLen: 4 }))
  return digest.toString('base64').slice(0, 6).replaceAll('+', '-').replaceAll('/', '.')
}
