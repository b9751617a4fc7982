// Level-triggered handlers are due whenever what they were last called on has moved. That is known in memory only, so
// each start calls them, and they store nothing but failures and inventories.

import { isEqual } from '@keelson/diff'
import { mapValues, type Progress } from '@keelson/progress'
import { isChange, isLevel, type LevelHandler } from '@keelson/registry'
import { isIgnored, type Moment } from './failures.ts'
import type { Outcome } from './outcome.ts'
import type { OwnPatch } from './own-writes.ts'
import type { HandledObject, PlanInput, Task } from './plan-types.ts'
import { type VolatileState, handlerKey } from './volatile.ts'
import { type Body, sharesEssence, type Snapshot, watchedValue } from './watched.ts'

type SnapshotSettings = Omit<Snapshot, 'body'>

function agreeOn(
  snapshot: SnapshotSettings,
  left: Body,
  right: Body,
  field: [] | ['status'],
  ignored?: string,
): boolean {
  if (field.length === 0 ? sharesEssence(left, right) : left.status === right.status) return true
  const at = (body: Body): unknown => {
    const value = watchedValue({ ...snapshot, body }, field)
    return ignored ? { ...(value as object), [ignored]: null } : value
  }
  return isEqual(at(left), at(right))
}

function isSame(snapshot: SnapshotSettings, left: Body, right: Body, ignored?: string): boolean {
  return (
    left.metadata.generation === right.metadata.generation &&
    agreeOn(snapshot, left, right, []) &&
    agreeOn(snapshot, left, right, ['status'], ignored)
  )
}

/** Whether a write has left all but the metadata and the status alone. */
export function keepsContent(
  snapshot: SnapshotSettings,
  { before, after }: Pick<OwnPatch, 'before' | 'after'>,
): boolean {
  return agreeOn(snapshot, before, after, [], 'metadata')
}

export function levelDueAt(
  input: PlanInput,
  volatile: VolatileState,
  handler: LevelHandler,
  { work, children }: Progress,
  pending: Task['pending'],
): number {
  const { body } = input
  const last = volatile.levels[handlerKey(handler)]
  if ((input.triggers?.get(handler) ?? 0) !== (last?.triggers ?? 0)) return -Infinity
  // Only a call opens the watches on the children.
  if (!last) return work?.retryAt && !children ? Date.parse(work.retryAt) : -Infinity
  if (!agreeOn(input, last.body, body, [])) return -Infinity
  // Only who is pending cuts a backoff short, as an error's text can differ each time.
  if (last.pending !== pending && last.pending.map(handlerKey).join() !== pending.map(handlerKey).join())
    return -Infinity
  // A status can be others' bookkeeping, such as a condition that quotes their own failure. It cuts no backoff short.
  if (work?.failed)
    return agreeOn(input, last.body, body, ['status'], 'conditions') ? (last.againAt ?? Infinity) : -Infinity
  if (work) return Math.max(work.retryAt ? Date.parse(work.retryAt) : -Infinity, last.againAt ?? -Infinity)
  // An edit and its revert leave only a new generation, which the condition must still report.
  const isOutdated = handler.condition !== undefined && last.body.metadata.generation !== body.metadata.generation
  const hasMoved = isOutdated || !isEqual(last.pending, pending) || !agreeOn(input, last.body, body, ['status'])
  return hasMoved ? -Infinity : (last.againAt ?? Infinity)
}

export function withLevelCall(
  volatile: VolatileState,
  { body, triggers, pending }: Task,
  handler: LevelHandler,
  outcome: Outcome,
  { now, random }: Moment,
): VolatileState {
  if (outcome.type === 'interrupted') return volatile
  const last = volatile.levels[handlerKey(handler)]
  const isOver = outcome.type === 'success' || isIgnored(outcome, handler.policy)
  const { againIn = Infinity, isDeclared } = outcome.type === 'success' ? outcome : {}
  // A tenth of jitter keeps the objects of one start from all coming due together again.
  const resync = handler.resync && isOver ? handler.resync * (1 - random / 10) : Infinity
  const wait = Math.min(againIn, resync, outcome.type === 'requeue' ? outcome.delay : Infinity)
  // The outcome is recorded again for each attempt to store it.
  const selfTriggered =
    last?.at === now
      ? last.selfTriggered
      : last?.isSelfTriggered && last.triggers === triggers
        ? last.selfTriggered + 1
        : 0
  const call = {
    body,
    triggers,
    pending,
    isDeclared,
    selfTriggered,
    isSelfTriggered: false,
    at: now,
    hasFailed: !isOver,
    againAt: wait === Infinity ? undefined : now + wait,
  }
  return { ...volatile, levels: { ...volatile.levels, [handlerKey(handler)]: call } }
}

/**
 * Our bookkeeping is no news to anyone, nor a handler's status to itself. Other writes of ours wake a handler, but only so
 * often in a row as a chain through all the handlers could need: more is a loop, as between two that stamp the time.
 */
export function absorbInLevels(
  volatile: VolatileState,
  object: Omit<HandledObject, 'body'>,
  write: OwnPatch,
): VolatileState {
  const { writer, before, after } = write
  let { levels } = volatile
  for (const handler of object.handlers.filter(isLevel)) {
    const last = levels[handlerKey(handler)]
    if (!last || !isSame(object, last.body, before, last.hasFailed ? 'conditions' : undefined)) continue
    const isOwn = writer === undefined || (writer === handler && keepsContent(object, write))
    const isAbsorbed = isOwn || (last.hasFailed && !isChange(writer)) || last.selfTriggered > object.handlers.length
    levels = {
      ...levels,
      [handlerKey(handler)]: isAbsorbed
        ? { ...last, body: after }
        : { ...last, isSelfTriggered: writer.kind !== 'timer' },
    }
  }
  return { ...volatile, levels }
}

/** Once nothing is due, lets go of old bodies that say nothing new, and of the counts of selfTriggered. */
export function compactLevels(input: PlanInput, volatile: VolatileState, areAnyDue: boolean): VolatileState {
  const { body } = input
  if (areAnyDue || Object.values(volatile.levels).every((last) => last.body === body && last.selfTriggered === 0))
    return volatile
  const levels = mapValues(volatile.levels, (last) => ({
    ...last,
    selfTriggered: 0,
    isSelfTriggered: false,
    body: isSame(input, last.body, body) ? body : last.body,
  }))
  return { ...volatile, levels }
}
