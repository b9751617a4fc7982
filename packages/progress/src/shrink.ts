import { stringifyJson } from '@keelson/contracts'
import { isJsonObject, type Json } from '@keelson/patch'
import { childSite, isMarker, markerFor, type Site } from './digests.ts'
import { mapValues } from './state.ts'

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

export function shrink(value: Json, detail: DetailLevel, site: Site): Json {
  if (detail.leafBytes === Infinity || isMarker(value)) return value
  const fits = isJsonObject(value)
    ? Object.keys(value).length <= detail.members
    : Buffer.byteLength(stringifyJson(value)) <= detail.leafBytes
  if (!fits) return markerFor(value, site, 'stored')
  return isJsonObject(value) ? mapValues(value, (member, key) => shrink(member, detail, childSite(site, key))) : value
}
