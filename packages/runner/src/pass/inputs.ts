// Reads from a body the two things that a plan needs besides the body: its state, and whether its spec is valid.

import { shorten } from '@keelson/causation'
import { KeelsonError, messageOf, type TypedResource } from '@keelson/contracts'
import { freshState, readState, type State } from '@keelson/progress'
import type { Body, ServedKind } from './subject.ts'

export interface ParsedSpec {
  readonly bySchema: ReadonlyMap<TypedResource | undefined, unknown>
  readonly problem: string | undefined
}

/** An error means that the object must be left alone: guessing at its state could repeat or skip a handler. */
export function stateOf({ storage }: ServedKind, body: Body): State | KeelsonError {
  const reading = readState(storage.read(body), body)
  if (reading.problem === undefined) return reading.state
  // Delete handlers need no history.
  if (reading.problem === 'corrupt' && body.metadata.deletionTimestamp) return freshState(body)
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
