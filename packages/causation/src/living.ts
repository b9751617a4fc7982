// What an object needs while it is not being deleted.

import { isEqual } from '@keelson/diff'
import type { Progress, State } from '@keelson/progress'
import { matchesObject, ofKind, type PlannedHandler, watchesChanges } from '@keelson/registry'
import { emptyBaseline, hasChanged, isOwed, newBaseline, unlessOvertaken, wantsChange } from './baselines.ts'
import { alignLevels, hasUnowned, removedSets } from './level-records.ts'
import { type Local, NONE } from './local.ts'
import { alignDaemons, alignEach, alignResumes, recordOf, retriedOnEdit, withRenames, withRetry } from './records.ts'
import type { Intent, Situation } from './situation.ts'
import { noticeEssence } from './timers.ts'
import { targetOf, watchedValue } from './watched.ts'

export function whileLiving(situation: Situation, retry: string | undefined): Intent {
  const { handlers, daemons = [] } = situation
  const named = withRenames(situation, situation.state)
  const matching = handlers.filter((handler) => concerns(situation, named, handler))
  const noticed = noticeEssence(situation, withResumes(situation, named, matching))
  const outlasting = ofKind(handlers, 'delete').filter(
    (handler) => handler.outlastsMismatch && (matching.includes(handler) || recordOf(named, handler)?.owed),
  )
  const holds =
    hasUnowned(named) ||
    [...matching, ...outlasting, ...daemons.map(({ handler }) => handler)].some((handler) => handler.needsFinalizer)
  const cleanupSkipped = ofKind(handlers, 'delete').some((handler) => handler.needsFinalizer) ? 'mismatch' : undefined
  if (matching.length === 0 && removedSets(situation, named).length === 0)
    return { isOurs: false, state: situation.state, local: noticed, wanted: [], holds, cleanupSkipped }

  const [retried, local] = withRetry(situation, without(named, 'invalid'), noticed, retry)
  const hasChangeHandler = matching.some((handler) => handler.kind === 'create' || watchesChanges(handler))
  const { reconcile, status, generate } = alignLevels(situation, retried)
  const state: State = {
    ...(hasChangeHandler ? alignChanges(situation, retried, matching) : without(retried, 'restored')),
    delete: alignEach(situation, retried, 'delete', (_, handler) =>
      outlasting.includes(handler) ? { owed: true } : undefined,
    ),
    resume: alignResumes(situation, retried),
    timer: alignEach(situation, retried, 'timer', (progress) => retriedOnEdit(situation, progress)),
    daemon: alignDaemons(situation, retried),
    reconcile,
    status,
    generate,
  }

  const isCreating = !state.created && matching.some(({ kind }) => kind === 'create')
  const hasWork = (handler: PlannedHandler): boolean => {
    const progress = recordOf(state, handler) ?? {}
    switch (handler.kind) {
      case 'create':
        return !progress.done && (isCreating || progress.work !== undefined)
      case 'update':
      case 'field':
        if (isCreating && handler.kind === 'update') return false
        return isOwed(situation, progress) && wantsChange(situation, handler, progress)
      case 'resume':
        return !isCreating && (local.resuming ?? []).includes(handler.id)
      case 'timer':
        return !isCreating
      case 'daemon':
        return !local.ended.includes(handler.id)
      case 'reconcile':
      case 'status':
      case 'generate':
        return true
      case 'delete':
        return false
    }
  }
  // A handler that was renamed without `formerly` must have the chance to take its children over first.
  const areAllDeclared = ofKind(matching, 'generate').every(({ id }) => local.levels[`generate/${id}`]?.isDeclared)
  const prune = areAllDeclared ? removedSets(situation, state) : []
  return { isOurs: true, state, local, wanted: matching.filter(hasWork), holds, cleanupSkipped, prune }
}

function without(state: State, member: 'invalid' | 'restored'): State {
  return state[member] === undefined ? state : { ...state, [member]: undefined }
}

