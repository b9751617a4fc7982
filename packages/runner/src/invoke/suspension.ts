// Ends a call once all that it still does is wait.

import { AsyncLocalStorage } from 'node:async_hooks'

/** Thrown inside the runner for a step or a wait that cannot go on in this call. The handler never sees it. */
export const SUSPENDED = Symbol('suspended')

/** Has a value while the code of a step runs. */
export const insideStep = new AsyncLocalStorage<string>()

export class Suspension {
  /** Resolves when the call ends in its waits. */
  readonly ended: Promise<void>
  readonly #end: () => void
  readonly #awaited = new Set<string>()
  #busy = 0
  #steps = 0
  #hasEnded = false
  #isClosed = false

  constructor() {
    const { promise, resolve } = Promise.withResolvers<void>()
    this.ended = promise
    this.#end = resolve
  }

  /** The ids of the pending waits, if the call has ended in them. */
  get awaiting(): string[] | undefined {
    return this.#hasEnded ? [...this.#awaited] : undefined
  }

  /** How many of the handler's steps are running. */
  get steps(): number {
    return this.#steps
  }

  /** Keeps the call going until a step has ended, or until a wait has been judged. */
  track(work: Promise<unknown>, isStep = false): void {
    this.#busy++
    this.#steps += Number(isStep)
    const release = (): void => {
      this.#busy--
      this.#steps -= Number(isStep)
      this.#check()
    }
    work.then(release, release)
  }

  /** Records that the handler awaits a wait that is pending. */
  block(id: string): void {
    this.#awaited.add(id)
    this.#check()
  }

  /** Records that the handler has returned or thrown by itself. */
  close(): void {
    this.#isClosed = true
  }

  /** The handler gets one turn of the event loop, in which it may begin another step, or end. */
  #check(): void {
    if (this.#busy > 0 || this.#awaited.size === 0) return
    setImmediate(() => {
      if (this.#busy > 0 || this.#isClosed) return
      this.#hasEnded = true
      this.#end()
    })
  }
}

/**
 * Returns the promise to hand to the handler. It never settles if `work` is suspended. `onAwait` is called when the handler
 * awaits it. `await` skips the `then` method of a native promise, so this is an object that only inherits from Promise.
 */
export function handedOut(work: Promise<unknown>, onAwait: () => void): Promise<unknown> {
  const value: Promise<unknown>['then'] = (onResult, onFailure) => {
    onAwait()
    return work
      .catch((error: unknown) => (error === SUSPENDED ? new Promise(() => {}) : Promise.reject(error as Error)))
      .then(onResult, onFailure)
  }
  // oxlint-disable-next-line unicorn/no-thenable
  return Object.defineProperty(Object.create(Promise.prototype), 'then', { value }) as Promise<unknown>
}
