// Helpers for waiting under an AbortSignal.

import type { Clock } from '../ports/clock.ts'

/** Resolves after `ms`. Rejects with the signal's reason if the signal aborts first. */
export function sleep(clock: Clock, ms: number, signal?: AbortSignal): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>()
  return unlessAborted(promise, signal).finally(clock.after(ms, resolve))
}

/** Waits for a promise, but rejects as soon as the signal aborts. The work behind the promise is not cancelled. */
export function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return promise
  return new Promise<T>((resolve, reject) => {
    const stopListening = onAbort(signal, reject)
    promise.finally(stopListening).then(resolve, reject)
  })
}

/**
 * The property under which `onAbort` keeps a signal's listeners. Every request and handler call listens to the same few
 * signals, and the signal's own listener list is slow for that.
 */
const LISTENERS = Symbol('keelson.listenerRing')
type Listened = AbortSignal & { [LISTENERS]?: Listener }

/**
 * A member of a ring of listeners, whose head has no callback. A Set would be costly here. V8 leaves the old entries in
 * each table that a Set replaces, so all that they refer to would stay in memory until the next full collection.
 */
class Listener {
  previous: Listener = this
  next: Listener = this
  readonly callback: ((reason: unknown) => void) | undefined

  constructor(callback?: (reason: unknown) => void) {
    this.callback = callback
  }

  insertBefore(next: Listener): void {
    this.previous = next.previous
    this.next = next
    next.previous.next = this
    next.previous = this
  }

  /** Removing a listener a second time changes nothing. */
  remove(): void {
    this.previous.next = this.next
    this.next.previous = this.previous
    this.previous = this
    this.next = this
  }
}

function tellListeners(this: Listened): void {
  const head = this[LISTENERS] as Listener
  while (head.next !== head) {
    const listener = head.next
    listener.remove()
    try {
      listener.callback?.(this.reason)
    } catch (error) {
      // Like a native AbortSignal, report the error as uncaught and still call the remaining listeners.
      process.nextTick(() => {
        throw error
      })
    }
  }
}

/** Calls back when the signal aborts, or at once if it already has. Returns a function that stops listening. */
export function onAbort(signal: AbortSignal | undefined, callback: (reason: unknown) => void): () => void {
  if (signal?.aborted) callback(signal.reason)
  else if (signal) {
    const head = ((signal as Listened)[LISTENERS] ??= new Listener())
    if (head.next === head) signal.addEventListener('abort', tellListeners, { once: true })
    const listener = new Listener(callback)
    listener.insertBefore(head)
    return () => {
      listener.remove()
      if (head.next === head) signal.removeEventListener('abort', tellListeners)
    }
  }
  return () => {}
}
