// One attempt of a handler in a pass, from its context to its outcome.

import { describeChange, type Outcome, redact, type Task } from '@keelson/causation'
import { type Duration, parseDuration } from '@keelson/contracts'
import type { State } from '@keelson/progress'
import { isLevel, type LevelContext, type LevelHandler, type ObjectContext } from '@keelson/registry'
import { levelCall } from '../handlers/children/generate.ts'
import { wouldEndCleanup } from '../handlers/task/cleanup-patch.ts'
import { type Body, type OperatorConfig, loggerFor, type SyncContext } from '../model/context.ts'
import type { Memory, TrackedObject, PendingResult } from '../model/tracked-object.ts'
import { type Attempt, attempt, type Ending, failureOf, outlast } from './attempt.ts'
import { type Checkpoint, openJournal } from './checkpoint.ts'
import { toolsFor } from './context.ts'
import { putInStatus } from './returned.ts'
import { createSteps } from './steps.ts'

export interface CallInput {
  readonly task: Task
  readonly state: State
  readonly object: ObjectContext
  /** Called when the call has really ended, which can be after its timeout. */
  readonly release: () => void
}

/** What differs between the kinds of handler. */
export interface CallKind {
  run(context: Omit<LevelContext, 'pending'>): Promise<void>
  /** `delay` is what the handler has asked to be requeued after. With no outcome given, the usual one applies. */
  conclude(ending: Ending, delay: number | undefined): Partial<Pick<PendingResult, 'outcome' | 'declared'>>
  /** The parts of the call that have deadlines of their own, and have not ended. */
  readonly parts?: ReadonlySet<Attempt>
}

export async function callHandler(
  runtime: SyncContext,
  slot: TrackedObject,
  memory: Memory,
  { task, state, object, release }: CallInput,
): Promise<PendingResult> {
  const { clock } = runtime
  const { handler, body } = task
  const logger = loggerFor(runtime, slot, handler)
  const tools = toolsFor(runtime, slot, handler, () => body)
  const checkpoint = openJournal(runtime, slot, task, state)
  const kind = isLevel(handler)
    ? levelCall(runtime, slot, memory, task as Task<LevelHandler>, checkpoint)
    : changeCall(runtime, slot, memory, task, checkpoint)
  let delay: number | undefined
  // A wait of 0 would keep the object from ever giving up its turn for long.
  const requeueAfter = (duration: Duration): void =>
    void (delay = Math.max(1, Math.min(delay ?? Infinity, parseDuration(duration, 'requeueAfter'))))

  logger.debug(`Calling the ${handler.kind} handler.`)
  const began = clock.now()
  const call = attempt(clock, handler.policy.timeout, runtime.stopping, (signal) => {
    const { metadata, spec, status, labels, annotations, name, namespace, uid, resource, memo } = object
    const { client, cache, events } = tools
    // Spelt out, since merging objects costs more than a small handler does.
    return kind.run({
      body: object.body,
      metadata,
      spec,
      specProblem: object.specProblem,
      status,
      labels,
      annotations,
      name,
      namespace,
      uid,
      resource,
      memo,
      client,
      cache,
      events,
      logger: tools.logger,
      patch: checkpoint.patch,
      retry: task.work?.attempts ?? 0,
      started: new Date(task.started),
      signal,
      requeueAfter,
    })
  })
  const parts = (): Attempt[] => [call, ...(kind.parts ?? [])]
  const freed = Promise.withResolvers<void>()
  const forget = (): void => parts().forEach((part) => part.forget())
  const running: NonNullable<Memory['call']> = {
    abort: call.abort,
    task,
    forget,
    ended: freed.promise,
    isOverdue: false,
  }
  memory.call = running
  const ending = await call.ending
  const free = (): void => {
    memory.call = undefined
    release()
    freed.resolve()
  }
  // The worker is freed, but `memory.call` keeps the object from a retry beside what has outlived its deadline.
  if (ending.type === 'timeout' || kind.parts?.size) {
    running.isOverdue = true
    const ended = Promise.all(parts().map((part) => part.ended))
    void outlast(ended, clock, runtime.stopping, logger).then(() => (free(), runtime.wake(slot)))
  } else free()

  const { outcome = outcomeOf(runtime, ending, body), declared } = kind.conclude(ending, delay)
  const { patch, writes, state: withSteps } = await checkpoint.close()
  const isCutShort = outcome.type === 'timeout' || outcome.type === 'interrupted'
  const isPremature = outcome.type !== 'success' && (await wouldEndCleanup(slot, task, patch))
  if (isPremature)
    logger.warn(
      "Its patch is dropped, as the object would fail its filters before the cleanup has ended. To allow that, set onMismatch: 'keep'.",
    )
  return {
    writes,
    state: withSteps,
    task,
    handler,
    outcome,
    declared,
    thrown: ending.type === 'threw' ? ending.thrown : undefined,
    moment: { now: clock.now(), random: Math.random() },
    duration: clock.now() - began,
    patch: isCutShort || isPremature ? undefined : patch,
    delivered: new Set(),
  }
}

/** A change handler or a timer. */
function changeCall(
  runtime: SyncContext,
  slot: TrackedObject,
  memory: Memory,
  task: Task,
  checkpoint: Checkpoint,
): CallKind {
  const { handler, body } = task
  const steps = createSteps(runtime, slot, task, memory, checkpoint)
  return {
    parts: steps.running,
    async run(common): Promise<void> {
      const context = Object.assign(common, { step: steps.under(common.signal) })
      if (handler.kind === 'create') Object.assign(context, { restored: checkpoint.state.restored === true })
      const value = await steps.around(() =>
        handler.run(
          handler.kind === 'timer' ? context : describeChange(Object.assign(context, { reason: task.reason }), task),
        ),
      )
      if (handler.storesResult) putInStatus(checkpoint.patch, handler.id, value, body)
    },
    conclude(ending, delay): { outcome?: Outcome } {
      if (ending.type === 'threw') return { outcome: steps.outcomeOf(ending.thrown) }
      return ending.type === 'returned' && delay !== undefined ? { outcome: { type: 'requeue', delay } } : {}
    },
  }
}

export function outcomeOf(config: OperatorConfig, ending: Ending, ...bodies: Body[]): Outcome {
  if (ending.type === 'returned') return { type: 'success' }
  if (ending.type === 'interrupted') return { type: 'interrupted' }
  const failure = failureOf(ending)
  return { ...failure, message: config.redact(bodies.reduce(redact, failure.message)) }
}
