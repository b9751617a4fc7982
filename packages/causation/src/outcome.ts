// Records finished steps and the outcomes of calls in the object's state.

import type { Inventory } from '@keelson/contracts'
import type { Json } from '@keelson/patch'
import {
  entryOf,
  type Failures,
  type Progress,
  type State,
  type Wait,
  withoutEntry,
  withProgress,
  type Work,
} from '@keelson/progress'
import { type Handler, isLevel, watchesChanges } from '@keelson/registry'
import type { Declaration } from './declaration.ts'
import {
  afterFailure,
  type Failure,
  isIgnored,
  isPermanent,
  isTooLate,
  type Moment,
  nextAttempt,
  shorten,
} from './failures.ts'
import { withRestart } from './interruptions.ts'
import { withLevelCall } from './levels.ts'
import type { Task } from './plan-types.ts'
import { recordOf } from './records.ts'
import { lastTickOf, tickAfter } from './timers.ts'
import { handlerKey, type VolatileState } from './volatile.ts'
import { toSeen } from './watched.ts'

export type Outcome =
  /** `againIn` is the wait that a level-triggered handler has asked for with `requeueAfter`. */
  | { readonly type: 'success'; readonly againIn?: number }
  /**
   * The call was stopped by a shutdown, a deletion, a pause or an edit, which is not the handler's failure.
   * `isFruitlessRestart` is set for a cleanup that an edit stopped before it had stored anything.
   */
  | { readonly type: 'interrupted'; readonly isFruitlessRestart?: boolean }
  /** The work is not finished, and the handler wants another call after `delay`. */
  | {
      readonly type: 'requeue'
      readonly delay: number
      readonly isConflict?: boolean
      readonly hasSkippedAllSteps?: boolean
    }
  /** The call has ended in these waits, none of which is over. */
  | { readonly type: 'suspended'; readonly awaiting: readonly string[] }
  /** A step that counts its own attempts has failed, and is due again at `retryAt`. */
  | { readonly type: 'waiting'; readonly message: string; readonly retryAt: number }
  | Failure

export interface EndedCall {
  readonly task: Task
  readonly outcome: Outcome
  readonly moment: Moment
  readonly declared?: Declaration | undefined
}

/** All that the operator knows of an object's handlers: the state stored on the object, and the state in memory. */
export interface ObjectState {
  readonly state: State
  readonly volatile: VolatileState
}

export function progressOf(state: State, { handler }: Pick<Task, 'handler'>): Progress {
  return recordOf(state, handler) ?? {}
}

function workOf(state: State, task: Task): Work & { readonly started: string } {
  const { steps, failingSteps, waits } = progressOf(state, task).work ?? {}
  return {
    ...task.work,
    ...task.identify(),
    started: new Date(task.started).toISOString(),
    steps,
    failingSteps,
    waits,
    awaiting: undefined,
  }
}

function withRecord({ state, volatile }: ObjectState, task: Task, changes: Progress): State {
  const { kind, id } = task.handler
  return withProgress(state, kind, id, {
    ...progressOf(state, task),
    ...(kind === 'resume' && { run: volatile.run }),
    ...changes,
  })
}

export function recordStep(known: ObjectState, task: Task, id: string, result: Json | undefined): State {
  const work = workOf(known.state, task)
  const failing = withoutEntry(work.failingSteps ?? {}, id)
  const failingSteps = Object.keys(failing).length > 0 ? failing : undefined
  return withRecord(known, task, { work: { ...work, steps: { ...work.steps, [id]: { result } }, failingSteps } })
}

export function recordStepFailure(known: ObjectState, task: Task, id: string, failures: Failures): State {
  const work = workOf(known.state, task)
  return withRecord(known, task, { work: { ...work, failingSteps: { ...work.failingSteps, [id]: failures } } })
}

export function recordWait(known: ObjectState, task: Task, id: string, wait: Wait): State {
  const work = workOf(known.state, task)
  return withRecord(known, task, { work: { ...work, waits: { ...work.waits, [id]: wait } } })
}

export function recordInventory(state: State, id: string, children: Inventory | undefined): State {
  const progress = entryOf(state.generate, id)
  return withProgress(state, 'generate', id, (children ?? progress?.work) && { ...progress, children })
}

/**
 * Records how a call ended. This must be idempotent on `volatile`: the runner keeps the new volatile state even if the
 * write of the stored state fails, and then records the same outcome again. So a count in `volatile` must be computed
 * from the task, as `racesLost` is, and never by adding one to its present value.
 */
