// Reads and removes what Kopf stores on an object.

import type { HandledObject } from '@keelson/causation'
import { KeelsonError, parseJson, stringifyJson } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import { isJsonObject, type JsonObject } from '@keelson/patch'
import type { PlannedHandler } from '@keelson/registry'
import { keysFor } from './keys.ts'
import type { StorageLayout } from './options.ts'

export type Body = HandledObject['body']

export interface KopfRecord {
  /** The handler id under which the record was found. */
  readonly id: string
  readonly purpose: string | undefined
  readonly success: boolean
  readonly failure: boolean
  readonly started: string | undefined
  readonly stopped: string | undefined
  readonly delayed: string | undefined
  readonly retries: number
  readonly message: string | undefined
  /** The ids of the handler's sub-handlers, at any depth. */
  readonly subrefs: readonly string[]
}

export function isOfDeployment({ kind, metadata }: Body): boolean {
  return kind === 'ReplicaSet' && (metadata.ownerReferences ?? []).some((owner) => owner.kind === 'Deployment')
}

export function keysOn(prefixes: readonly string[], body: Body, id: string): string[] {
  return prefixes.flatMap((prefix) => keysFor(prefix, id, isOfDeployment(body)))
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
  return objectIn(body, keysOn(layout.prefixes.lastHandled, body, layout.key), layout.status?.lastHandled)
}

export function recordFor(layout: StorageLayout, body: Body, id: string): KopfRecord | undefined {
  // If the prefix is the operator's own domain, other annotations may share it. Only JSON objects can be records.
  const keys = keysOn(layout.prefixes.progress, body, id).filter((key) =>
    body.metadata.annotations?.[key]?.startsWith('{'),
  )
  const record = objectIn(body, keys, layout.status && [...layout.status.progress, id])
  if (!record) return undefined
  const { purpose, success, failure, started, stopped, delayed, retries, message, subrefs } = record
  return {
    id,
    purpose: textOf(purpose),
    success: success === true,
    failure: failure === true,
    started: timeOf(started),
    stopped: timeOf(stopped),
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

/**
 * Returns the ids under which Kopf may have recorded a handler. Kopf appends a handler's field to its id. The id
 * without the field is not tried, because it may belong to another handler on the same function.
 */
export function kopfIdsOf({ id, formerly, field }: Pick<PlannedHandler, 'id' | 'formerly' | 'field'>): string[] {
  const suffix = field.length > 0 ? `/${field.join('.')}` : ''
  return [id, ...formerly].map((name) => (name.endsWith(suffix) ? name : name + suffix))
}

/** Whether a value is one of Kopf's progress records, as an object or as its text. */
export function isRecord(value: unknown): boolean {
  if (typeof value === 'string')
    return /^\{"(started|stopped|delayed|purpose|retries)":.*"(retries|success)":/s.test(value)
  return isJsonObject(value) && ('retries' in value || 'success' in value)
}

/** A progress record, named by its annotation or by its field in the status. */
export interface Stray {
  readonly name: string
  readonly isOfCreation: boolean
}

/** Lists the records in the configured storages that belong to none of the handlers, or of their sub-handlers. */
export function straysOn(layout: StorageLayout, { body, handlers }: HandledObject): Stray[] {
  const own = handlers.flatMap(kopfIdsOf)
  const ids = new Set([...own, ...own.flatMap((id) => recordFor(layout, body, id)?.subrefs ?? [])])
  const keys = new Set([...ids].flatMap((id) => keysOn(layout.prefixes.progress, body, id)))
  const inAnnotations = Object.entries(body.metadata.annotations ?? {}).filter(
    ([key]) =>
      layout.prefixes.progress.includes(key.split('/')[0] ?? '') &&
      !keys.has(key) &&
      (!isOfDeployment(body) || key.endsWith('-ofDRS')),
  )
  const progress = layout.status && valueAt(body, layout.status.progress)
  const inStatus = Object.entries(isJsonObject(progress) ? progress : {}).filter(([id]) => !ids.has(id))
  return [...inAnnotations, ...inStatus].flatMap(([name, value]) => {
    const text = typeof value === 'string' ? value : stringifyJson(value)
    return isRecord(value) ? { name, isOfCreation: !/"purpose":"(?!create")/.test(text) } : []
  })
}
