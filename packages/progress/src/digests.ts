// Values that may not or cannot be stored are kept as digests: enough to notice a change, not to read the old value.

import { createHmac } from 'node:crypto'
import { stringifyJson } from '@keelson/contracts'
import { isJsonObject, type Json } from '@keelson/patch'
import { mapValues } from './state.ts'

/** Where a value lies. Both parts go into its digest, so equal values do not look equal across keys or objects. */
export interface Site {
  readonly salt: string
  readonly path: readonly string[]
}

/** Stands, in a recalled value, for a part that has changed and of which only a digest was kept. */
export class NotKept {
  readonly digest: string

  constructor(digest: string) {
    this.digest = digest
  }
}

/** Without a key, whoever can read an object's uid can test guesses against its digests. */
export function saltOf(uid: string, key: string | undefined): string {
  return key === undefined ? uid : `${uid}/${key}`
}

export function below({ salt, path }: Site, key: string): Site {
  return { salt, path: [...path, key] }
}

/** A short keyed hash. Values between which `diff` finds nothing have the same one. */
export function fingerprint(value: unknown, salt: string): string {
  return createHmac('sha256', salt).update(canonical(value)).digest('base64url').slice(0, 22)
}

/** An object's digest is made from its members' digests, so it can still be taken when only those are left. */
function digestOf(value: unknown, site: Site, form: 'plain' | 'stored'): string {
  if (form === 'stored' && isMarker(value)) return value.$digest
  if (!isJsonObject(value)) return fingerprint([site.path, value], site.salt)
  const members = mapValues(value, (member, key) => (member === null ? null : digestOf(member, below(site, key), form)))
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

/** The form in which a value is stored: secret parts become digests, and so does any data that looks like one. */
export function conceal(value: unknown, site: Site, isSecret: (path: readonly string[]) => boolean): Json | undefined {
  if (value === undefined || value === null) return value
  if (value instanceof NotKept) return { $digest: value.digest }
  if (isSecret(site.path) || isMarker(value)) return markerFor(value, site, 'plain')
  if (!isJsonObject(value)) return value as Json
  return mapValues(value, (member, key) => conceal(member, below(site, key), isSecret) ?? null)
}

/** A stored value made readable again: a digest that still matches becomes the current value, any other `NotKept`. */
export function recall(stored: Json | undefined, current: unknown, site: Site): unknown {
  if (isMarker(stored))
    return stored.$digest === digestOf(current, site, 'plain') ? current : new NotKept(stored.$digest)
  if (!isJsonObject(stored)) return stored
  return mapValues(stored, (member, key) => {
    if (!isJsonObject(member)) return member
    return recall(
      member,
      isJsonObject(current) && Object.hasOwn(current, key) ? current[key] : undefined,
      below(site, key),
    )
  })
}
