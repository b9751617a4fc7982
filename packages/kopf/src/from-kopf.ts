// Converts what Kopf stored on an object into our state. Kopf keeps a progress record for each handler, and a single
// last-handled essence for the whole object.

import {
  emptyBaseline,
  type HandledObject,
  isSecret,
  type Migration,
  newBaseline,
  type Predecessor,
  shorten,
  targetOf,
  watchedPath,
} from '@keelson/causation'
import { stringifyJson } from '@keelson/contracts'
import { applyDiff, valueAt } from '@keelson/diff'
import type { Json, JsonObject } from '@keelson/patch'
import {
  type Failures,
  freshState,
  MARKER,
  type Progress,
  type State,
  withProgress,
  type Work,
} from '@keelson/progress'
import { ofKind, type PlannedHandler, watchesChanges } from '@keelson/registry'
import { wasEditedSince } from './edit-times.ts'
import { leftoversOn, patchOf } from './leftovers.ts'
import { type KopfOptions, peeringOf, type StorageLayout, storageLayoutOf } from './options.ts'
import { doubtAbout, unknownFinalizerOn } from './signs.ts'
import { kopfIdsOf, type KopfRecord, lastHandledOf, recordFor, straysOn } from './stored.ts'
import { toKopf } from './to-kopf.ts'

/**
 * Makes the operator continue from the state that a Kopf operator left on the objects. Give each handler the id that it
 * had in Kopf, or list that id in the handler's `formerly` option.
 *
 * @example
 * createOperator({ name: 'databases.example.com', migrate: fromKopf() })
 */
export function fromKopf(options: KopfOptions = {}): Migration {
  const layout = storageLayoutOf(options)
  const peering = peeringOf(options)
  const kopf: Predecessor = {
    name: 'Kopf',
    finalizer: layout.finalizer,
    peering,
    statusFields: [...new Set([layout.status?.progress[1], layout.status?.lastHandled[1]])].filter(
      (name) => name !== undefined,
    ),
    read: (object) => stateFrom(layout, object),
    doubt: (object, found) => doubtAbout(layout, object, found),
    obstacle: (object) => unknownFinalizerOn(layout, object),
    strays: (object) => straysOn(layout, object).map(({ name }) => name),
    leftovers: (object) => patchOf(leftoversOn(layout, object).map((path) => [path, null])),
    handBack: (object, state) => toKopf(layout, object, state),
  }
  return kopf
}

function stateFrom(layout: StorageLayout, object: HandledObject): State | undefined {
  const { body } = object
  const essence = lastHandledOf(layout, body)
  const cause = body.metadata.deletionTimestamp ? 'delete' : essence ? 'update' : 'create'
  const handled = essence && { ...object, body: bodyFrom(layout, object, essence) }
  let state: State = { ...freshState(body), created: essence ? true : undefined }
  let hasRecords = false
  /** When the first of the create handlers that have succeeded did so. */
  const createdAt = ofKind(object.handlers, 'create')
    .flatMap(kopfIdsOf)
    .flatMap((id) => (cause === 'create' && recordFor(layout, body, id)?.stopped) || [])
    .toSorted()[0]

  for (const handler of object.handlers) {
    // Kopf keeps one record per id for all causes (create, update, delete). A success for another cause must not count.
    const isInCycle = handler.kind === cause || handler.kind === 'field'
    const found = isInCycle ? kopfIdsOf(handler).map((id) => recordFor(layout, body, id)) : []
    // A field handler is the exception, because it runs under every cause.
    const record = found.find((one) => one && (handler.kind === 'field' || (one.purpose ?? cause) === cause))
    hasRecords ||= record !== undefined
    const work = record && !record.success ? workFrom(layout, object, handler, record) : undefined
    let progress: Progress | undefined = record && (work ? { work } : { done: true })
    if (watchesChanges(handler)) progress = baselineFrom(object, handled, handler, record, work)
    // Kopf would never show anyone an edit that was made in the middle of a creation.
    if (handler.kind === 'update' && wasEditedSince(body, handler.field, createdAt))
      progress = { ...newBaseline(object, handler), owed: true }
    if (progress) state = withProgress(state, handler.kind, handler.id, progress)
  }
  return essence || hasRecords ? state : undefined
}

