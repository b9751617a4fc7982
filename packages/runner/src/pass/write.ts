import { ApiError, type ApiResource, KeelsonError } from '@keelson/contracts'
import { guardPatch, type JsonObject } from '@keelson/patch'
import type { Body, Part, Runtime, Slot } from './subject.ts'

export interface WriteTarget {
  readonly part?: Part
  readonly fieldManager?: string
}

/**
 * Sends a merge patch that applies only to exactly this body, and gives the server's answer.
 * Gives undefined if the object has changed or gone. The cache then knows how, and the caller must decide again.
 */
export async function guardedWrite(
  runtime: Runtime,
  slot: Slot,
  body: Body,
  patch: JsonObject,
  { part, fieldManager }: WriteTarget = {},
): Promise<Body | undefined> {
  const { api, resource } = slot.kind
  try {
    return await (part === 'status' ? api.subresource('status') : api).patch(body, guardPatch(patch, body), {
      fieldManager,
      // `deliverResult` warns of dropped fields itself, and can name the handler.
      fieldValidation: 'Ignore',
    })
  } catch (error) {
    if (!(error instanceof ApiError && (error.isConflict || error.isNotFound))) throw error
    const isSame = await reread(runtime, slot, resource, body)
    // Then it was not the object that was missing or changed, and deciding again would lead to the same write.
    if (isSame) throw error
    return undefined
  }
}

async function reread({ cache }: Runtime, slot: Slot, resource: ApiResource, body: Body): Promise<boolean> {
  const { name, namespace, uid, resourceVersion } = body.metadata
  const live = await slot.kind.api.find(body)
  if (live?.metadata.uid !== uid) cache.record({ type: 'gone', resource, namespace, name, uid })
  if (live) cache.record({ type: 'stored', resource, object: live })
  return live?.metadata.resourceVersion === resourceVersion
}

const MAX_CONFLICTS = 10

/** Returns the function to call after each conflict. It throws when it is time to back off. */
export function conflictCounter(): () => void {
  let conflicts = 0
  return () => {
    if (++conflicts > MAX_CONFLICTS) throw new KeelsonError('The object keeps changing before a write can land.')
  }
}
