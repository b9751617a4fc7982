import { ApiError } from '@keelson/contracts'
import { guardPatch, type JsonObject } from '@keelson/patch'
import type { LeaderContext } from '../model/context.ts'
import type { Part } from '../model/pending-result.ts'
import { type Body, bodyIn, type ObjectKey } from '../model/served-kind.ts'
import { isCurrent } from './live-reads.ts'

export interface WriteTarget {
  readonly part?: Part
  readonly fieldManager?: string
  /** Sends the patch by server-side apply, taking over any field that it names. */
  readonly isApply?: boolean
}

/**
 * Sends a patch that applies only to exactly this version of the object, and returns the server's answer. After a
 * `conflict` the object has changed or gone. The cache then knows how, and the caller must decide again.
 */
export async function guardedWrite(
  context: Pick<LeaderContext, 'endpointsOf' | 'cache'>,
  key: ObjectKey,
  body: Body,
  patch: JsonObject,
  { part = 'object', fieldManager, isApply }: WriteTarget = {},
): Promise<Body | 'conflict'> {
  const endpoint = context.endpointsOf(key.kind)[part]
  try {
    const { name, namespace, uid, resourceVersion } = body.metadata
    // Without the uid, an apply would create an object that has gone.
    const answer = await (isApply
      ? endpoint.apply({ ...patch, metadata: { name, namespace, uid, resourceVersion } }, { fieldManager, force: true })
      : // `deliverPatch` warns of dropped fields itself, and can name the handler.
        endpoint.patch(body, guardPatch(patch, body), { fieldManager, fieldValidation: 'Ignore' }))
    // The cache's copy of the answer is preferred, because the sync compares bodies by identity. The write that ends an
    // object gives it no new version, so during a deletion an equal version does not prove that the copy is the answer.
    const kept = answer.metadata.deletionTimestamp ? undefined : bodyIn(key, uid)
    return kept?.metadata.resourceVersion === answer.metadata.resourceVersion ? kept : answer
  } catch (error) {
    if (!(error instanceof ApiError && (error.isConflict || error.isNotFound))) throw error
    // If the object is unchanged, the error was about something else, and deciding again would lead to the same write.
    if (await isCurrent(context.cache, key, body)) throw error
    return 'conflict'
  }
}

/** Whether the server objects to what was sent, by its own rules or an admission policy's. A missing RBAC right is not that. */
export function isRefusal(error: unknown): boolean {
  if (!(error instanceof ApiError)) return false
  // An object that is too large for etcd comes back as a 500, and so does an apply that does not fit the schema.
  if (/request is too large|message larger than max|failed to create typed patch/.test(error.status.message ?? ''))
    return true
  return error.isInvalid || (error.isForbidden && /denied (the )?request/.test(error.status.message ?? ''))
}

export async function hasStatusSubresource({ kind }: ObjectKey): Promise<boolean> {
  return (await kind.api.describe()).subresources.includes('status')
}
