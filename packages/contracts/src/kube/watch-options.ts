// Validation of watch options. The client and the cache both run it, so that each reports a bad option early.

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

/** Validates the tuning options of a watch, and returns their durations in milliseconds, with defaults filled in. */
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

/** Returns the label and field selectors as query parameters. A selector that matches everything becomes undefined. */
export function selectionQuery({
  labelSelector = '',
  fieldSelector = '',
}: Selection): Partial<Record<keyof Selection, string>> {
  // Only plain objects are accepted. `Object.entries` finds nothing in a Map, so a Map would select everything.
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
