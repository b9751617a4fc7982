// The updates that no handler is asked about, since denying them would stall an object or keep it from ever going.

import type { ApiResource } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { applyMergePatch, isJsonObject, type JsonObject } from '@keelson/patch'
import { STATUS_MEMBER } from '@keelson/progress'
import type { AdmissionHandler } from '@keelson/registry'
import type { AdmissionRequest, Body, ReviewParts } from './types.ts'

/** The server changes these with every write. */
export function withoutStamps(body: Body): Body {
  if (!body.metadata) return body
  const { resourceVersion: _version, generation: _generation, managedFields: _fields, ...metadata } = body.metadata
  return { ...body, metadata } as Body
}

/** It must come from the operator, and change nothing but its state and its finalizer. */
export function isOwnBookkeeping(
  { before, after, userInfo }: AdmissionRequest,
  resource: ApiResource,
  parts: ReviewParts,
): boolean {
  if (!before || !after || userInfo.username !== parts.username) return false
  function rest(body: Body): unknown {
    const bare = parts.stateRemovals(body, resource).reduce<unknown>(applyMergePatch, withoutStamps(body)) as JsonObject
    const finalizers = body.metadata.finalizers?.filter((name) => !parts.finalizers.includes(name)) ?? []
    const metadata = withoutEmpty({ ...(bare.metadata as JsonObject), finalizers }, 'annotations')
    const status = isJsonObject(bare.status) ? withoutEmpty(bare.status, STATUS_MEMBER) : (bare.status ?? {})
    return { ...bare, metadata, status }
  }
  return isEqual(rest(before), rest(after))
}

function withoutEmpty(object: JsonObject, key: string): JsonObject {
  const { [key]: member, ...others } = object
  return isEqual(member, {}) ? others : object
}

/** Anyone may let go of an object that is being deleted, unless the handler is about finalizers. */
export function isRelease({ before, after }: AdmissionRequest, { field }: AdmissionHandler): boolean {
  if (!before?.metadata?.deletionTimestamp || !after?.metadata || field.join('.') === 'metadata.finalizers')
    return false
  const [held, left] = [before.metadata.finalizers ?? [], after.metadata.finalizers ?? []]
  const rest = (body: Body): unknown => withoutStamps({ ...body, metadata: { ...body.metadata, finalizers: [] } })
  return left.length < held.length && left.every((name) => held.includes(name)) && isEqual(rest(before), rest(after))
}
