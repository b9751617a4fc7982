// A call keeps the body that it began with. A pause on the newest body still stops it between its steps.
// So does any news for a cleanup, which cannot be undone.

import { keepsContent, overridesOf, type OwnPatch, type Task } from '@keelson/causation'
import { backoffDelay, type StopReason } from '@keelson/contracts'
import type { Checkpoint } from '../../invoke/checkpoint.ts'
import { type Body, bodyIn, type SyncContext } from '../../model/context.ts'
import type { Memory, TrackedObject } from '../../model/tracked-object.ts'
import { reportProblem } from '../../report/outcomes.ts'
import { endsOnMismatch, matches } from './cleanup-patch.ts'

/** After this many new calls in a row that got nowhere, a cleanup backs off. */
const FREE_RESTARTS = 3

export async function objectionToStep(
  runtime: SyncContext,
  slot: TrackedObject,
  task: Task,
  checkpoint: Checkpoint,
  signal: AbortSignal,
): Promise<StopReason | undefined> {
  const isCleanup = task.handler.kind === 'delete'
  const newest = isCleanup ? await lastKnown(slot, task, checkpoint, signal) : bodyIn(slot, task.body.metadata.uid)
  if (!newest || newest === task.body) return undefined
  if (overridesOf(newest, runtime.name).isPaused) return 'paused'
  if (!isCleanup) return undefined
  const isEdited = wasEditedByOthers(task, checkpoint.writes, newest)
  if (endsOnMismatch(task.handler) && !(await matches(slot, task, newest))) return 'mismatch'
  if (!isEdited) return undefined
  if (slot.memory && !signal.aborted) noteRestart(runtime, slot, slot.memory, task, checkpoint.writes.length > 0)
  return 'edited'
}

/** The object of an optional cleanup may have left the watch's selector, or have gone. */
async function lastKnown(
  slot: TrackedObject,
  task: Task,
  checkpoint: Checkpoint,
  signal: AbortSignal,
): Promise<Body | undefined> {
  const { uid } = task.body.metadata
  const departure = (): TrackedObject['departed'][number] | undefined =>
    slot.departed.find(({ memory }) => memory.uid === uid)
  const live = departure()?.wasDeleted ? undefined : await checkpoint.readLive(signal)
  return bodyIn(slot, uid) ?? (live?.metadata.uid === uid ? live : departure()?.body)
}

function noteRestart(
  runtime: SyncContext,
  slot: TrackedObject,
  memory: Memory,
  { handler }: Task,
  hasAdvanced: boolean,
): void {
  const count = hasAdvanced ? 0 : (memory.restarts?.count ?? 0) + 1
  const wait = count > FREE_RESTARTS ? backoffDelay(handler.policy.backoff, count - FREE_RESTARTS, Math.random()) : 0
  memory.restarts = { count, notBefore: runtime.clock.now() + wait }
  if (count > FREE_RESTARTS)
    reportProblem(
      runtime,
      slot,
      memory,
      `The spec keeps changing before the delete handler '${handler.id}' reaches its next step. ` +
        'Move slow work into a step, and edit the spec through patch rather than client.',
    )
}

/** Looks at the gaps between the call's own writes. */
function wasEditedByOthers(task: Task, writes: readonly OwnPatch[], newest: Body): boolean {
  return [task.body, ...writes.map(({ after }) => after)].some(
    (before, at) => !keepsContent(task, { before, after: writes[at]?.before ?? newest }),
  )
}

/** A veto may have come while the watch was late. Only the first attempt of an unfiltered cleanup is spared the read. */
export function needsFreshBody({ handler, work }: Task): boolean {
  if (handler.kind !== 'delete') return false
  const { labels, annotations, when } = handler.filters
  return work !== undefined || when !== undefined || handler.field.length + labels.length + annotations.length > 0
}
