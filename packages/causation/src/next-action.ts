// Chooses the one thing that a sync does next, once the plan's state has been stored.

import type { ConditionUpdate } from '@keelson/patch'
import type { ObjectContext, PlannedHandler } from '@keelson/registry'
import { WAITING, waitingConditions } from './conditions.ts'
import { needsFreshBody } from './interruptions.ts'
import { type Lifecycle, nextTask, type Turn } from './lifecycles.ts'
import type { Plan, PlanInput, Task } from './plan-types.ts'
import { conditionInLine, conditionsBeforeCall } from './progress-conditions.ts'
import { correctionsWith, heldUpSummary } from './summary.ts'

interface ConcurrencyLimit {
  readonly key: string
  readonly limit: number
}

export interface CallAction {
  readonly type: 'call'
  readonly task: Task
  /** The call may begin only while fewer than `limit` calls hold the key. */
  readonly concurrency: ConcurrencyLimit | undefined
  /** The body must first be checked against the API server. */
  readonly needsFreshBody: boolean
}

export type Action =
  | CallAction
  | { readonly type: 'set-conditions'; readonly conditions: readonly ConditionUpdate[] }
  /** Deletes the children in `Plan.prune`. */
  | { readonly type: 'prune' }
  /** Work is due, but other objects get a turn first. The next sync goes on with the handlers not in `called`. */
  | { readonly type: 'yield'; readonly called: ReadonlySet<PlannedHandler> | undefined }
  /**
   * Nothing can be done until the time `until`, or until a concurrency key or a stuck call has been released.
   * `isInLine` keeps the object's place in the line for its key.
   */
  | { readonly type: 'wait'; readonly until: number | undefined; readonly isInLine: boolean }
  /** Nothing is due until the object changes. */
  | { readonly type: 'done' }

/** What the current sync has done so far. */
export interface Round extends Turn {
  /** The call that was refused its concurrency key. */
  readonly refused?: CallAction
  /**
   * The resource version that the last write of conditions left. They are not written on it again, so that a server which
   * drops them cannot keep the sync going for ever. An edit that has arrived since may need other conditions.
   */
  readonly conditionsSetAt?: string | undefined
  /** The resource version at which pruning has nothing more to do. */
  readonly prunedAt?: string | undefined
  /** What the teardown of a deleted object's children waits for, as a sentence. */
  readonly teardownWaitsFor?: string | undefined
  /** The object has just been read from the server. Reading it again would never end if someone writes it constantly. */
  readonly hasReadLive?: boolean
}

export function nextAction(input: PlanInput, plan: Plan, lifecycle: Lifecycle, round: Round): Action {
  const { refused } = round
  const { resourceVersion } = input.body.metadata
  const isInLine = refused !== undefined && plan.tasks.some(({ handler }) => handler === refused.task.handler)
  const isBlocked = isInLine || input.stuck !== undefined
  const task = isBlocked ? undefined : nextTask(lifecycle, plan, round)
  // A timer does not count towards the summary, so a long one must not delay it.
  const isSummaryFirst = input.keepsReady === true && typeof task === 'object' && task.handler.kind === 'timer'
  const conditions =
    typeof task === 'object'
      ? correctionsWith(input, conditionsBeforeCall(input, plan, task), isSummaryFirst ? plan.summary : undefined)
      : conditionsFor(input, plan, isInLine ? refused : undefined, round.teardownWaitsFor)
  if (conditions.length > 0 && round.conditionsSetAt !== resourceVersion) return { type: 'set-conditions', conditions }
  if (typeof task === 'object') return callOf(input, task)
  // A retry that is due at once still goes behind the fresh work of other objects.
  if (task && task !== 'later' && plan.tasks.every(({ work }) => work?.error !== undefined))
    return { type: 'wait', until: input.now, isInLine }
  if (task) return { type: 'yield', called: task === 'later' ? round.called : undefined }
  if (!isBlocked && plan.prune.length > 0 && round.prunedAt !== resourceVersion) return { type: 'prune' }
  if (!isBlocked && plan.prune.length > 0 && round.teardownWaitsFor)
    return { type: 'wait', until: nextLookAt(input), isInLine }
  return isBlocked || plan.requeueAt !== undefined
    ? { type: 'wait', until: plan.requeueAt, isInLine }
    : { type: 'done' }
}

function conditionsFor(
  input: PlanInput,
  plan: Plan,
  refused: CallAction | undefined,
  teardownWaitsFor: string | undefined,
): readonly ConditionUpdate[] {
  if (teardownWaitsFor && plan.prune.length > 0) return stuckDeletionConditions(input, teardownWaitsFor)
  if (!refused) return plan.conditions
  const waiting = [...waitingConditions(input, plan, refused), ...conditionInLine(input, refused.task)]
  if (!input.keepsReady) return waiting
  const own = waiting.find(({ reason }) => reason === WAITING)
  return correctionsWith(input, waiting, plan.summary ?? (own && heldUpSummary(input, WAITING, own.message ?? '')))
}

export function stuckDeletionConditions(input: PlanInput, why: string): readonly ConditionUpdate[] {
  return correctionsWith(input, [], heldUpSummary(input, 'Deleting', why))
}

/** After a restart no watch reports the end of a child, so the teardown looks again: soon at first, and later every 10 s. */
function nextLookAt({ body, now }: PlanInput): number {
  const waited = now - Date.parse(body.metadata.deletionTimestamp ?? '') || 0
  return now + Math.min(10_000, Math.max(250, waited / 5))
}

export function callOf({ contextOf }: Pick<PlanInput, 'contextOf'>, task: Task): CallAction {
  const { concurrency } = task.handler
  return {
    type: 'call',
    task,
    concurrency: concurrency && { key: keyFor(concurrency, contextOf(task.handler)), limit: concurrency.limit },
    needsFreshBody: needsFreshBody(task),
  }
}

/** A key function is written for a valid spec. If it throws on an invalid one, that must not block the deletion. */
function keyFor(concurrency: NonNullable<PlannedHandler['concurrency']>, object: ObjectContext): string {
  try {
    return concurrency.keyOf(object)
  } catch (error) {
    if (object.specProblem === undefined) throw error
    return 'unparsed:'
  }
}
