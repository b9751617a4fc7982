// Finds the state that applies to a body.

import { restore } from '@keelson/causation'
import { KeelsonError } from '@keelson/contracts'
import { freshState, isBehind, readState, type Reading, type State } from '@keelson/progress'
import { type Body, type OperatorConfig, handledObjectOf, type ServedKind } from './context.ts'
import type { Memory } from './tracked-object.ts'

export interface Recalled {
  readonly state: State
  /** Someone else has removed the stored state or replaced it with an older one, and this is ours to put back. */
  readonly wasRolledBack?: boolean
  /** Where it came from, if not from our storage. */
  readonly source?: string
}

/** An error means that the object must be left alone: guessing at its state could repeat or skip a handler. */
export function stateOf(config: OperatorConfig, kind: ServedKind, memory: Memory, body: Body): Recalled | KeelsonError {
  const text = kind.storage.read(body)
  const { known } = memory
  if (known?.state && known.text === (text ?? '')) return { state: known.state }
  const former = text === undefined ? kind.formerStorages.find((other) => other.read(body) !== undefined) : undefined
  const reading = readState(former ? former.read(body) : text, body)
  if (reading.problem !== undefined) {
    memory.known = undefined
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
  if (ours.problem === undefined && ours !== reading && isBehind(reading.state, ours.state)) {
    return { state: known?.state ?? ours.state, wasRolledBack: true }
  }
  memory.known = text === undefined ? undefined : { text }
  return reading.isFresh ? inherited(config, kind, body, reading) : { state: reading.state, source: former?.location }
}

function inherited(
  config: OperatorConfig,
  kind: ServedKind,
  body: Body,
  { state, backup }: Extract<Reading, { state: State }>,
): Recalled | KeelsonError {
  const { migrate, onRestore } = config
  const scene = handledObjectOf(config, kind, body)
  if (backup) return { state: restore(scene, state, backup, onRestore), source: 'a backup' }
  try {
    const left = migrate?.read(scene)
    return left ? { state: left, source: migrate?.name } : { state }
  } catch (error) {
    if (error instanceof KeelsonError) return unlessDeleting(body, error)
    throw error
  }
}

/** Delete handlers need no history. */
function unlessDeleting(body: Body, error: KeelsonError): Recalled | KeelsonError {
  return body.metadata.deletionTimestamp ? { state: freshState(body) } : error
}
