// Reads from a body the two things that a plan needs besides the body: its state, and whether its spec is valid.

import { shorten } from '@keelson/causation'
import { KeelsonError, messageOf, type TypedResource } from '@keelson/contracts'
import { freshState, isBehind, readState, type State } from '@keelson/progress'
import type { Body, Memory, ServedKind } from './subject.ts'

export interface Recalled {
  readonly state: State
  /** Someone else has removed the stored state or replaced it with an older one, and this is ours to put back. */
  readonly wasRolledBack?: boolean
}

export interface ParsedSpec {
  readonly bySchema: ReadonlyMap<TypedResource | undefined, unknown>
  readonly problem: string | undefined
}

/** An error means that the object must be left alone: guessing at its state could repeat or skip a handler. */
export function stateOf({ storage }: ServedKind, memory: Memory, body: Body): Recalled | KeelsonError {
  const text = storage.read(body)
  const { known } = memory
  if (known?.state && known.text === text) return { state: known.state }
  const reading = readState(text, body)
  if (reading.problem === undefined) {
    // `kubectl rollout undo`, `kubectl replace` and applying an exported copy all put back old annotations.
    const ours = known && known.text !== text ? readState(known.text, body) : reading
    if (ours.problem === undefined && ours !== reading && isBehind(reading.state, ours.state)) {
      return { state: known?.state ?? ours.state, wasRolledBack: true }
    }
    memory.known = text === undefined ? undefined : { text }
    return { state: reading.state }
  }
  memory.known = undefined
  // Delete handlers need no history.
  if (reading.problem === 'corrupt' && body.metadata.deletionTimestamp) return { state: freshState(body) }
  const fix =
    reading.problem === 'newer'
      ? 'Run the newer release of the operator that wrote it.'
      : 'Restore the annotation, or remove it to have the object handled as new.'
  return new KeelsonError(`Cannot use the state in ${storage.location}: ${reading.detail}. ${fix}`)
}

export async function parseSpec({ schemas }: ServedKind, body: Body): Promise<ParsedSpec> {
  const bySchema = new Map<TypedResource, unknown>()
  let problem: string | undefined
  for (const schema of schemas) {
    // A refinement is the user's code, and can throw.
    const result = await schema.parseSpec(body.spec).catch((error: unknown) => ({ problem: messageOf(error) }))
    if (result.problem === undefined) bySchema.set(schema, result.spec)
    else problem ??= shorten(result.problem)
  }
  return { bySchema, problem }
}
