// Whether and when something that has failed is tried again. Handlers, steps, indexes and startup all go by this.

import { backoffDelay } from '@keelson/contracts'
import type { Failures } from '@keelson/progress'
import type { FailurePolicy } from '@keelson/registry'

export interface Failure {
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
  // A delay of 0, which a computed wait can come to, would be a loop of calls and writes.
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
