import { blake2b } from '@noble/hashes/blake2.js'

/**
 * The annotations in which Kopf keeps what belongs to an id: the present form first, then the older one if it differs.
 * Kopf counts code points, and marks the keys of a Deployment's ReplicaSets, onto which the Deployment's are copied.
 */
export function keysFor(prefix: string, id: string, isReplicaSetOfDeployment: boolean): string[] {
  const key = isReplicaSetOfDeployment ? `${id}-ofDRS` : id
  const safe = key.replaceAll('/', '.').replaceAll(/[<>]/g, '_')
  const points = Array.from(safe)
  const within = (room: number, hashed: string): string =>
    points.length <= room ? safe : `${points.slice(0, room - 7).join('')}-${digestOf(hashed)}`
  return [...new Set([within(63, key), within(62 - prefix.length, safe)])].map((name) => `${prefix}/${name}`)
}

/** The length is a parameter of BLAKE2b, so this is not the start of the long digest that Node.js offers. */
function digestOf(text: string): string {
  const digest = Buffer.from(blake2b(new TextEncoder().encode(text), { dkLen: 4 }))
  return digest.toString('base64').slice(0, 6).replaceAll('+', '-').replaceAll('/', '.')
}
