// One attempt of one handler, from its context to its outcome.

import { describeChange, type Outcome, type Task } from '@keelson/causation'
import { formatDuration, KeelsonError, messageOf, onAbort, PermanentError, TemporaryError } from '@keelson/contracts'
import { createPatch, viewOf } from '@keelson/patch'
import type { State } from '@keelson/progress'
import { redact } from './redact.ts'
import { createSteps } from './steps.ts'
import { loggerFor, type Memory, type Runtime, type Slot, type Unsaved } from './subject.ts'

export interface CallInput {
  readonly task: Task
  readonly state: State
  /** The parsed spec, where there is a schema and the body fits it. */
  readonly spec: unknown
}

type Ending = { readonly type: 'returned' | 'timeout' } | { readonly type: 'threw'; readonly thrown: unknown }

/** How long a call may take to notice its timeout before it is reported as stuck. */
const STUCK_AFTER_MS = 1000

export async function callHandler(
  runtime: Runtime,
  slot: Slot,
  memory: Memory,
  { task, state, spec }: CallInput,
): Promise<Unsaved> {
  const { clock } = runtime
  const { handler } = task
  const logger = loggerFor(runtime, slot, handler)
  const controller = new AbortController()
  const { signal } = controller
  const steps = createSteps(runtime, slot, task, state, signal)
  const patch = createPatch()
  const view = viewOf(task.body)
  const context = describeChange(
    {
      ...view,
      spec: (spec ?? view.spec) as typeof view.spec,
      resource: slot.kind.resource,
      client: runtime.client,
      reason: handler.kind,
      retry: task.work.attempts ?? 0,
      started: new Date(task.work.started),
      step: steps.step,
      ...(handler.kind === 'create' && { restored: state.restored === true }),
      patch,
      logger,
      signal,
    },
    task,
  )

  logger.debug(`Calling the ${handler.kind} handler.`)
  const began = clock.now()
  const unlink = onAbort(runtime.stopping, (reason) => controller.abort(reason))
  const deadline = Promise.withResolvers<Ending>()
  const cancelDeadline = clock.after(handler.policy.timeout, () => deadline.resolve({ type: 'timeout' }))
  memory.call = { handler, abort: (reason) => controller.abort(reason), abandon: cancelDeadline }
  // The call lasts until its steps have ended too, or a retry would run beside them.
  const running = endingOf(() => handler.run(context)).then(async (own) => {
    const ofSteps = await endingOf(() => steps.drain())
    return own.type === 'threw' ? own : ofSteps
  })
  const ending = await Promise.race([running, deadline.promise])
  cancelDeadline()
  unlink()

  const outcome = outcomeOf(ending, task, signal.aborted)
  if (outcome.type === 'timeout') {
    controller.abort(new KeelsonError(outcome.message))
    holdUntilEnded(runtime, slot, memory, running)
  } else {
    memory.call = undefined
  }
  const isCutShort = outcome.type === 'timeout' || outcome.type === 'interrupted'
  return {
    task,
    outcome,
    ...(await steps.end()),
    thrown: ending.type === 'threw' ? ending.thrown : undefined,
    moment: { now: clock.now(), random: Math.random() },
    duration: clock.now() - began,
    patch: patch.isEmpty || isCutShort ? undefined : patch,
    delivered: new Set(),
  }
}

async function endingOf(call: () => unknown): Promise<Ending> {
  try {
    await call()
    return { type: 'returned' }
  } catch (thrown) {
    return { type: 'threw', thrown }
  }
}

function outcomeOf(ending: Ending, { handler, body }: Task, wasAborted: boolean): Outcome {
  if (ending.type === 'timeout')
    return { type: 'timeout', message: `It took more than ${formatDuration(handler.policy.timeout)}.` }
  if (ending.type !== 'threw') return { type: 'success' }
  if (wasAborted) return { type: 'interrupted' }
  const { thrown } = ending
  const message = redact(messageOf(thrown), body)
  if (thrown instanceof TemporaryError) return { type: 'temporary', message, delay: thrown.delay }
  return { type: thrown instanceof PermanentError ? 'permanent' : 'error', message }
}

/** A call cannot be killed. Its worker is freed, but `memory.call` keeps its object from a retry beside it. */
function holdUntilEnded(runtime: Runtime, slot: Slot, memory: Memory, running: Promise<unknown>): void {
  const logger = loggerFor(runtime, slot, memory.call?.handler)
  const cancel = runtime.clock.after(STUCK_AFTER_MS, () =>
    logger.error('The handler is stuck: it ignores its signal. This object waits until the call ends; others go on.'),
  )
  const unlink = onAbort(runtime.stopping, cancel)
  void running.then(() => {
    cancel()
    unlink()
    memory.call = undefined
    runtime.wake(slot)
  })
}
