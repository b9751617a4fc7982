import { ApiError, backoffDelay } from '@keelson/contracts'
import { ConnectionError } from '../connection-error.ts'

const BACKOFF = { initial: 100, max: 5000 }
const MAX_TRIES = 4
const MAX_THROTTLED_TRIES = 10

/**
 * Returns how long to wait before retrying a failed request, or undefined to give up. A write is retried only if it
 * certainly had no effect: the server throttled it, or it was never sent.
 */
export function retryDelay(error: unknown, method: string, failures: number, random: number): number | undefined {
  const delay = backoffDelay(BACKOFF, failures, random)
  if (error instanceof ConnectionError) {
    const safe = error.reason === 'unreachable' || (error.reason === 'broken' && method === 'GET')
    return safe && failures < MAX_TRIES ? delay : undefined
  }
  if (!(error instanceof ApiError)) return undefined
  const tries = error.isThrottled ? MAX_THROTTLED_TRIES : error.code >= 500 && method === 'GET' ? MAX_TRIES : 0
  return failures < tries ? retryAfterOf(error) + delay : undefined
}

/** The wait that the server asked for, in milliseconds. */
export function retryAfterOf(error: unknown): number {
  return error instanceof ApiError ? (error.status.details?.retryAfterSeconds ?? 0) * 1000 : 0
}
