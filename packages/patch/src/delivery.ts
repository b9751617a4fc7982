// Helpers for sending a merge patch: splitting it between an object and its status subresource, adding a
// resourceVersion precondition, and checking what the API server stored.

import { isJsonObject, type Json, type JsonObject, memberOf, toJson } from './json.ts'

/** A merge patch, divided between the object's own endpoint and its `/status`. */
export interface SplitPatch {
  /** The patch for the object's main endpoint. Undefined when there is nothing to send. */
  readonly object: JsonObject | undefined
  /** The patch for the `/status` subresource. Undefined when there is nothing to send. */
  readonly status: JsonObject | undefined
}

/**
 * Splits a merge patch into a part for the object and a part for its `/status` subresource. If a kind has that
 * subresource, each of the two endpoints silently ignores the other's part.
 *
 * @example
 * splitPatch({ spec: { a: 1 }, status: { b: 2 } }, { statusSubresource: true })
 * // { object: { spec: { a: 1 } }, status: { status: { b: 2 } } }
 */
export function splitPatch(patch: JsonObject, { statusSubresource }: { statusSubresource: boolean }): SplitPatch {
  const { status, ...rest } = patch
  if (!statusSubresource || status === undefined) return { object: unlessEmpty(patch), status: undefined }
  return { object: unlessEmpty(rest), status: { status } }
}

function unlessEmpty(patch: JsonObject): JsonObject | undefined {
  return Object.keys(patch).length > 0 ? patch : undefined
}

/**
 * Adds the resourceVersion of `body` to a merge patch, so that the patch fails with a 409 if the object has changed.
 *
 * This also keeps the patch from reaching a new object of the same name. A uid in the patch would not do that on the
 * `/status` of a custom resource.
 *
 * @example
 * await maps.patch(map, guardPatch({ data: { visits: '2' } }, map))
 */
export function guardPatch(
  patch: JsonObject,
  body: { readonly metadata: { readonly resourceVersion?: string } },
): JsonObject {
  const { resourceVersion } = body.metadata
  if (!resourceVersion) throw new TypeError('The body has no metadata.resourceVersion. Read it from the server first.')
  return { ...patch, metadata: { ...(isJsonObject(patch.metadata) ? patch.metadata : {}), resourceVersion } }
}

/**
 * Returns the paths in a merge patch whose values the API server did not store, as when a CRD's schema prunes a field.
 * `stored` is the server's response to the patch. Fields that the server added are ignored. So are missing empty or
 * zero values, because built-in kinds omit them.
 *
 * @example
 * findUnkept({ status: { a: 1, typo: 2 } }, { status: { a: 1 } }) // [['status', 'typo']]
 */
export function findUnkept(patch: unknown, stored: unknown): string[][] {
  return unkept(toJson(patch), stored as Json, []).filter((path) => path.join() !== 'metadata,resourceVersion')
}

function unkept(sent: Json, stored: Json | undefined, path: string[]): string[][] {
  if (isJsonObject(sent)) {
    const parent = isJsonObject(stored) ? stored : {}
    return Object.entries(sent).flatMap(([key, value]) => unkept(value, memberOf(parent, key), [...path, key]))
  }
  if (Array.isArray(sent)) {
    const items = Array.isArray(stored) ? stored : []
    if (items.length !== sent.length) return [path]
    return sent.flatMap((item, index) => unkept(item, items[index], [...path, String(index)]))
  }
  return sent === stored || (stored === undefined && !sent) ? [] : [path]
}
