// A call keeps the body that it began with. Between its steps, two things on the newest body still stop it.

import { overridesOf, type Task } from '@keelson/causation'
import type { StopReason } from '@keelson/contracts'
import { matchesObject } from '@keelson/registry'
import { bodyIn, type Runtime } from '../runtime.ts'
import type { Slot } from '../slot.ts'
import { objectContext, parseSpec } from './context.ts'

/**
 * A pause holds back any step. A filter holds back only those of a delete handler, which cannot be undone: other handlers
 * often patch the very field that their filter asks about.
 */
export async function objectionToStep(
  { name }: Runtime,
  slot: Slot,
  { handler, body }: Task,
): Promise<StopReason | undefined> {
  const [newest, { memory }] = [bodyIn(slot, body.metadata.uid), slot]
  if (!newest || !memory || newest === body) return undefined
  if (overridesOf(newest, name).isPaused) return 'paused'
  if (handler.kind !== 'delete' || handler.outlastsMismatch) return undefined
  const context = objectContext(slot.kind, newest, await parseSpec(handler.typed, newest), memory.memo)
  return matchesObject(handler, context) ? undefined : 'mismatch'
}
