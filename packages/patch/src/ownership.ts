// Reads `metadata.managedFields`, in which the server records who set which field. Changing or removing a field takes it
// from its owner, so drift shows there without comparing values that the server may have defaulted or normalised.

import type { Referable } from './hierarchy.ts'
import { isJsonObject, type Json, type JsonObject, jsonEqual, memberOf } from './json.ts'

/** A tree whose keys are `f:<member>`, `k:<keys of a list item>`, `v:<list item>` and `.`. */
export type FieldSet = { readonly [key: string]: FieldSet }

export interface Ownership {
  /** What this manager set by server-side apply. Undefined if it never has. */
  readonly ours: FieldSet | undefined
  readonly others: readonly FieldSet[]
}

interface Entry {
  readonly manager?: string
  readonly operation?: string
  readonly subresource?: string
  readonly fieldsV1?: FieldSet
}

export function ownershipOf({ metadata }: Referable, manager: string, subresource?: string): Ownership {
  const entries = (metadata?.managedFields ?? []) as readonly Entry[]
  const own = entries.find(
    (entry) => entry.manager === manager && entry.operation === 'Apply' && entry.subresource === subresource,
  )
  return { ours: own?.fieldsV1, others: entries.flatMap((entry) => (entry === own ? [] : (entry.fieldsV1 ?? []))) }
}

export function ownershipAt({ ours, others }: Ownership, key: string): Ownership {
  return { ours: ours?.[key], others: others.flatMap((fields) => fields[key] ?? []) }
}

const membersOf = (fields: FieldSet | undefined): string[] => Object.keys(fields ?? {}).filter((key) => key !== '.')

/** Whether the server merges this list item by item, as far as its records tell. */
export function isMergedList({ ours, others }: Ownership): boolean {
  return [ours, ...others].some((fields) => membersOf(fields).length > 0)
}

/** Whether the manager still owns every field of what it applied. */
export function ownsAll(applied: Json | undefined, live: Json | undefined, ownership: Ownership): boolean {
  if (applied === null || applied === undefined) return true
  const { ours } = ownership
  if (Array.isArray(applied)) {
    const items = Array.isArray(live) ? live : []
    // The server does not record an empty list that it merges.
    if (applied.length === 0) return ours !== undefined || items.length === 0 || isMergedList(ownership)
    if (!isMergedList(ownership)) return ours !== undefined && items.length > 0
    return applied.every((item) => {
      // Of two ports that differ only in protocol, the one that spells it out has the better claim to that key.
      const isItsKey = (key: string): boolean =>
        isKeyOf(key, item) && (isKeyOf(key, item, true) || !applied.some((other) => isKeyOf(key, other, true)))
      const key = membersOf(ours).find(isItsKey)
      return (
        key !== undefined &&
        ownsAll(
          item,
          items.find((other) => isKeyOf(key, other)),
          ownershipAt(ownership, key),
        )
      )
    })
  }
  if (!isJsonObject(applied)) return ours !== undefined
  const held = isJsonObject(live) ? live : {}
  const members = Object.entries(applied).filter(([, value]) => value !== null)
  if (members.length === 0)
    return (
      ours !== undefined ||
      (isJsonObject(live) &&
        (Object.keys(live).length === 0 || ownership.others.length === 0 || isMergedList(ownership)))
    )
  // With no members listed, it is either owned as one value, or all its members have been taken or removed.
  const isWhole = ours !== undefined && membersOf(ours).length === 0
  return members.every(([key, value]) => {
    const below = ownershipAt(ownership, `f:${key}`)
    if (!isWhole) return ownsAll(value, memberOf(held, key), below)
    return below.others.length === 0 && (memberOf(held, key) !== undefined || isBlank(value))
  })
}

/** Whether the manager owns a field that `wanted` lacks, which applying that would remove. */
export function ownsMore(wanted: Json | undefined, ours: FieldSet | undefined): boolean {
  if (!ours) return false
  if (wanted === undefined) return true
  return membersOf(ours).some((key) => {
    const part = Array.isArray(wanted)
      ? wanted.find((item) => isKeyOf(key, item))
      : isJsonObject(wanted)
        ? memberOf(wanted, key.slice(2))
        : undefined
    return ownsMore(part, ours[key])
  })
}

/**
 * The merge patch that removes the manager's own members from the maps that `wanted` has emptied.
 * An apply that empties a map stores null in its place, which a custom resource's schema refuses.
 */
export function emptiedBy(wanted: JsonObject, ownership: Ownership): JsonObject | undefined {
  const isEmpty = Object.keys(wanted).length === 0
  const entries = membersOf(ownership.ours).flatMap((key): [string, Json][] => {
    const [name, below] = [key.slice(2), ownershipAt(ownership, key)]
    if (!key.startsWith('f:')) return []
    if (isEmpty && below.others.length === 0) return [[name, null]]
    const part = isEmpty ? {} : memberOf(wanted, name)
    const patch = isJsonObject(part) ? emptiedBy(part, below) : undefined
    return patch ? [[name, patch]] : []
  })
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}

/** A key that an item leaves out, such as a port's protocol, is one that the server defaults. */
function isKeyOf(key: string, item: Json, exactly = false): boolean {
  if (key.startsWith('v:')) return jsonEqual(JSON.parse(key.slice(2)) as Json, item)
  if (!key.startsWith('k:') || !isJsonObject(item)) return false
  return Object.entries(JSON.parse(key.slice(2)) as JsonObject).every(([name, value]) =>
    jsonEqual(memberOf(item, name) ?? (exactly ? undefined : value), value),
  )
}

/** Built-in kinds do not store these. */
function isBlank(value: Json): boolean {
  return typeof value === 'object' && value !== null ? Object.values(value).every(isBlank) : !value
}
