// Makes one call in a sync: takes the concurrency key, calls the handler, and collects what is left to write.

import { type CallAction, type Decided, describeTriggers } from '@keelson/causation'
import { waitForStuck } from '../../invoke/attempt.ts'
import { Checkpoint } from '../../invoke/checkpoint.ts'
import { invokeTask } from '../../invoke/task.ts'
import { toolsFor } from '../../invoke/tools.ts'
import { type Calling, momentOf } from '../../model/context.ts'
import type { ObjectInstance } from '../../model/object-instance.ts'
import { PendingResult } from '../../model/pending-result.ts'
import type { SyncContext, TrackedObject } from '../../model/tracked-object.ts'
import { loggerFor } from '../../report/channels.ts'
import { watchForSlowness } from '../../report/slow-calls.ts'
import { allChildren } from '../children/all-children.ts'
import { liveChildren } from '../children/child-set.ts'
import type { ChildWriting } from '../children/open.ts'
import { checkpointWriter } from './checkpoint-writer.ts'
import { followFor, type Following } from './follow.ts'

export type TaskCalling = Calling & ChildWriting & Following & Pick<SyncContext, 'limiter' | 'ownClient'>

/** Returns undefined if the concurrency key is at its limit. The object is then enqueued when its turn has come. */
export async function callTask(
  context: TaskCalling,
  object: TrackedObject,
  instance: ObjectInstance,
  { input, plan }: Decided,
  { task, concurrency }: CallAction,
): Promise<PendingResult | undefined> {
  const { clock, limiter, stopping } = context
  if (!concurrency) limiter.withdraw(object)
  const release = concurrency && limiter.acquire(object, concurrency.key, concurrency.limit)
  if (concurrency && !release) return undefined

  const { handler, body } = task
  const logger = loggerFor(context, object, handler)
  const checkpoint = new Checkpoint(task, plan, checkpointWriter(context, object, instance, task))
  const children = liveChildren(context, object, instance, task, checkpoint)
  const triggeredBy = [...task.triggeredBy(), ...object.takeCauses(handler)]
  logger.debug(`Calling the ${handler.kind} handler, triggered by ${describeTriggers(triggeredBy)}.`)
  const endSlowness = watchForSlowness(context, object, task)
  const began = clock.now()
  const { abort, abandon, cancelTimeouts, ending } = invokeTask(context, {
    task,
    checkpoint,
    logger,
    stopping,
    triggeredBy,
    follow: followFor(context, object, instance, handler),
    object: input.contextOf(handler),
    tools: toolsFor(context, object, handler, () => body),
    children:
      handler.kind === 'delete' ? (signal) => allChildren(context, object, body, plan.state, signal) : children.open,
  })
  const end = instance.calls.begin({ task, abort, abandon, cancelTimeouts: () => (cancelTimeouts(), endSlowness()) })
  const { outcome, declared, thrown, stillRunning } = await ending
  endSlowness()

  const finish = (): void => (end(), release?.())
  if (stillRunning) {
    // The worker is freed, but the call stays active, so that no retry runs beside the code that has timed out.
    instance.calls.markStuck()
    void waitForStuck(stillRunning, clock, stopping, logger).then(() => (finish(), context.enqueue(object)))
  } else finish()
  children.close()

  const patch = await checkpoint.close(outcome, logger)
  const { state, writes } = checkpoint
  const moment = momentOf(context)
  return new PendingResult(
    { task, outcome, declared, thrown, state, writes, moment, duration: moment.now - began },
    patch,
  )
}
