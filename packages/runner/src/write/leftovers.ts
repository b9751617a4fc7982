import { ApiError, messageOf } from '@keelson/contracts'
import { splitPatch } from '@keelson/patch'
import type { Writing } from '../model/context.ts'
import { type Body, handledObjectOf, type ObjectKey } from '../model/served-kind.ts'
import type { StateStore } from '../model/state-store.ts'
import { loggerFor } from '../report/channels.ts'
import { guardedWrite, hasStatusSubresource } from './guarded-write.ts'

/**
 * Removes the state that a predecessor or a former storage has left on an object. This is a write of its own, made only
 * once our own state is safely stored.
 */
export async function removeLeftovers(
  context: Pick<Writing, 'name' | 'digestKey' | 'migrate' | 'endpointsOf' | 'cache' | 'clock' | 'logger'>,
  key: ObjectKey,
  store: StateStore,
  start: Body,
): Promise<'unchanged' | 'changed' | 'conflict'> {
  const { kind } = key
  const patches = [
    ...kind.formerStorages.map((storage) =>
      storage.read(start) === undefined ? undefined : storage.patchFor(undefined, start),
    ),
    context.migrate?.leftovers(handledObjectOf(context, kind, start)),
  ].filter((patch) => patch !== undefined)
  if (patches.length === 0) return 'unchanged'
  // If the old operator is still running, each removal would make it handle the object as new.
  if (store.hasRemovedLeftovers) {
    const message = 'The old state is still there, or is back. Check that the operator which wrote it has stopped.'
    if (kind.warnings.isNew(message)) loggerFor(context, key).warn(message)
    return 'unchanged'
  }

  const statusSubresource = await hasStatusSubresource(key)
  let body: Body | 'conflict' = start
  try {
    for (const parts of patches.map((patch) => splitPatch(patch, { statusSubresource }))) {
      for (const part of ['object', 'status'] as const) {
        if (parts[part]) body = await guardedWrite(context, key, body, parts[part], { part })
        if (body === 'conflict') return body
      }
    }
  } catch (error) {
    if (!(error instanceof ApiError && (error.isForbidden || error.isInvalid))) throw error
    loggerFor(context, key).warn(`Cannot remove the old state, which does no harm. ${messageOf(error)}`)
  }
  store.noteLeftoversRemoved()
  return 'changed'
}
