// Begins each turn of the sync loop, by writing the patch and the status of the call that has just ended, if one has.

import type { OwnPatch } from '@keelson/causation'
import { KeelsonError } from '@keelson/contracts'
import type { JsonObject } from '@keelson/patch'
import { isLevel } from '@keelson/registry'
import type { ObjectInstance } from '../model/object-instance.ts'
import { type Body, bodyIn, type ObjectKey } from '../model/served-kind.ts'
import type { SyncContext, TrackedObject } from '../model/tracked-object.ts'
import { deliverPatch } from '../write/patch.ts'
import { statePatchFor } from '../write/state.ts'
import { writeStatus } from '../write/status.ts'
import { decideFor } from './decide.ts'

/** What the functions of one sync share. */
export interface Sync {
  readonly context: SyncContext
  readonly object: TrackedObject
  readonly instance: ObjectInstance
  /** Counts a write conflict, and throws when there have been too many. */
  readonly onConflict: () => void
}

/** Returns the body to decide on, or undefined if the object has gone. */
export async function flush(sync: Sync): Promise<Body | undefined> {
  const { context, object, instance } = sync
  for (; ; sync.onConflict()) {
    const { pending } = instance.calls
    const known = bodyIn(object, instance.uid) ?? (pending && (await outsideSelector(object, instance.uid)))
    if (!known || !pending) return known
    let body = await deliverPatch(context, object, pending, known, (write) => stateAfter(sync, write))
    if (body !== 'conflict' && isLevel(pending.handler))
      body = await writeStatus(context, object, instance, pending, body)
    if (body !== 'conflict') return body
  }
}

/** An object can leave the watch's selector during a call, even by that call's own patch. Its outcome is still stored. */
async function outsideSelector({ kind, name, namespace }: ObjectKey, uid: string): Promise<Body | undefined> {
  const live = kind.isSelected ? await kind.api.find(name, { namespace }) : undefined
  return live?.metadata.uid === uid ? live : undefined
}

/** With the state stored in the status, the write of a handler's status can carry its success too, and save a request. */
async function stateAfter({ context, object, instance }: Sync, write: OwnPatch): Promise<JsonObject | undefined> {
  const { writer, after } = write
  if ((writer && isLevel(writer)) || !object.kind.storage.patchFor('', after).status) return undefined
  try {
    const decision = await decideFor(context, object, instance, after, { expectedWrite: write })
    if (decision instanceof KeelsonError) return undefined
    return statePatchFor(object.kind, after, decision.plan.state, context.digestKey)
  } catch {
    // The sync meets the same problem when it decides, and reports it then.
    return undefined
  }
}
