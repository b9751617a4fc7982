// Finds the fields of others that make our manifest invalid: another member of a union, a list item with the same name,
// or a default that no longer fits. The API server judges each guess in a dry run, so this works for any kind.

import type { ApiError } from '@keelson/contracts'
import { isJsonObject, type JsonObject } from '@keelson/patch'
import { type Overlay, type Place, valueIn, without } from './overlay.ts'

/** Tries the content as a dry run. Resolves to the server's objections, of which valid content has none. */
export type Judge = (content: JsonObject) => Promise<readonly string[]>

/** The most dry runs for one child. Most obstacles are found in two or three. */
const MAX_TRIALS = 60

/** Lists the causes of a refusal, without the list indexes and the values, which change as obstacles are removed. */
export function objectionsIn({ status, message }: ApiError): string[] {
  const causes = status.details?.causes?.map(
    ({ field = '', reason = '' }) => `${field.replaceAll(/\[\d+\]/g, '')} ${reason}`,
  )
  return causes?.length ? causes : [` ${message}`]
}

/** Returns valid content that lacks as little as possible of what others have set, or undefined if none was found. */
export async function removeObstacles({ merged, foreign }: Overlay, judge: Judge): Promise<JsonObject | undefined> {
  let trials = 0
  let removed: Place[] = []
  const tryWithout = (places: readonly Place[]): Promise<readonly string[]> => (
    trials++,
    judge(without(merged, places) as JsonObject)
  )
  let objections = await tryWithout([])

  /** Returns the objections that remain, if removing these places too meets the first one and makes nothing worse. */
  async function progressWithout(places: readonly Place[]): Promise<readonly string[] | undefined> {
    if (trials >= MAX_TRIALS) return undefined
    const left = await tryWithout([...removed, ...places])
    const count = (list: readonly string[], one: string): number => list.filter((other) => other === one).length
    const [first = ''] = objections
    const isMet = count(left, first) < count(objections, first)
    return isMet && left.every((one) => count(left, one) <= count(objections, one)) ? left : undefined
  }

  /** Looks inside an obstacle for a smaller one, such as one mount of a sidecar rather than the whole sidecar. */
  async function narrow(place: Place, left: readonly string[]): Promise<Removal> {
    for (const part of byCloseness(partsOf(merged, place), objections[0]).flat().slice(0, 8)) {
      const rest = await progressWithout([part])
      if (rest && rest.length <= left.length) return narrow(part, rest)
    }
    return { places: [place], left }
  }

  async function nextRemoval(): Promise<Removal | undefined> {
    // An obstacle that was narrowed is a candidate again, as more of it may be in the way.
    const gone = new Set(removed)
    const rings = byCloseness(
      foreign.filter((place) => !gone.has(place)),
      objections[0],
    )
    for (const ring of rings) {
      for (const place of ring) {
        const left = await progressWithout([place])
        if (left) return narrow(place, left)
      }
      // One rule can forbid several fields at once. All are removed, and those that do no harm are then put back.
      let [places, left] = [ring, ring.length > 1 ? await progressWithout(ring) : undefined]
      if (!left) continue
      for (const place of ring.slice(0, MAX_TRIALS)) {
        const fewer = places.filter((other) => other !== place)
        const rest: readonly string[] | undefined = await progressWithout(fewer)
        if (rest && rest.length <= left.length) [places, left] = [fewer, rest]
      }
      return { places, left }
    }
    return undefined
  }

  while (objections.length > 0) {
    const removal = await nextRemoval()
    if (!removal) return undefined
    removed = [...removed, ...removal.places]
    objections = removal.left
  }
  return without(merged, removed) as JsonObject
}

interface Removal {
  readonly places: readonly Place[]
  readonly left: readonly string[]
}

/** Groups places by how much of their path they share with the field that the server objects to, closest first. */
function byCloseness(places: readonly Place[], objection = ''): Place[][] {
  const field = (objection.split(' ')[0] ?? '').split(/[.[\]]+/)
  const closeness = (place: Place): number => {
    const names = place.filter((key) => typeof key === 'string')
    const shared = names.findIndex((name, at) => name !== field[at])
    return shared < 0 ? names.length + 0.5 : shared
  }
  return [...Map.groupBy(places, closeness)].toSorted(([left], [right]) => right - left).map(([, ring]) => ring)
}

/** The plain members of a list item are not offered: a port without its name would be valid, but still be a stray port. */
function partsOf(merged: JsonObject, place: Place): Place[] {
  const value = valueIn(merged, place)
  if (Array.isArray(value)) return value.map((_, index) => [...place, index])
  const isItem = typeof place.at(-1) === 'number'
  const members = isJsonObject(value) ? Object.entries(value) : []
  return members.flatMap(([key, part]) => (isItem && typeof part !== 'object' ? [] : [[...place, key]]))
}
