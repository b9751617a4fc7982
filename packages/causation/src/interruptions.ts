// Decides when a call that is running must stop. A call keeps the body that it began with, but a pause stops it between
// its steps, and a deletion aborts it. A cleanup cannot be undone, so any edit stops it too, and it starts again.

import { backoffDelay, type StopReason } from '@keelson/contracts'
import { NO_ENTRIES } from '@keelson/progress'
import { type Handler, isCleanup } from '@keelson/registry'
import type { Moment } from './failures.ts'
import { overridesOf } from './overrides.ts'
import type { OwnPatch } from './own-writes.ts'
import type { Intent, Task } from './plan-types.ts'
import { handlerKey, type VolatileState } from './volatile.ts'
import { type Body, keepsContent, type Snapshot } from './watched.ts'

/** A cleanup may be restarted this many times in a row, without storing anything, before it backs off. */
const FREE_RESTARTS = 3

/** Whether the handler is a cleanup that the user can call off by making the object fail its filters. */
export function endsOnMismatch(handler: Handler): boolean {
  return isCleanup(handler) && !handler.outlastsMismatch
}

/** Whether the handler is a cleanup without a finalizer, which is still called after its object has gone. */
export function outlivesObject(handler: Handler): boolean {
  return isCleanup(handler) && !handler.needsFinalizer
}

/**
 * Whether a call must not begin on a cached body. An edit that calls off a cleanup may have been made while the watch
 * was late. Only the first attempt of a cleanup without filters is spared the read.
 */
export function needsFreshBody({ handler, work }: Task): boolean {
  if (!isCleanup(handler)) return false
  const { labels, annotations, when } = handler.filters
  return work !== undefined || when !== undefined || handler.field.length + labels.length + annotations.length > 0
}

/**
 * Returns the reason, if any, why a call must not begin its next step. `writes` are the call's own writes so far, and
 * `matches` tells whether a body passes the handler's filters.
 */
export async function reasonToStop(
  task: Task,
  writes: readonly OwnPatch[],
  newest: Body,
  matches: (body: Body) => Promise<boolean>,
): Promise<StopReason | undefined> {
  if (overridesOf(newest, task.operator).isPaused) return 'paused'
  if (!isCleanup(task.handler)) return undefined
  // Whatever differs across a gap between our own writes is someone else's edit.
  const isEdited = [task.body, ...writes.map(({ after }) => after)].some(
    (before, at) => !keepsContent(task, { before, after: writes[at]?.before ?? newest }),
  )
  if (endsOnMismatch(task.handler) && !(await matches(newest))) return 'mismatch'
  return isEdited ? 'edited' : undefined
}

/** Whether the news that the object is being deleted aborts a call. A call that began during the deletion goes on. */
export function isAbortedByDeletion({ body, operator }: Task, deleted: Body): boolean {
  return body.metadata.deletionTimestamp === undefined || overridesOf(deleted, operator).skipsCleanup
}

/** Whether to give up a patch that cannot be written. Work that is about to be undone must not hold up the deletion. */
export function mayDropPatch(handler: Handler, { body, operator }: Snapshot): boolean {
  if (!body.metadata.deletionTimestamp) return false
  return !isCleanup(handler) || overridesOf(body, operator).skipsCleanup
}

/** Counts one more restart of a cleanup that has stored nothing. From the fourth on, its next call is delayed. */
export function withRestart(volatile: VolatileState, task: Task, { now, random }: Moment): VolatileState {
  const count = task.racesLost + 1
  const wait = count > FREE_RESTARTS ? backoffDelay(task.handler.policy.backoff, count - FREE_RESTARTS, random) : 0
  return {
    ...volatile,
    restarts: { ...volatile.restarts, [handlerKey(task.handler)]: { count, notBefore: now + wait } },
  }
}

export function restartProblem({ wanted, volatile }: Intent): string | undefined {
  if (volatile.restarts === NO_ENTRIES) return undefined
  const handler = wanted.find((other) => (volatile.restarts[handlerKey(other)]?.count ?? 0) > FREE_RESTARTS)
  return (
    handler &&
    `The spec keeps changing before the delete handler '${handler.id}' reaches its next step. ` +
      'Move slow work into a step, and edit the spec through patch rather than client.'
  )
}
