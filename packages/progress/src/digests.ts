// A value that is secret or too large to store is replaced by a digest. That is enough to notice a change, but not to
// read the old value.

import { createHmac } from 'node:crypto'
import { stringifyJson } from '@keelson/contracts'
import { isJsonObject, type Json, type JsonObject } from '@keelson/patch'
import { mapValues } from './state.ts'

/**
 * Identifies a value by its object's salt and its path. Both go into the value's digest, so that equal values have
 * different digests under different keys or on different objects.
 */
export interface Site {
  readonly salt: string
  readonly path: readonly string[]
}

/** A placeholder in the result of `recall`, for a part that has changed and of which only a digest was stored. */
export class NotKept {
  readonly digest: string

  constructor(digest: string) {
    this.digest = digest
  }
}

/**
 * Returns the salt of an object's digests. Without a `key`, anyone who can read the object's uid can test guesses
 * against its digests.
 */
export function saltOf(uid: string, key: string | undefined): string {
  return key === undefined ? uid : `${uid}/${key}`
}

export function childSite({ salt, path }: Site, key: string): Site {
  return { salt, path: [...path, key] }
}

/** Returns a short keyed hash. Two values have the same hash if `diff` finds no difference between them. */
export function fingerprint(value: unknown, salt: string): string {
  return hashOf(canonical(value), salt)
}

function hashOf(text: string, salt: string): string {
  return createHmac('sha256', salt).update(text).digest('base64url').slice(0, 22)
}

type Form = 'plain' | 'stored'

/**
 * The digests and the canonical texts of large values. One edit needs them many times over. Only frozen values are
 * entered, which the cache's are, at all levels.
 */
const DIGESTS = new WeakMap<
  object,
  { readonly key: string; readonly form: Form | undefined; readonly digest: string }
>()
const TEXTS = new WeakMap<object, string>()
const LARGE_MEMBERS = 256
const LARGE_TEXT = 32_768

/** An object's digest is computed from its members' digests, so it can be computed even when only those are stored. */
function digestOf(value: unknown, site: Site, form: Form, seen = { members: 0, markers: 0 }): string {
  if (!isJsonObject(value)) return fingerprint([site.path, value], site.salt)
  const before = { ...seen }
  if (isMarker(value)) {
    seen.markers++
    if (form === 'stored') return value.$digest
  }
  const keyOf = (): string => JSON.stringify([site.salt, site.path])
  const known = DIGESTS.get(value)
  if (known && (known.form ?? form) === form && known.key === keyOf()) {
    seen.members += LARGE_MEMBERS
    if (known.form) seen.markers++
    return known.digest
  }
  const object = value as JsonObject
  const members = Object.keys(object)
    .filter((key) => object[key] !== null)
    .toSorted()
    .map((key) => `${JSON.stringify(key)}:${JSON.stringify(digestOf(object[key], childSite(site, key), form, seen))}`)
  const digest = hashOf(`[${canonical(site.path)},{${members.join(',')}}]`, site.salt)
  seen.members += members.length
  // The two forms differ only for a value that has a marker in it.
  if (seen.members - before.members >= LARGE_MEMBERS && Object.isFrozen(value))
    DIGESTS.set(value, { key: keyOf(), form: seen.markers > before.markers ? form : undefined, digest })
  return digest
}

function canonical(value: unknown, depth = 0): string {
  if (typeof value !== 'object' || value === null) return stringifyJson(value ?? null)
  // Only the top levels are remembered, or a deep value would be kept once for each of its levels.
  const known = depth <= 2 ? TEXTS.get(value) : undefined
  if (known !== undefined) return known
  const object = value as Record<string, unknown>
  const text = Array.isArray(value)
    ? `[${joined(value.map((item) => canonical(item, depth + 1)))}]`
    : `{${joined(
        Object.keys(object)
          .filter((key) => object[key] !== null && object[key] !== undefined)
          .toSorted()
          .map((key) => `${JSON.stringify(key)}:${canonical(object[key], depth + 1)}`),
      )}}`
  if (depth <= 2 && text.length >= LARGE_TEXT && Object.isFrozen(value)) TEXTS.set(value, text)
  return text
}

/** `join` would copy a long text once for each level above it. Concatenation copies it only when it is read. */
function joined(parts: readonly string[]): string {
  return parts.length > 8 ? parts.join(',') : parts.reduce((text, part) => (text ? `${text},${part}` : part), '')
}

export function markerFor(value: unknown, site: Site, form: Form): Json {
  return { $digest: digestOf(value, site, form) }
}

export function isMarker(value: unknown): value is { $digest: string } {
  return isJsonObject(value) && typeof value.$digest === 'string' && Object.keys(value).length === 1
}

/**
 * Converts a value to the form in which it is stored. Secret parts become digests. So does any data that looks like a
 * digest marker, which would otherwise be mistaken for one.
 */
export function conceal(value: unknown, site: Site, isSecret: (path: readonly string[]) => boolean): Json | undefined {
  if (value === undefined || value === null) return value
  if (value instanceof NotKept) return { $digest: value.digest }
  if (isSecret(site.path) || isMarker(value)) return markerFor(value, site, 'plain')
  if (!isJsonObject(value)) return value as Json
  return withMembers(value, (member, key) => conceal(member, childSite(site, key), isSecret) ?? null)
}

/** Maps an object's members. An object in which nothing changes is returned itself, which keeps its digest known. */
export function withMembers(object: JsonObject, map: (member: Json, key: string) => Json): JsonObject {
  let copy: JsonObject | undefined
  for (const key of Object.keys(object)) {
    const mapped = map(object[key] as Json, key)
    if (mapped !== object[key]) (copy ??= { ...object })[key] = mapped
  }
  return copy ?? object
}

/**
 * Reverses `conceal` as far as possible. A digest that matches the current value is replaced by that value, and any
 * other digest by a `NotKept`.
 */
export function recall(stored: Json | undefined, current: unknown, site: Site): unknown {
  if (isMarker(stored))
    return stored.$digest === digestOf(current, site, 'plain') ? current : new NotKept(stored.$digest)
  if (!isJsonObject(stored) || stored === current) return stored
  return mapValues(stored, (member, key) => {
    if (!isJsonObject(member)) return member
    return recall(
      member,
      isJsonObject(current) && Object.hasOwn(current, key) ? current[key] : undefined,
      childSite(site, key),
    )
  })
}
