// Finds what other writers have undone in the status that a handler declares.

import { applyDiff, type DiffItem, isEqual, valueAt } from '@keelson/diff'
import { type ConditionUpdate, isJsonObject, type Json, type JsonObject } from '@keelson/patch'
import { containsAll } from '@keelson/patch/internal'
import { shownFor, showsAlready } from './conditions.ts'
import type { Task } from './plan-types.ts'
import type { Body } from './watched.ts'

export interface UndoneStatus {
  /** The field, as the keys of a `managedFields` set. */
  readonly keys: readonly string[]
  readonly isAddition: boolean
}

/** Whether a field is known to be undone from an earlier call, which left it as it was. */
type IsKnown = (keys: readonly string[]) => boolean

const keysOf = (path: readonly string[]): string[] => ['status', ...path].map((name) => `f:${name}`)

/** Lists the declared fields that held their declared value after the last call, and have lost it since. */
export function undoneInStatus({ body, lastBody }: Task, declared: JsonObject, isKnown: IsKnown): UndoneStatus[] {
  if (!lastBody || (lastBody.status === body.status && !isKnown([]))) return []
  const holdsIn = ({ status }: Body, path: string[], value: Json): boolean =>
    isEqual(valueAt(status, path), value ?? undefined)
  const visit = (value: Json, path: string[]): UndoneStatus[] => {
    if (isJsonObject(value)) return Object.entries(value).flatMap(([key, part]) => visit(part, [...path, key]))
    if (holdsIn(body, path, value) || !(holdsIn(lastBody, path, value) || isKnown(keysOf(path)))) return []
    const live = valueAt(body.status, path) as Json | undefined
    return [{ keys: keysOf(path), isAddition: Array.isArray(live) && Array.isArray(value) && containsAll(live, value) }]
  }
  return visit(declared, [])
}

/** Returns the declared status with these fields as they are in `body`, so that writing it leaves them alone. */
export function yielding(declared: JsonObject, body: Body, fields: readonly UndoneStatus[]): JsonObject {
  const changes = fields.map(({ keys }): DiffItem => {
    const path = keys.slice(1).map((key) => key.slice(2))
    return { op: 'change', path, before: undefined, after: valueAt(body.status, path) }
  })
  return changes.length === 0 ? declared : (applyDiff(declared, changes) as JsonObject)
}

export function conditionKeysOf({ type }: ConditionUpdate): string[] {
  return [...keysOf(['conditions']), `k:${JSON.stringify({ type })}`]
}

/** Whether the object showed this very condition after the last call, and no longer does. */
export function isConditionUndone({ body, lastBody }: Task, update: ConditionUpdate, isKnown: IsKnown): boolean {
  if (!lastBody || showsAlready(body, update)) return false
  return showsAlready(lastBody, update) || isKnown(conditionKeysOf(update))
}

/**
 * Whether a condition of a `set-conditions` action may be one that we have written before. It is not if the object shows
 * a condition for an older generation, which an edit has outdated.
 */
export function mayBeRewrite(body: Body, update: ConditionUpdate): boolean {
  const shown = shownFor(body, update.type)
  return (
    !showsAlready(body, update) &&
    (shown?.observedGeneration ?? update.observedGeneration) === update.observedGeneration
  )
}
