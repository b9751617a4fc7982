// Under load, responses and watch events are handed on in batches. Handling each one as it trickles in finds the
// processor's caches cold, and costs about a quarter more CPU. A client with few requests in flight delays nothing.

const BUSY_FROM_REQUESTS = 4
/** A batch ends early once this share of the requests has been answered, so that the server is not left idle. */
const FULL_AT = 3 / 4
const MAX_WAIT_MS = 40
/** The weight of the newest request in the mean latency. */
const SMOOTHING = 1 / 8

interface Batch extends PromiseWithResolvers<void> {
  readonly timer: NodeJS.Timeout
  responses: number
}

/** Counts one transport's requests in flight, between `begin` and `end`, and times its batches. */
export class Batching {
  #inFlight = 0
  #latency = 0
  #batch: Batch | undefined

  begin(): void {
    this.#inFlight++
  }

  /** Records that a request has ended after `ms`. Returns what `next` does. */
  end(ms: number): Promise<void> | undefined {
    this.#latency += SMOOTHING * (Math.min(ms, 2 * MAX_WAIT_MS) - this.#latency)
    const next = this.next()
    this.#inFlight--
    const batch = this.#batch
    if (batch && ++batch.responses >= FULL_AT * (batch.responses + this.#inFlight)) this.#release()
    return next
  }

  /** Returns a promise for the next batch, or undefined if there is no need to wait. Callers resume in the order of their calls. */
  next(): Promise<void> | undefined {
    if (this.#inFlight >= BUSY_FROM_REQUESTS) this.#batch ??= this.#open()
    return this.#batch?.promise
  }

  /** A batch waits no longer than a request takes, so a fast server is not slowed by the wait that suits a slow one. */
  #open(): Batch {
    const timer = setTimeout(() => this.#release(), Math.min(MAX_WAIT_MS, Math.round(this.#latency)))
    return { ...Promise.withResolvers<void>(), timer, responses: 0 }
  }

  #release(): void {
    clearTimeout(this.#batch?.timer)
    this.#batch?.resolve()
    this.#batch = undefined
  }
}
