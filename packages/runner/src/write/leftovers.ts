// Deals with the state that a predecessor or a former storage has left on an object. This takes writes of its own, made
// only once our own state is safely stored.

import { ApiError, messageOf } from '@keelson/contracts'
import { type JsonObject, splitPatch } from '@keelson/patch'
import type { State } from '@keelson/progress'
import type { Writing } from '../model/context.ts'
import { type Body, handledObjectOf, type ObjectKey } from '../model/served-kind.ts'
import type { StateStore } from '../model/state-store.ts'
import { loggerFor, warnAbout } from '../report/channels.ts'
import { guardedWrite, hasStatusSubresource } from './guarded-write.ts'

type Settled = 'unchanged' | 'changed' | 'conflict'

export async function settleLeftovers(
  context: Writing,
  key: ObjectKey,
  store: StateStore,
  body: Body,
  state: State,
): Promise<Settled> {
  const { kind } = key
  const { migrate } = context
  const object = handledObjectOf(context, kind, body)
  // A paused Kopf works for a moment each time that it restarts, and would create every object that lacks its records.
  const mirror = migrate?.peering && migrate.handBack
  const theirs = mirror ? mirror(object, state).patch : migrate?.leftovers(object)
  const former = kind.formerStorages.flatMap((storage) =>
    storage.read(body) === undefined ? [] : [storage.patchFor(undefined, body) as JsonObject],
  )
  const patches = theirs ? [...former, theirs] : former
  if (patches.length === 0) return 'unchanged'
  // If the old operator is still running, each removal would make it handle the object as new.
  if (store.hasGivenUpOnLeftovers) {
    const message = mirror
      ? `The server does not keep the records that are written for ${migrate.name}. Check that the CRD has their field.`
      : 'The old state is still there, or is back. Check that the operator which wrote it has stopped.'
    if (kind.warnings.isNew(message)) loggerFor(context, key).warn(message)
    return 'unchanged'
  }
  const strays = migrate?.strays(object) ?? []
  if (strays.length > 0)
    warnAbout(
      context,
      key,
      body,
      'RecordsDropped',
      `Removing records of ${migrate?.name} that match no handler: ${strays.join(', ')}. Work that they record may be repeated or left undone.`,
    )
  const after = await write(context, key, body, patches)
  if (after === 'conflict') return after
  if (!mirror || !after || mirror({ ...object, body: after }, state).patch) store.giveUpOnLeftovers()
  return 'changed'
}

/** Returns undefined if the server refuses. */
async function write(
  context: Writing,
  key: ObjectKey,
  start: Body,
  patches: readonly JsonObject[],
): Promise<Body | 'conflict' | undefined> {
  const statusSubresource = await hasStatusSubresource(key)
  let body: Body | 'conflict' = start
  try {
    for (const parts of patches.map((patch) => splitPatch(patch, { statusSubresource }))) {
      for (const part of ['object', 'status'] as const) {
        if (parts[part]) body = await guardedWrite(context, key, body, parts[part], { part })
        if (body === 'conflict') return body
      }
    }
    return body
  } catch (error) {
    if (!(error instanceof ApiError && (error.isForbidden || error.isInvalid))) throw error
    loggerFor(context, key).warn(`Cannot change the old state. ${messageOf(error)}`)
    return undefined
  }
}
