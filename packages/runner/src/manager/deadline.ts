import { type Clock, StopError, unlessAborted } from '@keelson/contracts'

/** Waits for `work` for at most `ms`. Resolves to undefined if the time runs out first. */
export async function within<Result>(
  clock: Clock,
  ms: number,
  work: (signal: AbortSignal) => Promise<Result> | undefined,
): Promise<Result | undefined> {
  const late = new AbortController()
  const cancel = clock.after(ms, () => late.abort(new StopError('timeout')))
  try {
    return await unlessAborted(Promise.resolve(work(late.signal)), late.signal)
  } catch (error) {
    if (late.signal.aborted) return undefined
    throw error
  } finally {
    cancel()
  }
}
