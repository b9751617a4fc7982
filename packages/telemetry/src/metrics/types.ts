import type { QueueName } from '@keelson/contracts'

/** The part of prom-client's `Registry` that Keelson uses. */
export interface MetricsRegistry {
  readonly contentType: string
  metrics(): Promise<string>
  getSingleMetric(name: string): unknown
  registerMetric(metric: never): void
  removeSingleMetric(name: string): void
}

/** An item of a work queue that is waiting for a worker, or is being processed by one. */
export interface QueuedRun extends QueueName {
  readonly isRunning: boolean
  readonly ms: number
}

/** A snapshot of the operator's state, from which the gauges are computed. */
export interface Readings {
  readonly isReady: boolean
  readonly concurrency: number
  readonly queues: readonly QueueName[]
  readonly runs: readonly QueuedRun[]
  readonly kinds: readonly { readonly controller: string; readonly failing: number; readonly stuck: number }[]
  /** How many states and children of each kind are not signed with the first key. Empty without `signing`. */
  readonly unsigned: readonly {
    readonly resource: string
    readonly part: 'state' | 'child' | 'unchecked'
    readonly count: number
  }[]
  /** How many objects show each condition that the operator keeps. */
  readonly conditions: readonly (Readonly<Record<'resource' | 'condition' | 'status' | 'reason', string>> & {
    readonly count: number
  })[]
  readonly watches: readonly { readonly resource: string; readonly isUp: boolean }[]
  readonly caches: readonly { readonly resource: string; readonly objects: number; readonly silence: number }[]
  readonly peering: {
    readonly name: string
    readonly held: number
    readonly shards: number
    readonly isFrozen: boolean
  }
}
