// What the runner needs from outside. The facade builds these parts, in packages/keelson/src/wiring.

import type { OperatorCache } from '@keelson/cache/internal'
import type { Client, Fence, LoginFunction, Meter } from '@keelson/contracts'
import type { Peering, PeeringSettings, Worker } from '@keelson/peering'
import type { Handler, Registry } from '@keelson/registry'
import type { EventRecorder, Monitored, Monitoring, Probe, Prober } from '@keelson/telemetry'
import type { Webhooks } from '@keelson/webhooks'
import type { Sharding } from '../controller/terms.ts'
import type { OperatorConfig } from '../model/context.ts'
import type { IndexStore } from '../model/index-store.ts'
import type { Controllers } from './controllers.ts'

interface RunnerSettings extends Sharding {
  /** How many objects are worked on at once. */
  readonly concurrency: number
  readonly shutdownGrace: number
  /** How often to look for new kinds, if a handler is for many kinds. */
  readonly discoveryInterval: number
  readonly isClusterWide: boolean
  readonly peering: Pick<PeeringSettings, 'name' | 'shards' | 'retryPeriod'>
}

export interface RunnerParts {
  readonly config: OperatorConfig
  readonly settings: RunnerSettings
  readonly registry: Registry
  readonly indexes: ReadonlyMap<Handler, IndexStore>
  /** Throws a `ConfigError` if the handlers and the options do not fit together. */
  validate(): void
  createProber(probes: readonly Probe[]): Prober
  /** Starts the server for health probes and metrics, if the options ask for one. */
  startMonitoring(monitored: Monitored): Promise<Monitoring>
  /** Loads the credentials. Nothing is requested yet. Aborting `signal` ends all requests. */
  connect(options: {
    readonly login: LoginFunction | undefined
    readonly meter?: Meter | undefined
    readonly signal?: AbortSignal
  }): Promise<Cluster>
}

/** The parts that share one connection to a cluster. */
export interface Cluster {
  readonly client: Client
  /** Returns a client whose writes fail once the fence has closed. */
  readonly fenced: (fence: Fence) => Client
  /** Like `fenced`, but the objects that it returns are shared with the cache, and must not be changed. */
  readonly sharing: (fence: Fence) => Client
  readonly cache: OperatorCache
  readonly events: EventRecorder | undefined
  /** Lets admission handlers read the cache, and starts the built-in webhook server if the options ask for it. */
  startWebhooks(objects: Pick<Controllers, 'readable' | 'filled' | 'memoOf'>): Promise<Webhooks | undefined>
  /** Takes part in the election, or stands alone. Either way `worker` is told when each term begins and ends. */
  joinPeering(worker: Worker): Peering
}
