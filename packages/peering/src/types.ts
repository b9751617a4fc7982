import type { Client, Clock, Fence, KopfPeering, Logger, Meter } from '@keelson/contracts'

/**
 * A leadership term: an unbroken period in which this replica owns one shard. An operator without shards has a single
 * shard, which contains all objects.
 */
export interface Term {
  readonly shard: number
  /** Aborts with a `StopError` when no new work may start. Work in progress may write until the fence closes. */
  readonly stopping: AbortSignal
  readonly fence: Fence
}

/** The part of the operator that runs handlers. The election tells it when each term begins and ends. */
export interface Worker {
  begin(terms: readonly Term[]): void
  /** Called once `stopping` has aborted. Resolves when every handler call of the term has actually ended. */
  end(term: Term): Promise<void>
  /** Describes the calls that keep `end` from resolving, for the log. */
  unfinished(term: Term): string[]
}

/** This replica's part in the election, as `operator.health()` reports it. */
export interface PeeringStatus {
  /** This replica's name in the Leases. Undefined for a standalone operator. */
  readonly identity: string | undefined
  /** The namespace of the Leases. */
  readonly namespace: string | undefined
  /** The shards that this replica owns: none on a standby, and `[0]` on the leader of an operator without shards. */
  readonly shards: readonly number[]
  /**
   * Why this replica is not allowed to own any shard: the operator is frozen, another replica has a higher priority,
   * older replicas use a different number of shards (`layout`), or Kopf may still be running.
   */
  readonly waitingFor: 'freeze' | 'priority' | 'layout' | 'kopf' | undefined
  /** The error that keeps this replica from taking part in the election. */
  readonly error: string | undefined
}

export interface Peering {
  /** Resolves after the first attempt to acquire Leases, whether or not it succeeded. */
  readonly started: Promise<void>
  status(): PeeringStatus
  /** Ends every term. Each Lease is released when its work has ended. */
  stop(): void
  /** Resolves when the API server has answered the Lease releases that are in flight. */
  flush(): Promise<void>
  /** Closes the fences, and leaves the Leases that are still held to expire. */
  close(): void
}

export interface PeeringParts {
  /** Sends the Lease requests. It must not share connections or a rate limit with other traffic. */
  readonly request: Client['request']
  /** Asks the API server who we are. */
  readonly username: (timeout: number) => Promise<string | undefined>
  readonly clock: Clock
  readonly logger: Logger
  readonly meter?: Pick<Meter, 'leaseLost'>
  /** The namespace of the Pod, or of the kubeconfig. */
  readonly home: string
  /** True when the operator runs in a Pod. */
  readonly isDeployed: boolean
  /** The namespaces and patterns that the operator serves. Undefined for all. */
  readonly scope: readonly string[] | undefined
  readonly kopf?: KopfPeering
}
