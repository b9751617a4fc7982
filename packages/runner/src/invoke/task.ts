// Calls a change handler, a timer or a level-triggered handler once. The runtime, `keelson plan` and `callHandler` all
// come through here. They differ only in the tools, the checkpoint's writer and the set of children that they pass.

import {
  type Declaration,
  declarationOf,
  describeChange,
  type Failure,
  ignoredIn,
  levelOutcome,
  type Outcome,
} from '@keelson/causation'
import { ApiError, type Duration, isA, parseWait, StopError } from '@keelson/contracts'
import {
  ENDS_EARLY,
  type HandlerContext,
  isChange,
  isLevel,
  type LevelContext,
  type LevelHandler,
  type Trigger,
} from '@keelson/registry'
import type { OperatorConfig } from '../model/context.ts'
import { type Attempt, attempt, type Ending } from './attempt.ts'
import { type ChildSet, generate } from './generate.ts'
import { type CallParts, outcomeOf, storeResult, withContext } from './handler.ts'
import { createSteps, type StepParts } from './steps.ts'
import { Suspension } from './suspension.ts'
import { type CallWaits, createWaits, type WaitParts } from './waits.ts'

export type Invoking = Pick<OperatorConfig, 'clock' | 'random' | 'redact'>

export interface TaskCall extends StepParts, WaitParts, Pick<CallParts, 'object' | 'tools'> {
  /** Why the call runs. Default: the reasons that the task shows. */
  readonly triggeredBy?: readonly Trigger[]
  readonly stopping?: AbortSignal
  /** Opens the children of a generate handler, or all of the object's for a delete handler. Other kinds do not use it. */
  readonly children: (signal: AbortSignal) => ChildSet
}

interface TaskEnding {
  readonly outcome: Outcome
  readonly declared: Declaration | undefined
  /** The handler's error, or the error of its timeout. */
  readonly thrown: unknown
  readonly requeueAfter: number | undefined
  /** Set if the handler or a step has outlived its timeout. Resolves when all of the user's code has returned. */
  readonly stillRunning: Promise<unknown> | undefined
}

export interface RunningTask extends Pick<Attempt, 'abort' | 'abandon' | 'cancelTimeouts'> {
  /** Resolves at the handler's timeout at the latest. */
  readonly ending: Promise<TaskEnding>
}

/** What differs between calls with steps and level-triggered calls. */
interface Driver {
  run(context: HandlerContext & Pick<LevelContext, 'requeueAfter'>): Promise<void>
  /** Refines the outcome that the call's ending suggests. */
  conclude(outcome: Outcome, thrown: unknown, requeueAfter: number | undefined): Outcome
  readonly declared?: () => Declaration | undefined
  /** The steps that are running, each under its own timeout. */
  readonly steps?: ReadonlySet<Attempt>
}

export function invokeTask(config: Invoking, call: TaskCall): RunningTask {
  const { task, object, tools, checkpoint } = call
  const { handler } = task
  const driver = isLevel(handler) ? levelDriver(call, handler) : stepDriver(config, call, (error) => main.abort(error))
  let delay: number | undefined
  // A wait of 0 would keep the object from ever giving up its turn for long.
  const requeueAfter = (duration: Duration): void =>
    void (delay = Math.max(1, Math.min(delay ?? Infinity, parseWait(duration, 'requeueAfter'))))
  const parts = {
    object,
    tools,
    patch: checkpoint.patch,
    retry: task.work?.attempts ?? 0,
    started: task.started,
    triggeredBy: call.triggeredBy ?? task.triggeredBy(),
  }
  const main = attempt(config.clock, handler.policy.timeout, call.stopping, (signal, hasEnded) =>
    withContext(parts, signal, hasEnded, (context) => driver.run(Object.assign(context, { requeueAfter }))),
  )
  const attempts = (): Attempt[] => [main, ...(driver.steps ?? [])]

  function conclude(ending: Ending): TaskEnding {
    const thrown = ending.type === 'returned' ? undefined : ending.thrown
    const isStuck = ending.type === 'timeout' || 'isAbandoned' in ending || Boolean(driver.steps?.size)
    return {
      outcome: driver.conclude(outcomeOf(config, ending, task.body), thrown, delay),
      declared: ending.type === 'returned' || ending.type === 'threw' ? driver.declared?.() : undefined,
      thrown,
      requeueAfter: delay,
      stillRunning: isStuck ? Promise.all(attempts().map(({ ended }) => ended)) : undefined,
    }
  }

  return {
    abort: main.abort,
    abandon: main.abandon,
    cancelTimeouts: () => attempts().forEach((one) => one.cancelTimeouts()),
    ending: main.ending.then(conclude),
  }
}

