// A baseline is the value at the last success of an update or field handler. The handler is due when the value differs.

import { KeelsonError, PermanentError } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { NotKept, type Progress } from '@keelson/progress'
import { filtersChanges, matchesChange, type PlannedHandler } from '@keelson/registry'
import { describeChange } from './change.ts'
import type { PlanInput } from './plan-types.ts'
import { fromSeen, type Snapshot, targetOf, toSeen, watchedValue } from './watched.ts'

export function hasChanged(snapshot: Snapshot, progress: Progress): boolean {
  const current = watchedValue(snapshot, progress.field ?? [])
  return !isEqual(fromSeen(snapshot, progress, current), current)
}

/** Whether the handler needs a call: its value has changed, or earlier work on it is unfinished. */
export function isOwed(snapshot: Snapshot, progress: Progress): boolean {
  return progress.owed === true || progress.work !== undefined || hasChanged(snapshot, progress)
}

/** Makes the present value the handler's baseline, without calling the handler. */
export function newBaseline(snapshot: Snapshot, { field }: PlannedHandler, old?: Progress): Progress {
  const fresh = {
    field: field.length > 0 ? field : undefined,
    seen: toSeen(snapshot, field, watchedValue(snapshot, field)),
  }
  if (!old) return fresh
  return { ...old, ...fresh, serial: (old.serial ?? 0) + 1, work: undefined, owed: undefined, initial: undefined }
}

/** Whether a handler's baseline still applies. It does in another API version only if the value reads the same there. */
export function isComparable(input: PlanInput, old: Progress, { field }: PlannedHandler): boolean {
  const { body, formerBody, state } = input
  if (!isEqual(old.field ?? [], field)) return false
  if (state.object.apiVersion === body.apiVersion) return true
  return (
    formerBody !== undefined && isEqual(watchedValue({ ...input, body: formerBody }, field), watchedValue(input, field))
  )
}

/**
 * Replaces a baseline that no longer applies. A change that the handler had yet to finish in the former API version
 * cannot be described in the new one, but it still gets its call.
 */
export function replacedBaseline(input: PlanInput, handler: PlannedHandler, old: Progress): Progress {
  const { body, formerBody, state } = input
  const isUnfinished =
    state.object.apiVersion !== body.apiVersion &&
    (formerBody ? isOwed({ ...input, body: formerBody }, old) : (old.work ?? old.owed))
  return { ...newBaseline(input, handler, old), ...(isUnfinished && { owed: true }) }
}

/** The record of a field handler on a new object. It has no baseline, so the first value counts as a change. */
export function emptyBaseline(snapshot: Snapshot, { field }: PlannedHandler): Progress {
  return { field, initial: watchedValue(snapshot, field) === undefined ? undefined : true }
}

/** Drops unfinished work if its value has been edited since. If a step had succeeded, even a revert then needs a call. */
export function unlessOvertaken(snapshot: Snapshot, progress: Progress): Progress {
  const { work, serial = 0, field = [] } = progress
  if (!work || work.target === targetOf(snapshot, field)) return progress
  return { ...progress, serial: serial + 1, work: undefined, owed: work.steps ? true : progress.owed }
}

/** A field handler is called for a creation, an update or a deletion. Any other handler's reason is its kind. */
export function reasonFor(
  { body, state }: Pick<PlanInput, 'body' | 'state'>,
  { kind }: PlannedHandler,
  { initial }: Progress,
): PlannedHandler['kind'] {
  if (kind !== 'field') return kind
  return body.metadata.deletionTimestamp ? 'delete' : initial || !state.created ? 'create' : 'update'
}

/** Whether the change from the baseline passes the filters. A filter that reads a value stored only as a digest passes. */
export function wantsChange(input: PlanInput, handler: PlannedHandler, progress: Progress): boolean {
  if (!filtersChanges(handler)) return true
  const after = watchedValue(input, handler.field)
  const before = fromSeen(input, progress, after)
  const context = describeChange(
    { ...input.contextOf(handler), reason: reasonFor(input, handler, progress) },
    { handler, before, after },
  )
  // A digest can still be compared with a value that the filter spells out.
  const { from, value } = handler.filters
  const named = from ?? value
  const isLiteral = named !== undefined && typeof named !== 'function' && typeof named !== 'symbol'
  const comparable = before instanceof NotKept && isLiteral ? fromSeen(input, progress, named) : before
  try {
    return matchesChange(handler, context, comparable)
  } catch (error) {
    if (error instanceof KeelsonError && error.cause instanceof PermanentError) return true
    throw error
  }
}
