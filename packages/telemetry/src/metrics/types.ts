import type { QueueName } from '@keelson/contracts'

/** What is used of prom-client's `Registry`. */
export interface MetricsRegistry {
  readonly contentType: string
  metrics(): Promise<string>
  getSingleMetric(name: string): unknown
  registerMetric(metric: never): void
  removeSingleMetric(name: string): void
}

/** A run that is waiting for a worker, or has one. */
export interface QueuedRun extends QueueName {
  readonly isRunning: boolean
  readonly ms: number
}

/** The operator at one moment. */
export interface Readings {
  readonly isReady: boolean
  readonly concurrency: number
  readonly queues: readonly QueueName[]
  readonly runs: readonly QueuedRun[]
  readonly kinds: readonly { readonly controller: string; readonly failing: number; readonly stuck: number }[]
  readonly watches: readonly { readonly resource: string; readonly isUp: boolean }[]
  readonly caches: readonly { readonly resource: string; readonly objects: number; readonly silence: number }[]
  readonly peering: {
    readonly name: string
    readonly held: number
    readonly shards: number
    readonly isFrozen: boolean
  }
}