/** Drives a change handler or a timer. */
function stepDriver(config: Invoking, call: TaskCall, abort: (error: StopError) => void): Driver {
  const { task, checkpoint } = call
  const { handler } = task
  const suspension = new Suspension()
  let waits: CallWaits | undefined
  const steps = createSteps(config, call, abort, suspension, (id) => waits?.admit(id))
  let signal: AbortSignal | undefined
  return {
    steps: steps.running,
    async run(common): Promise<void> {
      signal = common.signal
      const { api: wait, checkAwaited } = (waits = createWaits(config.clock, call, suspension, signal))
      const context = Object.assign(common, { step: steps.under(signal), wait, [ENDS_EARLY]: suspension.ended })
      if (handler.kind === 'create') Object.assign(context, { restored: checkpoint.state.restored === true })
      if (handler.kind === 'delete') Object.assign(context, { children: await call.children(signal).list() })
      const given = isChange(handler) ? describeChange(Object.assign(context, { reason: task.reason }), task) : context
      const value = await steps.around(async () => {
        try {
          return await Promise.race([handler.run(given), suspension.ended])
        } finally {
          suspension.close()
        }
      })
      if (suspension.awaiting) return
      checkAwaited()
      storeResult(handler, context, value)
    },
    conclude(outcome, thrown, delay): Outcome {
      const { awaiting } = suspension
      if (outcome.type === 'success' && awaiting) return { type: 'suspended', awaiting }
      if (outcome.type === 'success')
        return delay === undefined
          ? outcome
          : { type: 'requeue', delay, ...(steps.hasSkippedAll() && { hasSkippedAllSteps: true }) }
      if (outcome.type === 'timeout') return outcome
      if (outcome.type !== 'interrupted') return steps.outcomeOf(thrown) ?? outcome
      const wasEdited = isA(signal?.reason, StopError) && signal.reason.reason === 'edited'
      return { ...outcome, isFruitlessRestart: wasEdited && checkpoint.writes.length === 0 }
    },
  }
}

/** Drives a reconcile, status or generate handler. */
function levelDriver({ task, checkpoint, children, logger }: TaskCall, handler: LevelHandler): Driver {
  let declared: Declaration | undefined
  return {
    declared: () => declared,
    async run(common): Promise<void> {
      const context = Object.assign(common, { pending: task.pending })
      const declare = async (given: object): Promise<Declaration> => {
        const returned: unknown = await handler.run(given)
        const ignored = ignoredIn(handler, returned)
        if (ignored) logger.warn(ignored)
        return declarationOf(handler, returned, task.body)
      }
      if (handler.kind !== 'generate') return void (declared = await declare(context))
      const generated = await generate(children(context.signal), (listed) => {
        checkpoint.discardPatch()
        return declare(Object.defineProperty({ ...context }, 'children', { enumerable: true, get: listed }))
      })
      declared = generated.declared
      if (generated.error) throw generated.error
    },
    conclude(outcome, thrown, againIn): Outcome {
      if (outcome.type === 'success') return { type: 'success', againIn }
      const isThrow = outcome.type !== 'timeout' && 'message' in outcome
      return isThrow ? levelOutcome(task, { ...outcome, ...detailsOf(thrown) }) : outcome
    },
  }
}

/** Reads what the planner needs to know about a level-triggered handler's error. */
function detailsOf(thrown: unknown): Pick<Failure, 'reason' | 'isConflict' | 'isObjectGone'> {
  try {
    if (thrown instanceof StopError) return { isObjectGone: thrown.reason === 'deleted' }
    const own: unknown =
      thrown instanceof ApiError ? thrown.status.reason : thrown instanceof Error && Reflect.get(thrown, 'reason')
    const reason = typeof own === 'string' && /^[A-Z][A-Za-z\d]{0,127}$/.test(own) ? own : undefined
    return { reason, isConflict: thrown instanceof ApiError && thrown.isConflict }
  } catch {
    // User code can throw anything, including a value whose getters throw.
    return {}
  }
}
