// Plans for an object that is neither paused nor being deleted.

import type { Progress, RecordKind, State } from '@keelson/progress'
import { matchesObject, ofKind, type PlannedHandler, watchesChanges } from '@keelson/registry'
import {
  emptyBaseline,
  hasChanged,
  isComparable,
  isOwed,
  newBaseline,
  replacedBaseline,
  unlessOvertaken,
  wantsChange,
} from './baselines.ts'
import { alignLevels, hasUnowned, removedSets } from './level-records.ts'
import type { Intent, PlanInput } from './plan-types.ts'
import { alignDaemons, alignEach, alignResumes, recordOf, retriedOnEdit, withRenames, withRetry } from './records.ts'
import { alignTimer, trackEssence } from './timers.ts'
import { NONE, type VolatileState } from './volatile.ts'
import { targetOf, watchedValue } from './watched.ts'

export function planActive(input: PlanInput, retry: string | undefined): Intent {
  const { handlers, daemons = [] } = input
  const named = withRenames(input, input.state)
  const matching = handlers.filter((handler) => appliesTo(input, named, handler))
  const tracked = trackEssence(input, withResumes(input, named, matching))
  const outlasting = ofKind(handlers, 'delete').filter(
    (handler) => handler.outlastsMismatch && (matching.includes(handler) || recordOf(named, handler)?.owed),
  )
  const needsFinalizer =
    hasUnowned(named) ||
    [...matching, ...outlasting, ...daemons.map(({ handler }) => handler)].some((handler) => handler.needsFinalizer)
  const cleanupSkipped = ofKind(handlers, 'delete').some((handler) => handler.needsFinalizer) ? 'mismatch' : undefined
  if (matching.length === 0 && removedSets(input, named).length === 0)
    return { isHandled: false, state: input.state, volatile: tracked, wanted: [], needsFinalizer, cleanupSkipped }

  const [retried, volatile] = withRetry(input, without(named, 'invalid'), tracked, retry)
  const needsBaselines = matching.some((handler) => handler.kind === 'create' || watchesChanges(handler))
  // Each kind brings its records up to date: it drops those of removed handlers, and clears failures after an edit.
  const records: Omit<Pick<State, RecordKind>, 'create' | 'update' | 'field'> = {
    delete: alignEach(input, retried, 'delete', (_, handler) =>
      outlasting.includes(handler) ? { owed: true } : undefined,
    ),
    resume: alignResumes(input, retried),
    timer: alignEach(input, retried, 'timer', (progress, timer) =>
      alignTimer(input, timer, retriedOnEdit(input, progress), matching.includes(timer)),
    ),
    daemon: alignDaemons(input, retried),
    ...alignLevels(input, retried),
  }

  const state: State = {
    ...(needsBaselines ? alignChanges(input, retried, matching) : without(retried, 'restored')),
    ...records,
  }
  const isCreating = !state.created && matching.some(({ kind }) => kind === 'create')
  // Whether the handler has anything left to do. `schedule` in plan.ts then decides when.
  const hasWork = (handler: PlannedHandler): boolean => {
    if (isCreating && handler.traits.waitsForCreation) return false
    const progress = recordOf(state, handler) ?? {}
    switch (handler.kind) {
      case 'create':
        return !progress.done && (isCreating || progress.work !== undefined)
      case 'update':
      case 'field':
        return isOwed(input, progress) && wantsChange(input, handler, progress)
      case 'resume':
        return (volatile.resuming ?? []).includes(handler.id)
      case 'daemon':
        return !volatile.ended.includes(handler.id)
      case 'timer':
      case 'reconcile':
      case 'status':
      case 'generate':
        return true
      case 'delete':
        return false
    }
  }
  // Pruning waits until every generate handler has run. A handler that was renamed without `formerly` takes its old
  // children over in its first call, and they must not be deleted before that.
  const areAllDeclared = ofKind(matching, 'generate').every(({ id }) => volatile.levels[`generate/${id}`]?.isDeclared)
  const prune = areAllDeclared ? removedSets(input, state) : []
  return { isHandled: true, state, volatile, wanted: matching.filter(hasWork), needsFinalizer, cleanupSkipped, prune }
}

function without(state: State, member: 'invalid' | 'restored'): State {
  return state[member] === undefined ? state : { ...state, [member]: undefined }
}