/** Rebuilds the object as it was when Kopf last handled it. */
function bodyFrom({ ignored }: StorageLayout, { body }: HandledObject, essence: JsonObject): HandledObject['body'] {
  const {
    apiVersion,
    kind,
    metadata: { name, namespace, uid },
  } = body
  const old = { ...essence, apiVersion, kind, metadata: { name, namespace, uid, ...(essence.metadata as JsonObject) } }
  // Kopf's essence omits all annotations under a prefix that has the `kopf-managed` marker, including the user's. Their
  // present values count as handled, like those of the ignored fields.
  const annotations = body.metadata.annotations ?? {}
  const hidden = Object.keys(annotations).filter((key) => `${key.split('/')[0]}/${MARKER.name}` in annotations)
  const kept = [...ignored, ...hidden.map((key) => ['metadata', 'annotations', key])].filter(
    (path) => valueAt(body, path) !== undefined,
  )
  return applyDiff(
    old,
    kept.map((path) => ({ op: 'add', path, before: undefined, after: valueAt(body, path) })),
  ) as HandledObject['body']
}

function baselineFrom(
  object: HandledObject,
  handled: HandledObject | undefined,
  handler: PlannedHandler,
  record: KopfRecord | undefined,
  work: Work | undefined,
): Progress | undefined {
  if (!handled && handler.kind === 'update') return undefined
  const old = handled ? newBaseline(handled, handler) : emptyBaseline(object, handler)
  if (!record) return old
  // If there is a record but the value is unchanged, the record is from an edit that was reverted. Nothing has undone
  // the work for that edit, so the handler is owed a call if it did any.
  const isReverted = handled && targetOf(handled, handler.field) === targetOf(object, handler.field)
  if (isReverted) return { ...old, owed: record.success || work?.steps ? true : undefined }
  // Kopf does not record which value a handler saw. It was the present one, unless that was written later.
  const isCurrent = record.success && !wasEditedSince(object.body, handler.field, record.stopped)
  return isCurrent ? newBaseline(object, handler) : { ...old, work }
}

function workFrom(layout: StorageLayout, object: HandledObject, handler: PlannedHandler, record: KopfRecord): Work {
  const { body } = object
  const children = record.subrefs
    .flatMap((id) => recordFor(layout, body, id) ?? [])
    .filter(({ id, purpose }) => id.startsWith(`${record.id}/`) && (purpose ?? record.purpose) === record.purpose)
  const entries = <Value>(
    records: KopfRecord[],
    valueOf: (child: KopfRecord) => Value,
  ): Record<string, Value> | undefined =>
    records.length > 0
      ? Object.fromEntries(records.map((child) => [child.id.slice(record.id.length + 1), valueOf(child)]))
      : undefined
  return {
    target: targetOf(object, watchedPath(handler)),
    ...failuresFrom(object, record),
    steps: entries(
      children.filter(({ success }) => success),
      ({ id }) => ({ result: resultOf(object, id) }),
    ),
    failingSteps: entries(
      children.filter(({ success }) => !success),
      (child) => failuresFrom(object, child),
    ),
  }
}

/** Reads a sub-handler's result, which Kopf keeps in the status. A result over the 4 KiB limit of a step is dropped. */
function resultOf({ body }: HandledObject, id: string): Json | undefined {
  const result = valueAt(body, ['status', id]) as Json | undefined
  return Buffer.byteLength(stringifyJson(result ?? null)) <= 4096 ? result : undefined
}

function failuresFrom({ body }: HandledObject, { started, retries, message, delayed, failure }: KopfRecord): Failures {
  const error = message === undefined ? undefined : isSecret(body) ? 'It failed under Kopf.' : shorten(message)
  return { started, attempts: retries, error, ...(failure ? { failed: true } : { retryAt: delayed }) }
}
