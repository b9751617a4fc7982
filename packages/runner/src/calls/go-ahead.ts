// A call keeps the body that it began with. A pause on the newest body still stops it between its steps.
// So does any news for a cleanup, which cannot be undone.

import { keepsContent, overridesOf, type OwnPatch, type Task } from '@keelson/causation'
import type { StopReason } from '@keelson/contracts'
import { applyMergePatch, type PendingPatch } from '@keelson/patch'
import { type Handler, matchesObject } from '@keelson/registry'
import { type Body, bodyIn, type Runtime } from '../runtime.ts'
import type { Slot } from '../slot.ts'
import { objectContext, parseSpec } from './context.ts'

export function endsOnMismatch(handler: Handler): boolean {
  return handler.kind === 'delete' && !handler.outlastsMismatch
}

async function matches({ kind, memory }: Slot, { handler }: Task, body: Body): Promise<boolean> {
  const spec = await parseSpec(handler.typed, body)
  return matchesObject(handler, objectContext(kind, body, spec, memory?.memo ?? {}))
}

export async function objectionToStep(
  { name }: Runtime,
  slot: Slot,
  task: Task,
  writes: readonly OwnPatch[],
): Promise<StopReason | undefined> {
  const newest = bodyIn(slot, task.body.metadata.uid)
  if (!newest || newest === task.body) return undefined
  if (overridesOf(newest, name).isPaused) return 'paused'
  if (task.handler.kind !== 'delete') return undefined
  const isEdited = wasEditedByOthers(task, writes, newest)
  if (endsOnMismatch(task.handler) && !(await matches(slot, task, newest))) return 'mismatch'
  return isEdited ? 'edited' : undefined
}

/** Looks at the gaps between the call's own writes. */
function wasEditedByOthers(task: Task, writes: readonly OwnPatch[], newest: Body): boolean {
  return [task.body, ...writes.map(({ after }) => after)].some(
    (before, at) => !keepsContent(task, { before, after: writes[at]?.before ?? newest }),
  )
}

/** A veto may have come while the watch was late. Only the first attempt of an unfiltered cleanup is spared the read. */
export function needsFreshBody({ handler, work }: Task): boolean {
  if (handler.kind !== 'delete') return false
  const { labels, annotations, when } = handler.filters
  return work !== undefined || when !== undefined || handler.field.length + labels.length + annotations.length > 0
}

/**
 * Whether a cleanup's own patch would make the object fail its filters. Once written, that could not be told from a
 * user's veto, and a retry or a restart would drop the rest of the cleanup.
 */
export async function wouldEndCleanup(slot: Slot, task: Task, patch: PendingPatch | undefined): Promise<boolean> {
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
