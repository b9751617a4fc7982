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
 * signals, and a Set is much cheaper for that than the signal's own listener list.
 */
const LISTENERS = Symbol('keelson.listeners')
type Listeners = Set<(reason: unknown) => void>
type Listened = AbortSignal & { [LISTENERS]?: Listeners }

function tellListeners(this: Listened): void {
  for (const listener of this[LISTENERS] ?? []) {
    try {
      listener(this.reason)
    } catch (error) {
      // Like a native AbortSignal, report the error as uncaught and still call the remaining listeners.
      process.nextTick(() => {
        throw error
      })
    }
  }
  this[LISTENERS]?.clear()
}

/** Calls back when the signal aborts, or at once if it already has. Returns a function that stops listening. */
export function onAbort(signal: AbortSignal | undefined, callback: (reason: unknown) => void): () => void {
  if (signal?.aborted) callback(signal.reason)
  else if (signal) {
    const listeners = ((signal as Listened)[LISTENERS] ??= new Set())
    // The wrapper makes each registration distinct in the Set, because one callback may be registered twice.
    const listener = (reason: unknown): void => callback(reason)
    if (listeners.add(listener).size === 1) signal.addEventListener('abort', tellListeners, { once: true })
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) signal.removeEventListener('abort', tellListeners)
    }
  }
  return () => {}
}
