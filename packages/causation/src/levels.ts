// Level-triggered handlers are due whenever what they were last called on has moved. That is known in memory only, so
// each start calls them, and they store nothing but failures and inventories.

import { isEqual } from '@keelson/diff'
import { entryOf, mapValues, type Progress, type State } from '@keelson/progress'
import { isLevel, type LevelHandler, ofKind } from '@keelson/registry'
import type { Moment } from './failures.ts'
import type { Local } from './local.ts'
import type { Outcome } from './outcome.ts'
import type { OwnPatch } from './own-writes.ts'
import { alignEach, retriedOnEdit } from './records.ts'
import type { Plan, Scene, Situation, Task } from './situation.ts'
import { type Body, type Subject, watchedValue } from './watched.ts'

/** After this many, two handlers that each answer the other's status stop waking each other. */
const MAX_ECHOES = 3

const nameOf = ({ kind, id }: LevelHandler): string => `${kind}/${id}`

function isSame(subject: Omit<Subject, 'body'>, left: Body, right: Body): boolean {
  const at = (body: Body, field: string[]): unknown => watchedValue({ ...subject, body }, field)
  return left === right || [[], ['status']].every((field) => isEqual(at(left, field), at(right, field)))
}

export function levelDueAt(situation: Situation, local: Local, handler: LevelHandler, { work }: Progress): number {
  const { body } = situation
  const last = local.levels[nameOf(handler)]
  if ((situation.stirs?.get(handler) ?? 0) !== (last?.stirs ?? 0) || (last && !isSame(situation, last.body, body)))
    return -Infinity
  if (work?.retryAt) return Math.max(Date.parse(work.retryAt), last?.againAt ?? -Infinity)
  if (last?.againAt !== undefined && work) return last.againAt
  if (!last || (work && !work.failed)) return -Infinity
  if (work) return Infinity
  // An edit and its revert leave only a new generation, which the condition must still report.
  return handler.condition && last.body.metadata.generation !== body.metadata.generation
    ? -Infinity
    : (last.againAt ?? Infinity)
}

export function withLevelCall(
  local: Local,
  { body, stirs }: Task,
  handler: LevelHandler,
  outcome: Outcome,
  { now, random }: Moment,
): Local {
  if (outcome.type === 'interrupted') return local
  const { againIn = Infinity, isDeclared } = outcome.type === 'success' ? outcome : {}
  // A tenth of jitter keeps the objects of one start from all coming due together again.
  const resync = handler.resync && outcome.type === 'success' ? handler.resync * (1 - random / 10) : Infinity
  const wait = Math.min(againIn, resync, outcome.type === 'requeue' ? outcome.delay : Infinity)
  const call = { body, stirs, isDeclared, againAt: wait === Infinity ? undefined : now + wait }
  return { ...local, levels: { ...local.levels, [nameOf(handler)]: call } }
}

/** A handler's write is no news to itself, and our bookkeeping to nobody. */
export function absorbInLevels(local: Local, scene: Omit<Scene, 'body'>, { writer, before, after }: OwnPatch): Local {
  const handlers = scene.handlers.filter(isLevel)
  const position = handlers.findIndex((handler) => handler === writer)
  let { levels, echoes } = local
  for (const [index, handler] of handlers.entries()) {
    const last = levels[nameOf(handler)]
    if (!last || last.body.metadata.generation !== before.metadata.generation || !isSame(scene, last.body, before))
      continue
    const isEarlier = index < position
    if (writer === undefined || handler === writer || (isEarlier && local.echoes >= MAX_ECHOES))
      levels = { ...levels, [nameOf(handler)]: { ...last, body: after } }
    else if (isEarlier) echoes = local.echoes + 1
  }
  return { ...local, levels, echoes }
}

/** Lets go of old bodies that say nothing new. */
export function noticeLevels(situation: Situation, local: Local, areAnyDue: boolean): Local {
  const { body } = situation
  if (areAnyDue || (local.echoes === 0 && Object.values(local.levels).every((last) => last.body === body))) return local
  const isCurrent = (old: Body): boolean =>
    old.metadata.generation === body.metadata.generation && isSame(situation, old, body)
  return {
    ...local,
    echoes: 0,
    levels: mapValues(local.levels, (last) => (isCurrent(last.body) ? { ...last, body } : last)),
  }
}

/** The record of a generating handler that is gone stays until its children have been pruned. */
export function alignLevels(scene: Scene, state: State): Pick<State, LevelHandler['kind']> {
  const align = (kind: LevelHandler['kind']): State['status'] =>
    alignEach(scene, state, kind, (progress) => retriedOnEdit(scene, progress))
  const removed = removedSets(scene, state).map(({ id, children }) => [id, { children }] as const)
  return {
    reconcile: align('reconcile'),
    status: align('status'),
    generate: { ...align('generate'), ...Object.fromEntries(removed) },
  }
}

export function setsIn({ generate }: State): Plan['prune'] {
  return Object.entries(generate).flatMap(([id, { children }]) => (children ? { id, children } : []))
}

export function removedSets({ handlers }: Scene, state: State): Plan['prune'] {
  const present = ofKind(handlers, 'generate')
  // A renamed handler has been given this very inventory.
  return setsIn(state).filter(
    ({ id, children }) =>
      !present.some((handler) => handler.id === id || entryOf(state.generate, handler.id)?.children === children),
  )
}

export function hasUnowned(state: State): boolean {
  return setsIn(state).some(({ children }) => children.unowned)
}
