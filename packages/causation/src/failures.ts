// Decides whether and when to retry. Handlers, steps, index functions and startup handlers all follow these rules.

import { backoffDelay } from '@keelson/contracts'
import type { Failures } from '@keelson/progress'
import type { FailurePolicy } from '@keelson/registry'

export interface Failure {
  /** `error` stands for anything thrown that is neither a `TemporaryError` nor a `PermanentError`. */
  readonly type: 'error' | 'temporary' | 'permanent' | 'timeout'
  readonly message: string
  /** The wait that a `TemporaryError` has asked for. */
  readonly delay?: number
  /** The error's own reason, as one CamelCase word, for the handler's condition. */
  readonly reason?: string
  /** The API server refused a write because the object had changed. */
  readonly isConflict?: boolean
  /** The object disappeared from the watch while its children were being applied. */
  readonly isObjectGone?: boolean
}

/** The time and the randomness that a decision needs. They are passed in, so that the decision stays pure. */
export interface Moment {
  readonly now: number
  /** From 0 to 1, for jitter. */
  readonly random: number
}

const MAX_ERROR_LENGTH = 500

export function isIgnored({ type }: { readonly type: string }, policy: FailurePolicy): boolean {
  return type === 'error' && policy.errors === 'ignored'
}

export function isPermanent({ type }: Failure, policy: FailurePolicy): boolean {
  return type === 'permanent' || (type !== 'temporary' && policy.errors === 'permanent')
}

export function afterFailure(
  { attempts: before = 0, started }: Failures & { readonly started: string },
  failure: Failure,
  policy: FailurePolicy,
  { now, random }: Moment,
): Failures {
  const attempts = before + 1
  const { backoff } = policy
  // A computed delay can come to 0, which would make a busy loop of calls and writes. The backoff applies instead.
  const retryAt = now + (failure.delay || backoffDelay(backoff, attempts, random))
  const isFinal = isPermanent(failure, policy) || attempts >= policy.maxAttempts || isTooLate(started, retryAt, policy)
  return { started, attempts, error: shorten(failure.message), ...nextAttempt(isFinal ? undefined : retryAt) }
}

export function isTooLate(started: string, retryAt: number, policy: FailurePolicy): boolean {
  return retryAt - Date.parse(started) > policy.giveUpAfter
}

export function nextAttempt(at: number | undefined): Pick<Failures, 'retryAt' | 'failed'> {
  return at === undefined
    ? { retryAt: undefined, failed: true }
    : { retryAt: new Date(at).toISOString(), failed: undefined }
}

export function shorten(message: string): string {
  return message.length > MAX_ERROR_LENGTH ? `${message.slice(0, MAX_ERROR_LENGTH - 1).toWellFormed()}…` : message
}
