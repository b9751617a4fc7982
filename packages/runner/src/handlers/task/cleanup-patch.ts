// A delete handler's filters are a veto that counts to the end, so its own patch must not trip them.

import type { Task } from '@keelson/causation'
import { applyMergePatch, type PendingPatch } from '@keelson/patch'
import { type Handler, matchesObject } from '@keelson/registry'
import { objectContext, parseSpec } from '../../invoke/context.ts'
import { type Body, bodyIn } from '../../model/context.ts'
import type { TrackedObject } from '../../model/tracked-object.ts'

export function endsOnMismatch(handler: Handler): boolean {
  return handler.kind === 'delete' && !handler.outlastsMismatch
}

export async function matches({ kind, memory }: TrackedObject, { handler }: Task, body: Body): Promise<boolean> {
  const spec = await parseSpec(handler.typed, body)
  return matchesObject(handler, objectContext(kind, body, spec, memory?.memo ?? {}))
}

/**
 * Whether a cleanup's own patch would make the object fail its filters. Once written, that could not be told from a
 * user's veto, and a retry or a restart would drop the rest of the cleanup.
 */
export async function wouldEndCleanup(
  slot: TrackedObject,
  task: Task,
  patch: PendingPatch | undefined,
): Promise<boolean> {
  const newest = bodyIn(slot, task.body.metadata.uid)
  if (!newest || !patch || !endsOnMismatch(task.handler)) return false
  let patched: Body
  try {
    patched = applyMergePatch(newest, patch.resolve(newest)) as unknown as Body
  } catch {
    // Its delivery reports that.
    return false
  }
  const fits = (body: Body): Promise<boolean> => matches(slot, task, body).catch(() => false)
  return !(await fits(patched)) && (await fits(newest))
}
