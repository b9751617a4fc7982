// What a call has asked for, on its way to the API server.

import type { Declaration, EndedCall, Moment, Outcome, OwnPatch, Task } from '@keelson/causation'
import { isEqual } from '@keelson/diff'
import { applyMergePatch, type JsonObject, type PendingPatch } from '@keelson/patch'
import type { State } from '@keelson/progress'
import type { Handler } from '@keelson/registry'
import type { Body } from './served-kind.ts'

/** The two endpoints of an object. A kind without the status subresource has only the first. */
export type Part = 'object' | 'status'

/** A handler's patch, and how much of it has been written. */
export class PatchDelivery {
  readonly handler: Handler
  #outcome: Outcome
  #patch: PendingPatch | undefined
  #declared: Declaration | undefined
  readonly #writes: OwnPatch[]
  #delivered: readonly Part[] = []
  #inDoubt: { readonly part: Part; readonly before: Body; readonly patch: JsonObject } | undefined

  constructor(
    handler: Handler,
    patch: PendingPatch | undefined,
    call?: {
      readonly outcome: Outcome
      readonly declared?: Declaration | undefined
      readonly writes: readonly OwnPatch[]
    },
  ) {
    this.handler = handler
    this.#patch = patch
    this.#outcome = call?.outcome ?? { type: 'success' }
    this.#declared = call?.declared
    this.#writes = call?.writes.slice() ?? []
  }

  /** The outcome of the call. It becomes a failure if the server rejects what the call asked for. */
  get outcome(): Outcome {
    return this.#outcome
  }

  get patch(): PendingPatch | undefined {
    return this.#patch
  }

  /** What a level-triggered handler has returned. It is written after the patch. */
  get declared(): Declaration | undefined {
    return this.#declared
  }

  /** The writes made for the call so far, in order. */
  get writes(): readonly OwnPatch[] {
    return this.#writes
  }

  isDelivered(part: Part): boolean {
    return this.#delivered.includes(part)
  }

  /** Records a write. `part` says which part of the patch it carried, if it carried one. */
  noteWrite(before: Body, after: Body, part?: Part): void {
    if (part) this.#delivered = [...this.#delivered, part]
    this.#writes.push({ writer: this.handler, before, after })
  }

  /** Records a write whose reply was lost, so that it may or may not have been applied. */
  noteDoubt(part: Part, before: Body, patch: JsonObject): void {
    this.#inDoubt = { part, before, patch }
  }

  /** Counts a write in doubt as delivered if the body now shows it. Sending it again would repeat a `transform`. */
  resolveDoubt(body: Body): void {
    if (!this.#inDoubt) return
    const { part, before, patch } = this.#inDoubt
    if (!this.isDelivered(part) && isEqual(applyMergePatch(body, patch), body))
      this.noteWrite(before, applyMergePatch(before, patch) as unknown as Body, part)
  }

  /** Fails the call because its patch or status cannot be written. A call that failed anyway keeps its own error. */
  reject(message: string): void {
    this.#patch = undefined
    this.#declared = undefined
    if (['success', 'requeue', 'suspended'].includes(this.#outcome.type)) this.#outcome = { type: 'error', message }
  }

  /** Drops the patch, without counting that as the handler's failure. */
  abandon(): void {
    this.#patch = undefined
    this.#outcome = { type: 'interrupted' }
  }
}

/** A call that has ended, with what its log line needs. */
export interface CallRecord extends EndedCall {
  readonly duration: number
  readonly thrown?: unknown
}

/**
 * A call that has ended, and whose effects are not all stored yet. It stays in memory until they are, so a lost
 * connection or a conflict never makes the handler run again.
 */
export class PendingResult extends PatchDelivery implements CallRecord {
  readonly task: Task
  readonly moment: Moment
  readonly duration: number
  readonly thrown: unknown
  /** The state with the call's steps recorded in it, but not yet its outcome. */
  readonly state: State

  constructor(
    call: CallRecord & { readonly state: State; readonly writes: readonly OwnPatch[] },
    patch: PendingPatch | undefined,
  ) {
    super(call.task.handler, patch, call)
    this.task = call.task
    this.moment = call.moment
    this.duration = call.duration
    this.thrown = call.thrown
    this.state = call.state
  }
}
