// Works out what to send so that a status holds what a handler has declared. The server's `managedFields` record who set
// each field. That is how the handler's old fields are removed and everyone else's stay, with nothing stored by us.

import { isEqual, valueAt } from '@keelson/diff'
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
import { mapValues } from '@keelson/progress'
import { conditionsIn, shownFor } from './conditions.ts'
import type { Body } from './watched.ts'

export interface ConditionWriting {
  readonly now: Date
  /** The members of a condition that the kind's schema is known not to keep. */
  readonly dropped: ReadonlySet<string>
  /**
   * A condition that lacks only its generation or its time needs no write. After a restart that is the only sign that
   * the schema does not keep them.
   */
  readonly trustsShown: boolean
}

const OPTIONAL_MEMBERS = ['observedGeneration', 'lastTransitionTime', 'reason', 'message']

function conditionsAfter(
  body: Body,
  updates: readonly ConditionUpdate[],
  { now, dropped, trustsShown }: ConditionWriting,
): Condition[] | undefined {
  if (updates.length === 0) return conditionsIn(body)
  const list = [...(conditionsIn(body) ?? [])]
  const places = new Map(list.map((condition, place) => [condition?.type, place] as const).toReversed())
  for (const update of updates) {
    const place = places.get(update.type) ?? list.length
    const shown = list[place]
    const members = Object.entries<unknown>({ ...withCondition(shown && [shown], update, now)[0] }).filter(
      ([name]) => !dropped.has(name),
    )
    const isShown = members.every(([name, value]) => {
      const held = valueAt(shown, [name])
      return held === undefined
        ? value === '' || (trustsShown && (name === 'observedGeneration' || name === 'lastTransitionTime'))
        : held === value
    })
    const next = Object.fromEntries(members) as unknown as Condition
    if (!shown || !isShown) list[place] = next
    places.set(update.type, place)
  }
  return list
}

/** Returns the merge patch of the status that sets these conditions, or undefined if that would change nothing. */
export function conditionPatch(
  body: Body,
  updates: readonly ConditionUpdate[],
  writing: ConditionWriting,
): JsonObject | undefined {
  const conditions = conditionsAfter(body, updates, writing)
  return updates.length === 0 || isEqual(conditions, conditionsIn(body))
    ? undefined
    : { conditions: toJson(conditions) }
}

/** Lists the members of the conditions in a status patch that the server's answer lacks, because the schema prunes them. */
export function unkeptConditionMembers({ conditions }: JsonObject, answer: Body): string[] {
  const isLost = (name: string, sent: Json): boolean => {
    const stored = shownFor(answer, valueAt(sent, 'type') as string)
    return Boolean(valueAt(sent, [name])) && stored !== undefined && !(name in stored)
  }
  return Array.isArray(conditions)
    ? OPTIONAL_MEMBERS.filter((name) => conditions.some((sent) => isLost(name, sent)))
    : []
}

/** Lists the members of conditions that the server names in its refusal of an apply. */
export function refusedConditionMembers(message: string): string[] {
  const named = [...message.matchAll(/\.status\.conditions\[[^\]]*\]\.(\w+): field not declared in schema/g)].map(
    ([, name]) => name,
  )
  return OPTIONAL_MEMBERS.filter((name) => named.includes(name))
}

/**
 * Returns a handler's merge patch, changed so that it leaves the conditions of these `types` in place. A merge patch
 * replaces a list as a whole, so a handler that sets one condition would otherwise remove those of all the others.
 */
export function sparingConditions(patch: JsonObject, body: Body, types: ReadonlySet<string>): JsonObject {
  const { status } = patch
  const given = isJsonObject(status) ? status.conditions : status
  const list = Array.isArray(given) ? given : []
  const byType = Map.groupBy(list, (condition) => valueAt(condition, 'type'))
  const inList = (type: string): Json | undefined => byType.get(type)?.[0]
  const live = given === undefined ? [] : (conditionsIn(body) ?? [])
  if (!live.some((condition) => types.has(condition?.type) && !inList(condition.type))) return patch
  const staying = live.flatMap(
    (condition) => inList(condition?.type) ?? (types.has(condition?.type) ? toJson(condition) : []),
  )
  const conditions = [...new Set([...staying, ...list])]
  const { conditions: _given, ...others } = isJsonObject(status)
    ? status
    : mapValues(body.status as JsonObject, () => null)
  const rest = isEqual(conditions, live) ? others : { ...others, conditions }
  const { status: _status, ...outside } = patch
  return Object.keys(rest).length > 0 ? { ...outside, status: rest } : outside
}

interface StatusChange {
  readonly status: JsonObject
  readonly updates: readonly ConditionUpdate[]
  /** The types of the conditions to remove. */
  readonly removed: readonly string[]
}

/** Returns the status to apply, or undefined if that would change nothing. `ownership` covers the status alone. */
export function statusToApply(
  body: Body,
  ownership: Ownership,
  { status: declared, updates, removed }: StatusChange,
  writing: ConditionWriting,
): JsonObject | undefined {
  const live = isJsonObject(body.status) ? body.status : {}
  const all = conditionsAfter(body, updates, writing)?.filter(({ type }) => !removed.includes(type))
  const updated = new Set(updates.map(({ type }) => type))
  const list = ownershipAt(ownership, 'f:conditions')
  // A list that the server does not merge has one owner, who must send all of it.
  const sent = isMergedList(list)
    ? all?.filter(({ type }) => updated.has(type))
    : updates.length + removed.length > 0 || list.ours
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
