import type { Clock, RawResponse } from '@keelson/contracts'

export function steadyTime(clock: Clock): number {
  return clock.steady?.() ?? clock.now()
}

/**
 * Gives the function that tells the time since now, by whichever clock has run further.
 * The steady one stands still while a machine sleeps, and the other can be set back.
 */
export function stopwatch(clock: Clock): () => number {
  const [wall, steady] = [clock.now(), steadyTime(clock)]
  return () => Math.max(clock.now() - wall, steadyTime(clock) - steady)
}

/** To the second. It is the one clock that all replicas share. */
export function serverTime({ headers }: RawResponse, clock: Clock): number {
  return Date.parse(String(headers.date)) || clock.now()
}

/** A Lease's times have six fractional digits. The last three count renewals, so that each changes the Lease. */
export function microTime(ms: number, count = 0): string {
  return new Date(ms).toISOString().replace('Z', `${String(count % 1000).padStart(3, '0')}Z`)
}
