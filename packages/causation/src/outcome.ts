// What a step or a finished call does to the state.

import type { Inventory } from '@keelson/contracts'
import type { Json } from '@keelson/patch'
import {
  entryOf,
  type Failures,
  type Progress,
  type State,
  withoutEntry,
  withProgress,
  type Work,
} from '@keelson/progress'
import { type Handler, isLevel, watchesChanges } from '@keelson/registry'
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
import { withLevelCall } from './levels.ts'
import { type Local, nameOf } from './local.ts'
import { recordOf } from './records.ts'
import type { Task } from './situation.ts'
import { lastTickOf, tickAfter } from './timers.ts'
import { toSeen } from './watched.ts'

export type Outcome =
  /** The two members are for level-triggered handlers: see `LevelCall`. */
  | { readonly type: 'success'; readonly againIn?: number; readonly isDeclared?: boolean }
  /** Stopped by a shutdown or deletion, which is not the handler's failure. */
  | { readonly type: 'interrupted' }
  | { readonly type: 'requeue'; readonly delay: number }
  /** A step that counts its own attempts has failed, and is due again at `retryAt`. */
  | { readonly type: 'waiting'; readonly message: string; readonly retryAt: number }
  | Failure

/** All that the operator knows of an object's handlers: what is stored, and what is not. */
export interface Standing {
  readonly state: State
  readonly local: Local
}

export function progressOf(state: State, { handler }: Pick<Task, 'handler'>): Progress {
  return recordOf(state, handler) ?? {}
}

function workOf(state: State, task: Task): Work & { readonly started: string } {
  const { steps, failingSteps } = progressOf(state, task).work ?? {}
  return { ...task.work, ...task.identify(), started: new Date(task.started).toISOString(), steps, failingSteps }
}

function withRecord({ state, local }: Standing, task: Task, changes: Progress): State {
  const { kind, id } = task.handler
  return withProgress(state, kind, id, {
    ...progressOf(state, task),
    ...(kind === 'resume' && { run: local.run }),
    ...changes,
  })
}

export function recordStep(standing: Standing, task: Task, id: string, result: Json | undefined): State {
  const work = workOf(standing.state, task)
  const failing = withoutEntry(work.failingSteps ?? {}, id)
  const failingSteps = Object.keys(failing).length > 0 ? failing : undefined
  return withRecord(standing, task, { work: { ...work, steps: { ...work.steps, [id]: { result } }, failingSteps } })
}

export function recordStepFailure(standing: Standing, task: Task, id: string, failures: Failures): State {
  const work = workOf(standing.state, task)
  return withRecord(standing, task, { work: { ...work, failingSteps: { ...work.failingSteps, [id]: failures } } })
}

export function recordInventory(state: State, id: string, children: Inventory | undefined): State {
  const progress = entryOf(state.generate, id)
  return withProgress(state, 'generate', id, (children ?? progress?.work) && { ...progress, children })
}

/** Applying it twice to the same `state` changes `local` no further, so a write that must be repeated does no harm. */
export function recordOutcome(standing: Standing, task: Task, outcome: Outcome, moment: Moment): Standing {
  const { handler } = task
  const { policy } = handler
  const { state } = standing
  const name = nameOf(handler)
  const noted = isLevel(handler) ? withLevelCall(standing.local, task, handler, outcome, moment) : standing.local
  const local = { ...noted, requeues: withoutEntry(noted.requeues, name) }
  const store = (changes: Progress): Standing => ({ state: withRecord(standing, task, changes), local })
  // Nobody knows how far such a call got, so going back to the old value must call it again.
  const owed: Progress = watchesChanges(handler) ? { owed: true } : {}

  if (outcome.type === 'success' || isIgnored(outcome, policy)) return finish({ state, local }, task, moment)
  if (outcome.type === 'interrupted') return owed.owed ? store(owed) : standing
  // Its condition stays as it is, and it is called again soon.
  if (outcome.type === 'requeue' && isLevel(handler)) return { state, local }
  const work = workOf(state, task)
  if (outcome.type === 'requeue') {
    const requeues = { ...local.requeues, [name]: { target: work.target, at: moment.now + outcome.delay } }
    const healthy = { ...work, attempts: undefined, error: undefined, retryAt: undefined }
    return { state: store({ ...owed, work: healthy }).state, local: { ...local, requeues } }
  }

  const failures =
    outcome.type === 'waiting'
      ? {
          error: shorten(outcome.message),
          ...nextAttempt(isTooLate(work.started, outcome.retryAt, policy) ? undefined : outcome.retryAt),
        }
      : afterFailure(work, outcome, policy, moment)
  // Each start calls a level-triggered handler, and the same final failure is no news.
  if (work.failed && failures.failed && failures.error === work.error) return { state, local }
  // A timer that runs out of attempts has lost one tick, not its whole schedule.
  const isLostTick =
    handler.kind === 'timer' && failures.failed && (outcome.type === 'waiting' || !isPermanent(outcome, policy))
  if (isLostTick) return finishTick({ state, local }, task, handler, moment, failures.error)
  return store({ ...(outcome.type === 'timeout' && owed), work: { ...work, ...failures } })
}

function finish(standing: Standing, task: Task, moment: Moment): Standing {
  const { state, local } = standing
  const { handler } = task
  const { kind, id } = handler
  switch (handler.kind) {
    case 'create':
    case 'delete':
      return { local, state: withRecord(standing, task, { done: true, work: undefined }) }
    case 'update':
    case 'field': {
      const seen = toSeen(task, handler.field, task.after)
      const serial = (progressOf(state, task).serial ?? 0) + 1
      return {
        local,
        state: withRecord(standing, task, { seen, serial, work: undefined, owed: undefined, initial: undefined }),
      }
    }
    case 'resume':
      return {
        state: withProgress(state, kind, id, undefined),
        local: { ...local, resuming: local.resuming?.filter((other) => other !== id) },
      }
    case 'daemon':
      return {
        state: withProgress(state, kind, id, undefined),
        local: { ...local, ended: [...new Set([...local.ended, id])] },
      }
    case 'reconcile':
    case 'status':
    case 'generate': {
      const progress = progressOf(state, task)
      return { local, state: withProgress(state, kind, id, progress.children && { ...progress, work: undefined }) }
    }
    case 'timer':
      return finishTick(standing, task, handler, moment, undefined)
  }
}

function finishTick(
  { state, local }: Standing,
  task: Task,
  timer: Handler<'timer'>,
  { now }: Moment,
  gaveUp: string | undefined,
): Standing {
  const progress = progressOf(state, task)
  const tick = tickAfter(timer, lastTickOf(timer, progress, local), task.started, now)
  const last = timer.durable ? new Date(tick).toISOString() : undefined
  const record = (last ?? gaveUp) === undefined ? undefined : { ...progress, last, gaveUp, work: undefined }
  return {
    state: withProgress(state, 'timer', timer.id, record),
    local: { ...local, ticks: { ...local.ticks, [timer.id]: tick } },
  }
}
