// Calls the optional delete handlers of an object that has gone, because no finalizer held it. Each handler gets one
// call, and nothing can be stored.

import { callOf } from '@keelson/causation'
import { KeelsonError } from '@keelson/contracts'
import { isCleanup } from '@keelson/registry'
import { callTask } from '../handlers/task/call.ts'
import { isOver } from '../model/context.ts'
import type { ObjectInstance } from '../model/object-instance.ts'
import type { Body } from '../model/served-kind.ts'
import type { SyncContext, TrackedObject } from '../model/tracked-object.ts'
import { loggerFor } from '../report/channels.ts'
import { countCall, reportProblem } from '../report/outcomes.ts'
import { traceOf } from '../report/redaction.ts'
import { decideFor } from './decide.ts'

/** Returns false if a cleanup has to wait. A new object of the same name must then wait too. */
export async function cleanUpTombstones(context: SyncContext, object: TrackedObject): Promise<boolean> {
  for (const { body, instance, wasDeleted } of object.tombstones.all) {
    const isBusy = instance.calls.active !== undefined || object.daemons.runningFor(instance.uid).length > 0
    if (wasDeleted === undefined || (wasDeleted && isBusy)) return false
    try {
      if (wasDeleted && !(await cleanUp(context, object, instance, body))) return false
    } catch (error) {
      reportProblem(context, object, instance, error)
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
  const { deletionTimestamp = new Date(context.clock.now()).toISOString() } = last.metadata
  const body = { ...last, metadata: { ...last.metadata, deletionTimestamp, finalizers: undefined } }
  instance.calls.dropPending()
  const decision = await decideFor(context, object, instance, body, { isGone: true })
  if (decision instanceof KeelsonError) throw decision
  for (const task of decision.plan.tasks) {
    const { handler } = task
    if (!isCleanup(handler) || instance.calls.hasCleanedUp(handler) || isOver(context)) continue
    const result = await callTask(context, object, instance, decision, callOf(decision.input, task))
    if (!result) return false
    instance.calls.markCleanedUp(handler)
    const logger = loggerFor(context, object, handler)
    const { outcome, thrown, duration } = result
    countCall(context, object, handler, outcome, duration)
    if (outcome.type === 'success') logger.info('The delete handler succeeded.')
    else
      logger.error(
        `The delete handler did not finish, and the object has gone: ${'message' in outcome ? outcome.message : outcome.type}`,
        traceOf(thrown, body),
      )
  }
  return true
}
