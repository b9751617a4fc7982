// Decides how long no Event is sent to a namespace after a failed request. The first pauses are short, because a 403
// need not last: an API server that has just restarted refuses everything until it has loaded the RBAC rules.

import { backoffDelay } from '@keelson/contracts'

interface Pause {
  readonly until: number
  /** Whether Events wait for the end of the pause. Otherwise they are dropped, so that they cannot fill the queue. */
  readonly keepsEvents: boolean
}

const BACKOFF = { initial: 1000, max: 5 * 60_000 }
/** The pauses after this many failures in a row add up to 31 s. */
const MAX_RETRIES = 5
const MAX_NAMESPACES = 1000

/** Owns the counts of failed requests, for each namespace and for each Event. */
export class EventBackoff {
  readonly #pauses = new Map<string, Pause & { readonly failures: number }>()
  /** An admission webhook may refuse one Event for ever, while the others in its namespace succeed. */
  readonly #failuresOf = new WeakMap<object, number>()

  pauseOf(namespace: string, now: number): Pause | undefined {
    const pause = this.#pauses.get(namespace)
    return pause && pause.until > now ? pause : undefined
  }

  succeeded(namespace: string, event: object): void {
    this.#pauses.delete(namespace)
    this.#failuresOf.delete(event)
  }

  /**
   * Begins a pause, which is the longest one if the failure is known to last. Returns the time at which to send the
   * Event again, or undefined to drop it.
   */
  failed(namespace: string, event: object, now: number, { isLasting = false } = {}): number | undefined {
    const failures = isLasting ? Infinity : (this.#pauses.get(namespace)?.failures ?? 0) + 1
    const pause = { failures, until: now + backoffDelay(BACKOFF, failures, 0), keepsEvents: failures <= MAX_RETRIES }
    if (this.#pauses.size >= MAX_NAMESPACES) this.#pauses.clear()
    this.#pauses.set(namespace, pause)
    const ownFailures = (this.#failuresOf.get(event) ?? 0) + 1
    this.#failuresOf.set(event, ownFailures)
    return pause.keepsEvents && ownFailures <= MAX_RETRIES ? pause.until : undefined
  }
}
