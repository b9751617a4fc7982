// Recognises the updates that are allowed without calling a handler. Denying them would stall the operator's work on an
// object, or keep the object from ever being deleted.

import { type ApiResource, MIGRATION_MANAGER } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { applyMergePatch, isJsonObject, type JsonObject } from '@keelson/patch'
import { STATUS_MEMBER } from '@keelson/progress'
import type { AdmissionHandler } from '@keelson/registry'
import type { AdmissionRequest, Body, ReviewParts } from './types.ts'

/** Matches the annotation and the finalizer that an apply set keeps on its owner. */
const APPLY_SET_KEY = /\/keelson-set\.[\da-z]+$/

/** Removes the metadata that the API server itself updates on a write. */
export function withoutServerMetadata(body: Body): Body {
  if (!body.metadata) return body
  const { resourceVersion: _version, generation: _generation, managedFields: _fields, ...metadata } = body.metadata
  return { ...body, metadata } as Body
}

/** Whether an update comes from the operator itself, and changes nothing but its stored state and its finalizers. */
export function isOwnBookkeeping(
  { before, after, userInfo }: AdmissionRequest,
  resource: ApiResource,
  parts: ReviewParts,
): boolean {
  if (!before || !after || userInfo.username !== parts.username) return false
  function rest(body: Body): unknown {
    const bare = parts
      .stateRemovals(body, resource)
      .reduce<unknown>(applyMergePatch, withoutServerMetadata(body)) as JsonObject
    const finalizers =
      body.metadata.finalizers?.filter((name) => !parts.finalizers.includes(name) && !APPLY_SET_KEY.test(name)) ?? []
    const { annotations = {}, ...others } = bare.metadata as JsonObject
    const kept = Object.entries(annotations as JsonObject).filter(([key]) => !APPLY_SET_KEY.test(key))
    const metadata = { ...others, finalizers, annotations: Object.fromEntries(kept) }
    const status = isJsonObject(bare.status) ? withoutEmpty(bare.status, STATUS_MEMBER) : (bare.status ?? {})
    return { ...bare, metadata, status }
  }
  return isEqual(rest(before), rest(after))
}

/**
 * Whether an update comes from `keelson migrate-version`, and changes nothing. A mutator would turn it into an edit, and a
 * validator could stop the migration over an object that is stored already. Anyone may claim to be that command, since
 * that lets no change through.
 */
export function isMigration({ before, after, fieldManager }: AdmissionRequest): boolean {
  if (fieldManager !== MIGRATION_MANAGER || !before || !after) return false
  return isEqual(withoutServerMetadata(before), withoutServerMetadata(after))
}

function withoutEmpty(object: JsonObject, key: string): JsonObject {
  const { [key]: member, ...others } = object
  return isEqual(member, {}) ? others : object
}

/**
 * Whether an update only removes finalizers from an object that is being deleted. Anyone may do that unreviewed, unless
 * the handler's `field` is `metadata.finalizers`.
 */
export function isFinalizerRemoval({ before, after }: AdmissionRequest, { field }: AdmissionHandler): boolean {
  if (!before?.metadata?.deletionTimestamp || !after?.metadata || field.join('.') === 'metadata.finalizers')
    return false
  const [held, left] = [before.metadata.finalizers ?? [], after.metadata.finalizers ?? []]
  const rest = (body: Body): unknown =>
    withoutServerMetadata({ ...body, metadata: { ...body.metadata, finalizers: [] } })
  return left.length < held.length && left.every((name) => held.includes(name)) && isEqual(rest(before), rest(after))
}
