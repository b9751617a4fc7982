import { createHash } from 'node:crypto'
import { valueAt } from '@keelson/diff'
import { type DeepReadonly, isJsonObject, type Json, type JsonObject, type KubeObject } from '@keelson/patch'
import { MAX_STATE_BYTES } from './format.ts'

type Body = DeepReadonly<KubeObject>

/** Where on an object the state's text lives. */
export interface StateStorage {
  /** For error messages. */
  readonly location: string
  /** What to do if the server does not keep what was written. */
  readonly advice: string
  read(body: Body): string | undefined
  /** How many bytes of state this object can take. */
  capacity(body: Body): number
  /** The merge patch that stores the text on this body, or removes the state. */
  patchFor(text: string | undefined, body: Body): JsonObject
}

/** Makes the storage of one operator for one kind. */
export type StorageFactory = (operator: string, kind: { readonly group: string; readonly kind: string }) => StateStorage

const MAX_ANNOTATION_BYTES = 256 * 1024

/** Kopf operators ignore all annotations under a prefix that has this one. They do not look at its value. */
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
      const others = Object.entries({ [marker]: MARKER.value, ...body.metadata.annotations, [key]: '' })
      const used = others.reduce((bytes, [name, value]) => bytes + name.length + Buffer.byteLength(value), 0)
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
    // Anything else is damaged state, which must not pass for none.
    return stored === undefined || typeof stored === 'string' ? stored : 'null'
  },
  capacity: () => MAX_STATE_BYTES,
  patchFor: (text) => ({ status: { [STATUS_MEMBER]: { [operator]: text ?? null } } }),
})

/** A handler's patch without what it does to any operator's state, as it would by assigning a whole status or annotations. */
export function sparingState(patch: JsonObject, body: Body): JsonObject {
  const isState = (key: string): boolean => isStateAnnotation(key) || key.endsWith(`/${MARKER.name}`)
  const status = sparing(patch.status, body.status, (key) => key === STATUS_MEMBER)
  const metadata = isJsonObject(patch.metadata)
    ? defined({
        ...patch.metadata,
        annotations: sparing(patch.metadata.annotations, body.metadata.annotations, isState),
      })
    : patch.metadata
  return defined({ ...patch, status, metadata }) ?? {}
}

function sparing(edit: Json | undefined, held: unknown, isSpared: (key: string) => boolean): Json | undefined {
  if (!isJsonObject(held) || !Object.keys(held).some(isSpared)) return edit
  const members = edit === null ? Object.fromEntries(Object.keys(held).map((key) => [key, null])) : edit
  return isJsonObject(members)
    ? defined(Object.fromEntries(Object.entries(members).filter(([key]) => !isSpared(key))))
    : members
}

function defined(object: Record<string, Json | undefined>): JsonObject | undefined {
  const entries = Object.entries(object).filter((entry): entry is [string, Json] => entry[1] !== undefined)
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}
