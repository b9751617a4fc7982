// Decides how a watch recovers from each kind of failure. This module does no I/O.

import { ApiError, ConfigError, DiscoveryError } from '@keelson/contracts'
import { ConnectionError } from '../connection-error.ts'

export interface Recovery {
  /** Whether the watch cannot resume from its resourceVersion, so that only a new list can show what happened. */
  readonly relist: boolean
  /** Whether the failure is normal for a watch, and so is a sign of trouble only if it keeps happening. */
  readonly routine: boolean
  /** Whether the failure will last until a person fixes its cause. */
  readonly permanent: boolean
}

export function recoveryFor(error: unknown): Recovery {
  if (error instanceof ApiError) {
    const isAhead = error.status.details?.causes?.some(({ reason }) => reason === 'ResourceVersionTooLarge') ?? false
    const lost = error.isExpired || isAhead
    const permanent = error.code < 500 && !lost && !error.isThrottled && error.code !== 408
    return { relist: lost || error.isNotFound, routine: lost || error.isThrottled, permanent }
  }
  if (error instanceof ConnectionError) {
    // Resuming would bring the same unreadable event again.
    const relist = error.reason === 'too-large' || error.reason === 'malformed'
    return { relist, routine: error.reason === 'broken', permanent: false }
  }
  if (error instanceof DiscoveryError)
    return { relist: true, routine: false, permanent: error.reason !== 'unavailable' }
  // A ConfigError is a bad argument or a failed login. Any other error was thrown by one of the consumer's callbacks.
  return { relist: !(error instanceof ConfigError), routine: false, permanent: true }
}
