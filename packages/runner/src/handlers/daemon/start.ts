// Starts daemons, and stops them in stages: asked, aborted, abandoned.

import { setMaxListeners } from 'node:events'
import { isSecret, targetOf, type Task } from '@keelson/causation'
import { type Duration, onAbort, parseDuration, sleep, StopError } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import type { Handler, ObjectContext } from '@keelson/registry'
import { attempt } from '../../invoke/attempt.ts'
import { posterFor, toolsFor } from '../../invoke/context.ts'
import { putInStatus } from '../../invoke/returned.ts'
import { outcomeOf } from '../../invoke/task.ts'
import { type Body, loggerFor, type SyncContext } from '../../model/context.ts'
import type { Daemon, Memory, TrackedObject } from '../../model/tracked-object.ts'
import type { Decision } from '../../sync/decide.ts'
import { follow, liveContext } from './live-context.ts'
import { openOutbox } from './patch-writer.ts'

/** What `sleep` takes once the daemon should end. Were it nothing, a loop that ignores the answer would freeze the process. */
const LAST_SLEEP_MS = 10
/** How many versions of a Secret are remembered, to keep their data out of the daemon's errors. */
const MAX_SECRETS = 10

export function superviseDaemons(
  runtime: SyncContext,
  slot: TrackedObject,
  memory: Memory,
  { plan, contextOf }: Decision,
): void {
  for (const { handler, reason } of plan.stop)
    slot.daemons.find((daemon) => daemon.handler === handler && daemon.uid === memory.uid)?.stop(reason)
  for (const task of plan.start) {
    // It never runs beside itself, even when abandoned. Its successor's waits only until then.
    const isBlocked = slot.daemons.some(
      ({ handler, uid, isAbandoned }) => handler === task.handler && (uid === memory.uid || !isAbandoned),
    )
    if (!isBlocked) startDaemon(runtime, slot, memory, task, contextOf(task.handler))
  }
}

function startDaemon(
  runtime: SyncContext,
  slot: TrackedObject,
  memory: Memory,
  task: Task<Handler<'daemon'>>,
  first: ObjectContext,
): void {
  const { clock } = runtime
  const { handler, work } = task
  const logger = loggerFor(runtime, slot, handler)
  const delay = work?.attempts ? 0 : handler.initialDelay(first)
  const asked = new AbortController()
  const stopping = asked.signal
  setMaxListeners(0, stopping)
  const latest = follow(slot, handler, first)
  let secrets: Body[] = []
  const current = (): ObjectContext => {
    const context = latest()
    if (isSecret(context.body) && !isEqual(secrets.at(-1)?.data, context.body.data))
      secrets = [...secrets.slice(1 - MAX_SECRETS), context.body]
    return context
  }
  const body = (): Body => current().body
  const outbox = openOutbox(runtime, slot, task, stopping)
  const pause = (duration: Duration): Promise<boolean> => {
    const ms = parseDuration(duration, 'sleep')
    const waiting = stopping.aborted ? sleep(clock, LAST_SLEEP_MS) : sleep(clock, ms, stopping).catch(() => {})
    return waiting.then(() => (runtime.fence.check(), !stopping.aborted))
  }

  const call = attempt(clock, Infinity, undefined, async (signal) => {
    if (delay > 0 && !(await pause(delay))) return
    logger.debug('Starting the daemon.')
    const own = {
      patch: outbox.patch,
      retry: work?.attempts ?? 0,
      started: new Date(task.started),
      sleep: pause,
      signal,
      stopping,
    }
    const value = await handler.run({ ...liveContext(current), ...toolsFor(runtime, slot, handler, body), ...own })
    if (handler.storesResult) putInStatus(outbox.patch, handler.id, value, body())
  })

  const over = Promise.withResolvers<void>()
  const gone = Promise.withResolvers<void>()
  let cancelStage = (): void => {}
  let isAborted = false
  const daemon = {
    handler,
    uid: memory.uid,
    since: clock.now() + delay,
    isAbandoned: false as boolean,
    over: over.promise,
    ended: gone.promise,
    term: runtime.term,
    forget(): void {
      cancelStage()
      call.abort(stopping.reason)
    },
    stop(reason): void {
      if (stopping.aborted) return
      asked.abort(new StopError(reason))
      if (handler.abortAfter > 0) cancelStage = clock.after(handler.abortAfter, abort)
      else abort()
    },
  } satisfies Daemon
  slot.daemons = [...slot.daemons, daemon]
  // Another replica may soon start its own, so there is no time left to give.
  const unfence = onAbort(runtime.fence.closed, (error) => {
    daemon.stop((error as StopError).reason)
    abort()
  })

  function abort(): void {
    if (isAborted) return
    isAborted = true
    cancelStage()
    call.abort(stopping.reason)
    cancelStage = clock.after(handler.abandonAfter, () => {
      daemon.isAbandoned = true
      void outbox.close()
      const message = `The daemon '${handler.id}' is stuck: it ignores its signal, and is no longer waited for.`
      logger.error(message)
      posterFor(runtime, body).warning('DaemonAbandoned', message)
      over.resolve()
      runtime.wake(slot)
    })
  }

  void call.ending.then(async (ending) => {
    const wasAsked = stopping.aborted
    await outbox.close()
    cancelStage()
    unfence()
    slot.daemons = slot.daemons.filter((other) => other !== daemon)
    const now = clock.now()
    const thrown = ending.type === 'returned' ? undefined : ending.thrown
    const outcome = outcomeOf(runtime, ending, body(), first.body, ...secrets)
    // It has seen every edit of its manager, its own included, so none of them is a reason to retry at once.
    const identity = { ...task.identify(), target: targetOf({ ...task, body: body() }, []) }
    const ended: Task = { ...task, body: body(), identify: () => identity }
    if (!wasAsked)
      memory.endedDaemons.push({
        task: ended,
        outcome,
        thrown,
        moment: { now, random: Math.random() },
        duration: now - daemon.since,
      })
    else if ('message' in outcome && thrown !== stopping.reason)
      logger.warn(`The daemon failed while stopping: ${outcome.message}`)
    else logger.debug(`The daemon has stopped. ${(stopping.reason as StopError).message}`)
    over.resolve()
    gone.resolve()
    runtime.wake(slot)
  })
}
