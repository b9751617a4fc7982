import { ApiError, KeelsonError } from '@keelson/contracts'
import { guardPatch, type JsonObject } from '@keelson/patch'
import { type Body, bodyIn, type Part, type Place, type Services, type Shift, writerFor } from '../runtime.ts'

export interface WriteTarget {
  readonly part?: Part
  readonly fieldManager?: string
  /** Sends it by server-side apply, taking over any field that it names. */
  readonly isApply?: boolean
}

/**
 * Sends a merge patch that applies only to exactly this body, and gives the server's answer.
 * Gives undefined if the object has changed or gone. The cache then knows how, and the caller must decide again.
 */
export async function guardedWrite(
  shift: Shift,
  place: Place,
  body: Body,
  patch: JsonObject,
  { part = 'object', fieldManager, isApply }: WriteTarget = {},
): Promise<Body | undefined> {
  const endpoint = writerFor(shift, place.kind)[part]
  try {
    const { name, namespace, uid, resourceVersion } = body.metadata
    // Without the uid, an apply would create an object that has gone.
    const answer = await (isApply
      ? endpoint.apply({ ...patch, metadata: { name, namespace, uid, resourceVersion } }, { fieldManager, force: true })
      : // `deliverResult` warns of dropped fields itself, and can name the handler.
        endpoint.patch(body, guardPatch(patch, body), { fieldManager, fieldValidation: 'Ignore' }))
    // The cache's form of it shares its unchanged parts with `body`, and spares the pass a round.
    // The write that ends an object gives it no new version, so there an equal version proves nothing.
    const kept = answer.metadata.deletionTimestamp ? undefined : bodyIn(place, uid)
    return kept?.metadata.resourceVersion === answer.metadata.resourceVersion ? kept : answer
  } catch (error) {
    if (!(error instanceof ApiError && (error.isConflict || error.isNotFound))) throw error
    const isSame = await isCurrent(shift, place, body)
    // Then it was not the object that was missing or changed, and deciding again would lead to the same write.
    if (isSame) throw error
    return undefined
  }
}

/** The object under that name, as the server holds it. If that is news, the cache is told. */
export async function readLive({ cache }: Services, place: Place, body: Body): Promise<Body | undefined> {
  const { resource } = place.kind
  const { name, namespace, uid, resourceVersion } = body.metadata
  const live = await place.kind.api.find(body)
  if (live?.metadata.uid !== uid) cache.record({ type: 'gone', resource, namespace, name, uid })
  if (live && live.metadata.resourceVersion !== resourceVersion)
    cache.record({ type: 'stored', resource, object: live })
  return live
}

export async function isCurrent(services: Services, place: Place, body: Body): Promise<boolean> {
  const live = await readLive(services, place, body)
  return live !== undefined && live.metadata.resourceVersion === body.metadata.resourceVersion
}

export async function hasStatusSubresource({ kind }: Place): Promise<boolean> {
  return (await kind.api.describe()).subresources.includes('status')
}

const MAX_CONFLICTS = 10

/** Returns the function to call after each conflict. It throws when it is time to back off. */
export function conflictCounter(): () => void {
  let conflicts = 0
  return () => {
    if (++conflicts > MAX_CONFLICTS) throw new KeelsonError('The object keeps changing before a write can land.')
  }
}
