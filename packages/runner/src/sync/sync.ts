// One sync of one object: write the last call's result, decide, store the decision, act, and go round again.

import {
  type CallAction,
  nextAction,
  retryDelay,
  type Round,
  shorten,
  stuckDeletionConditions,
} from '@keelson/causation'
import { KeelsonError, messageOf } from '@keelson/contracts'
import { pruneChildren } from '../handlers/children/prune.ts'
import { superviseDaemons } from '../handlers/daemon/supervise.ts'
import { callTask } from '../handlers/task/call.ts'
import { isOver } from '../model/context.ts'
import { bodyIn } from '../model/served-kind.ts'
import type { SyncContext, TrackedObject } from '../model/tracked-object.ts'
import { reportProblem, reportStandingProblem, reportUnwrittenPatch } from '../report/outcomes.ts'
import { redacted } from '../report/redaction.ts'
import { writeConditions } from '../write/conditions.ts'
import { isCurrent } from '../write/live-reads.ts'
import { conflictCounter } from '../write/retry.ts'
import { commit } from './commit.ts'
import { refereeOfState } from './contested-state.ts'
import { decideFor, type Decision } from './decide.ts'
import { flush, type Sync } from './flush.ts'
import { cleanUpTombstones } from './tombstones.ts'

/** When the object needs its next sync, and whether it keeps its place in line for a concurrency key. */
interface Rest {
  readonly until?: number | undefined
  readonly isInLine?: boolean
}

const NOBODY: ReadonlySet<never> = new Set()

/** Never rejects. Resolves to the time at which the object needs its next sync, if it does. */
export async function syncObject(context: SyncContext, object: TrackedObject): Promise<number | undefined> {
  if (object.tombstones.all.length > 0 && !(await cleanUpTombstones(context, object))) return undefined
  const instance = object.beginSync(context)
  const { until, isInLine }: Rest = instance
    ? await guardedLoop({ context, object, instance, onConflict: conflictCounter() })
    : {}
  if (!isInLine) context.limiter.withdraw(object)
  return until
}

/** Runs the loop, and backs off if it throws. */
async function guardedLoop(sync: Sync): Promise<Rest> {
  const { context, object, instance } = sync
  for (const handler of instance.fights.takeDue(context.clock.now())) object.trigger(handler, { type: 'repair' })
  try {
    const rest = await loop(sync)
    instance.problems.syncEnded('succeeded')
    return rest
  } catch (error) {
    // A sync that our own stop interrupts has not met a problem, and the next term takes it up again.
    const wasInterrupted = context.stopping.aborted && error === context.stopping.reason
    // After the loss of the Lease, which has been logged, the object is no longer ours to report on.
    if (!wasInterrupted && !context.fence.closed.aborted) reportProblem(context, object, instance, error)
    instance.problems.syncEnded('failed')
    return { until: context.clock.now() + retryDelay('sync', instance.problems.failedSyncs, context.random()) }
  }
}

async function loop(sync: Sync): Promise<Rest> {
  const { context, object, instance } = sync
  let round: Round = { called: object.resumeRound() ?? NOBODY, hasCalled: false }
  for (let body; (body = await flush(sync));) {
    const decision = await decideFor(context, object, instance, body)
    if (decision instanceof KeelsonError) {
      reportProblem(context, object, instance, decision)
      return {}
    }
    const referee = refereeOfState(sync, decision)
    const until = referee && (await referee.waitUntil())
    if (until !== undefined) return { until }
    // The loop acts only on a plan that is stored, and that was made from the newest body.
    if ((await commit(sync, decision, referee)) || bodyIn(object) !== body) continue
    reportStandingProblem(context, object, instance, decision.plan)
    if (isOver(context)) return {}
    superviseDaemons(context, object, instance, decision)
    instance.followed.retain(decision.plan.state, body.metadata.deletionTimestamp !== undefined)

    const action = nextAction(decision.input, decision.plan, context.lifecycle, round)
    switch (action.type) {
      case 'call':
        round = await call(sync, decision, action, round)
        break
      case 'set-conditions': {
        const after = await writeConditions(context, object, instance, body, action.conditions)
        if (after === 'conflict') sync.onConflict()
        else round = { ...round, conditionsSetAt: after.metadata.resourceVersion }
        break
      }
      case 'prune':
        round = { ...round, ...(await prune(sync, decision)) }
        break
      case 'yield':
        object.suspendRound(action.called)
        context.enqueue(object)
        return {}
      case 'wait':
        object.restOn(body)
        return action
      case 'done':
        object.settleOn(body)
        return {}
    }
  }
  reportUnwrittenPatch(context, object, instance.calls.pending)
  object.noteGone()
  return {}
}

/** Makes the call if it may begin now, and returns the round with that recorded. */
async function call(sync: Sync, decision: Decision, action: CallAction, round: Round): Promise<Round> {
  const { context, object, instance } = sync
  const { body, handler } = action.task
  if (action.needsFreshBody && !round.hasReadLive) {
    const isFresh = (await isCurrent(context.cache, object, body)) && bodyIn(object) === body
    if (!isFresh || isOver(context)) return (sync.onConflict(), { ...round, hasReadLive: true })
  }
  const result = await callTask(context, object, instance, decision, action)
  if (!result) return { ...round, refused: action }
  instance.calls.hold(result)
  return { called: new Set(round.called).add(handler), hasCalled: true }
}

async function prune({ context, object, instance }: Sync, decision: Decision): Promise<Partial<Round>> {
  const { body } = decision.input
  try {
    const { hasChanged, waitsFor } = await pruneChildren(context, object, instance, decision)
    return { prunedAt: hasChanged ? undefined : body.metadata.resourceVersion, teardownWaitsFor: waitsFor }
  } catch (error) {
    if (body.metadata.deletionTimestamp && !isOver(context)) {
      const why = shorten(redacted(context, messageOf(error), body))
      await writeConditions(context, object, instance, body, stuckDeletionConditions(decision.input, why))
    }
    throw error
  }
}
