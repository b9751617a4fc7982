// Removes what a predecessor or a former storage has left. This is a write of its own, made once ours is safely stored.

import { ApiError, messageOf } from '@keelson/contracts'
import { splitPatch } from '@keelson/patch'
import { type Body, loggerFor, type SyncContext, handledObjectOf } from '../model/context.ts'
import type { Memory, TrackedObject } from '../model/tracked-object.ts'
import { guardedWrite, hasStatusSubresource } from './guarded-write.ts'

export async function sweepLeftovers(
  runtime: SyncContext,
  slot: TrackedObject,
  memory: Memory,
  start: Body,
): Promise<'unchanged' | 'changed' | 'conflict'> {
  const { kind } = slot
  const patches = [
    ...kind.formerStorages.map((storage) =>
      storage.read(start) === undefined ? undefined : storage.patchFor(undefined, start),
    ),
    runtime.migrate?.leftovers(handledObjectOf(runtime, kind, start)),
  ].filter((patch) => patch !== undefined)
  if (patches.length === 0) return 'unchanged'
  const warn = (message: string): 'unchanged' => {
    if (!kind.warned.has(message)) loggerFor(runtime, slot).warn(message)
    kind.warned.add(message)
    return 'unchanged'
  }
  // If its writer is still running, each removal would make that handle the object as new.
  if (memory.hasSwept)
    return warn('The old state is still there, or is back. Check that the operator which wrote it has stopped.')

  const statusSubresource = await hasStatusSubresource(slot)
  let body: Body | undefined = start
  try {
    for (const parts of patches.map((patch) => splitPatch(patch, { statusSubresource }))) {
      for (const part of ['object', 'status'] as const) {
        if (parts[part]) body = await guardedWrite(runtime, slot, body, parts[part], { part })
        if (!body) return 'conflict'
      }
    }
  } catch (error) {
    if (!(error instanceof ApiError && (error.isForbidden || error.isInvalid))) throw error
    loggerFor(runtime, slot).warn(`Cannot remove the old state, which does no harm. ${messageOf(error)}`)
  }
  memory.hasSwept = true
  return 'changed'
}
