import { type Clock, type Logger, messageOf, sleep } from '@keelson/contracts'

export interface PeriodicTask {
  /** Runs the task once more, after any run in progress. Never rejects. */
  now(): Promise<void>
  /** Why the last run failed. */
  error(): string | undefined
  /** Resolves when no run is in progress. */
  idle(): Promise<void>
}

/**
 * Repeats `work` until the signal aborts. An error is logged with `consequence` appended, unless the previous run
 * failed with the same message.
 */
export function startPeriodicTask(
  { clock, logger, signal }: { readonly clock: Clock; readonly logger: Logger; readonly signal: AbortSignal },
  interval: number,
  consequence: string,
  work: () => Promise<unknown>,
): PeriodicTask {
  let running = Promise.resolve()
  let error: string | undefined

  async function run(): Promise<void> {
    try {
      if (!signal.aborted) await work()
      error = undefined
    } catch (cause) {
      if (messageOf(cause) !== error && !signal.aborted) logger.error(`${messageOf(cause)} ${consequence}`)
      error = messageOf(cause)
    }
  }
  const now = (): Promise<void> => (running = running.then(run))

  void (async () => {
    for (;;) await sleep(clock, interval, signal).then(now)
  })().catch(() => {})
  return { now, error: () => error, idle: () => running }
}
