// Works out what to send so that a status holds what a handler has declared. The server's record of who set which field
// is what lets the handler's old fields go and everyone else's stay, with nothing stored for it.

import { isEqual } from '@keelson/diff'
import {
  type Condition,
  type ConditionUpdate,
  isJsonObject,
  type Json,
  type JsonObject,
  toJson,
  withCondition,
} from '@keelson/patch'
import { type FieldSet, isMergedList, type Ownership, ownershipAt, ownsMore } from '@keelson/patch/internal'

export function conditionsAfter(
  live: JsonObject,
  updates: readonly ConditionUpdate[],
  now: Date,
): Condition[] | undefined {
  const before = Array.isArray(live.conditions) ? (live.conditions as unknown as Condition[]) : undefined
  return updates.reduce((list, update) => withCondition(list, update, now), before)
}

interface StatusChange {
  readonly status: JsonObject
  readonly updates: readonly ConditionUpdate[]
  readonly dropped: readonly string[]
}

/** The status to apply, or undefined if that would change nothing. `ownership` is that of the status. */
export function statusToApply(
  live: JsonObject,
  ownership: Ownership,
  { status: declared, updates, dropped }: StatusChange,
  now: Date,
): JsonObject | undefined {
  const all = conditionsAfter(live, updates, now)?.filter(({ type }) => !dropped.includes(type))
  const list = ownershipAt(ownership, 'f:conditions')
  // A list that the server does not merge has one owner, who must send all of it.
  const sent = isMergedList(list)
    ? all?.filter(({ type }) => updates.some((update) => update.type === type))
    : updates.length + dropped.length > 0 || list.ours
      ? all
      : undefined
  const fields = withoutNulls(declared)
  const wanted = sent && (sent.length > 0 || !isMergedList(list)) ? { ...fields, conditions: toJson(sent) } : fields
  const isCurrent = Object.entries(fields).every(([key, value]) =>
    holds(live[key], value, ownership.ours?.[`f:${key}`]),
  )
  return isCurrent && isEqual(all, live.conditions) && !ownsMore(wanted, ownership.ours) ? undefined : wanted
}

/** Others may have added members, unless we own the value as a whole. */
function holds(live: Json | undefined, wanted: Json, ours: FieldSet | undefined): boolean {
  const isWhole = ours !== undefined && Object.keys(ours).length === 0
  if (!isJsonObject(wanted) || !isJsonObject(live) || isWhole) return isEqual(live, wanted)
  return Object.entries(wanted).every(([key, value]) => holds(live[key], value, ours?.[`f:${key}`]))
}

function withoutNulls(object: JsonObject): JsonObject {
  const kept = Object.entries(object).filter(([, value]) => value !== null)
  return Object.fromEntries(kept.map(([key, value]) => [key, isJsonObject(value) ? withoutNulls(value) : value]))
}

/** The merge patch that removes what is declared null and still there. */
export function removalsIn(declared: JsonObject, live: Json | undefined): JsonObject | undefined {
  const entries = Object.entries(declared).flatMap(([key, value]): [string, Json][] => {
    const held = isJsonObject(live) && Object.hasOwn(live, key) ? live[key] : undefined
    const below = isJsonObject(value) ? removalsIn(value, held) : undefined
    return value === null && held !== undefined ? [[key, null]] : below ? [[key, below]] : []
  })
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}
