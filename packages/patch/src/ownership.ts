// Reads `metadata.managedFields`, in which the API server records which field manager set which field. When someone
// changes or removes a field, its previous manager loses it. So drift shows in `managedFields`, and there is no need to
// compare values that the server may have defaulted or normalised.

import type { Referable } from './hierarchy.ts'
import { isJsonObject, type Json, type JsonObject, memberOf } from './json.ts'
import { asTcp, type Fit, keysFitting, partsOf } from './list-keys.ts'

/** A `fieldsV1` tree. Its keys are `f:<field name>`, `k:<keys of a list item>`, `v:<list item>` and `.`. */
export type FieldSet = { readonly [key: string]: FieldSet }

export interface Ownership {
  /** The fields that our field manager owns through server-side apply. Undefined if it owns none. */
  readonly ours: FieldSet | undefined
  /** The fields of every other entry in `managedFields`. */
  readonly others: readonly FieldSet[]
}

export interface Entry {
  readonly apiVersion?: string
  readonly manager?: string
  readonly operation?: string
  readonly subresource?: string
  readonly time?: string
  readonly fieldsV1?: FieldSet
}

export function entriesOf({ metadata }: Referable): readonly Entry[] {
  return (metadata?.managedFields ?? []) as readonly Entry[]
}

export function ownershipOf(body: Referable, manager: string, subresource?: string): Ownership {
  const entries = entriesOf(body)
  const own = entries.find(
    (entry) => entry.manager === manager && entry.operation === 'Apply' && entry.subresource === subresource,
  )
  return { ours: own?.fieldsV1, others: entries.flatMap((entry) => (entry === own ? [] : (entry.fieldsV1 ?? []))) }
}

export function ownershipAt({ ours, others }: Ownership, key: string): Ownership {
  return { ours: ours?.[key], others: others.flatMap((fields) => fields[key] ?? []) }
}

export const membersOf = (fields: FieldSet | undefined): string[] =>
  Object.keys(fields ?? {}).filter((key) => key !== '.')

/** Whether the server merges this list item by item, as far as `managedFields` shows. Otherwise the list is atomic. */
export function isMergedList({ ours, others }: Ownership): boolean {
  return [ours, ...others].some((fields) => membersOf(fields).length > 0)
}

/** A field that we have applied and no longer own. */
export interface Unowned {
  /** The field's path, as the keys of a field set. */
  readonly keys: readonly string[]
  readonly applied: Json
  readonly found: Json | undefined
}

const NONE: readonly never[] = []

/** Lists the fields of an applied manifest that our field manager no longer owns. */
export function unownedIn(applied: Json | undefined, live: Json | undefined, ownership: Ownership): readonly Unowned[] {
  if (applied === null || applied === undefined) return NONE
  const { ours } = ownership
  const unless = (isOwned: boolean): readonly Unowned[] => (isOwned ? NONE : [{ keys: [], applied, found: live }])
  const under = (key: string, lost: readonly Unowned[]): readonly Unowned[] =>
    lost.length === 0 ? NONE : lost.map((field) => ({ ...field, keys: [key, ...field.keys] }))
  if (Array.isArray(applied)) {
    const items = Array.isArray(live) ? live : []
    // The server records no owner for an empty list if it merges that list item by item.
    if (applied.length === 0) return unless(ours !== undefined || items.length === 0 || isMergedList(ownership))
    if (!isMergedList(ownership)) return unless(ours !== undefined && items.length > 0)
    const fits = applied.map((item) => keysFitting(ours, item))
    const taken = new Set(fits.flatMap((keys) => keys.flatMap(({ key, isExact }) => (isExact ? key : []))))
    const liveAt = partsOf(items, ours)
    let sibling: string | undefined
    return applied.flatMap((item, index) => {
      // A key can fit two items, such as two ports that differ only in that one omits its protocol. The key then
      // belongs to the item that matches it exactly.
      const { key } = fits[index]?.find((fit) => fit.isExact || !taken.has(fit.key)) ?? {}
      if (key !== undefined) return under(key, unownedIn(item, liveAt(key), ownershipAt(ownership, key)))
      sibling ??= [ours, ...ownership.others].flatMap(membersOf)[0] ?? ''
      return { keys: [keyLike(sibling, item)], applied: item, found: undefined }
    })
  }
  if (!isJsonObject(applied)) return unless(ours !== undefined)
  const held = isJsonObject(live) ? live : {}
  const members = Object.entries(applied).filter(([, value]) => value !== null)
  if (members.length === 0) {
    const isUntouched = Object.keys(held).length === 0 || ownership.others.length === 0 || isMergedList(ownership)
    return unless(ours !== undefined || (isJsonObject(live) && isUntouched))
  }
  // Another manager that lists no fields below this object owns it as one atomic value.
  if (!ours && ownership.others.length > 0 && !isMergedList(ownership)) return unless(false)
  // If our entry lists no fields below this object, there are two possibilities. Either we own the object as one atomic
  // value, or all of its fields have been taken over or removed.
  const isWhole = ours !== undefined && membersOf(ours).length === 0
  return members.flatMap(([name, value]) => {
    const [key, found] = [`f:${name}`, memberOf(held, name)]
    const below = ownershipAt(ownership, key)
    if (!isWhole) return under(key, unownedIn(value, found, below))
    return below.others.length === 0 && (found !== undefined || isBlank(value))
      ? NONE
      : { keys: [key], applied: value, found }
  })
}

/** Returns the key under which some manager records a list item. A port without a protocol is a TCP port. */
export function itemKeyOf({ ours, others }: Ownership, item: Json | undefined): string | undefined {
  if (item === undefined) return undefined
  const fitting = (one: Json): Fit[] => [ours, ...others].flatMap((fields) => keysFitting(fields, one))
  return (fitting(item).find(({ isExact }) => isExact) ?? fitting(asTcp(item))[0])?.key
}

/** Makes up the key of a list item that nobody owns, from the fields in the key of another item. */
function keyLike(sibling: string, item: Json): string {
  if (!sibling.startsWith('k:') || !isJsonObject(item)) return `v:${JSON.stringify(item)}`
  return `k:${JSON.stringify(item, Object.keys(JSON.parse(sibling.slice(2)) as JsonObject))}`
}

/** Whether our field manager owns a field that `wanted` lacks. Applying `wanted` would remove such a field. */
export function ownsMore(wanted: Json | undefined, ours: FieldSet | undefined): boolean {
  if (!ours) return false
  if (wanted === undefined) return true
  const partAt = partsOf(wanted, ours)
  return membersOf(ours).some((key) => ownsMore(partAt(key), ours[key]))
}

/**
 * Returns a merge patch that removes our own keys from each map that is empty in `wanted`, or undefined if there are no
 * such keys. A server-side apply cannot do this for a custom resource: an apply that empties a map stores null in its
 * place, and the CRD's schema rejects the null.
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

/** Whether a value is zero or empty, or contains only such values. Built-in kinds do not store these values. */
function isBlank(value: Json): boolean {
  return typeof value === 'object' && value !== null ? Object.values(value).every(isBlank) : !value
}
