// Helpers for waiting under an AbortSignal.

import type { Clock } from '../ports/clock.ts'

/** Rejects with the signal's reason if that comes first. */
export function sleep(clock: Clock, ms: number, signal?: AbortSignal): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>()
  return unlessAborted(promise, signal).finally(clock.after(ms, resolve))
}

/** Stops waiting for a promise when the signal aborts. The work behind it goes on. */
export function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return promise
  return new Promise<T>((resolve, reject) => {
    const stopListening = onAbort(signal, reject)
    promise.finally(stopListening).then(resolve, reject)
  })
}

/** Every request and call listens to the same few signals, and a Set is much cheaper for that than their own lists. */
const LISTENERS = Symbol('keelson.listeners')
type Listeners = Set<(reason: unknown) => void>
type Listened = AbortSignal & { [LISTENERS]?: Listeners }

function tellListeners(this: Listened): void {
  for (const listener of this[LISTENERS] ?? []) {
    try {
      listener(this.reason)
    } catch (error) {
      // As the signal itself would: the others still hear of it.
      process.nextTick(() => {
        throw error
      })
    }
  }
  this[LISTENERS]?.clear()
}

/** Calls back when the signal aborts, or now if it has. Returns the function that stops listening. */
export function onAbort(signal: AbortSignal | undefined, callback: (reason: unknown) => void): () => void {
  if (signal?.aborted) callback(signal.reason)
  else if (signal) {
    const listeners = ((signal as Listened)[LISTENERS] ??= new Set())
    // Its own function, since one callback may be given twice.
    const listener = (reason: unknown): void => callback(reason)
    if (listeners.add(listener).size === 1) signal.addEventListener('abort', tellListeners, { once: true })
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) signal.removeEventListener('abort', tellListeners)
    }
  }
  return () => {}
}
