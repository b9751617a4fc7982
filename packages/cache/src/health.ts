import { ApiError, DiscoveryError, KeelsonError, type Logger, messageOf } from '@keelson/contracts'
import type { WatchHealth } from './types.ts'

export interface HealthTracker {
  readonly current: WatchHealth
  watching(): void
  failing(error: unknown): void
}

/** Tracks the health of one watch. A failure is logged once and not at every retry. The recovery is logged too. */
export function trackHealth(
  resource: string,
  namespace: string | undefined,
  logger: Logger,
  changed: () => void,
): HealthTracker {
  let current: WatchHealth = { resource, namespace, state: 'starting' }
  return {
    get current(): WatchHealth {
      return current
    },
    watching(): void {
      if (current.state === 'failing')
        logger.info(`Recovered: ${resource}${namespace ? ` in namespace '${namespace}'` : ''}.`)
      current = { resource, namespace, state: 'watching' }
      changed()
    },
    failing(cause): void {
      const error = messageOf(cause)
      if (error !== current.error) {
        logger.error(`${error} Keelson keeps trying.`, cause instanceof KeelsonError ? undefined : { error: cause })
      }
      current = { resource, namespace, state: 'failing', error, ...causeOf(cause) }
      changed()
    },
  }
}

function causeOf(error: unknown): Pick<WatchHealth, 'cause'> {
  if (error instanceof ApiError && error.isForbidden) return { cause: 'forbidden' }
  return error instanceof DiscoveryError && error.reason === 'unknown' ? { cause: 'unserved' } : {}
}
