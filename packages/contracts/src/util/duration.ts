import { inspect } from 'node:util'
import { ConfigError } from '../errors/base.ts'

/** `'500ms'`, `'30s'`, `'1h30m'`, `'7d'`, or a number of milliseconds. */
export type Duration = number | string

const UNITS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 } as const
const PART = /(\d+(?:\.\d+)?)(ms|[dhms])/gy
// Durations are limited to a century, so that any date computed from one stays valid.
const MAX_MS = 36_500 * UNITS.d

/** Converts a duration to milliseconds. `what` names the value in the error message if the duration is invalid. */
export function parseDuration(duration: Duration, what = 'A duration'): number {
  const ms = typeof duration === 'string' ? sumOfParts(duration) : duration
  if (typeof ms === 'number' && ms >= 0 && ms <= MAX_MS) return ms
  throw new ConfigError(`${what} is ${inspect(duration)}. Use '500ms', '30s', '1h30m' or a number of milliseconds.`)
}

let hasWarned = false

/** Like `parseDuration`, for the waits of handlers. Kopf counts those in seconds, so a small bare number causes one warning. */
export function parseWait(duration: Duration, what: string): number {
  const ms = parseDuration(duration, what)
  if (typeof duration === 'number' && ms > 0 && ms < 1000 && !hasWarned) {
    hasWarned = true
    process.emitWarning(
      `${what} is ${ms}, which means milliseconds. Write '${ms}s' for seconds, or '${ms}ms' to keep it.`,
      'KeelsonWarning',
    )
  }
  return ms
}

function sumOfParts(text: string): number {
  let ms = 0
  let read = 0
  for (const [part, amount, unit] of text.matchAll(PART)) {
    ms += Number(amount) * UNITS[unit as keyof typeof UNITS]
    read += part.length
  }
  return read > 0 && read === text.length ? ms : NaN
}

/** Formats milliseconds as a rounded, readable duration: `250ms`, `1.5s`, `5m`. */
export function formatDuration(ms: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, length]) => ms >= length) ?? ['ms', 1]
  return `${Number((ms / size).toFixed(size === 1 ? 0 : 1))}${unit}`
}
