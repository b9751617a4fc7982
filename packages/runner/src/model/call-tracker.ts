// Owns the calls of one object: the one that is running, and those that have ended but are not stored yet.

import type { Task } from '@keelson/causation'
import { type Handler, isCleanup } from '@keelson/registry'
import type { CallRecord, PendingResult } from './pending-result.ts'

export interface ActiveCall {
  readonly task: Task
  readonly abort: (reason: unknown) => void
  /** Stops waiting for the call, as its timeout would. */
  readonly abandon: () => void
  /** Cancels the call's timeouts, so that they do not keep the process alive. */
  readonly cancelTimeouts: () => void
  /** Resolves when the user's code has returned, which can be long after its timeout. */
  readonly ended: Promise<void>
}

const NONE: readonly never[] = []

export class CallTracker {
  #active: ActiveCall | undefined
  #isStuck = false
  #pending: PendingResult | undefined
  #endedDaemons: readonly CallRecord[] = NONE
  #cleanedUp: readonly string[] = NONE

  /** The call in progress. While there is one, no other call of the object begins. */
  get active(): ActiveCall | undefined {
    return this.#active
  }

  /** The active call has outlived its timeout, and no longer holds a worker. */
  get isStuck(): boolean {
    return this.#isStuck
  }

  get pending(): PendingResult | undefined {
    return this.#pending
  }

  /** The calls whose outcomes the next write of the state must record. */
  get unstored(): readonly CallRecord[] {
    return this.#pending ? [this.#pending, ...this.#endedDaemons] : this.#endedDaemons
  }

  /** Makes a call the active one. Returns the function to call when the user's code has returned. */
  begin({ task, abort, abandon, cancelTimeouts }: Omit<ActiveCall, 'ended'>): () => void {
    const { promise: ended, resolve } = Promise.withResolvers<void>()
    this.#active = { task, abort, abandon, cancelTimeouts, ended }
    return () => {
      this.#active = undefined
      this.#isStuck = false
      resolve()
    }
  }

  markStuck(): void {
    this.#isStuck = true
  }

  /** Keeps the result of a call until `markStored`. */
  hold(result: PendingResult): void {
    this.#pending = result
    if (isCleanup(result.handler) && result.outcome.type !== 'interrupted') this.markCleanedUp(result.handler)
  }

  /** Keeps the outcome of a daemon that has ended without being asked to, until `markStored`. */
  holdDaemon(call: CallRecord): void {
    this.#endedDaemons = [...this.#endedDaemons, call]
  }

  /** Forgets these calls. A daemon that has ended during the write is kept for the next one. */
  markStored(calls: readonly CallRecord[]): void {
    if (this.#pending && calls.includes(this.#pending)) this.#pending = undefined
    if (this.#endedDaemons.length > 0) this.#endedDaemons = this.#endedDaemons.filter((call) => !calls.includes(call))
  }

  /** Forgets the pending result of an object that has gone. */
  dropPending(): void {
    this.#pending = undefined
  }

  /** Whether a delete handler has had its call. The write that ends an object stores no state that would say so. */
  hasCleanedUp({ id }: Handler): boolean {
    return this.#cleanedUp.includes(id)
  }

  markCleanedUp(handler: Handler): void {
    if (!this.hasCleanedUp(handler)) this.#cleanedUp = [...this.#cleanedUp, handler.id]
  }
}
