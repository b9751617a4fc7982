// What a running operator tells about itself: to its program, to the kubelet, and to Prometheus.

import type { WatchHealth } from '@keelson/cache'
import type { OperatorCache } from '@keelson/cache/internal'
import type { PeeringStatus } from '@keelson/peering'
import type { Readings } from '@keelson/telemetry'
import type { WebhookStatus } from '@keelson/webhooks'
import type { Settings } from '../options.ts'
import type { Controllers } from './controllers.ts'

export interface Health {
  /** The operator is running, and has no problem. A standby is ready. */
  readonly ready: boolean
  /** Why it is not ready, as /readyz says it. */
  readonly problems: readonly string[]
  readonly watches: readonly WatchHealth[]
  /** Undefined while it is not running. */
  readonly peering: PeeringStatus | undefined
  /** Undefined unless the built-in server is running. */
  readonly webhooks: Pick<WebhookStatus, 'url' | 'ca'> | undefined
  /** Those that it listens on. */
  readonly ports: { readonly monitoring?: number; readonly webhooks?: number }
}

export type Phase = 'starting' | 'running' | 'stopping' | 'stopped'

export interface Vitals {
  readonly phase: Phase
  readonly watches?: readonly WatchHealth[]
  /** Between handlers. They show only once the kinds that they are about exist. */
  readonly conflicts?: Iterable<string>
  readonly peering?: PeeringStatus
  readonly webhooks?: WebhookStatus
  readonly monitoringPort?: number
}

/** A watch that is down must not take a replica out of the webhooks' Service: it may be waiting for a conversion. */
export function webhookProblemsOf({ phase, webhooks }: Vitals): string[] {
  return [phase === 'running' ? [] : `The operator is ${phase}.`, webhooks?.certificateError ?? []].flat()
}

export function healthOf(vitals: Vitals): Health {
  const { watches = [], conflicts = [], peering, webhooks, monitoringPort } = vitals
  const down = watches
    .filter(({ state }) => state === 'failing')
    .map(
      ({ resource, namespace, error }) =>
        `The watch on ${resource}${namespace ? ` in namespace '${namespace}'` : ''} is down. ${error}`,
    )
  const problems = [
    webhookProblemsOf(vitals),
    down,
    [...conflicts],
    peering?.error ?? [],
    webhooks?.registrationError ?? [],
  ].flat()
  return {
    ready: problems.length === 0,
    problems,
    watches,
    peering,
    webhooks: webhooks && { url: webhooks.url, ca: webhooks.ca },
    ports: { monitoring: monitoringPort, webhooks: webhooks?.port },
  }
}

export function readingsOf(
  { config, concurrency, peering: options }: Settings,
  { ready, watches, peering }: Health,
  cache: OperatorCache | undefined,
  controllers: Controllers | undefined,
): Readings {
  const now = config.clock.now()
  return {
    queues: [],
    runs: [],
    kinds: [],
    ...controllers?.readings(),
    concurrency,
    isReady: ready,
    watches: watches.map(({ resource, state }) => ({ resource, isUp: state !== 'failing' })),
    caches: (cache?.census() ?? []).map(({ heardAt = now, ...rest }) => ({ ...rest, silence: now - heardAt })),
    peering: {
      name: options.name,
      shards: options.shards,
      held: peering?.shards.length ?? 0,
      isFrozen: peering?.waitingFor === 'freeze',
    },
  }
}
