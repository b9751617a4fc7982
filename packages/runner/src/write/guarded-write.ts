import { ApiError, isFailedTest } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import { applyMergePatch, guardPatch, isJsonObject, type Json, type JsonObject } from '@keelson/patch'
import { guardByValue } from '@keelson/patch/internal'
import { mapValues } from '@keelson/progress'
import type { LeaderContext } from '../model/context.ts'
import type { Part } from '../model/pending-result.ts'
import { type Body, bodyIn, type ObjectKey } from '../model/served-kind.ts'
import { reportConditionChanges } from '../report/condition-changes.ts'
import { isCurrent } from './live-reads.ts'

export interface WriteTarget {
  readonly part?: Part
  readonly fieldManager?: string
  /** Sends the patch by server-side apply, taking over any field that it names. */
  readonly isApply?: boolean
}

/**
 * Sends a patch that was computed from `body`, and returns a body that differs from that one by this write alone. After
 * a `conflict` the object has changed or gone. The cache then knows how, and the caller must decide again.
 */
export async function guardedWrite(
  context: Pick<LeaderContext, 'endpointsOf' | 'cache' | 'clock' | 'events' | 'logger' | 'redact'>,
  key: ObjectKey,
  body: Body,
  patch: JsonObject,
  target: WriteTarget = {},
): Promise<Body | 'conflict'> {
  const after = await send(context, key, body, patch, target)
  if (after !== 'conflict' && patch.status !== undefined) reportConditionChanges(context, key, body, after)
  return after
}

async function send(
  context: Pick<LeaderContext, 'endpointsOf' | 'cache' | 'clock'>,
  key: ObjectKey,
  body: Body,
  patch: JsonObject,
  target: WriteTarget,
): Promise<Body | 'conflict'> {
  const { contention } = key.kind
  const { uid } = body.metadata
  const endpoint = context.endpointsOf(key.kind)[target.part ?? 'object']
  const isContended = contention.isContended(uid, context.clock.now())
  try {
    if (isContended) return await writeByValue(endpoint, body, patch, target)
    const answer = await writeToVersion(endpoint, body, patch, target)
    contention.noteWrite(uid)
    // The cache's copy of the answer is preferred, because the sync compares bodies by identity. The write that ends an
    // object gives it no new version, so during a deletion an equal version does not prove that the copy is the answer.
    const kept = answer.metadata.deletionTimestamp ? undefined : bodyIn(key, uid)
    return kept?.metadata.resourceVersion === answer.metadata.resourceVersion ? kept : answer
  } catch (error) {
    const isStale =
      error instanceof ApiError && (error.isConflict || error.isNotFound || (isContended && isFailedTest(error)))
    // If the object is unchanged, the error was about something else, and deciding again would lead to the same write.
    if (!isStale || (await isCurrent(context.cache, key, body))) throw error
    contention.noteConflict(uid, context.clock.now())
    return 'conflict'
  }
}

type Endpoint = ReturnType<LeaderContext['endpointsOf']>[Part]

/** The write applies only to exactly this version of the object. */
function writeToVersion(
  endpoint: Endpoint,
  body: Body,
  patch: JsonObject,
  { fieldManager, isApply }: WriteTarget,
): Promise<Body> {
  const { name, namespace, uid, resourceVersion } = body.metadata
  // Without the uid, an apply would create an object that has gone.
  if (isApply)
    return endpoint.apply(
      { ...patch, metadata: { name, namespace, uid, resourceVersion } },
      { fieldManager, force: true },
    )
  // `deliverPatch` warns of dropped fields itself, and can name the handler.
  return endpoint.patch(body, guardPatch(patch, body), { fieldManager, fieldValidation: 'Ignore' })
}

/**
 * For an object that changes faster than a request travels: the write applies unless someone has changed what it
 * touches. The server's answer includes the others' edits, which must not be mistaken for ours. So only the touched
 * fields are taken from it, and the rest is seen when the sync reads the cache again.
 */
async function writeByValue(
  endpoint: Endpoint,
  body: Body,
  patch: JsonObject,
  { fieldManager, isApply }: WriteTarget,
): Promise<Body> {
  const { name, namespace, uid } = body.metadata
  const answer = await (isApply
    ? endpoint.apply({ ...patch, metadata: { name, namespace, uid } }, { fieldManager, force: true })
    : endpoint.patch(body, guardByValue(patch, body), { fieldManager, fieldValidation: 'Ignore' }))
  const { managedFields } = body.metadata.managedFields ? answer.metadata : body.metadata
  const after = applyMergePatch(body, asStored(patch, answer as unknown as JsonObject)) as unknown as Body
  return managedFields ? { ...after, metadata: { ...after.metadata, managedFields } } : after
}

/** Returns the patch with the values that the server has stored for it. */
function asStored(patch: JsonObject, stored: Json | undefined): JsonObject {
  return mapValues(patch, (value, key) => {
    const part = valueAt(stored, [key]) as Json | undefined
    return isJsonObject(value) && isJsonObject(part) ? asStored(value, part) : value === null ? null : (part ?? null)
  })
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
