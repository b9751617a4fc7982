// Converts our state into Kopf's records, so that a Kopf operator goes on where we are.

import { fromSeen, type HandledObject, hasChanged, isKopfsAnnotation, isSecret, watchedValue } from '@keelson/causation'
import { parseJson, stringifyJson } from '@keelson/contracts'
import { applyDiff, diff, formatPath, isEqual, valueAt } from '@keelson/diff'
import { isJsonObject, type Json, type JsonObject, toJson } from '@keelson/patch'
import { containsAll } from '@keelson/patch/internal'
import { mapValues, MARKER, NotKept, type Progress, type State } from '@keelson/progress'
import { ofKind } from '@keelson/registry'
import { leftoversOn, patchOf, type Path } from './leftovers.ts'
import type { StorageLayout } from './options.ts'
import { type Body, keysOn, kopfIdsOf } from './stored.ts'

export interface Handback {
  /** The merge patch that makes the object hold those records and no others. Undefined if it already does. */
  readonly patch: JsonObject | undefined
  /** What Kopf's records cannot express, as sentences. */
  readonly losses: readonly string[]
}

/** Stands for an old value of which we kept only a digest. It differs from any real value, so Kopf sees an update. */
const NOT_KEPT = '(not kept)'
/** Kubernetes allows 256 KiB for all annotations together. */
const MAX_ESSENCE_BYTES = 128 * 1024

/** `object.handlers` may be empty. The records then get our ids, and not those in `formerly`. */
export function toKopf(layout: StorageLayout, object: HandledObject, state: State): Handback {
  const { body } = object
  const losses: string[] = []
  const isCreating =
    !state.created && [state.create, state.update, state.field].some((records) => Object.keys(records).length > 0)
  const isNew = !state.created && ofKind(object.handlers, 'create').length > 0
  const essence = isCreating || isNew ? undefined : essenceFor(object, state, losses)
  const purpose = body.metadata.deletionTimestamp ? 'delete' : essence ? 'update' : 'create'
  const wanted = new Map<string, [Path, Json]>()
  const put = (path: Path, value: Json): void => void wanted.set(JSON.stringify(path), [path, value])
  const annotate = (prefixes: readonly string[], id: string, text: string): void => {
    for (const key of keysOn(prefixes, body, id)) if (LEGAL_KEY.test(key)) put(['metadata', 'annotations', key], text)
    for (const prefix of prefixes.filter((one) => !one.startsWith('kopf.') && one !== object.operator))
      put(['metadata', 'annotations', `${prefix}/${MARKER.name}`], 'yes')
  }

  if (essence) annotate(layout.prefixes.lastHandled, layout.key, `${stringifyJson(essence)}\n`)
  if (essence && layout.status && (layout.writesStatus || valueAt(body, layout.status.lastHandled)))
    put(layout.status.lastHandled, stringifyJson(essence))
  for (const [id, record] of recordsFor(object, state, purpose, losses)) {
    if (layout.status && (layout.writesProgress || valueAt(body, layout.status.progress)))
      put([...layout.status.progress, id], record)
    else annotate(layout.prefixes.progress, id, stringifyJson(record))
  }

  const stale = leftoversOn(layout, object).flatMap((path) =>
    path[0] === 'status' ? recordsInStatus(layout, body) : [path],
  )
  const edits = [
    ...stale.flatMap((path): [Path, Json][] => (wanted.has(JSON.stringify(path)) ? [] : [[path, null]])),
    ...[...wanted.values()].filter(([path, value]) => !isSame(valueAt(body, path), value)),
  ]
  return { patch: patchOf(edits), losses }
}

const LEGAL_KEY = /\/[a-z\d]([\w.-]*[a-z\d])?$/i

function recordsInStatus({ status }: StorageLayout, body: Body): Path[] {
  const progress = status && valueAt(body, status.progress)
  return status && isJsonObject(progress) ? Object.keys(progress).map((id) => [...status.progress, id]) : []
}

/** Kopf orders and escapes its JSON in its own way, so texts are compared by what they say. */
function isSame(held: unknown, wanted: Json): boolean {
  if (typeof held !== 'string' || typeof wanted !== 'string' || held === wanted)
    return containsAll(held as Json, wanted)
  try {
    return isEqual(parseJson(held), parseJson(wanted))
  } catch {
    return false
  }
}

const changeRecordsIn = (state: State): [kind: 'update' | 'field', id: string, Progress][] =>
  (['update', 'field'] as const).flatMap((kind) =>
    Object.entries(state[kind]).map(([id, progress]): ['update' | 'field', string, Progress] => [kind, id, progress]),
  )