export function recordOutcome(
  known: ObjectState,
  task: Task,
  outcome: Outcome,
  moment: Moment,
  declared?: Declaration,
): ObjectState {
  const { handler } = task
  const { policy } = handler
  const { state } = known
  const name = handlerKey(handler)
  const noted = isLevel(handler)
    ? withLevelCall(known.volatile, handler, { task, outcome, moment, declared })
    : known.volatile
  const volatile = {
    ...noted,
    requeues: withoutEntry(noted.requeues, name),
    restarts: withoutEntry(noted.restarts, name),
  }
  const store = (changes: Progress): ObjectState => ({ state: withRecord(known, task, changes), volatile })
  // An unfinished call may have acted on the new value, so even a revert to the baseline must call the handler again.
  const owed: Progress = watchesChanges(handler) ? { owed: true } : {}

  if (outcome.type === 'success' || isIgnored(outcome, policy)) return finish({ state, volatile }, task, moment)
  if (outcome.type === 'interrupted') {
    if (outcome.isFruitlessRestart) return { state, volatile: withRestart(known.volatile, task, moment) }
    return owed.owed ? store(owed) : { state, volatile: { ...known.volatile, restarts: volatile.restarts } }
  }
  // A level-triggered handler stores nothing for a requeue: `withLevelCall` has noted when it is due.
  if (outcome.type === 'requeue' && isLevel(handler)) return { state, volatile }
  const work = workOf(state, task)
  if (outcome.type === 'suspended') {
    // Failures that a window keeps apart still count as in a row, but the time spent waiting does not count against them.
    const hasProgressed = Object.keys(work.steps ?? {}).length > Object.keys(task.work?.steps ?? {}).length
    const failures = {
      attempts: hasProgressed ? undefined : work.attempts,
      started: undefined,
      error: undefined,
      retryAt: undefined,
    }
    return store({ work: { ...work, ...failures, awaiting: outcome.awaiting } })
  }
  if (outcome.type === 'requeue') {
    const requeues = { ...volatile.requeues, [name]: { target: work.target, at: moment.now + outcome.delay } }
    const healthy = { ...work, attempts: undefined, error: undefined, retryAt: undefined }
    return { state: store({ ...owed, work: healthy }).state, volatile: { ...volatile, requeues } }
  }

  const failures =
    outcome.type === 'waiting'
      ? {
          error: shorten(outcome.message),
          ...nextAttempt(isTooLate(work.started, outcome.retryAt, policy) ? undefined : outcome.retryAt),
        }
      : afterFailure(work, outcome, policy, moment)
  // Each start calls a level-triggered handler again. If it fails for good in the same way, no write is needed.
  if (work.failed && failures.failed && failures.error === work.error) return { state, volatile }
  // A timer that runs out of attempts has lost one tick, not its whole schedule. So has a cron timer that fails in any way:
  // one refused backup must not end all later ones.
  const isLostTick =
    handler.kind === 'timer' &&
    failures.failed &&
    (handler.scheduleOf !== undefined || outcome.type === 'waiting' || !isPermanent(outcome, policy))
  if (isLostTick) return finishTick({ state, volatile }, task, handler, moment, failures.error)
  return store({ ...(outcome.type === 'timeout' && owed), work: { ...work, ...failures } })
}

function finish(known: ObjectState, task: Task, moment: Moment): ObjectState {
  const { state, volatile } = known
  const { handler } = task
  const { kind, id } = handler
  switch (handler.kind) {
    case 'create':
    case 'delete':
      return { volatile, state: withRecord(known, task, { done: true, work: undefined }) }
    case 'update':
    case 'field': {
      const seen = toSeen(task, handler.field, task.after)
      const serial = (progressOf(state, task).serial ?? 0) + 1
      return {
        volatile,
        state: withRecord(known, task, { seen, serial, work: undefined, owed: undefined, initial: undefined }),
      }
    }
    case 'resume':
      return {
        state: withProgress(state, kind, id, undefined),
        volatile: { ...volatile, resuming: volatile.resuming?.filter((other) => other !== id) },
      }
    case 'daemon':
      return {
        state: withProgress(state, kind, id, undefined),
        volatile: { ...volatile, ended: [...new Set([...volatile.ended, id])] },
      }
    case 'reconcile':
    case 'status':
    case 'generate': {
      const progress = progressOf(state, task)
      return { volatile, state: withProgress(state, kind, id, progress.children && { ...progress, work: undefined }) }
    }
    case 'timer':
      return finishTick(known, task, handler, moment, undefined)
  }
}

function finishTick(
  { state, volatile }: ObjectState,
  task: Task,
  timer: Handler<'timer'>,
  { now }: Moment,
  gaveUp: string | undefined,
): ObjectState {
  const progress = progressOf(state, task)
  const tick = tickAfter(timer, task, lastTickOf(timer, progress, volatile), now)
  const last = timer.durable ? new Date(tick).toISOString() : undefined
  const record =
    (last ?? gaveUp ?? progress.triggered) === undefined
      ? undefined
      : { ...progress, last, gaveUp, work: undefined, owed: undefined }
  return {
    state: withProgress(state, 'timer', timer.id, record),
    volatile: { ...volatile, ticks: { ...volatile.ticks, [timer.id]: tick } },
  }
}
