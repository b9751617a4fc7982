// Matches the items of a list with their keys in a field set. A list can be long, so the keys are indexed.

import { isJsonObject, type Json, type JsonObject, memberOf } from './json.ts'
import type { FieldSet } from './ownership.ts'

/** The `k:` keys that consist of the same key fields. */
interface Shape {
  readonly names: readonly string[]
  readonly keys: { readonly key: string; readonly values: JsonObject }[]
  /** For each choice of key fields that an item may have, the keys by their values in those fields. */
  readonly tables: Map<string, Map<string, { readonly key: string }[]>>
}

interface KeyIndex {
  readonly shapes: readonly Shape[]
  readonly byValue: ReadonlyMap<string, string>
}

export interface Fit {
  readonly key: string
  /** False if the item omits a key field, such as a port's protocol. The server has then defaulted that field. */
  readonly isExact: boolean
}

/** The keys of a real list have one or two shapes, but anyone can write `managedFields`. */
const MAX_SHAPES = 16
const INDEXES = new WeakMap<FieldSet, KeyIndex>()

function textOf(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(textOf).join()}]`
  if (!isJsonObject(value)) return typeof value === 'string' ? JSON.stringify(value) : String(value)
  const names = Object.keys(value).toSorted()
  return `{${names.map((name) => `${JSON.stringify(name)}:${textOf(value[name])}`).join()}}`
}

function indexOf(fields: FieldSet): KeyIndex {
  const known = INDEXES.get(fields)
  if (known) return known
  const [shapes, byValue] = [new Map<string, Shape>(), new Map<string, string>()]
  for (const key of Object.keys(fields)) {
    if (key.startsWith('v:')) byValue.set(textOf(JSON.parse(key.slice(2)) as Json), key)
    if (!key.startsWith('k:')) continue
    const values = JSON.parse(key.slice(2)) as JsonObject
    const names = Object.keys(values)
    const shape: Shape = shapes.get(names.join()) ?? { names, keys: [], tables: new Map() }
    if (shapes.size < MAX_SHAPES) shapes.set(names.join(), shape)
    shape.keys.push({ key, values })
  }
  const index = { shapes: [...shapes.values()], byValue }
  INDEXES.set(fields, index)
  return index
}

/** Lists the keys of a field set that may identify this list item. */
export function keysFitting(fields: FieldSet | undefined, item: Json): Fit[] {
  if (!fields) return []
  const { shapes, byValue } = indexOf(fields)
  const whole = byValue.size > 0 ? byValue.get(textOf(item)) : undefined
  if (whole !== undefined) return [{ key: whole, isExact: true }]
  if (!isJsonObject(item)) return []
  return shapes.flatMap(({ names, keys, tables }) => {
    const given = names.filter((name) => (memberOf(item, name) ?? undefined) !== undefined)
    const textIn = (values: JsonObject): string => textOf(given.map((name) => values[name] as Json))
    const table = tables.get(given.join()) ?? Map.groupBy(keys, ({ values }) => textIn(values))
    tables.set(given.join(), table)
    const found = table.get(textIn(item))?.slice(0, MAX_SHAPES) ?? []
    return found.map(({ key }) => ({ key, isExact: given.length === names.length }))
  })
}

/** A port without a protocol is a TCP port. */
export const asTcp = (item: Json): Json => (isJsonObject(item) ? { protocol: 'TCP', ...item } : item)

/** Returns the function that finds the member or the first list item which a key of `fields` names. */
export function partsOf(
  value: Json | undefined,
  fields: FieldSet | undefined,
  defaulted: (item: Json) => Json = (item) => item,
): (key: string) => Json | undefined {
  if (!Array.isArray(value)) return (key) => (isJsonObject(value) ? memberOf(value, key.slice(2)) : undefined)
  const items = new Map<string, Json>()
  for (const item of value)
    for (const { key } of keysFitting(fields, defaulted(item))) if (!items.has(key)) items.set(key, item)
  return (key) => items.get(key)
}
