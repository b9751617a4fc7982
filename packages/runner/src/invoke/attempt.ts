// Runs the user's code once, under a timeout and an abort signal.

import type { Failure } from '@keelson/causation'
import {
  type Clock,
  formatDuration,
  isA,
  type Logger,
  messageOf,
  onAbort,
  PermanentError,
  StopError,
  TemporaryError,
} from '@keelson/contracts'

export type Ending =
  | { readonly type: 'returned'; readonly value: unknown }
  /** `interrupted` means that the code threw after its signal had aborted. */
  | { readonly type: 'threw' | 'interrupted' | 'timeout'; readonly thrown: unknown; readonly isAbandoned?: true }

export interface Attempt {
  /** Resolves at the timeout at the latest. */
  readonly ending: Promise<Ending>
  /** Resolves when the code has returned, which can be long after its timeout. */
  readonly ended: Promise<unknown>
  readonly abort: (reason: unknown) => void
  /** Ends the attempt as interrupted, without waiting for the code. */
  readonly abandon: () => void
  /** Cancels the timeout, so that it does not keep the process alive. */
  readonly cancelTimeouts: () => void
}

/** How long a call may take to notice its timeout before it is reported as stuck. */
const STUCK_AFTER_MS = 1000

export function attempt(
  clock: Clock,
  timeout: number,
  outer: AbortSignal | undefined,
  run: (signal: AbortSignal, hasEnded: () => boolean) => unknown,
): Attempt {
  const controller = new AbortController()
  const abort = (reason: unknown): void => controller.abort(reason)
  const { promise: ending, resolve } = Promise.withResolvers<Ending>()
  const unlink = onAbort(outer, abort)
  let hasEnded = false
  const expire = (): void => {
    const thrown = new StopError('timeout', `It took more than ${formatDuration(timeout)}.`)
    resolve({ type: 'timeout', thrown })
    hasEnded = true
    unlink()
    abort(thrown)
  }
  const cancelTimeouts = timeout === Infinity ? (): void => {} : clock.after(timeout, expire)

  const abandon = (): void => resolve({ type: 'interrupted', thrown: controller.signal.reason, isAbandoned: true })
  async function call(): Promise<void> {
    try {
      resolve({ type: 'returned', value: await run(controller.signal, () => hasEnded) })
    } catch (thrown) {
      resolve({ type: controller.signal.aborted ? 'interrupted' : 'threw', thrown })
    }
    hasEnded = true
    cancelTimeouts()
    unlink()
  }
  return { ending, ended: call(), abort, abandon, cancelTimeouts }
}

export function failureOf({ type, thrown }: { readonly type: string; readonly thrown: unknown }): Failure {
  const message = messageOf(thrown)
  if (type === 'timeout') return { type, message }
  if (isA(thrown, TemporaryError)) return { type: 'temporary', message, delay: thrown.delay }
  return { type: isA(thrown, PermanentError) ? 'permanent' : 'error', message }
}

/** Resolves when a call that has timed out ends, and logs an error if that takes long. JavaScript cannot kill the call. */
export async function waitForStuck(
  ended: Promise<unknown>,
  clock: Clock,
  stopping: AbortSignal,
  logger: Logger,
): Promise<void> {
  const cancel = clock.after(STUCK_AFTER_MS, () =>
    logger.error(
      'The handler is stuck: it ignores its signal. Until the call ends this object waits, and the call counts against its concurrency key.',
    ),
  )
  const unlink = onAbort(stopping, cancel)
  await ended
  cancel()
  unlink()
}
