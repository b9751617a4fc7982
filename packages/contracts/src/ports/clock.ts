export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number
  /** Monotonic time in milliseconds, which does not jump when the system clock is set. Default: `now`. */
  steady?(): number
  /** Calls back once after `ms`, unless the returned function is called first. */
  after(ms: number, callback: () => void): () => void
}
