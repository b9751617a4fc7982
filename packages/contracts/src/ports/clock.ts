export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number
  /** Monotonic time in milliseconds, which does not jump when the system clock is set. Default: `now`. */
  steady?(): number
  /**
   * Only a clock that a test moves has this. Requests, watches, Leases, Events and certificates go by it, because the API
   * server's time does not move along.
   */
  readonly real?: Clock
  /** Only such a clock has this too. It returns what this clock showed at one of the API server's timestamps. */
  readonly fromReal?: (time: number) => number
  /** Calls back once after `ms`, unless the returned function is called first. */
  after(ms: number, callback: () => void): () => void
}
