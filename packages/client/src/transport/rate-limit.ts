import { type Clock, sleep } from '@keelson/contracts'

export interface RateLimit {
  /** How many requests may begin each second, on average. */
  readonly perSecond: number
  /** How many requests may go at once after a pause. Default: `perSecond`, rounded up. */
  readonly burst?: number
}

/** A token bucket. The returned function waits for a token, and gives the token back if the wait is aborted. */
export function createRateLimiter(
  { perSecond, burst = Math.ceil(perSecond) }: RateLimit,
  clock: Clock,
): (signal: AbortSignal) => Promise<void> {
  const interval = 1000 / perSecond
  let fullAt = -Infinity
  return async (signal) => {
    const now = clock.now()
    fullAt = Math.max(fullAt, now) + interval
    const wait = fullAt - burst * interval - now
    try {
      if (wait > 0) await sleep(clock, wait, signal)
    } catch (error) {
      fullAt -= interval
      throw error
    }
  }
}
