// Turns Kopf's records and its one last-handled essence into our state.

import {
  emptyBaseline,
  isSecret,
  newBaseline,
  type Migration,
  type Predecessor,
  type HandledObject,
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
import { type PlannedHandler, watchesChanges } from '@keelson/registry'
import { type KopfOptions, type Layout, layoutOf, peeringOf } from './options.ts'
import { type KopfRecord, lastHandledOf, leftoversOn, recordFor } from './stored.ts'

/**
 * Goes on from whatever a Kopf operator left on the objects. Give the handlers Kopf's ids, or name those in `formerly`.
 *
 * @example
 * createOperator({ name: 'databases.example.com', migrate: fromKopf() })
 */
export function fromKopf(options: KopfOptions = {}): Migration {
  const layout = layoutOf(options)
  const kopf: Predecessor = {
    name: 'Kopf',
    finalizer: layout.finalizer,
    peering: peeringOf(options),
    read: (handledObject) => stateFrom(layout, handledObject),
    leftovers: (handledObject) => leftoversOn(layout, handledObject, handledObject.handlers.flatMap(kopfIdsOf)),
  }
  return kopf
}

/** Kopf appends a handler's field to its id. The bare id may be that of another handler on the same function. */
function kopfIdsOf({ id, formerly, field }: PlannedHandler): string[] {
  const suffix = field.length > 0 ? `/${field.join('.')}` : ''
  return [id, ...formerly].map((name) => (name.endsWith(suffix) ? name : name + suffix))
}

function stateFrom(layout: Layout, handledObject: HandledObject): State | undefined {
  const { body } = handledObject
  const essence = lastHandledOf(layout, body)
  const cause = body.metadata.deletionTimestamp ? 'delete' : essence ? 'update' : 'create'
  const handled = essence && { ...handledObject, body: bodyFrom(layout, handledObject, essence) }
  let state: State = { ...freshState(body), created: essence ? true : undefined }
  let hasRecords = false

  for (const handler of handledObject.handlers) {
    // Kopf shares one record between the causes of an id, and a success of another cause must not count.
    const isInCycle = handler.kind === cause || handler.kind === 'field'
    const found = isInCycle ? kopfIdsOf(handler).map((id) => recordFor(layout, body, id)) : []
    const record = found.find((candidate) => candidate && (candidate.purpose ?? cause) === cause)
    hasRecords ||= record !== undefined
    const work = record && !record.success ? workFrom(layout, handledObject, handler, record) : undefined
    let progress: Progress | undefined = record && (work ? { work } : { done: true })
    if (watchesChanges(handler)) progress = baselineFrom(handledObject, handled, handler, record, work)
    if (progress) state = withProgress(state, handler.kind, handler.id, progress)
  }
  return essence || hasRecords ? state : undefined
}

/** The object as Kopf last handled it. */
function bodyFrom({ ignored }: Layout, { body }: HandledObject, essence: JsonObject): HandledObject['body'] {
  const {
    apiVersion,
    kind,
    metadata: { name, namespace, uid },
  } = body
  const old = { ...essence, apiVersion, kind, metadata: { name, namespace, uid, ...(essence.metadata as JsonObject) } }
  // Kopf leaves out all annotations under a marked prefix, the user's too.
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
  handledObject: HandledObject,
  handled: HandledObject | undefined,
  handler: PlannedHandler,
  record: KopfRecord | undefined,
  work: Work | undefined,
): Progress | undefined {
  if (!handled && handler.kind === 'update') return undefined
  const old = handled ? newBaseline(handled, handler) : emptyBaseline(handledObject, handler)
  if (!record) return old
  // A record with no change to go with it is from an edit that was reverted, and nothing has undone its work.
  const isReverted = handled && targetOf(handled, handler.field) === targetOf(handledObject, handler.field)
  if (isReverted) return { ...old, owed: record.success || work?.steps ? true : undefined }
  // Kopf does not record which value a handler saw, so it is taken to be the present one.
  return record.success ? newBaseline(handledObject, handler) : { ...old, work }
}

function workFrom(layout: Layout, handledObject: HandledObject, handler: PlannedHandler, record: KopfRecord): Work {
  const { body } = handledObject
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
    target: targetOf(handledObject, watchedPath(handler)),
    ...failuresFrom(handledObject, record),
    steps: entries(
      children.filter(({ success }) => success),
      ({ id }) => ({ result: resultOf(handledObject, id) }),
    ),
    failingSteps: entries(
      children.filter(({ success }) => !success),
      (child) => failuresFrom(handledObject, child),
    ),
  }
}

/** Kopf keeps what a sub-handler returned in the status. A step's result may be 4 KiB. */
function resultOf({ body }: HandledObject, id: string): Json | undefined {
  const result = valueAt(body, ['status', id]) as Json | undefined
  return Buffer.byteLength(stringifyJson(result ?? null)) <= 4096 ? result : undefined
}

function failuresFrom({ body }: HandledObject, { started, retries, message, delayed, failure }: KopfRecord): Failures {
  const error = message === undefined ? undefined : isSecret(body) ? 'It failed under Kopf.' : shorten(message)
  return { started, attempts: retries, error, ...(failure ? { failed: true } : { retryAt: delayed }) }
}