/** A field handler needs no record of an object that has never had its field. */
function concerns(situation: Situation, state: State, handler: PlannedHandler): boolean {
  const isUntouched = handler.kind === 'field' && !state.created && !recordOf(state, handler)
  if (isUntouched && watchedValue(situation, handler.field) === undefined) return false
  return matchesObject(handler, situation.contextOf(handler))
}

/** An object is resumed unless this start of the operator runs the whole of its creation. */
export function withResumes({ local }: Situation, state: State, matching: readonly PlannedHandler[]): Local {
  if (local.resuming) return local
  const hasBegun = state.created || Object.values(state.create).some(({ done, work }) => done ?? work?.steps)
  const resumes = local.wasListed && (hasBegun || !matching.some(({ kind }) => kind === 'create'))
  return { ...local, resuming: resumes ? ofKind(matching, 'resume').map(({ id }) => id) : NONE }
}

function alignChanges(situation: Situation, state: State, matching: readonly PlannedHandler[]): State {
  const { apiVersion } = situation.body
  const creators = ofKind(matching, 'create')
  const isCreating = !state.created && creators.some((handler) => !recordOf(state, handler)?.done)
  // Old values cannot be compared across API versions.
  const isComparable = (old: Progress, { field }: PlannedHandler): boolean =>
    state.object.apiVersion === apiVersion && isEqual(old.field ?? [], field)

  /** A change that the filters skip counts as seen. Work that has begun waits until they match again. */
  const current = (old: Progress, handler: PlannedHandler): Progress => {
    const progress = unlessOvertaken(situation, old)
    if (progress.work || !isOwed(situation, progress)) return progress
    const isWanted = matching.includes(handler) && wantsChange(situation, handler, progress)
    return isWanted ? progress : newBaseline(situation, handler, progress)
  }

  const update = alignEach(situation, state, 'update', (old, handler) => {
    if (!old || !isComparable(old, handler) || (isCreating && startsOver(situation, state, creators)))
      return newBaseline(situation, handler, old)
    // A create handler is about to act on this value, which it must be possible to undo by editing it back.
    if (isCreating) return !old.owed && hasChanged(situation, old) ? { ...old, owed: true } : old
    return current(old, handler)
  })
  const field = alignEach(situation, state, 'field', (old, handler) => {
    if (old && isComparable(old, handler)) return current(old, handler)
    const isNew = old ? old.initial : !state.created
    return isNew ? current(emptyBaseline(situation, handler), handler) : newBaseline(situation, handler, old)
  })

  const aligned = { ...state, object: { ...state.object, apiVersion }, update, field }
  // A handler that had begun when its filters stopped matching holds nothing back, and goes on when they match again.
  const create = alignEach(situation, state, 'create', (progress) =>
    isCreating || progress?.work ? retriedOnEdit(situation, progress) : undefined,
  )
  return isCreating ? { ...aligned, create } : { ...aligned, create, created: true, restored: undefined }
}

/** Whether every create handler had failed for good, with nothing finished, on a value that has since been edited. */
function startsOver(situation: Situation, state: State, creators: readonly PlannedHandler[]): boolean {
  return creators.every((handler) => {
    const work = recordOf(state, handler)?.work
    return work?.failed && !work.steps && work.target !== targetOf(situation, [])
  })
}

/** No handler is called on a spec that does not parse, so there is nothing new to clean up after. */
export function whileInvalid(situation: Situation, invalid: string): Intent {
  const { handlers, daemons = [], state, local } = situation
  const blocked = handlers.filter((handler) => matchesIfItCan(situation, handler))
  const isOurs = blocked.length > 0
  return {
    blocked,
    isOurs,
    state: isOurs ? { ...state, invalid } : state,
    local,
    wanted: daemons.map(({ handler }) => handler),
    holds: hasUnowned(state) || handlers.some((handler) => handler.needsFinalizer) ? undefined : false,
  }
}

/** A filter was written for a valid spec. One that throws on another is no reason to hold the object, nor to act on it. */
export function matchesIfItCan(situation: Situation, handler: PlannedHandler): boolean {
  try {
    return matchesObject(handler, situation.contextOf(handler))
  } catch (error) {
    if (situation.specProblem === undefined) throw error
    return false
  }
}
