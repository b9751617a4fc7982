// What one call stores before it has ended: its steps, the patches made in them, and its inventory of children.

import type { FinalizerAction, OwnPatch, Task } from '@keelson/causation'
import { backoffDelay, KeelsonError, messageOf, sleep } from '@keelson/contracts'
import { createPatch, type Patch, type PendingPatch } from '@keelson/patch'
import { type State, writeState } from '@keelson/progress'
import { endsOnMismatch, wouldEndCleanup } from '../handlers/task/cleanup-patch.ts'
import { type Body, bodyIn, loggerFor, type SyncContext } from '../model/context.ts'
import type { Delivery, TrackedObject } from '../model/tracked-object.ts'
import { conflictCounter, readLive } from '../write/guarded-write.ts'
import { deliverResult } from '../write/patch.ts'
import { saveBookkeeping } from '../write/state.ts'

export interface Checkpoint {
  readonly state: State
  readonly isClosed: boolean
  readonly writes: readonly OwnPatch[]
  /** The handler's own. */
  readonly patch: Patch
  /** How many edits it has been given. */
  readonly edits: number
  /** Writes the edits so far, unless they would end a cleanup. Rejects if the server refuses them. */
  flush(signal: AbortSignal): Promise<void>
  /** Reads the object from the server, once the writes so far have landed. */
  readLive(signal: AbortSignal): Promise<Body | undefined>
  /** Drops the edits that have not been written. */
  discard(): void
  /** Takes a change that can wait to be stored with the call's outcome. Throws if the state would grow too large. */
  note(state: State): void
  /** Resolves once all that was noted is on the object. If the signal aborts first, it is stored with the outcome. */
  store(what: string, signal: AbortSignal, finalizer?: FinalizerAction): Promise<void>
  close(): Promise<{ state: State; writes: OwnPatch[]; patch: PendingPatch | undefined }>
}

/** Steps may fill the state this far. The rest is kept free for the errors of handlers. */
const MAX_BYTES_WITH_STEPS = 48 * 1024
const BACKOFF = { initial: 100, max: 10_000 }

export function openJournal(runtime: SyncContext, slot: TrackedObject, task: Task, initial: State): Checkpoint {
  const { handler } = task
  const writes: OwnPatch[] = []
  let pending: PendingPatch | undefined
  // Steps may run side by side, but their writes take turns.
  let writing: Promise<unknown> = Promise.resolve()

  /** Tries until it works. */
  function inTurn<Result>(
    what: string,
    signal: AbortSignal,
    request: () => Promise<Result>,
  ): Promise<Result | undefined> {
    const turn = writing.then(async () => {
      for (let failures = 1; !checkpoint.isClosed; failures++) {
        try {
          return await request()
        } catch (error) {
          if (failures === 1) loggerFor(runtime, slot, handler).warn(`Cannot ${what} yet. ${messageOf(error)}`)
          await sleep(runtime.clock, backoffDelay(BACKOFF, failures, Math.random()), signal)
        }
      }
      return undefined
    })
    writing = turn.catch(() => {})
    return turn
  }

  /** `write` gives false after a conflict. */
  function storeInTurn(what: string, signal: AbortSignal, write: (body: Body) => Promise<boolean>): Promise<void> {
    return inTurn(`store ${what}`, signal, async () => {
      const onConflict = conflictCounter()
      for (let body; (body = bodyIn(slot, task.body.metadata.uid)) && !(await write(body));) onConflict()
    })
  }

  const checkpoint = {
    state: initial,
    writes,
    isClosed: false,
    edits: 0,
    patch: {
      merge(partial): void {
        ;(pending ??= createPatch()).merge(partial)
        checkpoint.edits++
      },
      transform(edit): void {
        ;(pending ??= createPatch()).transform(edit)
        checkpoint.edits++
      },
    } as Patch,
    async flush(signal: AbortSignal): Promise<void> {
      // A step beside this one may add an edit during the check.
      for (let checked = 0; endsOnMismatch(handler) && checked !== checkpoint.edits;) {
        checked = checkpoint.edits
        if (await wouldEndCleanup(slot, task, pending)) return
      }
      const delivery: Delivery = { handler, writes, patch: pending, outcome: { type: 'success' }, delivered: new Set() }
      pending = undefined
      await storeInTurn(
        'the patch',
        signal,
        async (body) => (await deliverResult(runtime, slot, delivery, body)) !== undefined,
      )
      if (delivery.outcome.type !== 'success')
        throw new KeelsonError(
          'message' in delivery.outcome ? delivery.outcome.message : 'The object is being deleted.',
        )
    },
    readLive: (signal: AbortSignal): Promise<Body | undefined> =>
      inTurn('read the object', signal, () => readLive(runtime, slot, task.body)),
    discard(): void {
      pending = undefined
    },
    note(state: State): void {
      writeState(state, MAX_BYTES_WITH_STEPS)
      checkpoint.state = state
    },
    store: (what: string, signal: AbortSignal, finalizer: FinalizerAction = 'keep'): Promise<void> =>
      storeInTurn(what, signal, async (body) => {
        const saved = await saveBookkeeping(runtime, slot, body, checkpoint.state, finalizer)
        if (typeof saved === 'object') writes.push(saved)
        return saved !== 'conflict'
      }),
    async close(): ReturnType<Checkpoint['close']> {
      checkpoint.isClosed = true
      await writing
      return { state: checkpoint.state, writes, patch: pending?.isEmpty ? undefined : pending }
    },
  }
  return checkpoint
}
