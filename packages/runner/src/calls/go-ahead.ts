// A call keeps the body that it began with. Between its steps, two things on the newest body still stop it.

import { overridesOf, type OwnPatch, type Task } from '@keelson/causation'
import type { StopReason } from '@keelson/contracts'
import { matchesObject } from '@keelson/registry'
import { type Body, bodyIn, type Runtime } from '../runtime.ts'
import type { Slot } from '../slot.ts'
import { objectContext, parseSpec } from './context.ts'

/**
 * A pause holds back any step. A filter holds back only those of a delete handler, which cannot be undone.
 */
export async function objectionToStep(
  { name }: Runtime,
  slot: Slot,
  { handler, body }: Task,
  writes: readonly OwnPatch[],
): Promise<StopReason | undefined> {
  const [newest, { memory }] = [bodyIn(slot, body.metadata.uid), slot]
  if (!newest || !memory || newest === body) return undefined
  if (overridesOf(newest, name).isPaused) return 'paused'
  if (handler.kind !== 'delete' || handler.outlastsMismatch) return undefined
  const matches = async (version: Body): Promise<boolean> =>
    matchesObject(handler, objectContext(slot.kind, version, await parseSpec(handler.typed, version), memory.memo))
  if (await matches(newest)) return undefined
  // A cleanup may clear the very field that it asks about.
  for (const { before, after } of writes) if ((await matches(before)) && !(await matches(after))) return undefined
  return 'mismatch'
}
