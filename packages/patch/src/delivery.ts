// Getting a merge patch to the API server: which endpoint takes which part, the guard, and what arrived.

import { isJsonObject, type Json, type JsonObject, memberOf, toJson } from './json.ts'

export interface SplitPatch {
  /** For the object's own endpoint. Undefined when there is nothing to send. */
  readonly object: JsonObject | undefined
  /** For `/status`. Undefined when there is nothing to send. */
  readonly status: JsonObject | undefined
}

/**
 * Splits a merge patch between an object and its `/status`, each of which silently drops the other's part.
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
 * Makes a merge patch fail with 409 unless the object is still as in `body`. This also keeps it from a successor
 * of the same name, which a uid in the patch would not do on a custom resource's `/status`.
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
 * The paths of a merge patch that the server's answer does not bear out, as when a schema prunes a field.
 * Members that the server added are no loss, and neither are empty or zero values, which built-in kinds omit.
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
