import { createHash } from 'node:crypto'
import type { DeepReadonly, JsonObject, KubeObject } from '@keelson/patch'
import { MAX_STATE_BYTES } from './format.ts'

/** Where on an object the state's text lives. */
export interface StateStorage {
  /** For error messages. */
  readonly location: string
  read(body: DeepReadonly<KubeObject>): string | undefined
  /** How many bytes of state this object can take. */
  capacity(body: DeepReadonly<KubeObject>): number
  /** The merge patch that stores the text, or removes the state. */
  patchFor(text: string | undefined): JsonObject
}

const MAX_ANNOTATION_BYTES = 256 * 1024

/** Whether an annotation holds the state of any Keelson operator. */
export function isStateAnnotation(key: string): boolean {
  return /\/keelson-state\.[\da-z]+$/.test(key)
}

export function annotationStorage(operator: string, { group, kind }: { group: string; kind: string }): StateStorage {
  // Deployments copy their annotations onto their ReplicaSets, so each kind needs a key of its own.
  const key = `${operator}/keelson-state.${createHash('sha256').update(`${group}/${kind}`).digest('hex').slice(0, 8)}`
  return {
    location: `the annotation ${key}`,
    read: (body) => body.metadata.annotations?.[key],
    capacity(body): number {
      const others = Object.entries(body.metadata.annotations ?? {}).filter(([name]) => name !== key)
      const used = others.reduce((bytes, [name, value]) => bytes + name.length + Buffer.byteLength(value), key.length)
      return Math.max(0, Math.min(MAX_STATE_BYTES, MAX_ANNOTATION_BYTES - used))
    },
    patchFor: (text) => ({ metadata: { annotations: { [key]: text ?? null } } }),
  }
}
