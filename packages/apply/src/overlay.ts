// Predicts what a server-side apply would make of an object, and finds the parts of it that the manifest does not declare.
// The server refuses an invalid result without showing it, so this is the only way to try a variation of it.

import { stringifyJson } from '@keelson/contracts'
import { isJsonObject, type Json, type JsonObject } from '@keelson/patch'
import { type FieldSet, isMergedList, itemKeyOf, memberOf, type Ownership, ownershipAt } from '@keelson/patch/internal'
import type { Body } from './types.ts'

/** The place of a value in the predicted object, by member names and list indexes. */
export type Place = readonly (string | number)[]

export interface Overlay {
  readonly merged: JsonObject
  /** The largest parts of `merged` that the manifest does not declare. Other managers or the server's defaults set them. */
  readonly foreign: readonly Place[]
}

/** Covers the content only, which is everything but the metadata and the status. */
export function overlay(manifest: JsonObject, live: Body, ownership: Ownership): Overlay {
  const foreign: Place[] = []

  /** Returns undefined if the apply removes the value, because only we own it and no longer declare it. */
  function merge(
    declared: Json | undefined,
    value: Json | undefined,
    owners: Ownership,
    place: Place,
    isForeign: boolean,
  ): Json | undefined {
    const isDeclared = declared !== undefined && declared !== null
    if (value === undefined) return declared ?? undefined
    // A list item goes even if others own fields in it, unless one of them owns the item itself.
    const keepsIt = (fields: FieldSet): boolean =>
      typeof place.at(-1) !== 'number' || '.' in fields || Object.keys(fields).length === 0
    if (!isDeclared && owners.ours && !owners.others.some(keepsIt)) return undefined
    if (!isDeclared && !isForeign) foreign.push(place)
    const isGranular = isMergedList(owners)
    const isAtomic = !isGranular && (owners.ours !== undefined || owners.others.length > 0)

    if (Array.isArray(value) && isGranular) {
      const wanted = Array.isArray(declared) ? declared : []
      const unmatched = new Set(wanted.keys())
      const byKey = Map.groupBy(wanted.keys(), (at) => itemKeyOf(owners, wanted[at]) ?? stringifyJson(wanted[at]))
      const items: Json[] = []
      for (const item of value) {
        const key = itemKeyOf(owners, item)
        const at = byKey.get(key ?? stringifyJson(item))?.shift() ?? -1
        const own = unmatched.delete(at) ? wanted[at] : undefined
        const result = merge(own, item, ownershipAt(owners, key ?? ''), [...place, items.length], !isDeclared)
        // An item that stays needs its key, even if only we own that.
        const keyFields = key?.startsWith('k:') ? (JSON.parse(key.slice(2)) as JsonObject) : {}
        if (result !== undefined) items.push(isJsonObject(result) ? { ...keyFields, ...result } : result)
      }
      return [...items, ...wanted.filter((_, at) => unmatched.has(at))]
    }
    if (!isJsonObject(value) || isAtomic || (isDeclared && !isJsonObject(declared))) return declared ?? value
    const own = isJsonObject(declared) ? declared : {}
    const members = [...new Set([...Object.keys(value), ...Object.keys(own)])].flatMap((key): [string, Json][] => {
      const result = merge(
        memberOf(own, key),
        memberOf(value, key),
        ownershipAt(owners, `f:${key}`),
        [...place, key],
        !isDeclared,
      )
      return result === undefined ? [] : [[key, result]]
    })
    return Object.fromEntries(members)
  }

  // The root is merged member by member even if no manager is recorded.
  const root = isMergedList(ownership) ? ownership : { ours: undefined, others: [] }
  return { merged: merge(contentOf(manifest), contentOf(live), root, [], false) as JsonObject, foreign }
}

export function contentOf(object: object): JsonObject {
  const {
    apiVersion: _apiVersion,
    kind: _kind,
    metadata: _metadata,
    status: _status,
    ...content
  } = object as JsonObject
  return content
}

export function without(value: Json, places: readonly Place[]): Json {
  if (places.length === 0 || typeof value !== 'object' || value === null) return value
  const byKey = Map.groupBy(places, ([first]) => String(first))
  const kept = Object.entries(value).flatMap(([key, part]): [string, Json][] => {
    const below = byKey.get(key)?.map((place) => place.slice(1)) ?? []
    return below.some((rest) => rest.length === 0) ? [] : [[key, without(part, below)]]
  })
  return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept)
}

export function valueIn(value: Json | undefined, place: Place): Json | undefined {
  return place.reduce((part, key) => (part as JsonObject | undefined)?.[key], value)
}
