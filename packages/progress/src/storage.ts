import { createHash } from 'node:crypto'
import { valueAt } from '@keelson/diff'
import { type DeepReadonly, isJsonObject, type Json, type JsonObject, type KubeObject } from '@keelson/patch'
import { MAX_STATE_BYTES } from './format.ts'

type Body = DeepReadonly<KubeObject>

/** Reads and writes the operator's serialised state at one place on an object, such as an annotation. */
export interface StateStorage {
  /** Describes where the state is kept, for error messages. */
  readonly location: string
  /** The advice in the error that is reported when the API server does not keep the state that was written. */
  readonly advice: string
  /** Returns the stored text, or undefined if the object has none. */
  read(body: Body): string | undefined
  /** Returns how many bytes of state fit on this object. */
  capacity(body: Body): number
  /** Returns the merge patch that stores `text` on this object. An undefined `text` removes the state. */
  patchFor(text: string | undefined, body: Body): JsonObject
}

/** Makes the storage of one operator for one kind. */
export type StorageFactory = (operator: string, kind: { readonly group: string; readonly kind: string }) => StateStorage

const MAX_ANNOTATION_BYTES = 256 * 1024

/**
 * The annotation that hides our state from Kopf operators. They ignore all annotations under a prefix that has an
 * annotation of this name, whatever its value.
 */
export const MARKER = { name: 'kopf-managed', value: 'keelson' } as const

/** The member of the status in which operators keep their state, each under its own name. */
export const STATUS_MEMBER = 'keelson'

/** Whether an annotation holds the state of any Keelson operator or apply set. */
export function isStateAnnotation(key: string): boolean {
  return /\/keelson-((state|set)\.[\da-z]+|child)$/.test(key)
}

export const annotationStorage: StorageFactory = (operator, { group, kind }) => {
  // Deployments copy their annotations onto their ReplicaSets, so each kind needs a key of its own.
  const key = `${operator}/keelson-state.${createHash('sha256').update(`${group}/${kind}`).digest('hex').slice(0, 8)}`
  const marker = `${operator}/${MARKER.name}`
  return {
    location: `the annotation ${key}`,
    advice: 'Look for a mutating webhook or policy that undoes it.',
    read: (body) => body.metadata.annotations?.[key],
    capacity(body): number {
      const { annotations = {} } = body.metadata
      let used = key.length + (marker in annotations ? 0 : marker.length + MARKER.value.length)
      for (const [name, value] of Object.entries(annotations))
        if (name !== key) used += name.length + Buffer.byteLength(value)
      return Math.max(0, Math.min(MAX_STATE_BYTES, MAX_ANNOTATION_BYTES - used))
    },
    patchFor(text, body): JsonObject {
      const annotations: JsonObject = { [key]: text ?? null }
      const mark = body.metadata.annotations?.[marker]
      if (text !== undefined && mark === undefined) annotations[marker] = MARKER.value
      if (text === undefined && mark === MARKER.value) annotations[marker] = null
      return { metadata: { annotations } }
    },
  }
}

export const statusStorage: StorageFactory = (operator) => ({
  location: `status.${STATUS_MEMBER}["${operator}"]`,
  advice: `Add status.${STATUS_MEMBER}, a map of strings, to the kind's schema, or keep the state in an annotation.`,
  read(body): string | undefined {
    const stored = valueAt(body, ['status', STATUS_MEMBER, operator])
    // A value that is not a string is corrupt state, and must not be mistaken for no state. 'null' reads as corrupt.
    return stored === undefined || typeof stored === 'string' ? stored : 'null'
  },
  capacity: () => MAX_STATE_BYTES,
  patchFor: (text) => ({ status: { [STATUS_MEMBER]: { [operator]: text ?? null } } }),
})

/**
 * Removes from a handler's patch any edit to the state of any Keelson operator. A handler would make such edits by
 * accident when it assigns the whole status or all annotations.
 */
export function sparingState(patch: JsonObject, body: Body): JsonObject {
  const isState = (key: string): boolean => isStateAnnotation(key) || key.endsWith(`/${MARKER.name}`)
  const status = withoutProtectedKeys(patch.status, body.status, (key) => key === STATUS_MEMBER)
  const metadata = isJsonObject(patch.metadata)
    ? defined({
        ...patch.metadata,
        annotations: withoutProtectedKeys(patch.metadata.annotations, body.metadata.annotations, isState),
      })
    : patch.metadata
  return defined({ ...patch, status, metadata }) ?? {}
}

function withoutProtectedKeys(
  edit: Json | undefined,
  held: unknown,
  isProtected: (key: string) => boolean,
): Json | undefined {
  if (!isJsonObject(held) || !Object.keys(held).some(isProtected)) return edit
  const members = edit === null ? Object.fromEntries(Object.keys(held).map((key) => [key, null])) : edit
  return isJsonObject(members)
    ? defined(Object.fromEntries(Object.entries(members).filter(([key]) => !isProtected(key))))
    : members
}

function defined(object: Record<string, Json | undefined>): JsonObject | undefined {
  const entries = Object.entries(object).filter((entry): entry is [string, Json] => entry[1] !== undefined)
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}
