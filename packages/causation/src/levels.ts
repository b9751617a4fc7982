// Decides when a reconcile, status or generate handler is due. These handlers are level-triggered: one is due whenever
// the object differs from the body that it was last called on. That body is kept in memory only, so every start of the
// operator calls them all, and they store nothing but their failures and their inventories of children.

import { isEqual } from '@keelson/diff'
import { mapValues, type Progress } from '@keelson/progress'
import { isChange, isLevel, type LevelHandler } from '@keelson/registry'
import { failureShownFor, ownedConditionTypes, unreadinessIn } from './conditions.ts'
import { isIgnored } from './failures.ts'
import type { EndedCall, Outcome } from './outcome.ts'
import type { OwnPatch } from './own-writes.ts'
import type { HandledObject, PlanInput, Task } from './plan-types.ts'
import { handlerKey, type LevelCall, type VolatileState } from './volatile.ts'
import { agreeOn, type Body, keepsContent, type Snapshot } from './watched.ts'

/** This many write conflicts in a row count as a lost race. Any more count as a failure. */
const MAX_CONFLICTS = 5
const CONFLICT_DELAY_MS = 50
/** An object that has only left the watch's selector may come back, so its handler gets another call after this long. */
const GONE_DELAY_MS = 1000

function isSame(snapshot: Omit<Snapshot, 'body'>, left: Body, right: Body, ignored?: string): boolean {
  return (
    left.metadata.generation === right.metadata.generation &&
    agreeOn(snapshot, left, right, []) &&
    agreeOn(snapshot, left, right, ['status'], ignored)
  )
}

/** Returns the time of the handler's next call: -Infinity for at once, and Infinity for not until something changes. */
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
  // After a start, a stored backoff still applies. But a handler with children is called at once, because only a call
  // opens the watches on them.
  if (!last) return work?.retryAt && !children ? Date.parse(work.retryAt) : -Infinity
  if (last.mustRun || !agreeOn(input, last.body, body, [])) return -Infinity
  // A change in which handlers are pending ends a backoff. A change in their errors does not, because the text of an
  // error can differ at every attempt.
  if (last.pending !== pending && last.pending.map(handlerKey).join() !== pending.map(handlerKey).join())
    return -Infinity
  // A change to the status does not end a backoff, and a change to the conditions does not revive a handler that has
  // failed for good. Otherwise two operators that report their failures would trigger each other without end.
  if (work?.failed)
    return agreeOn(input, last.body, body, ['status'], 'conditions') ? (last.againAt ?? Infinity) : -Infinity
  if (work) return Math.max(work.retryAt ? Date.parse(work.retryAt) : -Infinity, last.againAt ?? -Infinity)
  // An edit and its revert leave only a new generation, which the condition must still report.
  const isOutdated = handler.condition !== undefined && last.body.metadata.generation !== body.metadata.generation
  const hasMoved = isOutdated || !isEqual(last.pending, pending) || !agreeOn(input, last.body, body, ['status'])
  return hasMoved ? -Infinity : (last.againAt ?? Infinity)
}

/** Turns the first few write conflicts into a quick, silent retry. A conflict means only that the cache was behind. */
export function levelOutcome({ racesLost }: Task, outcome: Outcome): Outcome {
  if ('isObjectGone' in outcome && outcome.isObjectGone) return { type: 'requeue', delay: GONE_DELAY_MS }
  if (!('isConflict' in outcome && outcome.isConflict) || racesLost >= MAX_CONFLICTS) return outcome
  return { type: 'requeue', delay: CONFLICT_DELAY_MS * (racesLost + 1), isConflict: true }
}

/** Remembers a call, so that `levelDueAt` can tell when the next one is due. */
export function withLevelCall(
  volatile: VolatileState,
  handler: LevelHandler,
  { task, outcome, moment: { now, random }, declared }: EndedCall,
): VolatileState {
  if (outcome.type === 'interrupted') return volatile
  const { body, triggers, pending } = task
  const last = volatile.levels[handlerKey(handler)]
  const isOver = outcome.type === 'success' || isIgnored(outcome, handler.policy)
  const asked = outcome.type === 'success' ? outcome.againIn : outcome.type === 'requeue' ? outcome.delay : undefined
  // A tenth of jitter keeps the objects of one start from all coming due together again.
  const resync = handler.resync && isOver ? handler.resync * (1 - random / 10) : Infinity
  const wait = Math.min(asked ?? Infinity, resync)
  let selfTriggered = last?.isSelfTriggered && last.triggers === triggers ? last.selfTriggered + 1 : 0
  // The same outcome is recorded again for each attempt to store it, and must not be counted twice.
  if (last?.at === now) selfTriggered = last.selfTriggered
  const call: LevelCall = {
    body,
    triggers,
    pending,
    isDeclared: outcome.type === 'success' && declared?.children !== undefined,
    selfTriggered,
    isSelfTriggered: false,
    at: now,
    hasFailed: !isOver,
    failure: 'message' in outcome ? failureShownFor(outcome) : isOver ? undefined : last?.failure,
    unready: unreadinessIn(declared, body),
    conflicts: 'isConflict' in outcome && outcome.isConflict ? task.racesLost + 1 : 0,
    conditionTypes: ownedConditionTypes(task, declared),
    isResync: wait === resync,
    againAt: wait === Infinity ? undefined : now + wait,
  }
  return { ...volatile, levels: { ...volatile.levels, [handlerKey(handler)]: call } }
}

/**
 * Decides which level-triggered handlers one of the operator's own writes triggers. A write of the stored state triggers
 * none, and a handler's status does not trigger that handler. Any other write does trigger, but only as often in a row
 * as a chain through all the handlers could need. More than that is a loop, as between two handlers that stamp the time.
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

/** Once nothing is due, resets the counts of self-triggered calls, and frees old bodies that equal the present one. */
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
