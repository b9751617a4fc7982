/** Stands between a replica and its writes, once its right to act has ended. */
export interface Fence {
  readonly closed: AbortSignal
  /** Closes the fence if its deadline has passed. After a stall of the process, no timer has done that yet. */
  check(): void
}

/** The peering objects through which a Kopf operator is kept paused. */
export interface KopfPeering {
  readonly name: string
  /** Undefined for those of the operator. */
  readonly namespaces: readonly string[] | 'all' | undefined
  readonly priority: number
  /** How long Kopf's running handlers get to end, in milliseconds. */
  readonly wait: number
}
