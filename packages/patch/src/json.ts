/** JSON, plus `bigint` for the integers that a JavaScript number would round. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject
/** An object whose members are all JSON values. */
export interface JsonObject {
  [key: string]: Json
}

const MAX_DEPTH = 1000

/**
 * Whether a value is an object, and neither null nor an array.
 *
 * @example
 * isJsonObject([]) // false
 */
export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** Reads own properties only, so that keys such as `constructor` and `__proto__` are ordinary data. */
export function memberOf(object: JsonObject, key: string): Json | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined
}

export function setMember(object: JsonObject, key: string, value: Json): void {
  if (key !== '__proto__') object[key] = value
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true })
}

/** Throws if a value is nested too deeply. A cyclic value is infinitely deep, so this check also catches cycles. */
export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) {
    throw new RangeError(
      `The value is cyclic, or nested more than ${MAX_DEPTH} levels deep. Remove the cycle, or flatten the value.`,
    )
  }
}

/**
 * Returns a deep copy that holds what `JSON.stringify` would send: Dates become strings, and undefined properties are
 * dropped. Throws for values that JSON would silently turn into something else: a Map, a Set, a promise, NaN and
 * Infinity.
 *
 * @example
 * toJson({ at: new Date(0), none: undefined }) // { at: '1970-01-01T00:00:00.000Z' }
 */
export function toJson(value: unknown): Json {
  return copy(value, 0) ?? null
}

function copy(input: unknown, depth: number): Json | undefined {
  if (typeof input === 'string') return input
  const value = hasToJson(input) ? input.toJSON() : input
  if (value === undefined || typeof value === 'function' || typeof value === 'symbol') return undefined
  if (typeof value === 'number' && !Number.isFinite(value)) throw notJson(String(value), 'Use a finite number.')
  if (typeof value !== 'object' || value === null) return value as Json
  checkDepth(depth)
  if (Array.isArray(value)) return Array.from(value, (item) => copy(item, depth + 1) ?? null)
  if (value instanceof Map || value instanceof Set) throw notJson('A Map or Set', 'Use a plain object or an array.')
  if (value instanceof Promise) throw notJson('A promise', 'Await it first.')
  const object: JsonObject = {}
  for (const key of Object.keys(value)) {
    const copied = copy((value as Record<string, unknown>)[key], depth + 1)
    if (copied !== undefined) setMember(object, key, copied)
  }
  return object
}

function hasToJson(value: unknown): value is { toJSON(): unknown } {
  return typeof value === 'object' && value !== null && typeof (value as { toJSON?: unknown }).toJSON === 'function'
}

function notJson(what: string, fix: string): TypeError {
  return new TypeError(`${what} cannot be written as JSON. ${fix}`)
}

/** Strict JSON equality: unlike in a diff, null differs from absent. */
export function jsonEqual(left: Json | undefined, right: Json | undefined): boolean {
  if (left === right) return true
  if (typeof left !== 'object' || typeof right !== 'object' || left === null || right === null) return false
  if (Array.isArray(left) || Array.isArray(right)) {
    if (!Array.isArray(left) || !Array.isArray(right) || left.length !== right.length) return false
    for (let at = 0; at < left.length; at++) if (!jsonEqual(left[at], right[at])) return false
    return true
  }
  let count = 0
  for (const key in left) {
    if (!Object.prototype.hasOwnProperty.call(left, key)) continue
    if (!jsonEqual(left[key], memberOf(right, key))) return false
    count++
  }
  for (const key in right) if (Object.prototype.hasOwnProperty.call(right, key)) count--
  return count === 0
}
