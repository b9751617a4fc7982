import { setImmediate } from 'node:timers/promises'

/** The event loop belongs to the process, and so does this line for it. */
let line: Promise<void> = Promise.resolve()

/**
 * Resolves in a turn of the event loop that no other caller gets. Without it, the workers would plan their large objects
 * one straight after the other, and the Lease could expire before its renewal got a turn.
 */
export function ownTurn(): Promise<void> {
  return (line = line.then(() => setImmediate()))
}
