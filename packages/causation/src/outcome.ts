// What a step or a finished call does to the state.

import { backoffDelay } from '@keelson/contracts'
import type { Json } from '@keelson/patch'
import { entryOf, type Progress, type State, withProgress, type Work } from '@keelson/progress'
import type { Task } from './plan.ts'
import { toSeen } from './watched.ts'

export type Outcome =
  | { readonly type: 'success' }
  /** Stopped by a shutdown or deletion, which is not the handler's failure. */
  | { readonly type: 'interrupted' }
  | {
      /** `error` is anything thrown that does not say which it is. */
      readonly type: 'error' | 'temporary' | 'permanent' | 'timeout'
      readonly message: string
      readonly delay?: number
    }

export interface Moment {
  readonly now: number
  /** From 0 to 1, for jitter. */
  readonly random: number
}

const MAX_ERROR_LENGTH = 500

export function progressOf(state: State, { handler }: Task): Progress {
  return entryOf(state[handler.kind], handler.id) ?? {}
}

function workOf(state: State, task: Task): Work {
  return { ...task.work, steps: progressOf(state, task).work?.steps }
}

export function recordStep(state: State, task: Task, id: string, result: Json | undefined): State {
  const work = workOf(state, task)
  const steps = { ...work.steps, [id]: { result } }
  return withProgress(state, task.handler.kind, task.handler.id, {
    ...progressOf(state, task),
    work: { ...work, steps },
  })
}

export function recordOutcome(state: State, task: Task, outcome: Outcome, moment: Moment): State {
  const { kind, id, field, policy } = task.handler
  const progress = progressOf(state, task)
  // Nobody knows how far a call that was cut short got, so going back to the old value must call it again.
  const isCutShort = outcome.type === 'timeout' || outcome.type === 'interrupted'
  const owed = kind === 'update' && isCutShort ? true : progress.owed

  if (outcome.type === 'interrupted')
    return kind === 'update' ? withProgress(state, kind, id, { ...progress, owed }) : state
  if (outcome.type === 'success' || (outcome.type === 'error' && policy.errors === 'ignored')) {
    const finished: Progress =
      kind === 'update'
        ? { seen: toSeen(task.body, field, task.after), serial: (progress.serial ?? 0) + 1, owed: undefined }
        : { done: true }
    return withProgress(state, kind, id, { ...progress, ...finished, work: undefined })
  }

  const attempts = (task.work.attempts ?? 0) + 1
  const { backoff } = policy
  // A delay of 0, which a computed wait can come to, would be a loop of calls and writes.
  const retryAt =
    moment.now +
    (outcome.delay || (typeof backoff === 'number' ? backoff : backoffDelay(backoff, attempts, moment.random)))
  const isFinal =
    outcome.type === 'permanent' ||
    (outcome.type !== 'temporary' && policy.errors === 'permanent') ||
    attempts >= policy.maxAttempts ||
    retryAt - Date.parse(task.work.started) > policy.giveUpAfter
  const work: Work = {
    ...workOf(state, task),
    attempts,
    error: shorten(outcome.message),
    retryAt: isFinal ? undefined : new Date(retryAt).toISOString(),
    failed: isFinal ? true : undefined,
  }
  return withProgress(state, kind, id, { ...progress, owed, work })
}

export function shorten(message: string): string {
  return message.length > MAX_ERROR_LENGTH ? `${message.slice(0, MAX_ERROR_LENGTH - 1).toWellFormed()}…` : message
}
