import { stringifyJson } from '@keelson/contracts'
import { isJsonObject, type Json } from '@keelson/patch'
import { below, isMarker, markerFor, type Site } from './digests.ts'
import { mapValues } from './state.ts'

/** How much of a value to keep. */
export interface Detail {
  /** Longer strings and arrays become digests. */
  readonly leafBytes: number
  /** Objects with more members become one digest. */
  readonly members: number
}

/** From everything to almost nothing. Leaves go first, since a diff can then still name each path that changed. */
export const DETAILS: readonly Detail[] = [
  ...[Infinity, 32_768, 8192, 2048, 512, 64].map((leafBytes) => ({ leafBytes, members: Infinity })),
  ...[1024, 128, 16, 0].map((members) => ({ leafBytes: 64, members })),
]

export function shrink(value: Json, detail: Detail, site: Site): Json {
  if (detail.leafBytes === Infinity || isMarker(value)) return value
  const fits = isJsonObject(value)
    ? Object.keys(value).length <= detail.members
    : Buffer.byteLength(stringifyJson(value)) <= detail.leafBytes
  if (!fits) return markerFor(value, site, 'stored')
  return isJsonObject(value) ? mapValues(value, (member, key) => shrink(member, detail, below(site, key))) : value
}
