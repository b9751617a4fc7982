import { stringifyJson } from '@keelson/contracts'
import { isJsonObject, type Json, type JsonObject } from '@keelson/patch'
import type { ChangeRecords } from './baseline.ts'
import { childSite, isMarker, markerFor, type Site, withMembers } from './digests.ts'
import { mapValues, type Progress, type State } from './state.ts'

/** How much of a value to keep. */
export interface DetailLevel {
  /** Strings and arrays that are longer than this become digests. */
  readonly leafBytes: number
  /** An object with more members than this becomes a single digest. */
  readonly members: number
}

/**
 * The levels of detail, from keeping everything to keeping almost nothing. Leaves are replaced first, because a diff
 * can then still name each path that changed.
 */
export const DETAIL_LEVELS: readonly DetailLevel[] = [
  ...[Infinity, 32_768, 8192, 2048, 512, 64].map((leafBytes) => ({ leafBytes, members: Infinity })),
  ...[1024, 128, 16, 0].map((members) => ({ leafBytes: 64, members })),
]

interface Shrinking {
  /** The detail for handlers on the whole object, and for those that name a field. */
  readonly whole: DetailLevel
  readonly named: DetailLevel
  readonly salt: string
  /** How many bytes the state may take. */
  readonly limit: number
}

/** The shortest member of an object is `"":0,`. */
const MIN_MEMBER_BYTES = 5

/** Returns the records with less detail in their `seen` values, or undefined as soon as one of those cannot fit. */
export function shrinkSeen(
  { update, field }: State,
  { whole, named, salt, limit }: Shrinking,
): ChangeRecords | undefined {
  let isTooLarge = false
  const shrinkOne = (progress: Progress): Progress => {
    const { seen, field: path = [] } = progress
    if (seen === undefined || isTooLarge) return progress
    const room = { members: limit / MIN_MEMBER_BYTES }
    const shrunk = shrink(seen, path.length > 0 ? named : whole, { salt, path }, room)
    isTooLarge = room.members < 0
    return shrunk === seen ? progress : { ...progress, seen: shrunk }
  }
  const records = { update: mapValues(update, shrinkOne), field: mapValues(field, shrinkOne) }
  return isTooLarge ? undefined : records
}

function shrink(value: Json, detail: DetailLevel, site: Site, room: { members: number }): Json {
  if (room.members < 0 || isMarker(value)) return value
  if (!isJsonObject(value)) {
    const fits = detail.leafBytes === Infinity || Buffer.byteLength(stringifyJson(value)) <= detail.leafBytes
    return fits ? value : markerFor(value, site, 'stored')
  }
  const count = memberCountOf(value)
  if (count > detail.members) return markerFor(value, site, 'stored')
  room.members -= count
  if (room.members < 0) return value
  return withMembers(value, (member, key) => shrink(member, detail, childSite(site, key), room))
}

/** Listing the keys of a very large object is slow, and each level of detail asks again. */
const COUNTS = new WeakMap<JsonObject, number>()

function memberCountOf(object: JsonObject): number {
  const count = COUNTS.get(object) ?? Object.keys(object).length
  if (count > 1024 && Object.isFrozen(object)) COUNTS.set(object, count)
  return count
}
