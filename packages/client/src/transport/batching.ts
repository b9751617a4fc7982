// Under load, responses and watch events are handed on in batches. Handling each one as it trickles in finds the
// processor's caches cold, and costs about a fifth more CPU. A client with few requests in flight delays nothing.

import { setTimeout } from 'node:timers/promises'

const BUSY_FROM_REQUESTS = 4
const MAX_BATCH_MS = 20
/** The weight of the newest request in the mean latency. */
const SMOOTHING = 1 / 8

/** Counts one transport's requests in flight, between `begin` and `end`, and times its batches. */
export class Batching {
  #inFlight = 0
  #latency = 0
  #next: Promise<void> | undefined

  begin(): void {
    this.#inFlight++
  }

  end(): void {
    this.#inFlight--
  }

  /** A batch lasts half of the mean latency, so that a fast server is slowed no more than a slow one is. */
  noteLatency(ms: number): void {
    this.#latency += SMOOTHING * (Math.min(ms, 4 * MAX_BATCH_MS) - this.#latency)
  }

  /** Returns a promise for the next batch, or undefined if there is no need to wait. Callers resume in the order of their calls. */
  next(): Promise<void> | undefined {
    if (this.#inFlight >= BUSY_FROM_REQUESTS)
      this.#next ??= setTimeout(Math.min(MAX_BATCH_MS, Math.round(this.#latency / 2))).then(
        () => (this.#next = undefined),
      )
    return this.#next
  }
}
