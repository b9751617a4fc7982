// Works out what to send so that a status holds what a handler has declared. The server's `managedFields` record who set
// each field. That is how the handler's old fields are removed and everyone else's stay, with nothing stored by us.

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
import { conditionsIn } from './conditions.ts'
import type { Body } from './watched.ts'

function conditionsAfter(body: Body, updates: readonly ConditionUpdate[], now: Date): Condition[] | undefined {
  return updates.reduce((list, update) => withCondition(list, update, now), conditionsIn(body))
}

/** Returns the merge patch of the status that sets these conditions, or undefined if that would change nothing. */
export function conditionPatch(body: Body, updates: readonly ConditionUpdate[], now: Date): JsonObject | undefined {
  const conditions = conditionsAfter(body, updates, now)
  return updates.length === 0 || isEqual(conditions, conditionsIn(body))
    ? undefined
    : { conditions: toJson(conditions) }
}

interface StatusChange {
  readonly status: JsonObject
  readonly updates: readonly ConditionUpdate[]
  /** The types of the conditions to remove. */
  readonly dropped: readonly string[]
}

/** Returns the status to apply, or undefined if that would change nothing. `ownership` covers the status alone. */
export function statusToApply(
  body: Body,
  ownership: Ownership,
  { status: declared, updates, dropped }: StatusChange,
  now: Date,
): JsonObject | undefined {
  const live = isJsonObject(body.status) ? body.status : {}
  const all = conditionsAfter(body, updates, now)?.filter(({ type }) => !dropped.includes(type))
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

/** Whether the live value contains the wanted one. Others may have added members, unless we own the value as a whole. */
function holds(live: Json | undefined, wanted: Json, ours: FieldSet | undefined): boolean {
  const isWhole = ours !== undefined && Object.keys(ours).length === 0
  if (!isJsonObject(wanted) || !isJsonObject(live) || isWhole) return isEqual(live, wanted)
  return Object.entries(wanted).every(([key, value]) => holds(live[key], value, ours?.[`f:${key}`]))
}

function withoutNulls(object: JsonObject): JsonObject {
  const kept = Object.entries(object).filter(([, value]) => value !== null)
  return Object.fromEntries(kept.map(([key, value]) => [key, isJsonObject(value) ? withoutNulls(value) : value]))
}

/** Returns the merge patch that removes the fields which are declared as null and still exist. */
export function removalsIn(declared: JsonObject, live: Json | undefined): JsonObject | undefined {
  const entries = Object.entries(declared).flatMap(([key, value]): [string, Json][] => {
    const held = isJsonObject(live) && Object.hasOwn(live, key) ? live[key] : undefined
    const below = isJsonObject(value) ? removalsIn(value, held) : undefined
    return value === null && held !== undefined ? [[key, null]] : below ? [[key, below]] : []
  })
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}
