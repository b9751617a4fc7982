// Decides which state applies to a body: the stored one, our own copy, one from a backup or a predecessor, or none.

import { overridesOf, restore } from '@keelson/causation'
import { KeelsonError } from '@keelson/contracts'
import { freshState, isBehind, type Reading, readState, type Signed, type State } from '@keelson/progress'
import type { OperatorConfig } from './context.ts'
import { type Body, handledObjectOf, type ServedKind } from './served-kind.ts'

export interface LoadedState {
  readonly state: State
  /** Another writer has removed, rolled back or forged the stored state. `state` is ours, to be put back. */
  readonly wasRolledBack?: boolean
  /** Where the state came from, if not from the operator's own storage. */
  readonly source?: string
  /** Set if the object has no state of ours, or of a backup. It says why a predecessor may have created it all the same. */
  readonly unknown?: { readonly doubt: string | undefined }
  /** The state that the object had in a backup. */
  readonly backup?: State
  /** Set if the stored text is accepted, but must be signed with the first key. */
  readonly signed?: Exclude<Signed, 'current'>
  /** The stored state cannot be read, and the object's deletion goes on without it. */
  readonly isLost?: boolean
}

export type Loading = Pick<OperatorConfig, 'name' | 'digestKey' | 'migrate' | 'onRestore'>

/** What this process knows of an object's state from earlier syncs. */
export interface Known {
  /** The text that it last read or wrote. Undefined if the object had none. */
  readonly text: string | undefined
  /** A state that goes beyond the text, and could not be stored. */
  readonly state?: State | undefined
}

/** After an error the object must be left alone: a guess could repeat a handler. */
export function loadState(
  config: Loading,
  kind: ServedKind,
  body: Body,
  known: Known | undefined,
): LoadedState | KeelsonError {
  const { storage, signer } = kind
  const text = storage.read(body)
  if (known?.state && (known.text ?? '') === (text ?? '')) return { state: known.state }
  const former = text === undefined ? kind.formerStorages.find((other) => other.read(body) !== undefined) : undefined
  const stored = former ? former.read(body) : text
  const { location } = former ?? storage
  const signed = stored === undefined ? undefined : signer?.check(stored)
  const ours = (): State => {
    const reading = readState(known?.text, body)
    return known?.state ?? (reading.problem === undefined ? reading.state : freshState(body))
  }

  const isTrusted = signed === undefined || signed === 'current' || signed === 'older' || signer?.acceptsUnsigned
  if (!isTrusted && known) return { state: ours(), wasRolledBack: text !== known.text }
  const reading = readState(stored, body)
  if (!isTrusted) {
    // A clone's state is of no interest, whoever wrote it.
    if (reading.problem === undefined && reading.isFresh && !reading.backup) return { state: reading.state }
    if (reading.problem !== 'newer') return unlessSkipped(config, body, untrusted(config, location, signed))
  }
  if (reading.problem !== undefined) {
    const fix =
      reading.problem === 'newer'
        ? 'Run the newer release of the operator that wrote it.'
        : 'Restore it, or remove it to have the object handled as new.'
    const error = new KeelsonError(`Cannot use the state in ${location}: ${reading.detail}. ${fix}`)
    return reading.problem === 'corrupt' ? unlessDeleting(body, error) : error
  }
  // `kubectl rollout undo`, `kubectl replace` and applying an exported copy all put back old annotations.
  const own = known?.text !== undefined && known.text !== text ? ours() : undefined
  if (own && isBehind(reading.state, own)) return { state: own, wasRolledBack: true }
  if (reading.isFresh) return inherited(config, kind, body, reading, known)
  return { state: reading.state, source: former?.location, signed: signed === 'current' ? undefined : signed }
}

function untrusted({ name }: Loading, location: string, signed: Signed): KeelsonError {
  const cause =
    signed === 'unsigned'
      ? 'it is not signed. Someone has forged it, or it is from before signing was turned on'
      : 'its signature is not valid. Someone has changed it, an older release has written it, or its key is missing from signing.keys'
  return new KeelsonError(
    `Cannot trust the state in ${location}: ${cause}. If it is genuine, run the operator once with signing.acceptUnsigned. ` +
      `Otherwise restore it, or remove it to have the object handled as new. ${name}/skip-cleanup releases a deleted object.`,
  )
}

/** Returns the state of an object that has none of its own: from a backup, from a predecessor, or else a fresh one. */
function inherited(
  config: Loading,
  kind: ServedKind,
  body: Body,
  { state, backup }: Extract<Reading, { state: State }>,
  known: Known | undefined,
): LoadedState | KeelsonError {
  const { migrate, onRestore } = config
  const object = handledObjectOf(config, kind, body)
  if (backup) return { state: restore(object, state, backup, onRestore), source: 'a backup', backup }
  const isStrict = kind.signer?.acceptsUnsigned === false
  try {
    // Records that have appeared under the eyes of a running operator are not from its predecessor.
    const left = isStrict && known ? undefined : migrate?.read(object)
    if (left && isStrict)
      return unlessSkipped(
        config,
        body,
        new KeelsonError(
          `Cannot trust the records of ${migrate?.name}, because they are not signed. Set signing.acceptUnsigned for the takeover.`,
        ),
      )
    const obstacle = left && migrate?.obstacle(object)
    if (obstacle) return new KeelsonError(`The object is held. ${obstacle}.`)
    const unknown = { doubt: migrate?.doubt(object, left) }
    return left ? { state: left, source: migrate?.name, unknown } : { state, unknown }
  } catch (error) {
    if (error instanceof KeelsonError) return unlessDeleting(body, error)
    throw error
  }
}

/** Delete handlers need no history, so an unreadable state does not block a deletion. */
function unlessDeleting(body: Body, error: KeelsonError): LoadedState | KeelsonError {
  return body.metadata.deletionTimestamp ? { state: freshState(body), isLost: true } : error
}

/** An untrusted state may be genuine, so it holds up a deletion too, until a person has decided. */
function unlessSkipped({ name }: Loading, body: Body, error: KeelsonError): LoadedState | KeelsonError {
  return overridesOf(body, name).skipsCleanup ? unlessDeleting(body, error) : error
}
