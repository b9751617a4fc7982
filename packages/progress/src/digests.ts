// A value that is secret or too large to store is replaced by a digest. That is enough to notice a change, but not to
// read the old value.

import { createHmac } from 'node:crypto'
import { stringifyJson } from '@keelson/contracts'
import { isJsonObject, type Json } from '@keelson/patch'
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
  return createHmac('sha256', salt).update(canonical(value)).digest('base64url').slice(0, 22)
}

/** An object's digest is computed from its members' digests, so it can be computed even when only those are stored. */
function digestOf(value: unknown, site: Site, form: 'plain' | 'stored'): string {
  if (form === 'stored' && isMarker(value)) return value.$digest
  if (!isJsonObject(value)) return fingerprint([site.path, value], site.salt)
  const members = mapValues(value, (member, key) =>
    member === null ? null : digestOf(member, childSite(site, key), form),
  )
  return fingerprint([site.path, members], site.salt)
}

function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(',')}]`
  if (!isJsonObject(value)) return stringifyJson(value ?? null)
  const keys = Object.keys(value).filter((key) => value[key] !== null && value[key] !== undefined)
  return `{${keys
    .toSorted()
    .map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`)
    .join(',')}}`
}

export function markerFor(value: unknown, site: Site, form: 'plain' | 'stored'): Json {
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
  return mapValues(value, (member, key) => conceal(member, childSite(site, key), isSecret) ?? null)
}

/**
 * Reverses `conceal` as far as possible. A digest that matches the current value is replaced by that value, and any
 * other digest by a `NotKept`.
 */
export function recall(stored: Json | undefined, current: unknown, site: Site): unknown {
  if (isMarker(stored))
    return stored.$digest === digestOf(current, site, 'plain') ? current : new NotKept(stored.$digest)
  if (!isJsonObject(stored)) return stored
  return mapValues(stored, (member, key) => {
    if (!isJsonObject(member)) return member
    return recall(
      member,
      isJsonObject(current) && Object.hasOwn(current, key) ? current[key] : undefined,
      childSite(site, key),
    )
  })
}
