// One attempt of a change handler or timer, from its context to its outcome.

import { describeChange, type Outcome, type Task } from '@keelson/causation'
import { type Duration, parseDuration } from '@keelson/contracts'
import { createPatch } from '@keelson/patch'
import type { State } from '@keelson/progress'
import type { ObjectContext } from '@keelson/registry'
import { type Body, loggerFor, type Memory, type Runtime, type Slot, type Unsaved } from '../runtime.ts'
import { attempt, type Ending, failureOf, outlast } from './attempt.ts'
import { toolsFor } from './context.ts'
import { redact } from './redact.ts'
import { putInStatus } from './returned.ts'
import { createSteps } from './steps.ts'

export interface CallInput {
  readonly task: Task
  readonly state: State
  readonly object: ObjectContext
  /** Called when the call has really ended, which can be after its timeout. */
  readonly release: () => void
}

export async function callHandler(
  runtime: Runtime,
  slot: Slot,
  memory: Memory,
  { task, state, object, release }: CallInput,
): Promise<Unsaved> {
  const { clock } = runtime
  const { handler, body } = task
  const logger = loggerFor(runtime, slot, handler)
  const patch = createPatch()
  const steps = createSteps(runtime, slot, task, { state, local: memory.local }, patch)
  let delay: number | undefined

  function contextWith(signal: AbortSignal): object {
    const context = {
      ...object,
      ...toolsFor(runtime, slot, handler, () => body),
      patch,
      signal,
      retry: task.work.attempts ?? 0,
      started: new Date(task.work.started),
      step: steps.under(signal),
      // A wait of 0 would keep the object from ever giving up its turn for long.
      requeueAfter: (duration: Duration): void =>
        void (delay = Math.max(1, Math.min(delay ?? Infinity, parseDuration(duration, 'requeueAfter')))),
      ...(handler.kind === 'create' && { restored: state.restored === true }),
    }
    return handler.kind === 'timer' ? context : describeChange({ ...context, reason: task.reason }, task)
  }

  logger.debug(`Calling the ${handler.kind} handler.`)
  const began = clock.now()
  const call = attempt(clock, handler.policy.timeout, runtime.stopping, async (signal) => {
    const value = await steps.around(() => handler.run(contextWith(signal)))
    if (handler.storesResult) putInStatus(patch, handler.id, value, body)
  })
  memory.call = { ...call, task }
  const ending = await call.ending
  const free = (): void => {
    memory.call = undefined
    release()
  }
  // The worker is freed, but `memory.call` keeps the object from a retry beside the call.
  if (ending.type === 'timeout')
    void outlast(call, clock, runtime.stopping, logger).then(() => (free(), runtime.wake(slot)))
  else free()

  const ofStep = ending.type === 'threw' ? steps.outcomeOf(ending.thrown) : undefined
  const requeue = ending.type === 'returned' && delay !== undefined ? ({ type: 'requeue', delay } as const) : undefined
  const outcome = ofStep ?? requeue ?? outcomeOf(ending, body)
  const isCutShort = outcome.type === 'timeout' || outcome.type === 'interrupted'
  return {
    task,
    handler,
    outcome,
    ...(await steps.end()),
    thrown: ending.type === 'threw' ? ending.thrown : undefined,
    moment: { now: clock.now(), random: Math.random() },
    duration: clock.now() - began,
    patch: patch.isEmpty || isCutShort ? undefined : patch,
    delivered: new Set(),
  }
}

export function outcomeOf(ending: Ending, body: Body): Outcome {
  if (ending.type === 'returned') return { type: 'success' }
  if (ending.type === 'interrupted') return { type: 'interrupted' }
  const failure = failureOf(ending)
  return { ...failure, message: redact(failure.message, body) }
}
