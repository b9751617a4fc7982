import { type Clock, StopError, type StopReason } from '@keelson/contracts'
import type { Handler } from '@keelson/registry'

export interface StopActions {
  /** Aborts the daemon's `signal`. */
  abort(reason: unknown): void
  abandon(): void
}

/**
 * Owns the stop of one daemon, which has three stages. The daemon is first asked, through `stopping`. After `abortAfter`
 * its `signal` aborts. After a further `abandonAfter` it is abandoned, because JavaScript cannot kill a running function.
 */
export class StagedStop {
  readonly #asked = new AbortController()
  readonly #clock: Clock
  readonly #waits: Pick<Handler<'daemon'>, 'abortAfter' | 'abandonAfter'>
  readonly #actions: StopActions
  #stage: 'running' | 'asked' | 'aborted' | 'abandoned' = 'running'
  #cancelTimer: (() => void) | undefined

  constructor(clock: Clock, waits: Pick<Handler<'daemon'>, 'abortAfter' | 'abandonAfter'>, actions: StopActions) {
    this.#clock = clock
    this.#waits = waits
    this.#actions = actions
  }

  get stopping(): AbortSignal {
    return this.#asked.signal
  }

  get isAbandoned(): boolean {
    return this.#stage === 'abandoned'
  }

  ask(reason: StopReason): void {
    if (this.#stage !== 'running') return
    this.#stage = 'asked'
    this.#asked.abort(new StopError(reason))
    if (this.#waits.abortAfter > 0) this.#cancelTimer = this.#clock.after(this.#waits.abortAfter, () => this.#abort())
    else this.#abort()
  }

  /** Asks and aborts at once. */
  force(reason: StopReason): void {
    this.ask(reason)
    this.#abort()
  }

  /** Cancels the timer of the next stage. */
  cancel(): void {
    this.#cancelTimer?.()
  }

  #abort(): void {
    if (this.#stage !== 'asked') return
    this.#stage = 'aborted'
    this.cancel()
    this.#actions.abort(this.stopping.reason)
    this.#cancelTimer = this.#clock.after(this.#waits.abandonAfter, () => {
      this.#stage = 'abandoned'
      this.#actions.abandon()
    })
  }
}
