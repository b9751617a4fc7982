// Starts and stops an object's daemons as the plan says, and collects their outcomes.

import { setMaxListeners } from 'node:events'
import { daemonDelayOf, daemonTaskAt, type Decided, describeTriggers, type Task } from '@keelson/causation'
import { onAbort, parseWait, sleep, type StopError } from '@keelson/contracts'
import type { Handler, ObjectContext } from '@keelson/registry'
import type { Ending } from '../../invoke/attempt.ts'
import { type CallParts, invokeDaemon, outcomeOf } from '../../invoke/handler.ts'
import { toolsFor } from '../../invoke/tools.ts'
import { type Calling, momentOf } from '../../model/context.ts'
import type { ObjectInstance } from '../../model/object-instance.ts'
import type { SyncContext, TrackedObject } from '../../model/tracked-object.ts'
import { loggerFor, posterFor } from '../../report/channels.ts'
import { followObject } from './live-context.ts'
import { openPatchWriter } from './patch-writer.ts'
import { StagedStop } from './staged-stop.ts'

type Supervising = Calling & Pick<SyncContext, 'enqueue'>

/** How long `sleep` takes once the daemon should end. With no wait, a loop that ignores the answer would freeze the process. */
const LAST_SLEEP_MS = 10

export function superviseDaemons(
  context: Supervising,
  object: TrackedObject,
  instance: ObjectInstance,
  { input, plan }: Decided,
): void {
  for (const { handler, reason } of plan.stop) object.daemons.stop(instance.uid, reason, handler)
  for (const task of plan.start) startDaemon(context, object, instance, task, input.contextOf(task.handler))
}

function startDaemon(
  context: Supervising,
  object: TrackedObject,
  { uid, calls }: ObjectInstance,
  task: Task<Handler<'daemon'>>,
  first: ObjectContext,
): void {
  const { clock, fence, term } = context
  const { handler } = task
  const logger = loggerFor(context, object, handler)
  const delay = daemonDelayOf(task, first)
  const since = clock.now() + delay
  const live = followObject(object, handler, first)
  const over = Promise.withResolvers<void>()
  const stop = new StagedStop(clock, handler, {
    abort: (reason) => call.abort(reason),
    abandon(): void {
      void patches.close()
      const message = `The daemon '${handler.id}' is stuck: it ignores its signal, and is no longer waited for.`
      logger.error(message)
      posterFor(context, live.body).warning('DaemonAbandoned', message)
      over.resolve()
      context.enqueue(object)
    },
  })
  const { stopping } = stop
  setMaxListeners(0, stopping)
  const patches = openPatchWriter(context, object, task, stopping)

  const call = invokeDaemon(clock, handler, {
    delay,
    stopping,
    sleep(duration): Promise<boolean> {
      const ms = parseWait(duration, 'sleep')
      const waiting = stopping.aborted ? sleep(clock, LAST_SLEEP_MS) : sleep(clock, ms, stopping).catch(() => {})
      return waiting.then(() => (fence.check(), !stopping.aborted))
    },
    parts(): CallParts {
      const triggeredBy = task.triggeredBy()
      logger.debug(`Starting the daemon, triggered by ${describeTriggers(triggeredBy)}.`)
      const tools = toolsFor(context, object, handler, live.body)
      return {
        object: live.context(),
        tools,
        patch: patches.patch,
        retry: task.work?.attempts ?? 0,
        started: task.started,
        triggeredBy,
      }
    },
  })

  async function finish(ending: Ending): Promise<void> {
    const wasAsked = stopping.aborted
    await patches.close()
    stop.cancel()
    unfence()
    remove()
    const body = live.body()
    const thrown = ending.type === 'returned' ? undefined : ending.thrown
    const outcome = outcomeOf(context, ending, body, first.body, ...live.secrets())
    if (!wasAsked) {
      const moment = momentOf(context)
      calls.holdDaemon({ task: daemonTaskAt(task, body), outcome, thrown, moment, duration: moment.now - since })
    } else if ('message' in outcome && thrown !== stopping.reason)
      logger.warn(`The daemon failed while stopping: ${outcome.message}`)
    else logger.debug(`The daemon has stopped. ${(stopping.reason as StopError).message}`)
    over.resolve()
    context.enqueue(object)
  }

  const remove = object.daemons.add({
    handler,
    uid,
    since,
    term,
    over: over.promise,
    ended: call.ending.then(finish),
    get isAbandoned(): boolean {
      return stop.isAbandoned
    },
    stop: (reason) => stop.ask(reason),
    cancelTimeouts(): void {
      stop.cancel()
      call.abort(stopping.reason)
    },
  })
  // Once the fence has closed another replica may start this daemon, so there is no time left to give ours.
  const unfence = onAbort(fence.closed, (error) => stop.force((error as StopError).reason))
}
