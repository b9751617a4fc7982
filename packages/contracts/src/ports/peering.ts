/** Stops a replica from writing once it has lost the right to act, as when its Lease has expired. */
export interface Fence {
  /** Aborts when the replica must no longer write. */
  readonly closed: AbortSignal
  /**
   * Closes the fence if its deadline has passed. Call this just before a write: after the process has been suspended,
   * the timer that closes the fence may not have fired yet.
   */
  check(): void
}

/** Describes the Kopf peering objects through which Keelson keeps a Kopf operator paused. */
export interface KopfPeering {
  readonly name: string
  /**
   * The namespaces with a KopfPeering, or `'all'` for the ClusterKopfPeering. Undefined means the operator's own scope.
   */
  readonly namespaces: readonly string[] | 'all' | undefined
  readonly priority: number
  /** How long to wait for Kopf's running handlers to finish, in milliseconds. */
  readonly wait: number
}
