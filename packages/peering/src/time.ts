import type { Clock, RawResponse } from '@keelson/contracts'

export function steadyTime(clock: Clock): number {
  return clock.steady?.() ?? clock.now()
}

/**
 * Returns a function that reports the time elapsed since this call, by whichever clock has advanced further. Neither
 * clock is enough alone: the monotonic clock stops while the machine sleeps, and the wall clock can be set back.
 */
export function stopwatch(clock: Clock): () => number {
  const [wall, steady] = [clock.now(), steadyTime(clock)]
  return () => Math.max(clock.now() - wall, steadyTime(clock) - steady)
}

/** The API server's time from the `Date` header, rounded down to the second. All replicas share only this clock. */
export function serverTime({ headers }: RawResponse, clock: Clock): number {
  return Date.parse(String(headers.date)) || clock.now()
}

/**
 * Formats a Lease timestamp, which has six fractional digits. The last three hold a count of renewals, so that every
 * renewal changes the Lease.
 */
export function microTime(ms: number, count = 0): string {
  return new Date(ms).toISOString().replace('Z', `${String(count % 1000).padStart(3, '0')}Z`)
}
