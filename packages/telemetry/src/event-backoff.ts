// Decides how long no Event is sent to a namespace after a failed request. The first pauses are short, because a 403
// need not last: an API server that has just restarted refuses everything until it has loaded the RBAC rules.

import { backoffDelay } from '@keelson/contracts'

export interface Pause {
  readonly until: number
  /** Whether Events wait for the end of the pause. Otherwise they are dropped, so that they cannot fill the queue. */
  readonly keepsEvents: boolean
}

const BACKOFF = { initial: 1000, max: 5 * 60_000 }
/** The pauses after this many failures in a row add up to 31 s. */
export const MAX_RETRIES = 5
const MAX_NAMESPACES = 1000

export class EventBackoff {
  readonly #pauses = new Map<string, Pause & { readonly failures: number }>()

  pauseOf(namespace: string, now: number): Pause | undefined {
    const pause = this.#pauses.get(namespace)
    return pause && pause.until > now ? pause : undefined
  }

  succeeded(namespace: string): void {
    this.#pauses.delete(namespace)
  }

  /** Begins a pause. A failure that is known to last gets the longest pause at once. */
  failed(namespace: string, now: number, { isLasting = false } = {}): Pause {
    const failures = isLasting ? Infinity : (this.#pauses.get(namespace)?.failures ?? 0) + 1
    const pause = { failures, until: now + backoffDelay(BACKOFF, failures, 0), keepsEvents: failures <= MAX_RETRIES }
    if (this.#pauses.size >= MAX_NAMESPACES) this.#pauses.clear()
    this.#pauses.set(namespace, pause)
    return pause
  }
}
