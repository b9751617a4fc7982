// What update and field handlers have seen, and whether they are owed a call.

import { KeelsonError, PermanentError } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { NotKept, type Progress } from '@keelson/progress'
import { filtersChanges, matchesChange, type PlannedHandler } from '@keelson/registry'
import { describeChange } from './change.ts'
import type { Situation } from './situation.ts'
import { fromSeen, type Subject, targetOf, toSeen, watchedValue } from './watched.ts'

export function hasChanged(subject: Subject, progress: Progress): boolean {
  const current = watchedValue(subject, progress.field ?? [])
  return !isEqual(fromSeen(subject, progress, current), current)
}

export function isOwed(subject: Subject, progress: Progress): boolean {
  return progress.owed === true || progress.work !== undefined || hasChanged(subject, progress)
}

/** The handler takes the body as it is, with no call. */
export function newBaseline(subject: Subject, { field }: PlannedHandler, old?: Progress): Progress {
  const fresh = {
    field: field.length > 0 ? field : undefined,
    seen: toSeen(subject, field, watchedValue(subject, field)),
  }
  if (!old) return fresh
  return { ...old, ...fresh, serial: (old.serial ?? 0) + 1, work: undefined, owed: undefined, initial: undefined }
}

/** A field handler's record on a new object: it has seen nothing. */
export function emptyBaseline(subject: Subject, { field }: PlannedHandler): Progress {
  return { field, initial: watchedValue(subject, field) === undefined ? undefined : true }
}

/** An edit that overtakes an unfinished update starts it afresh. If a step had succeeded, even a revert needs a call. */
export function unlessOvertaken(subject: Subject, progress: Progress): Progress {
  const { work, serial = 0, field = [] } = progress
  if (!work || work.target === targetOf(subject, field)) return progress
  return { ...progress, serial: serial + 1, work: undefined, owed: work.steps ? true : progress.owed }
}

/** Whether the handler's filters want the change from what it has seen. One that needs a value that was not kept does. */
export function wantsChange(situation: Situation, handler: PlannedHandler, progress: Progress): boolean {
  if (!filtersChanges(handler)) return true
  const after = watchedValue(situation, handler.field)
  const before = fromSeen(situation, progress, after)
  const context = describeChange({ ...situation.contextOf(handler) }, { handler, before, after })
  // A digest can still be compared with a value that the filter spells out.
  const { from, value } = handler.filters
  const named = from ?? value
  const isLiteral = named !== undefined && typeof named !== 'function' && typeof named !== 'symbol'
  const comparable = before instanceof NotKept && isLiteral ? fromSeen(situation, progress, named) : before
  try {
    return matchesChange(handler, context, comparable)
  } catch (error) {
    if (error instanceof KeelsonError && error.cause instanceof PermanentError) return true
    throw error
  }
}
