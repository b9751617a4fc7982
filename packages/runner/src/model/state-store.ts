// Owns what the operator knows of one object's handlers: the state last read or written, and the volatile state.

import {
  absorbOwnPatch,
  finalizerOf,
  type HandledObject,
  type OwnPatch,
  type Plan,
  type VolatileState,
} from '@keelson/causation'
import { type Inventory, KeelsonError } from '@keelson/contracts'
import { hasFinalizer } from '@keelson/patch'
import { hasFailures, type State } from '@keelson/progress'
import type { Body, ServedKind } from './served-kind.ts'
import { type Known, type LoadedState, type Loading, loadState } from './state-loading.ts'

export class StateStore {
  #volatile: VolatileState
  #known: Known | undefined
  #isFailing = false
  #inventories: readonly Inventory[] | undefined
  #finalizerAddedAt: number | undefined
  #hadFinalizer = false
  #isReleased = false
  #wasLost = false
  #hasSwappedFinalizer = false
  #hasGivenUpOnLeftovers = false

  constructor(volatile: VolatileState) {
    this.#volatile = volatile
  }

  get volatile(): VolatileState {
    return this.#volatile
  }

  /** Whether the last stored plan had a failing handler. */
  get isFailing(): boolean {
    return this.#isFailing
  }

  /** Where the last stored plan says that children may be. Undefined until a plan has been stored. */
  get inventories(): readonly Inventory[] | undefined {
    return this.#inventories
  }

  /** When we last set out to add our finalizer, unless we have removed it since. */
  get finalizerAddedAt(): number | undefined {
    return this.#finalizerAddedAt
  }

  /** We have seen our finalizer on the object, and have not removed it. */
  get hadFinalizer(): boolean {
    return this.#hadFinalizer
  }

  /** We have removed our finalizer, or the write that removes it is on its way. */
  get isReleased(): boolean {
    return this.#isReleased
  }

  /** The object's deletion has gone on without its state, which could not be read. */
  get wasLost(): boolean {
    return this.#wasLost
  }

  /** We have replaced a predecessor's finalizer with ours. If it comes back, we do not fight over it. */
  get hasSwappedFinalizer(): boolean {
    return this.#hasSwappedFinalizer
  }

  /** We have made our one attempt on the state that a predecessor or a former storage left. If that comes back, it stays. */
  get hasGivenUpOnLeftovers(): boolean {
    return this.#hasGivenUpOnLeftovers
  }

  /** Returns the state that applies to a body, or the reason why the object must be left alone. */
  load(config: Loading, kind: ServedKind, body: Body): LoadedState | KeelsonError {
    const loaded = loadState(config, kind, body, this.#known)
    this.#hadFinalizer ||= !this.#isReleased && hasFinalizer(body.metadata.finalizers, finalizerOf(config.name))
    if (loaded instanceof KeelsonError || loaded.isLost) {
      // Removing a damaged state is the way to have the object handled as new, so ours must not come back then.
      this.#known = undefined
      this.#wasLost ||= !(loaded instanceof KeelsonError)
    } else if (!loaded.wasRolledBack) this.confirm(kind.storage.read(body))
    return loaded
  }

  /**
   * Records the text that is on the object, so that a rollback can be noticed. `newer` is a state that goes beyond the
   * text and cannot be stored. It is used for as long as the object still has this text.
   */
  remember(text: string | undefined, newer?: State): void {
    this.#known = { text, state: newer }
  }

  /** Like `remember`, for a text that needed no write. A newer state that is kept for the same text stays. */
  confirm(text: string | undefined): void {
    if (!this.#known || this.#known.text !== text) this.remember(text)
  }

  /** Records our own write of `state` as `text`. */
  written(text: string | undefined, state: State, object: HandledObject, write: OwnPatch): void {
    // A mutating webhook may add a timestamp to every write, which must not count as an edit. The baselines that include
    // the timestamp stay in memory, because writing them would only get the object a new timestamp.
    const absorbed = absorbOwnPatch({ state, volatile: this.#volatile }, object, write)
    this.#volatile = absorbed.volatile
    this.remember(text, absorbed.state === state ? undefined : absorbed.state)
  }

  /** Takes over a plan's volatile state. This happens before the plan is stored. */
  adopt({ volatile }: Plan): void {
    this.#volatile = volatile
  }

  noteStored({ state }: Plan): void {
    this.#isFailing = hasFailures(state)
    this.#inventories = Object.values(state.generate).flatMap(({ children }) => children ?? [])
  }

  /** Call this before a write of our finalizer. The watch can report the object's end before the write is answered. */
  beginFinalizerWrite(action: 'add' | 'remove', now: number): void {
    this.#isReleased = action === 'remove'
    this.#finalizerAddedAt = action === 'add' ? now : undefined
  }

  /** Records that the server has refused the write, because the object has changed or gone. */
  cancelFinalizerWrite(): void {
    this.#isReleased = false
    this.#finalizerAddedAt = undefined
  }

  /** Records a write of our finalizer. `hadFormer` says whether it took the place of a predecessor's. */
  noteFinalizer(action: 'add' | 'remove', hadFormer: boolean): void {
    this.#hadFinalizer = action === 'add'
    this.#hasSwappedFinalizer ||= hadFormer
  }

  giveUpOnLeftovers(): void {
    this.#hasGivenUpOnLeftovers = true
  }
}
