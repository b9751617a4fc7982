// Owns what one call has achieved before it ends: its finished steps, its waits, its patch, and its inventory of children.

import {
  type FinalizerAction,
  type ObjectState,
  type Outcome,
  type OwnPatch,
  progressOf,
  recordInventory,
  recordStep,
  recordStepFailure,
  recordWait,
  type Task,
} from '@keelson/causation'
import type { Inventory, Logger, StopReason } from '@keelson/contracts'
import { createPatch, type Json, type Patch, type PendingPatch } from '@keelson/patch'
import { type Failures, type Progress, type State, type Wait, writeState } from '@keelson/progress'
import type { Body } from '../model/served-kind.ts'

/** Connects a checkpoint to the object in the cluster. Each write is retried until it succeeds or the signal aborts. */
export interface CheckpointWriter {
  /** The writes made so far, in order. */
  readonly writes: readonly OwnPatch[]
  /** Returns the object as it is now, as far as the operator knows. */
  readonly newestBody?: () => Body | undefined
  /** Returns the reason, if any, why the call must not begin another step. */
  checkBeforeStep(signal: AbortSignal): Promise<StopReason | undefined>
  /** Whether the patch would make the object fail the handler's filters. Only a cleanup has this member. */
  readonly wouldEndCleanup?: ((patch: PendingPatch) => Promise<boolean>) | undefined
  /** Rejects if the server refuses the patch. */
  writePatch(patch: PendingPatch, signal: AbortSignal): Promise<void>
  /** Stores the state that `state` returns at the time of the write. `what` names the news in it, for the log. */
  writeState(what: string, state: () => State, finalizer: FinalizerAction, signal: AbortSignal): Promise<void>
  /** Ends the retries. Resolves once no write is in flight. */
  close(): Promise<unknown>
}

/** The writer for a call that must leave the cluster alone. */
export const NO_WRITES: CheckpointWriter = {
  writes: [],
  checkBeforeStep: async () => undefined,
  async writePatch() {},
  async writeState() {},
  async close() {},
}

/** Steps may fill the stored state this far. The rest is kept free for the errors of handlers. */
const MAX_BYTES_WITH_STEPS = 48 * 1024

export class Checkpoint {
  /** The `patch` of the handler's context. */
  readonly patch: Patch = {
    merge: (partial) => this.#edit((pending) => pending.merge(partial)),
    transform: (edit) => this.#edit((pending) => pending.transform(edit)),
  }
  readonly #task: Task
  readonly #writer: CheckpointWriter
  #known: ObjectState
  #pending: PendingPatch | undefined
  #edits = 0
  #isClosed = false

  constructor(task: Task, { state, volatile }: ObjectState, writer: CheckpointWriter) {
    this.#task = task
    this.#known = { state, volatile }
    this.#writer = writer
  }

  get state(): State {
    return this.#known.state
  }

  /** The handler's record in `state`. */
  get progress(): Progress {
    return progressOf(this.state, this.#task)
  }

  get writes(): readonly OwnPatch[] {
    return this.#writer.writes
  }

  /** How many edits the handler has made to `patch`. */
  get edits(): number {
    return this.#edits
  }

  /** The call has ended. Whatever its leftover steps achieve from now on does not count. */
  get isClosed(): boolean {
    return this.#isClosed
  }

  get newestBody(): Body | undefined {
    return this.#writer.newestBody?.()
  }

  checkBeforeStep(signal: AbortSignal): Promise<StopReason | undefined> {
    return this.#writer.checkBeforeStep(signal)
  }

  /** Writes the edits made so far. Edits that would end a cleanup halfway are kept until it has succeeded. */
  async flushPatch(signal: AbortSignal): Promise<void> {
    const { wouldEndCleanup } = this.#writer
    // The check is repeated if a step beside this one adds an edit during it.
    for (let checked = 0; wouldEndCleanup && this.#pending && checked !== this.#edits;) {
      checked = this.#edits
      if (await wouldEndCleanup(this.#pending)) return
    }
    // A step beside this one may have taken our edits along. An empty patch still waits for that write.
    const patch = this.#pending ?? createPatch()
    this.#pending = undefined
    await this.#writer.writePatch(patch, signal)
  }

  discardPatch(): void {
    this.#pending = undefined
  }

  /** Resolves once the step's result is on the object. If the signal aborts first, it is stored with the call's outcome. */
  async storeStep(id: string, result: Json | undefined, signal: AbortSignal): Promise<void> {
    this.#note(recordStep(this.#known, this.#task, id, result))
    await this.#writer.writeState(`the step '${id}'`, () => this.state, 'keep', signal)
  }

  /** Records a step's failure, which needs no write of its own: it is stored with the call's outcome. */
  noteStepFailure(id: string, failures: Failures): void {
    this.#note(recordStepFailure(this.#known, this.#task, id, failures))
  }

  /** Records a wait. It is stored with the next write, at the latest with the call's outcome. */
  noteWait(id: string, wait: Wait): void {
    this.#note(recordWait(this.#known, this.#task, id, wait))
  }

  /** `revise` runs before each attempt to write, so that the waits are right for the very version that is written to. */
  storeWaits(signal: AbortSignal, revise?: () => unknown): Promise<void> {
    const state = (): State => {
      revise?.()
      return this.state
    }
    return this.#writer.writeState('a wait', state, 'keep', signal)
  }

  async storeInventory(children: Inventory | undefined, signal: AbortSignal): Promise<void> {
    // Only our finalizer can delete a child without an owner reference, so it must be there before the child is.
    const finalizer = children?.unowned && !this.progress.children?.unowned ? 'add' : 'keep'
    this.#note(recordInventory(this.state, this.#task.handler.id, children))
    await this.#writer.writeState('the inventory of children', () => this.state, finalizer, signal)
  }

  /** Ends the call. Returns the edits that are still to be written, unless the outcome voids them. */
  async close({ type }: Outcome, logger: Logger): Promise<PendingPatch | undefined> {
    this.#isClosed = true
    await this.#writer.close()
    const patch = this.#pending?.isEmpty ? undefined : this.#pending
    if (type === 'success' || !patch) return patch
    if (type === 'timeout' || type === 'interrupted') {
      logger.warn(`Its patch is dropped, because the call ${type === 'timeout' ? 'timed out' : 'was interrupted'}.`)
      return undefined
    }
    if (!(await this.#writer.wouldEndCleanup?.(patch))) return patch
    logger.warn(
      "Its patch is dropped, as the object would fail its filters before the cleanup has ended. To allow that, set onMismatch: 'keep'.",
    )
    return undefined
  }

  #edit(edit: (pending: PendingPatch) => void): void {
    edit((this.#pending ??= createPatch()))
    this.#edits++
  }

  /** Throws if the state would grow too large. */
  #note(state: State): void {
    writeState(state, MAX_BYTES_WITH_STEPS)
    this.#known = { ...this.#known, state }
  }
}
