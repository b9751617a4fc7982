// Stores the steps of one call as they succeed.

import type { OwnPatch, Task } from '@keelson/causation'
import { backoffDelay, messageOf, sleep } from '@keelson/contracts'
import { type State, writeState } from '@keelson/progress'
import { saveBookkeeping } from '../pass/bookkeeping.ts'
import { conflictCounter } from '../pass/write.ts'
import { bodyIn, loggerFor, type Runtime, type Slot } from '../runtime.ts'

export interface Journal {
  readonly state: State
  readonly isClosed: boolean
  /** Takes a change that can wait to be stored with the call's outcome. Throws if the state would grow too large. */
  note(state: State): void
  /** Resolves once all that was noted is on the object. If the signal aborts first, it is stored with the outcome. */
  store(id: string, signal: AbortSignal): Promise<void>
  close(): Promise<{ state: State; writes: OwnPatch[] }>
}

/** Steps may fill the state this far. The rest is kept free for the errors of handlers. */
const MAX_BYTES_WITH_STEPS = 48 * 1024
const BACKOFF = { initial: 100, max: 10_000 }

export function openJournal(runtime: Runtime, slot: Slot, task: Task, initial: State): Journal {
  const writes: OwnPatch[] = []
  // Steps may run side by side, but their writes take turns.
  let writing: Promise<unknown> = Promise.resolve()

  async function writeOnce(): Promise<void> {
    const onConflict = conflictCounter()
    for (;;) {
      const body = bodyIn(slot, task.body.metadata.uid)
      const saved = body && (await saveBookkeeping(runtime, slot, body, journal.state, 'keep'))
      if (typeof saved === 'object') writes.push(saved)
      if (saved !== 'conflict') return
      onConflict()
    }
  }

  async function write(id: string, signal: AbortSignal): Promise<void> {
    for (let failures = 1; !journal.isClosed; failures++) {
      try {
        return await writeOnce()
      } catch (error) {
        if (failures === 1)
          loggerFor(runtime, slot, task.handler).warn(`Cannot store the step '${id}' yet. ${messageOf(error)}`)
        await sleep(runtime.clock, backoffDelay(BACKOFF, failures, Math.random()), signal)
      }
    }
  }

  const journal = {
    state: initial,
    isClosed: false,
    note(state: State): void {
      writeState(state, MAX_BYTES_WITH_STEPS)
      journal.state = state
    },
    store(id: string, signal: AbortSignal): Promise<void> {
      const stored = writing.then(() => write(id, signal))
      writing = stored.catch(() => {})
      return stored
    },
    async close(): ReturnType<Journal['close']> {
      journal.isClosed = true
      await writing
      return { state: journal.state, writes }
    },
  }
  return journal
}