/** Kopf has one last-handled essence for all handlers, so it gets the oldest value that any of ours has seen. */
function essenceFor(object: HandledObject, state: State, losses: string[]): JsonObject {
  const { body } = object
  const { metadata: _tags, ...content } = watchedValue(object, []) as JsonObject
  let essence: unknown = {
    ...content,
    metadata: { labels: body.metadata.labels, annotations: body.metadata.annotations },
  }
  const fields = [
    ...object.handlers.map(({ field }) => field),
    ...changeRecordsIn(state).map(([, , { field = [] }]) => field),
  ]
  // Kopf adds to its essence whatever field a handler names.
  const named = fields.filter(
    ([first, second]) =>
      first === 'status' || (first === 'metadata' && second !== 'labels' && second !== 'annotations'),
  )
  essence = applyDiff(
    essence,
    named.flatMap((path) => diff(undefined, valueAt(body, path)).map((item) => ({ ...item, path }))),
  )

  for (const [, id, progress] of changeRecordsIn(state)) {
    const { field = [] } = progress
    const current = watchedValue(object, field)
    const unseen = diff(current, fromSeen(object, progress, current)).map((item) => ({
      ...item,
      path: [...field, ...item.path],
      after: withoutDigests(item.after),
    }))
    const lost = unseen
      .filter(({ after }) => stringifyJson(after ?? null).includes(NOT_KEPT))
      .map(({ path }) => formatPath(path))
    if (lost.length > 0)
      losses.push(
        `Only a digest is left of the old ${lost.join(', ')}. Kopf's handlers get '${NOT_KEPT}' as the old value.`,
      )
    if (unseen.length === 0 && (progress.owed ?? progress.work))
      losses.push(`The handler '${id}' has unfinished work on a value that has not changed. Kopf will not call it.`)
    essence = applyDiff(essence, unseen)
  }

  const { metadata, ...rest } = toJson(essence) as JsonObject & { metadata?: { annotations?: Record<string, string> } }
  const annotations = Object.entries(metadata?.annotations ?? {}).filter(([key]) =>
    isInKopfsEssence(key, body, object.operator),
  )
  const tags = Object.entries({ ...metadata, annotations: Object.fromEntries(annotations) }).filter(
    ([, value]) => !isEqual(value, {}),
  )
  const whole = { ...rest, ...(tags.length > 0 && { metadata: Object.fromEntries(tags) }) } as JsonObject
  if (!isSecret(body) && Buffer.byteLength(stringifyJson(whole)) <= MAX_ESSENCE_BYTES) return whole
  losses.push(
    `Its content is ${isSecret(body) ? "a Secret's" : 'too large'}, and is not copied into an annotation. Kopf will call its update handlers once.`,
  )
  return {}
}

function withoutDigests(value: unknown): unknown {
  if (value instanceof NotKept) return NOT_KEPT
  return isJsonObject(value) ? mapValues(value, withoutDigests) : value
}

function isInKopfsEssence(key: string, { metadata }: Body, operator: string): boolean {
  const [prefix = ''] = key.split('/')
  const isHidden =
    /(^|\.)kopf\.zalando\.org$/.test(prefix) || metadata.annotations?.[`${prefix}/${MARKER.name}`] !== undefined
  const isKopfs =
    prefix.startsWith('kopf.') && isKopfsAnnotation(key.slice(prefix.length + 1), metadata.annotations?.[key] ?? '')
  return (
    !isHidden &&
    !isKopfs &&
    !key.startsWith(`${operator}/keelson-state.`) &&
    key !== 'kubectl.kubernetes.io/last-applied-configuration'
  )
}

/** Lists the handlers and steps that have succeeded in the cycle that Kopf will see, so that it does not run them again. */
function recordsFor(
  object: HandledObject,
  state: State,
  purpose: 'create' | 'update' | 'delete',
  losses: string[],
): [string, JsonObject][] {
  const changes = changeRecordsIn(state).filter(([kind]) => kind === 'field' || purpose === 'update')
  const isBehind = (progress: Progress): boolean => hasChanged(object, progress)
  if (purpose === 'update' && !changes.some(([, , progress]) => isBehind(progress))) return []
  const own =
    purpose === 'update' ? [] : Object.entries(state[purpose]).map(([id, progress]) => [purpose, id, progress] as const)
  return [...own, ...(purpose === 'delete' ? [] : changes)].flatMap(([kind, id, progress]) => {
    const { field = [], done, work } = progress
    const handler = object.handlers.find((one) => one.kind === kind && one.id === id)
    const isDone = kind === purpose && kind !== 'update' ? done === true : !isBehind(progress)
    const steps = isDone ? [] : Object.entries(work?.steps ?? {})
    if (!handler && (isDone || steps.length > 0))
      losses.push(
        `Kopf runs '${id}' again unless it knows the handler by that id. Pass the operator's file to use its 'formerly'.`,
      )
    if (steps.length > 0)
      losses.push(
        `Kopf skips the finished steps of '${id}' only if its sub-handlers have the same ids or function names, and does not get their results.`,
      )
    const success = { purpose, retries: 1, success: true, failure: false }
    const names = kopfIdsOf(handler ?? { id, formerly: [], field })
    // A sub-handler without an explicit id goes by its function's qualified name.
    const ofSteps = names.flatMap((name) =>
      steps.flatMap(([step]) => [`${name}/${step}`, `${name}/${name.split('/')[0]}.<locals>.${step}`]),
    )
    // We cannot tell which of these ids Kopf uses. At the end of its cycle it removes all that are in `subrefs`.
    const progressRecord = { ...success, ...(!isDone && { retries: 0, success: false }) }
    const records = names.map((name): [string, JsonObject] => [
      name,
      { ...progressRecord, subrefs: [...names.filter((other) => other !== name), ...ofSteps] },
    ])
    return isDone || steps.length > 0
      ? [...records, ...ofSteps.map((name): [string, JsonObject] => [name, success])]
      : []
  })
}
