// Owns what the operator knows of one object's handlers: the state last read or written, and the volatile state.

import {
  absorbOwnPatch,
  type HandledObject,
  type OwnPatch,
  type Plan,
  restore,
  type VolatileState,
} from '@keelson/causation'
import { KeelsonError } from '@keelson/contracts'
import { freshState, hasFailures, isBehind, type Reading, readState, type State } from '@keelson/progress'
import type { OperatorConfig } from './context.ts'
import { type Body, handledObjectOf, type ServedKind } from './served-kind.ts'

export interface LoadedState {
  readonly state: State
  /** Another writer has removed the stored state or replaced it with an older one. `state` is ours, to be put back. */
  readonly wasRolledBack?: boolean
  /** Where the state came from, if not from the operator's own storage. */
  readonly source?: string
}

export type Loading = Pick<OperatorConfig, 'name' | 'digestKey' | 'migrate' | 'onRestore'>

export class StateStore {
  #volatile: VolatileState
  #known: { readonly text: string; readonly state?: State | undefined } | undefined
  #isFailing = false
  #hasAddedFinalizer = false
  #hasSwappedFinalizer = false
  #hasRemovedLeftovers = false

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

  /** We have added our finalizer, and not removed it since. */
  get hasAddedFinalizer(): boolean {
    return this.#hasAddedFinalizer
  }

  /** We have replaced a predecessor's finalizer with ours. If it comes back, we do not fight over it. */
  get hasSwappedFinalizer(): boolean {
    return this.#hasSwappedFinalizer
  }

  /** We have removed the state that a predecessor or a former storage left. If it comes back, it stays. */
  get hasRemovedLeftovers(): boolean {
    return this.#hasRemovedLeftovers
  }

  /** Returns the state that applies to a body. After an error the object must be left alone: a guess could repeat a handler. */
  load(config: Loading, kind: ServedKind, body: Body): LoadedState | KeelsonError {
    const text = kind.storage.read(body)
    const known = this.#known
    if (known?.state && known.text === (text ?? '')) return { state: known.state }
    const former = text === undefined ? kind.formerStorages.find((other) => other.read(body) !== undefined) : undefined
    const reading = readState(former ? former.read(body) : text, body)
    if (reading.problem !== undefined) {
      this.#known = undefined
      const fix =
        reading.problem === 'newer'
          ? 'Run the newer release of the operator that wrote it.'
          : 'Restore it, or remove it to have the object handled as new.'
      const error = new KeelsonError(
        `Cannot use the state in ${(former ?? kind.storage).location}: ${reading.detail}. ${fix}`,
      )
      return reading.problem === 'corrupt' ? unlessDeleting(body, error) : error
    }

    // `kubectl rollout undo`, `kubectl replace` and applying an exported copy all put back old annotations.
    const ours = known && known.text !== text ? readState(known.text, body) : reading
    if (ours.problem === undefined && ours !== reading && isBehind(reading.state, ours.state))
      return { state: known?.state ?? ours.state, wasRolledBack: true }
    this.remember(text)
    return reading.isFresh ? inherited(config, kind, body, reading) : { state: reading.state, source: former?.location }
  }

  /**
   * Records the text that is on the object, so that a rollback can be noticed. `newer` is a state that goes beyond the
   * text and cannot be stored. It is used for as long as the object still has this text.
   */
  remember(text: string | undefined, newer?: State): void {
    this.#known = text === undefined ? undefined : { text, state: newer }
  }

  /** Like `remember`, for a text that needed no write. A newer state that is kept for the same text stays. */
  confirm(text: string): void {
    if (this.#known?.text !== text) this.remember(text)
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
  }

  /** Records a write of our finalizer. `hadFormer` says whether it took the place of a predecessor's. */
  noteFinalizer(action: 'add' | 'remove', hadFormer: boolean): void {
    this.#hasAddedFinalizer = action === 'add'
    this.#hasSwappedFinalizer ||= hadFormer
  }

  noteLeftoversRemoved(): void {
    this.#hasRemovedLeftovers = true
  }
}

/** Returns the state of an object that has none of its own: from a backup, from a predecessor, or else a fresh one. */
function inherited(
  config: Loading,
  kind: ServedKind,
  body: Body,
  { state, backup }: Extract<Reading, { state: State }>,
): LoadedState | KeelsonError {
  const { migrate, onRestore } = config
  const object = handledObjectOf(config, kind, body)
  if (backup) return { state: restore(object, state, backup, onRestore), source: 'a backup' }
  try {
    const left = migrate?.read(object)
    return left ? { state: left, source: migrate?.name } : { state }
  } catch (error) {
    if (error instanceof KeelsonError) return unlessDeleting(body, error)
    throw error
  }
}

/** Delete handlers need no history, so an unreadable state does not block a deletion. */
function unlessDeleting(body: Body, error: KeelsonError): LoadedState | KeelsonError {
  return body.metadata.deletionTimestamp ? { state: freshState(body) } : error
}
