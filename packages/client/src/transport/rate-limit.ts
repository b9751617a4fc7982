export interface RateLimit {
  readonly perSecond: number
  /** How many requests may go at once after a pause. Default: `perSecond`, rounded up. */
  readonly burst?: number
}

/** A token bucket. Each call books one request and says how many milliseconds it must wait. */
export function createRateLimiter({ perSecond, burst = Math.ceil(perSecond) }: RateLimit): (now: number) => number {
  const interval = 1000 / perSecond
  let fullAt = -Infinity
  return (now) => {
    fullAt = Math.max(fullAt, now) + interval
    return Math.max(0, fullAt - burst * interval - now)
  }
}
