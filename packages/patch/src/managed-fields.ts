// Edits `metadata.managedFields`, and finds in it who has changed a field. The API server accepts a new list of entries
// in an ordinary patch, which is how kubectl and Flux take fields over from other managers.

import type { Referable } from './hierarchy.ts'
import { isJsonObject, type Json, type JsonObject, memberOf } from './json.ts'
import { asTcp, partsOf } from './list-keys.ts'
import { entriesOf, type Entry, type FieldSet, membersOf } from './ownership.ts'

/** Returns the part of a field set that a manifest does not declare, or undefined if it declares all of it. */
export function undeclaredIn(fields: FieldSet | undefined, manifest: Json): FieldSet | undefined {
  const partAt = partsOf(manifest, fields, asTcp)
  const entries = membersOf(fields).flatMap((key): [string, FieldSet][] => {
    const [below, part] = [fields?.[key] as FieldSet, partAt(key)]
    const rest = part === undefined || part === null ? below : undeclaredIn(below, part)
    return rest ? [[key, rest]] : []
  })
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}

/**
 * Returns `fields` without those in `ours` that the manifest no longer declares. An entry that was made by an update
 * also owns each map and list itself, under the key `.`, so that goes too where the manifest has dropped the whole.
 */
export function withoutDropped(fields: FieldSet, ours: FieldSet, manifest: Json | undefined): FieldSet | undefined {
  const isDropped = manifest === undefined || manifest === null
  if (Object.keys(fields).length === 0) return isDropped ? undefined : fields
  const partAt = partsOf(manifest, fields, asTcp)
  const entries = Object.entries(fields).flatMap(([key, below]): [string, FieldSet][] => {
    if (key === '.') return isDropped ? [] : [[key, below]]
    const rest = ours[key] ? withoutDropped(below, ours[key], partAt(key)) : below
    return rest ? [[key, rest]] : []
  })
  if (entries.length === 0) return undefined
  // A node without children is written as an empty object.
  return entries.every(([key]) => key === '.') ? {} : Object.fromEntries(entries)
}

/**
 * Moves all entries to one API version. Each manager keeps the fields that have the same path there. The server tells
 * a manager's updates apart by their version, so those that now coincide are joined.
 */
export function entriesInVersion(entries: readonly Entry[], apiVersion: string): Entry[] {
  const byManager = Map.groupBy(entries, ({ manager, operation, subresource }) =>
    JSON.stringify([manager, operation, subresource]),
  )
  return [...byManager.values()].map((same) => ({
    ...same.at(-1),
    apiVersion,
    fieldsV1: same.map(({ fieldsV1 = {} }) => fieldsV1).reduce(unionOf),
  }))
}

function unionOf(left: FieldSet, right: FieldSet): FieldSet {
  // An empty node is a member itself. Beside children, that is written with the key `.`.
  const isLeaf = (fields: FieldSet): boolean => Object.keys(fields).length === 0
  if (isLeaf(left) !== isLeaf(right)) return { '.': {}, ...left, ...right }
  const joined = Object.entries(right).map(([key, below]) => [key, left[key] ? unionOf(left[key], below) : below])
  return { ...left, ...(Object.fromEntries(joined) as FieldSet) }
}

/** Lists the paths of a field set's leaves, each as its keys. A list item counts as one leaf. */
export function leavesOf(fields: FieldSet | undefined): string[][] {
  return membersOf(fields).flatMap((key) => {
    const below = fields?.[key]?.['.'] ? [] : leavesOf(fields?.[key])
    return below.length > 0 ? below.map((keys) => [key, ...keys]) : [[key]]
  })
}

/** Formats the keys of a field set for people, as in `spec.ports[port=80].name`. */
export function formatField(keys: readonly string[]): string {
  const format = (key: string): string => {
    const text = key.slice(2)
    if (key.startsWith('f:')) return `.${text}`
    if (!key.startsWith('k:')) return `[${text}]`
    const pairs = Object.entries(JSON.parse(text) as JsonObject)
    return `[${pairs.map(([name, value]) => `${name}=${typeof value === 'string' ? value : JSON.stringify(value)}`).join(',')}]`
  }
  return keys.map(format).join('').slice(1)
}

/**
 * Returns the field manager that has most likely changed a field of ours. That is its present owner, if it has one. A
 * removed field has no owner, so the answer is then the manager that has written nearest to it since our last write.
 */
export function lastWriterOf(
  body: Referable,
  keys: readonly string[],
  isOurs: (manager: string) => boolean,
): string | undefined {
  const entries = entriesOf(body)
  const since = entries.filter(({ manager = '' }) => isOurs(manager)).map(({ time = '' }) => time)
  const candidates = entries.flatMap(({ manager = '', time = '', fieldsV1 }) => {
    let [node, depth] = [fieldsV1, 0]
    for (let next; (next = node?.[keys[depth] ?? '']); depth++) node = next
    // A manager that owns an atomic list or map owns all that is in it.
    const isOwner = depth === keys.length || (depth > 0 && Object.keys(node ?? {}).length === 0)
    const isRecent = depth > 0 && since.length > 0 && since.every((ours) => time >= ours)
    return !isOurs(manager) && (isOwner || isRecent) ? { manager, time, depth: isOwner ? keys.length + 1 : depth } : []
  })
  return candidates.toSorted((left, right) => right.depth - left.depth || right.time.localeCompare(left.time))[0]
    ?.manager
}

/** Whether `live` holds all of `wanted`, though its maps and lists may hold more. Lists must keep their order. */
export function containsAll(live: Json | undefined, wanted: Json | undefined): boolean {
  if (wanted === null || wanted === undefined) return true
  if (Array.isArray(wanted)) {
    let found = 0
    for (const item of Array.isArray(live) ? live : [])
      if (found < wanted.length && containsAll(item, wanted[found])) found++
    return found === wanted.length
  }
  if (!isJsonObject(wanted)) return live === wanted
  return isJsonObject(live) && Object.entries(wanted).every(([key, value]) => containsAll(memberOf(live, key), value))
}
