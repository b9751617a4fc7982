// One call of the user's code, under a deadline and a signal.

import type { Failure } from '@keelson/causation'
import {
  type Clock,
  formatDuration,
  type Logger,
  messageOf,
  onAbort,
  PermanentError,
  StopError,
  TemporaryError,
} from '@keelson/contracts'

export type Ending =
  | { readonly type: 'returned'; readonly value: unknown }
  /** `interrupted` is a throw after the signal has aborted. */
  | { readonly type: 'threw' | 'interrupted' | 'timeout'; readonly thrown: unknown }

export interface Attempt {
  /** Resolves at the deadline at the latest. */
  readonly ending: Promise<Ending>
  /** Resolves when the call has really ended. */
  readonly ended: Promise<unknown>
  readonly abort: (reason: unknown) => void
  /** Cancels the deadline, so that it keeps no process alive. */
  readonly forget: () => void
}

/** How long a call may take to notice its timeout before it is reported as stuck. */
const STUCK_AFTER_MS = 1000

export function attempt(
  clock: Clock,
  timeout: number,
  outer: AbortSignal | undefined,
  run: (signal: AbortSignal) => unknown,
): Attempt {
  const controller = new AbortController()
  const abort = (reason: unknown): void => controller.abort(reason)
  const { promise: ending, resolve } = Promise.withResolvers<Ending>()
  const unlink = onAbort(outer, abort)
  const expire = (): void => {
    const thrown = new StopError('timeout', `It took more than ${formatDuration(timeout)}.`)
    resolve({ type: 'timeout', thrown })
    unlink()
    abort(thrown)
  }
  const forget = timeout === Infinity ? (): void => {} : clock.after(timeout, expire)

  async function call(): Promise<void> {
    try {
      resolve({ type: 'returned', value: await run(controller.signal) })
    } catch (thrown) {
      resolve({ type: controller.signal.aborted ? 'interrupted' : 'threw', thrown })
    }
    forget()
    unlink()
  }
  return { ending, ended: call(), abort, forget }
}

export function failureOf({ type, thrown }: { readonly type: string; readonly thrown: unknown }): Failure {
  const message = messageOf(thrown)
  if (type === 'timeout') return { type, message }
  if (isA(thrown, TemporaryError)) return { type: 'temporary', message, delay: thrown.delay }
  return { type: isA(thrown, PermanentError) ? 'permanent' : 'error', message }
}

/** Even `instanceof` throws for some values, such as a revoked proxy. */
export function isA<Instance>(
  thrown: unknown,
  type: abstract new (...parameters: never[]) => Instance,
): thrown is Instance {
  try {
    return thrown instanceof type
  } catch {
    return false
  }
}

/** A call cannot be killed. Resolves when one that has timed out ends, and says so if that takes long. */
export async function outlast(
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
