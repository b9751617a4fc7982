// The updates that no handler is asked about, since denying them would stall an object or keep it from ever going.

import type { ApiResource } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { applyMergePatch, isJsonObject, type JsonObject } from '@keelson/patch'
import { STATUS_MEMBER } from '@keelson/progress'
import type { AdmissionHandler } from '@keelson/registry'
import type { AdmissionRequest, Body, ReviewParts } from './types.ts'

/** The annotation and the finalizer that an apply set keeps on its owner. */
const OF_APPLY_SET = /\/keelson-set\.[\da-z]+$/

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
    const finalizers =
      body.metadata.finalizers?.filter((name) => !parts.finalizers.includes(name) && !OF_APPLY_SET.test(name)) ?? []
    const { annotations = {}, ...others } = bare.metadata as JsonObject
    const kept = Object.entries(annotations as JsonObject).filter(([key]) => !OF_APPLY_SET.test(key))
    const metadata = { ...others, finalizers, annotations: Object.fromEntries(kept) }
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