/** Whether the handler matches the object. A field handler ignores a new object that lacks its field. */
function appliesTo(input: PlanInput, state: State, handler: PlannedHandler): boolean {
  const isUntouched = handler.kind === 'field' && !state.created && !recordOf(state, handler)
  if (isUntouched && watchedValue(input, handler.field) === undefined) return false
  return matchesObject(handler, input.contextOf(handler))
}

/** Chooses the resume handlers at first sight of an object. An object whose creation has yet to begin is not resumed. */
export function withResumes({ volatile }: PlanInput, state: State, matching: readonly PlannedHandler[]): VolatileState {
  if (volatile.resuming) return volatile
  const hasBegun = state.created || Object.values(state.create).some(({ done, work }) => done ?? work?.steps)
  const resumes = volatile.wasListed && (hasBegun || !matching.some(({ kind }) => kind === 'create'))
  return { ...volatile, resuming: resumes ? ofKind(matching, 'resume').map(({ id }) => id) : NONE }
}

/** Brings the records of the create, update and field handlers up to date with the body. */
function alignChanges(input: PlanInput, state: State, matching: readonly PlannedHandler[]): State {
  const { apiVersion } = input.body
  const creators = ofKind(matching, 'create')
  const isCreating = !state.created && creators.some((handler) => !recordOf(state, handler)?.done)

  /** A change that the filters skip becomes the new baseline. Work that has begun waits until they match again. */
  const current = (old: Progress, handler: PlannedHandler): Progress => {
    const progress = unlessOvertaken(input, old)
    if (progress.work || !isOwed(input, progress)) return progress
    const isWanted = matching.includes(handler) && wantsChange(input, handler, progress)
    return isWanted ? progress : newBaseline(input, handler, progress)
  }

  const update = alignEach(input, state, 'update', (old, handler) => {
    if (!old || (isCreating && startsOver(input, state, creators))) return newBaseline(input, handler, old)
    if (!isComparable(input, old, handler)) return replacedBaseline(input, handler, old)
    // A create handler is about to act on the edited value, so a revert to the baseline must still call the update handler.
    if (isCreating) return !old.owed && hasChanged(input, old) ? { ...old, owed: true } : old
    return current(old, handler)
  })
  const field = alignEach(input, state, 'field', (old, handler) => {
    if (old && isComparable(input, old, handler)) return current(old, handler)
    const isNew = old ? old.initial : !state.created
    if (isNew) return current(emptyBaseline(input, handler), handler)
    return old ? replacedBaseline(input, handler, old) : newBaseline(input, handler)
  })

  const aligned = { ...state, object: { ...state.object, apiVersion }, update, field }
  // A create handler whose filters stopped matching midway does not delay the others. It continues when they match again.
  const create = alignEach(input, state, 'create', (progress) =>
    isCreating || progress?.work ? retriedOnEdit(input, progress) : undefined,
  )
  return isCreating ? { ...aligned, create } : { ...aligned, create, created: true, restored: undefined }
}

/** Whether every create handler had failed for good, with nothing finished, on a value that has since been edited. */
function startsOver(input: PlanInput, state: State, creators: readonly PlannedHandler[]): boolean {
  return creators.every((handler) => {
    const work = recordOf(state, handler)?.work
    return work?.failed && !work.steps && work.target !== targetOf(input, [])
  })
}

/** Plans for an object whose spec does not parse. No handler is called, so the object needs no new finalizer. */
export function planInvalid(input: PlanInput, invalid: string): Intent {
  const { handlers, daemons = [], state, volatile } = input
  const blocked = handlers.filter((handler) => matchesIfItCan(input, handler))
  const isHandled = blocked.length > 0
  return {
    blocked,
    isHandled,
    state: isHandled ? { ...state, invalid } : state,
    volatile,
    wanted: daemons.map(({ handler }) => handler),
    needsFinalizer:
      hasUnowned(state) || handlers.some((handler) => handler.needsFinalizer) ? keptFinalizer(input) : false,
  }
}

/** An object on which nothing runs gets no new finalizer, but gets back the one that `kubectl replace` has removed. */
export function keptFinalizer({ hadFinalizer, body }: PlanInput): true | undefined {
  return hadFinalizer && !body.metadata.deletionTimestamp ? true : undefined
}

/** Filters are written for a valid spec, so a filter that throws on an invalid one counts as not matching. */
export function matchesIfItCan(input: PlanInput, handler: PlannedHandler): boolean {
  try {
    return matchesObject(handler, input.contextOf(handler))
  } catch (error) {
    if (input.specProblem === undefined) throw error
    return false
  }
}
