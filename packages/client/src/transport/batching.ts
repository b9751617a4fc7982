// Under load, responses and watch events are handed on in batches. Handling each one as it trickles in finds the
// processor's caches cold, and costs about a fifth more CPU. A client with few requests in flight delays nothing.

import { setTimeout } from 'node:timers/promises'

const BUSY_FROM_REQUESTS = 4
const BATCH_MS = 5

/** Counts one transport's requests in flight, between `begin` and `end`, and times its batches. */
export class Batching {
  #inFlight = 0
  #next: Promise<void> | undefined

  begin(): void {
    this.#inFlight++
  }

  end(): void {
    this.#inFlight--
  }

  /** Returns a promise for the next batch, or undefined if there is no need to wait. Callers resume in the order of their calls. */
  next(): Promise<void> | undefined {
    if (this.#inFlight >= BUSY_FROM_REQUESTS) this.#next ??= setTimeout(BATCH_MS).then(() => (this.#next = undefined))
    return this.#next
  }
}
