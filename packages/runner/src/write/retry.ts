import { type Retried, retryDelay } from '@keelson/causation'
import { KeelsonError, type Logger, messageOf, sleep } from '@keelson/contracts'
import type { OperatorConfig } from '../model/context.ts'
import { type Body, bodyIn, type ObjectKey } from '../model/served-kind.ts'

export type Retrying = Pick<OperatorConfig, 'clock' | 'random'>

export interface RetryOptions {
  /** Completes the warning "Cannot … yet", which is logged after the first failure. */
  readonly what: string
  readonly logger: Logger
  readonly backoff: Retried
  /** Ends the retries, but not the first attempt. */
  readonly signal: AbortSignal
  /** The most attempts. Default: no limit. */
  readonly tries?: number
  /** An abort during a wait leaves one last attempt. */
  readonly hasLastTry?: boolean
}

/** Repeats a request until it succeeds. Rejects with its last error once the tries are used up or the signal aborts. */
export async function retry<Result>(
  { clock, random }: Retrying,
  { what, logger, backoff, signal, tries = Infinity, hasLastTry }: RetryOptions,
  request: () => Promise<Result>,
): Promise<Result> {
  for (let failures = 1; ; failures++) {
    try {
      return await request()
    } catch (error) {
      if (failures >= tries || signal.aborted) throw error
      if (failures === 1) logger.warn(`Cannot ${what} yet. ${messageOf(error)}`)
      await sleep(clock, retryDelay(backoff, failures, random()), signal).catch(() => {})
      if (signal.aborted && !hasLastTry) throw error
    }
  }
}

const MAX_CONFLICTS = 10

/** Returns the function to call after each write conflict. It throws when there have been so many that we should back off. */
export function conflictCounter(): () => void {
  let conflicts = 0
  return () => {
    if (++conflicts > MAX_CONFLICTS) throw new KeelsonError('The object keeps changing before a write can land.')
  }
}

/** Tries `write` on the object's newest body until it meets no conflict, or the object has gone. */
export async function writeToNewest(
  key: ObjectKey,
  uid: string,
  write: (body: Body) => Promise<object | 'unchanged' | 'conflict'>,
): Promise<void> {
  const onConflict = conflictCounter()
  for (let body; (body = bodyIn(key, uid)) && (await write(body)) === 'conflict';) onConflict()
}
