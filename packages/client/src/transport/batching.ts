// Under load, responses and watch events are handed on in batches. Handling each one as it trickles in finds the
// processor's caches cold, and costs about a fifth more CPU. A client with few requests in flight delays nothing.

import { setTimeout } from 'node:timers/promises'

const BUSY_FROM_REQUESTS = 4
const BATCH_MS = 5

export class Batching {
  #inFlight = 0
  #next: Promise<void> | undefined

  begin(): void {
    this.#inFlight++
  }

  end(): void {
    this.#inFlight--
  }

  /** Returns what to await before handing something on, if anything. Those who await it go on in the order they came. */
  next(): Promise<void> | undefined {
    if (this.#inFlight >= BUSY_FROM_REQUESTS) this.#next ??= setTimeout(BATCH_MS).then(() => (this.#next = undefined))
    return this.#next
  }
}
