// What a watch does about each kind of failure. No I/O.

import { ApiError, ConfigError, DiscoveryError } from '@keelson/contracts'
import { ConnectionError } from '../connection-error.ts'

export interface Recovery {
  /** Whether our place in the history is lost, so that only a new listing can tell what happened. */
  readonly relist: boolean
  /** Whether it is part of a watch's ordinary life, and no sign of trouble unless it keeps happening. */
  readonly routine: boolean
  /** Whether only a person can mend it. */
  readonly lasting: boolean
}

export function recoveryFor(error: unknown): Recovery {
  if (error instanceof ApiError) {
    const isAhead = error.status.details?.causes?.some(({ reason }) => reason === 'ResourceVersionTooLarge') ?? false
    const lost = error.isExpired || isAhead
    const lasting = error.code < 500 && !lost && !error.isThrottled && error.code !== 408
    return { relist: lost || error.isNotFound, routine: lost || error.isThrottled, lasting }
  }
  if (error instanceof ConnectionError) {
    // Resuming would bring the same unreadable event again.
    const relist = error.reason === 'too-large' || error.reason === 'malformed'
    return { relist, routine: error.reason === 'broken', lasting: false }
  }
  if (error instanceof DiscoveryError) return { relist: true, routine: false, lasting: error.reason !== 'unavailable' }
  // A ConfigError is a bad argument or a failed login. Anything else was thrown by the reader's own callback.
  return { relist: !(error instanceof ConfigError), routine: false, lasting: true }
}
