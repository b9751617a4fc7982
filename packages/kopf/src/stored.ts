// Reads and removes what Kopf stores on an object.

import { isKopfsAnnotation, type HandledObject } from '@keelson/causation'
import { KeelsonError, parseJson } from '@keelson/contracts'
import { applyDiff, valueAt } from '@keelson/diff'
import { isJsonObject, type JsonObject } from '@keelson/patch'
import { isStateAnnotation, MARKER } from '@keelson/progress'
import { keysFor } from './keys.ts'
import type { StorageLayout } from './options.ts'

type Body = HandledObject['body']

export interface KopfRecord {
  /** The handler id under which the record was found. */
  readonly id: string
  readonly purpose: string | undefined
  readonly success: boolean
  readonly failure: boolean
  readonly started: string | undefined
  readonly delayed: string | undefined
  readonly retries: number
  readonly message: string | undefined
  /** The ids of the handler's sub-handlers, at any depth. */
  readonly subrefs: readonly string[]
}

function isOfDeployment({ kind, metadata }: Body): boolean {
  return kind === 'ReplicaSet' && (metadata.ownerReferences ?? []).some((owner) => owner.kind === 'Deployment')
}

function keysOn({ annotations }: StorageLayout, body: Body, id: string): string[] {
  return annotations ? keysFor(annotations.prefix, id, isOfDeployment(body)) : []
}

/** Reads the JSON object in the first of the annotations `keys` that exists, or otherwise in the field at `path`. */
function objectIn(body: Body, keys: readonly string[], path: readonly string[] | undefined): JsonObject | undefined {
  const key = keys.find((name) => body.metadata.annotations?.[name] !== undefined)
  const stored = key ? body.metadata.annotations?.[key] : path && valueAt(body, path)
  try {
    const value = typeof stored === 'string' ? parseJson(stored) : stored
    if (value === undefined || value === null || isJsonObject(value)) return value ?? undefined
  } catch {
    // The parser's message would quote the text, which for a Secret is its data.
  }
  throw new KeelsonError(
    `Cannot take over from Kopf: ${key ? `the annotation ${key}` : path?.join('.')} is not a JSON object. ` +
      'Mend it, or remove it to have that work done again.',
  )
}

export function lastHandledOf(layout: StorageLayout, body: Body): JsonObject | undefined {
  return objectIn(body, keysOn(layout, body, layout.annotations?.lastHandled ?? ''), layout.status?.lastHandled)
}

export function recordFor(layout: StorageLayout, body: Body, id: string): KopfRecord | undefined {
  // If the prefix is the operator's own domain, other annotations may share it. Only JSON objects can be records.
  const keys = keysOn(layout, body, id).filter((key) => body.metadata.annotations?.[key]?.startsWith('{'))
  const record = objectIn(body, keys, layout.status && [...layout.status.progress, id])
  if (!record) return undefined
  const { purpose, success, failure, started, delayed, retries, message, subrefs } = record
  return {
    id,
    purpose: textOf(purpose),
    success: success === true,
    failure: failure === true,
    started: timeOf(started),
    delayed: timeOf(delayed),
    retries: typeof retries === 'number' && Number.isSafeInteger(retries) ? Math.max(0, retries) : 0,
    // Kopf stores the message 'None' while a handler waits for its sub-handlers.
    message: message === 'None' ? undefined : textOf(message),
    subrefs: Array.isArray(subrefs) ? subrefs.flatMap((ref) => textOf(ref) ?? []) : [],
  }
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined
}

/** Older releases of Kopf wrote UTC timestamps without a time zone. */
function timeOf(value: unknown): string | undefined {
  const text = textOf(value) ?? ''
  const time = Date.parse(/(Z|[+-]\d\d:?\d\d)$/.test(text) ? text : `${text}Z`)
  return Number.isNaN(time) ? undefined : new Date(time).toISOString()
}

/** Returns the merge patch that removes all of Kopf's state, including the records of handlers that no longer exist. */
export function leftoversOn(
  layout: StorageLayout,
  { body, operator }: HandledObject,
  ids: readonly string[],
): JsonObject | undefined {
  const paths = [
    ...annotationsLeft(layout, body, operator, ids).map((key) => ['metadata', 'annotations', key]),
    ...fieldsLeft(layout, body),
  ]
  if (paths.length === 0) return undefined
  return applyDiff(
    {},
    paths.map((path) => ({ op: 'add', path, before: undefined, after: null })),
  ) as JsonObject
}

function annotationsLeft(layout: StorageLayout, body: Body, operator: string, ids: readonly string[]): string[] {
  if (!layout.annotations) return []
  const { prefix, lastHandled } = layout.annotations
  const marker = `${prefix}/${MARKER.name}`
  const all = Object.entries(body.metadata.annotations ?? {})
  const under = all.filter(([key]) => key.startsWith(`${prefix}/`) && key !== marker && !isStateAnnotation(key))
  if (under.length === 0) return []
  const fixed = [lastHandled, 'touch-dummy'].flatMap((id) => keysOn(layout, body, id))
  const isOwn = (key: string): boolean =>
    !isOfDeployment(body) || key.endsWith('-ofDRS') || ids.some((id) => keysOn(layout, body, id).includes(key))
  const left = under.filter(
    ([key, value]) => fixed.includes(key) || (isKopfsAnnotation(key.slice(prefix.length + 1), value) && isOwn(key)),
  )
  // If Kopf's prefix is our operator's name, the marker stays: it also hides our state from other Kopf operators.
  const dropsMarker =
    left.length > 0 && prefix !== operator && !isOfDeployment(body) && all.some(([key]) => key === marker)
  return [...left.map(([key]) => key), ...(dropsMarker ? [marker] : [])]
}

function fieldsLeft({ status }: StorageLayout, body: Body): (readonly string[])[] {
  if (!status) return []
  const left = [status.progress, status.lastHandled].filter((path) => valueAt(body, path) !== undefined)
  return left.map((path) => (path[1] === 'kopf' ? path.slice(0, 2) : path))
}
