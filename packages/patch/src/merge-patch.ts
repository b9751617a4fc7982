import { isJsonObject, type Json, jsonEqual, type JsonObject, memberOf, setMember, toJson } from './json.ts'

/**
 * Applies an RFC 7386 merge patch: objects are merged, null removes a field, and any other value replaces the old one.
 * The result is a deep copy.
 *
 * @example
 * applyMergePatch({ a: 1, b: 2 }, { a: null, c: 3 }) // { b: 2, c: 3 }
 */
export function applyMergePatch(doc: unknown, patch: unknown): Json {
  if (patch === undefined) throw new TypeError('The merge patch is undefined. Pass {} to change nothing.')
  return mergeInto(toJson(doc), toJson(patch))
}

/** Edits `target` in place and moves parts of `patch` into it, so both must be the caller's own copies. */
export function mergeInto(target: Json | undefined, patch: Json): Json {
  if (!isJsonObject(patch)) return patch
  const result = isJsonObject(target) ? target : {}
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key]
    else setMember(result, key, mergeInto(memberOf(result, key), value))
  }
  return result
}

/**
 * Returns the smallest merge patch that turns `from` into `to`. A merge patch cannot set a field to null, so a field
 * that becomes null is removed.
 *
 * @example
 * createMergePatch({ a: 1, b: 2 }, { b: 3 }) // { a: null, b: 3 }
 */
export function createMergePatch(from: unknown, to: unknown): Json {
  const source = toJson(from)
  const target = toJson(to)
  return isJsonObject(source) && isJsonObject(target) ? patchBetween(source, target) : target
}

export function patchBetween(from: JsonObject, to: JsonObject): JsonObject {
  const patch: JsonObject = {}
  for (const key of Object.keys(from)) {
    if (!Object.hasOwn(to, key)) setMember(patch, key, null)
  }
  for (const [key, after] of Object.entries(to)) {
    const before = memberOf(from, key)
    if (isJsonObject(before) && isJsonObject(after)) {
      const inner = patchBetween(before, after)
      if (Object.keys(inner).length > 0) setMember(patch, key, inner)
    } else if (!jsonEqual(before ?? null, after)) {
      setMember(patch, key, after)
    }
  }
  return patch
}
