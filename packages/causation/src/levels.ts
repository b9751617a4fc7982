// Level-triggered handlers are due whenever what they were last called on has moved. That is known in memory only, so
// each start calls them, and they store nothing but failures and inventories.

import { isEqual } from '@keelson/diff'
import { mapValues, type Progress } from '@keelson/progress'
import { isChange, isLevel, type LevelHandler } from '@keelson/registry'
import { isIgnored, type Moment } from './failures.ts'
import { type Local, nameOf } from './local.ts'
import type { Outcome } from './outcome.ts'
import type { OwnPatch } from './own-writes.ts'
import type { Scene, Situation, Task } from './situation.ts'
import { type Body, sharesEssence, type Subject, watchedValue } from './watched.ts'

type Viewpoint = Omit<Subject, 'body'>

function agreeOn(subject: Viewpoint, left: Body, right: Body, field: [] | ['status'], ignored?: string): boolean {
  if (field.length === 0 ? sharesEssence(left, right) : left.status === right.status) return true
  const at = (body: Body): unknown => {
    const value = watchedValue({ ...subject, body }, field)
    return ignored ? { ...(value as object), [ignored]: null } : value
  }
  return isEqual(at(left), at(right))
}

function isSame(subject: Viewpoint, left: Body, right: Body, ignored?: string): boolean {
  return (
    left.metadata.generation === right.metadata.generation &&
    agreeOn(subject, left, right, []) &&
    agreeOn(subject, left, right, ['status'], ignored)
  )
}

/** Whether a write has left all but the metadata and the status alone. */
export function keepsContent(subject: Viewpoint, { before, after }: Pick<OwnPatch, 'before' | 'after'>): boolean {
  return agreeOn(subject, before, after, [], 'metadata')
}

export function levelDueAt(
  situation: Situation,
  local: Local,
  handler: LevelHandler,
  { work, children }: Progress,
  pending: Task['pending'],
): number {
  const { body } = situation
  const last = local.levels[nameOf(handler)]
  if ((situation.stirs?.get(handler) ?? 0) !== (last?.stirs ?? 0)) return -Infinity
  // Only a call opens the watches on the children.
  if (!last) return work?.retryAt && !children ? Date.parse(work.retryAt) : -Infinity
  if (!agreeOn(situation, last.body, body, [])) return -Infinity
  // Only who is pending cuts a backoff short, as an error's text can differ each time.
  if (last.pending !== pending && last.pending.map(nameOf).join() !== pending.map(nameOf).join()) return -Infinity
  // A status can be others' bookkeeping, such as a condition that quotes their own failure. It cuts no backoff short.
  if (work?.failed)
    return agreeOn(situation, last.body, body, ['status'], 'conditions') ? (last.againAt ?? Infinity) : -Infinity
  if (work) return Math.max(work.retryAt ? Date.parse(work.retryAt) : -Infinity, last.againAt ?? -Infinity)
  // An edit and its revert leave only a new generation, which the condition must still report.
  const isOutdated = handler.condition !== undefined && last.body.metadata.generation !== body.metadata.generation
  const hasMoved = isOutdated || !isEqual(last.pending, pending) || !agreeOn(situation, last.body, body, ['status'])
  return hasMoved ? -Infinity : (last.againAt ?? Infinity)
}

export function withLevelCall(
  local: Local,
  { body, stirs, pending }: Task,
  handler: LevelHandler,
  outcome: Outcome,
  { now, random }: Moment,
): Local {
  if (outcome.type === 'interrupted') return local
  const last = local.levels[nameOf(handler)]
  const isOver = outcome.type === 'success' || isIgnored(outcome, handler.policy)
  const { againIn = Infinity, isDeclared } = outcome.type === 'success' ? outcome : {}
  // A tenth of jitter keeps the objects of one start from all coming due together again.
  const resync = handler.resync && isOver ? handler.resync * (1 - random / 10) : Infinity
  const wait = Math.min(againIn, resync, outcome.type === 'requeue' ? outcome.delay : Infinity)
  // The outcome is recorded again for each attempt to store it.
  const echoes = last?.at === now ? last.echoes : last?.isEchoed && last.stirs === stirs ? last.echoes + 1 : 0
  const call = {
    body,
    stirs,
    pending,
    isDeclared,
    echoes,
    isEchoed: false,
    at: now,
    hasFailed: !isOver,
    againAt: wait === Infinity ? undefined : now + wait,
  }
  return { ...local, levels: { ...local.levels, [nameOf(handler)]: call } }
}

/**
 * Our bookkeeping is no news to anyone, nor a handler's status to itself. Other writes of ours wake a handler, but only so
 * often in a row as a chain through all the handlers could need: more is a loop, as between two that stamp the time.
 */
export function absorbInLevels(local: Local, scene: Omit<Scene, 'body'>, write: OwnPatch): Local {
  const { writer, before, after } = write
  let { levels } = local
  for (const handler of scene.handlers.filter(isLevel)) {
    const last = levels[nameOf(handler)]
    if (!last || !isSame(scene, last.body, before, last.hasFailed ? 'conditions' : undefined)) continue
    const isOwn = writer === undefined || (writer === handler && keepsContent(scene, write))
    const isAbsorbed = isOwn || (last.hasFailed && !isChange(writer)) || last.echoes > scene.handlers.length
    levels = {
      ...levels,
      [nameOf(handler)]: isAbsorbed ? { ...last, body: after } : { ...last, isEchoed: writer.kind !== 'timer' },
    }
  }
  return { ...local, levels }
}

/** Once nothing is due, lets go of old bodies that say nothing new, and of the counts of echoes. */
export function noticeLevels(situation: Situation, local: Local, areAnyDue: boolean): Local {
  const { body } = situation
  if (areAnyDue || Object.values(local.levels).every((last) => last.body === body && last.echoes === 0)) return local
  const levels = mapValues(local.levels, (last) => ({
    ...last,
    echoes: 0,
    isEchoed: false,
    body: isSame(situation, last.body, body) ? body : last.body,
  }))
  return { ...local, levels }
}
