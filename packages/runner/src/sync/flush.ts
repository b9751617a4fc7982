// Begins each turn of the sync loop, by writing the patch and the status of the call that has just ended, if one has.

import { type OwnPatch, type Plan, showsAlready } from '@keelson/causation'
import { KeelsonError } from '@keelson/contracts'
import type { JsonObject } from '@keelson/patch'
import { isLevel } from '@keelson/registry'
import type { ObjectInstance } from '../model/object-instance.ts'
import { type Body, bodyIn, type ObjectKey } from '../model/served-kind.ts'
import type { SyncContext, TrackedObject } from '../model/tracked-object.ts'
import { statusPatchFor } from '../write/conditions.ts'
import { deliverPatch, type Piggyback } from '../write/patch.ts'
import { statePatchFor } from '../write/state.ts'
import { writeStatus } from '../write/status.ts'
import { decideFor, type Decision } from './decide.ts'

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
    let body = await deliverPatch(context, object, pending, known, piggybackFor(sync, known))
    if (body !== 'conflict' && isLevel(pending.handler)) {
      const ahead = object.kind.conditions.keepsReady ? await decideAhead(sync, body) : undefined
      body = await writeStatus(context, object, instance, pending, body, unlessRepair(sync, body, ahead?.plan.summary))
    }
    if (body !== 'conflict') return body
  }
}

/** An object can leave the watch's selector during a call, even by that call's own patch. Its outcome is still stored. */
async function outsideSelector({ kind, name, namespace }: ObjectKey, uid: string): Promise<Body | undefined> {
  const live = kind.isSelected ? await kind.api.find(name, { namespace }) : undefined
  return live?.metadata.uid === uid ? live : undefined
}

/** The write of a handler's status can carry the summary too, and the state if that is in the status. Each saves a request. */
function piggybackFor(sync: Sync, body: Body): Piggyback | undefined {
  const { context, object, instance } = sync
  const { pending } = instance.calls
  // A status that the handler has returned is written next, and the server may yet refuse it.
  if (!pending?.patch || pending.declared?.status) return undefined
  const hasState = !isLevel(pending.handler) && object.kind.storage.patchFor('', body).status !== undefined
  const { keepsReady } = object.kind.conditions
  if (!hasState && !keepsReady) return undefined
  return async (write) => {
    const { after } = write
    const { plan } = (await decideAhead(sync, after, write)) ?? {}
    try {
      const state =
        plan && hasState
          ? (statePatchFor(object.kind, after, plan.state, context.digestKey).status as JsonObject)
          : undefined
      const summary = keepsReady ? unlessRepair(sync, after, plan?.summary) : undefined
      return { status: { ...state, ...(summary && statusPatchFor(context, object, after, summary)) } }
    } catch {
      // There is no room for the state. The sync meets the same problem when it stores it, and reports it then.
      return undefined
    }
  }
}

/** A summary that another writer has undone is left to `writeConditions`, which backs off if that keeps happening. */
function unlessRepair({ instance }: Sync, body: Body, summary: Plan['summary']): Plan['summary'] {
  return summary?.some((update) => instance.fights.wasWritten(update) && !showsAlready(body, update))
    ? undefined
    : summary
}

/** Decides as if the pending result had been stored. The sync meets any problem again when it decides, and reports it then. */
async function decideAhead(
  { context, object, instance }: Sync,
  body: Body,
  expectedWrite?: OwnPatch,
): Promise<Decision | undefined> {
  const decision = await decideFor(context, object, instance, body, { expectedWrite }).catch(() => undefined)
  return decision instanceof KeelsonError ? undefined : decision
}
