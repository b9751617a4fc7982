// The checks that the client and the cache both make, each as early as it can.

import { ConfigError } from '../errors/base.ts'
import type { Selection, WatchTuning } from '../ports/client-options.ts'
import { parseDuration } from '../util/duration.ts'
import { checkCount } from '../util/options.ts'

export const WATCH_TUNING: readonly (keyof WatchTuning)[] = [
  'idleTimeout',
  'relistInterval',
  'maxBackoff',
  'streamingList',
  'pageSize',
]

/** The durations of a watch, in milliseconds and with defaults. */
export function watchTimesOf(tuning: WatchTuning): Record<'idleTimeout' | 'relistInterval' | 'maxBackoff', number> {
  checkCount(tuning.pageSize, 1, 'The pageSize')
  const positive = (key: 'idleTimeout' | 'relistInterval' | 'maxBackoff', fallback: string): number => {
    const ms = parseDuration(tuning[key] ?? fallback, key)
    if (ms === 0) throw new ConfigError(`${key} is 0, with which the watch would spin. Use a duration above 0.`)
    return ms
  }
  return {
    idleTimeout: positive('idleTimeout', '75s'),
    relistInterval: positive('relistInterval', '1h'),
    maxBackoff: positive('maxBackoff', '30s'),
  }
}

/** Both selectors as the server takes them, or undefined where they select everything. */
export function selectionQuery({
  labelSelector = '',
  fieldSelector = '',
}: Selection): Partial<Record<keyof Selection, string>> {
  // A Map has no entries of its own, and so would select everything.
  const isRecord = Object.prototype.toString.call(labelSelector) === '[object Object]'
  const labels = isRecord ? Object.entries(labelSelector).map(labelTerm).join(',') : labelSelector
  if (typeof labels !== 'string') throw new ConfigError("A labelSelector must be like 'app=web' or { app: 'web' }.")
  if (typeof fieldSelector !== 'string')
    throw new ConfigError("A fieldSelector must be a string like 'metadata.name=web'.")
  return { labelSelector: labels.trim() || undefined, fieldSelector: fieldSelector.trim() || undefined }
}

function labelTerm([key, value]: [string, string]): string {
  if (/^[\w./-]+$/.test(key) && typeof value === 'string' && /^[\w.-]*$/.test(value)) return `${key}=${value}`
  throw new ConfigError(
    `${JSON.stringify(key)}: ${JSON.stringify(value)} is not a valid label. Use letters, digits, '.', '_' and '-'.`,
  )
}
