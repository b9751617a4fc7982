// Cleans up after an object that has gone without waiting for us. Each delete handler gets one call, and nothing can be
// stored. What is owed and cannot be done is reported.

import {
  callOf,
  type Debts,
  debtsOf,
  finalizerOf,
  type Outcome,
  overridesOf,
  type Task,
  wasDeletedInRace,
} from '@keelson/causation'
import { KeelsonError, messageOf } from '@keelson/contracts'
import { hasFinalizer } from '@keelson/patch'
import { isCleanup } from '@keelson/registry'
import { sweepChildren } from '../handlers/children/prune.ts'
import { callTask } from '../handlers/task/call.ts'
import { isOver, type Reporting } from '../model/context.ts'
import type { ObjectInstance } from '../model/object-instance.ts'
import type { Body, ObjectKey } from '../model/served-kind.ts'
import type { SyncContext, TrackedObject } from '../model/tracked-object.ts'
import { loggerFor } from '../report/channels.ts'
import { countCall, reportProblem, reportUnwrittenPatch } from '../report/outcomes.ts'
import { traceOf } from '../report/redaction.ts'
import { leftBehind, reportSkippedCleanup } from '../report/skipped-cleanup.ts'
import { decideFor, type Decision } from './decide.ts'

/** Why a delete handler has not finished, for the outcomes that have no message of their own. */
const WHY_UNFINISHED: Readonly<Record<Exclude<Outcome, { message: string } | { type: 'success' }>['type'], string>> = {
  interrupted: 'It was stopped before its end.',
  suspended: 'It has reached a wait, and there is no object to store the wait on.',
  requeue: 'It has asked to be called again.',
}

/** Returns false if a cleanup has to wait. A new object of the same name must then wait too. */
export async function cleanUpTombstones(context: SyncContext, object: TrackedObject): Promise<boolean> {
  for (const { body, instance, wasDeleted } of object.tombstones.all) {
    const isBusy = instance.calls.active !== undefined || object.daemons.runningFor(instance.uid).length > 0
    if (wasDeleted === undefined || (wasDeleted && isBusy)) return false
    try {
      if (wasDeleted && !(await cleanUp(context, object, instance, body))) return false
    } catch (error) {
      reportProblem(context, object, instance, error)
      if (!instance.state.isReleased)
        reportSkippedCleanup(
          context,
          object,
          body,
          'failed',
          `The object has gone, and its cleanup failed. ${messageOf(error)}`,
        )
    }
    object.tombstones.removeOldest()
  }
  return true
}

async function cleanUp(
  context: SyncContext,
  object: TrackedObject,
  instance: ObjectInstance,
  last: Body,
): Promise<boolean> {
  const { name: operator, clock } = context
  const { state: store, calls } = instance
  const isRace = wasDeletedInRace({ body: last, operator }, store.finalizerAddedAt, clock.now())
  const { deletionTimestamp = new Date(clock.now()).toISOString() } = last.metadata
  // With our finalizer on the body, the plan includes the delete handlers that were promised a call.
  const body = {
    ...last,
    metadata: { ...last.metadata, deletionTimestamp, finalizers: isRace ? last.metadata.finalizers : undefined },
  }
  reportUnwrittenPatch(context, object, calls.pending)
  calls.dropPending()
  const decision = await decideFor(context, object, instance, body, { isGone: true })
  if (decision instanceof KeelsonError) throw decision
  for (const task of decision.plan.tasks) {
    const isDue = isCleanup(task.handler) && !calls.hasCleanedUp(task.handler) && !isOver(context)
    if (isDue && !(await callCleanup(context, object, instance, decision, task))) return false
  }
  if (store.isReleased) return true

  const debts = debtsOf({
    ...decision.input,
    hadFinalizer: store.hadFinalizer || hasFinalizer(last.metadata.finalizers, finalizerOf(operator)),
  })
  const { isPaused, skipsCleanup } = overridesOf(last, operator)
  const mayAct = isRace && !isPaused && !skipsCleanup && !isOver(context)
  if (mayAct) for (const set of debts.sets) await sweepChildren(context, object, body, set)
  const missed = isRace ? debts.handlers.filter((handler) => !calls.hasCleanedUp(handler)) : debts.handlers
  reportDebts(context, object, body, { handlers: missed, sets: mayAct ? [] : debts.sets })
  return true
}

/** Returns false if the handler's concurrency key is taken. */
async function callCleanup(
  context: SyncContext,
  object: TrackedObject,
  instance: ObjectInstance,
  decision: Decision,
  task: Task,
): Promise<boolean> {
  const { handler, body } = task
  const result = await callTask(context, object, instance, decision, callOf(decision.input, task))
  if (!result) return false
  instance.calls.markCleanedUp(handler)
  const { outcome, thrown, duration } = result
  countCall(context, object, handler, outcome, duration)
  reportUnwrittenPatch(context, object, result)
  const logger = loggerFor(context, object, handler)
  if (outcome.type === 'success') return (logger.info('The delete handler succeeded.'), true)
  const why = 'message' in outcome ? outcome.message : WHY_UNFINISHED[outcome.type]
  logger.error(`The delete handler did not finish, and the object has gone: ${why}`, traceOf(thrown, body))
  reportSkippedCleanup(
    context,
    object,
    body,
    'failed',
    `The delete handler '${handler.id}' cannot be retried, because the object has gone: ${why}`,
  )
  return true
}

function reportDebts(context: Reporting, key: ObjectKey, body: Body, { handlers, sets }: Debts): void {
  if (handlers.length + sets.length === 0) return
  const unfinished = handlers.map(({ id }) => ` The delete handler '${id}' has not succeeded.`).join('')
  const message = `The object has gone before its cleanup, because our finalizer did not hold it. Someone may have removed the finalizer.`
  reportSkippedCleanup(
    context,
    key,
    body,
    'finalizer-removed',
    message + unfinished + leftBehind(context, body.metadata.uid, sets),
  )
}
