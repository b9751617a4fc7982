import { ApiError, KeelsonError } from '@keelson/contracts'
import { guardPatch, type JsonObject } from '@keelson/patch'
import {
  type Body,
  bodyIn,
  type Part,
  type ObjectKey,
  type OperatorContext,
  type LeaderContext,
  writerFor,
} from '../model/context.ts'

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
  leader: LeaderContext,
  key: ObjectKey,
  body: Body,
  patch: JsonObject,
  { part = 'object', fieldManager, isApply }: WriteTarget = {},
): Promise<Body | undefined> {
  const endpoint = writerFor(leader, key.kind)[part]
  try {
    const { name, namespace, uid, resourceVersion } = body.metadata
    // Without the uid, an apply would create an object that has gone.
    const answer = await (isApply
      ? endpoint.apply({ ...patch, metadata: { name, namespace, uid, resourceVersion } }, { fieldManager, force: true })
      : // `deliverResult` warns of dropped fields itself, and can name the handler.
        endpoint.patch(body, guardPatch(patch, body), { fieldManager, fieldValidation: 'Ignore' }))
    // The cache's form of it shares its unchanged parts with `body`, and spares the pass a round.
    // The write that ends an object gives it no new version, so there an equal version proves nothing.
    const kept = answer.metadata.deletionTimestamp ? undefined : bodyIn(key, uid)
    return kept?.metadata.resourceVersion === answer.metadata.resourceVersion ? kept : answer
  } catch (error) {
    if (!(error instanceof ApiError && (error.isConflict || error.isNotFound))) throw error
    const isSame = await isCurrent(leader, key, body)
    // Then it was not the object that was missing or changed, and deciding again would lead to the same write.
    if (isSame) throw error
    return undefined
  }
}

/** The object under that name, as the server holds it. If that is news, the cache is told. */
export async function readLive({ cache }: OperatorContext, key: ObjectKey, body: Body): Promise<Body | undefined> {
  const { resource } = key.kind
  const { name, namespace, uid, resourceVersion } = body.metadata
  const live = await key.kind.api.find(body)
  if (live?.metadata.uid !== uid) cache.record({ type: 'gone', resource, namespace, name, uid })
  if (live && live.metadata.resourceVersion !== resourceVersion)
    cache.record({ type: 'stored', resource, object: live })
  return live
}

export async function isCurrent(context: OperatorContext, key: ObjectKey, body: Body): Promise<boolean> {
  const live = await readLive(context, key, body)
  return live !== undefined && live.metadata.resourceVersion === body.metadata.resourceVersion
}

export async function hasStatusSubresource({ kind }: ObjectKey): Promise<boolean> {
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
