import type { Client, Clock, Fence, KopfPeering, Logger, Meter } from '@keelson/contracts'

/** One unbroken time in charge of one shard. Without shards there is one, with all objects in it. */
export interface Term {
  readonly shard: number
  /** Aborts with a `StopError` when nothing new may start. What is running may write until the fence closes. */
  readonly stopping: AbortSignal
  readonly fence: Fence
}

/** Who does the work. */
export interface Worker {
  begin(terms: readonly Term[]): void
  /** Called once `stopping` has aborted. Resolves when every call of the term has really ended. */
  end(term: Term): Promise<void>
  /** What keeps `end` from resolving, for the log. */
  unfinished(term: Term): string[]
}

export interface PeeringStatus {
  /** This replica's name in the Leases. Undefined for a standalone operator. */
  readonly identity: string | undefined
  /** Of the Leases. */
  readonly namespace: string | undefined
  /** Those that this replica is in charge of: none on a standby, and `[0]` on the leader of an operator without shards. */
  readonly shards: readonly number[]
  /** Why it may be in charge of none. */
  readonly waitingFor: 'freeze' | 'priority' | 'layout' | 'kopf' | undefined
  /** Why it cannot take part. */
  readonly error: string | undefined
}

export interface Peering {
  /** Resolves after the first attempt to take a share, whatever came of it. */
  readonly started: Promise<void>
  status(): PeeringStatus
  /** Ends every term. Each Lease is released when its work has ended. */
  stop(): void
  /** Resolves when the releases that are under way have been answered. */
  flush(): Promise<void>
  /** Closes the fences, and leaves the Leases that are still held to expire. */
  close(): void
}

export interface PeeringParts {
  /** Must not share connections or a rate limit with other traffic. */
  readonly request: Client['request']
  /** Asks the API server who we are. */
  readonly username: (timeout: number) => Promise<string | undefined>
  readonly clock: Clock
  readonly logger: Logger
  readonly meter?: Pick<Meter, 'leaseLost'>
  /** The namespace of the Pod, or of the kubeconfig. */
  readonly home: string
  /** Set in a Pod. */
  readonly isDeployed: boolean
  /** The namespaces and patterns that the operator serves. Undefined for all. */
  readonly scope: readonly string[] | undefined
  readonly kopf?: KopfPeering
}
