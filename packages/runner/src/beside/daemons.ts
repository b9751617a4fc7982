// Starts daemons, and stops them in stages: asked, aborted, abandoned.

import { setMaxListeners } from 'node:events'
import type { Task } from '@keelson/causation'
import { type Duration, KeelsonError, parseDuration, sleep, StopError } from '@keelson/contracts'
import { createPatch, type Patch } from '@keelson/patch'
import type { Handler, ObjectContext } from '@keelson/registry'
import { attempt } from '../calls/attempt.ts'
import { outcomeOf } from '../calls/call.ts'
import { objectContext, parseSpec, posterFor, toolsFor } from '../calls/context.ts'
import { putInStatus } from '../calls/returned.ts'
import type { Decision } from '../pass/decide.ts'
import { type Body, bodyIn, type Daemon, loggerFor, type Memory, type Runtime, type Slot } from '../runtime.ts'
import { liveContext } from './live.ts'
import { sendPatch } from './send.ts'

const MAX_UNSENT_EDITS = 1000

export function superviseDaemons(runtime: Runtime, slot: Slot, memory: Memory, { plan, contextOf }: Decision): void {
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
  runtime: Runtime,
  slot: Slot,
  memory: Memory,
  task: Task<Handler<'daemon'>>,
  first: ObjectContext,
): void {
  const { clock } = runtime
  const { handler, work } = task
  const logger = loggerFor(runtime, slot, handler)
  const delay = work.attempts ? 0 : handler.initialDelay(first)
  const asked = new AbortController()
  const stopping = asked.signal
  setMaxListeners(0, stopping)
  const current = follow(slot, handler, first)
  const body = (): Body => current().body
  const outbox = openOutbox(runtime, slot, task, stopping)
  const pause = (duration: Duration): Promise<boolean> =>
    sleep(clock, parseDuration(duration, 'sleep'), stopping).then(
      () => true,
      () => false,
    )

  const call = attempt(clock, Infinity, undefined, async (signal) => {
    if (delay > 0 && !(await pause(delay))) return
    logger.debug('Starting the daemon.')
    const own = {
      patch: outbox.patch,
      retry: work.attempts ?? 0,
      started: new Date(work.started),
      sleep: pause,
      signal,
      stopping,
    }
    const value = await handler.run({ ...liveContext(current), ...toolsFor(runtime, slot, handler, body), ...own })
    if (handler.storesResult) putInStatus(outbox.patch, handler.id, value, body())
  })

  const over = Promise.withResolvers<void>()
  let cancelStage = (): void => {}
  const daemon = {
    handler,
    uid: memory.uid,
    since: clock.now() + delay,
    isAbandoned: false as boolean,
    over: over.promise,
    forget: () => cancelStage(),
    stop(reason): void {
      if (stopping.aborted) return
      asked.abort(new StopError(reason))
      if (handler.abortAfter > 0) cancelStage = clock.after(handler.abortAfter, abort)
      else abort()
    },
  } satisfies Daemon
  slot.daemons = [...slot.daemons, daemon]

  function abort(): void {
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
    slot.daemons = slot.daemons.filter((other) => other !== daemon)
    const now = clock.now()
    const thrown = ending.type === 'returned' ? undefined : ending.thrown
    const outcome = outcomeOf(ending, body())
    if (!wasAsked)
      memory.endedDaemons.push({
        task,
        outcome,
        thrown,
        moment: { now, random: Math.random() },
        duration: now - daemon.since,
      })
    else if ('message' in outcome && thrown !== stopping.reason)
      logger.warn(`The daemon failed while stopping: ${outcome.message}`)
    else logger.debug(`The daemon has stopped. ${(stopping.reason as StopError).message}`)
    over.resolve()
    runtime.wake(slot)
  })
}

/** The context of the freshest body, with the last spec that parsed. */
function follow(slot: Slot, handler: Handler, first: ObjectContext): () => ObjectContext {
  let context = first
  return () => {
    const body = bodyIn(slot, first.uid)
    if (!body || body === context.body) return context
    context = objectContext(slot.kind, body, handler.typed && { spec: context.spec }, first.memo)
    const take = (parsed: Awaited<ReturnType<typeof parseSpec>>): void => {
      if (parsed.problem === undefined && context.body === body)
        context = objectContext(slot.kind, body, parsed, first.memo)
    }
    const parsed = parseSpec(handler.typed, body)
    if (parsed instanceof Promise) void parsed.then(take)
    else take(parsed)
    return context
  }
}

/** A daemon may never end, so its edits are written as it makes them: one batch at a time, and in order. */
function openOutbox(
  runtime: Runtime,
  slot: Slot,
  { handler, body }: Task,
  signal: AbortSignal,
): { patch: Patch; close(): Promise<void> } {
  let next = createPatch()
  let unsent = 0
  let sending = Promise.resolve()
  let isClosed = false

  async function send(): Promise<void> {
    const patch = next
    next = createPatch()
    unsent = 0
    await sendPatch(runtime, slot, { uid: body.metadata.uid, handler, patch, signal, tries: Infinity })
  }

  function add(edit: () => void): void {
    if (isClosed) return
    if (unsent >= MAX_UNSENT_EDITS)
      throw new KeelsonError(`${unsent} edits of this daemon are waiting to be written. Patch less often.`)
    edit()
    if (unsent++ === 0) sending = sending.then(send)
  }

  return {
    patch: { merge: (partial) => add(() => next.merge(partial)), transform: (edit) => add(() => next.transform(edit)) },
    close(): Promise<void> {
      isClosed = true
      return sending
    },
  }
}
