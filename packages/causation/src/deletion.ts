// What an object needs once it is being deleted.

import { isEqual } from '@keelson/diff'
import type { State } from '@keelson/progress'
import { ofKind, type PlannedHandler } from '@keelson/registry'
import { hasChanged, wantsChange } from './baselines.ts'
import { hasUnowned, setsIn } from './level-records.ts'
import { matchesIfItCan, withResumes } from './living.ts'
import { alignEach, alignResumes, recordOf, retriedOnEdit, withRenames, withRetry } from './records.ts'
import type { Intent, Situation } from './situation.ts'

export function whileDeleting(situation: Situation, isHeld: boolean, retry: string | undefined): Intent {
  const { handlers, daemons = [], stuck, specProblem } = situation
  const named = withRenames(situation, situation.state)
  const matches = (handler: PlannedHandler): boolean => matchesIfItCan(situation, handler)
  // Without the finalizer, a cleanup has either ended, or was never promised.
  const cleaners = ofKind(handlers, 'delete').filter((handler) => {
    const { done, owed } = recordOf(named, handler) ?? {}
    return (isHeld || !handler.needsFinalizer) && (done || (owed && handler.outlastsMismatch) || matches(handler))
  })
  const others =
    specProblem === undefined ? handlers.filter((handler) => joinsDeletion(situation, named, handler, isHeld)) : []
  const joining = others.filter(matches)
  const noticed = withResumes(situation, named, joining)
  const first = joining.filter((handler) => handler.kind === 'field' || noticed.resuming?.includes(handler.id))
  const isWaiting = daemons.length > 0 || stuck?.needsFinalizer === true

  const hasChildren = isHeld && hasUnowned(situation.state)
  const isOurs = cleaners.length + first.length > 0 || hasChildren
  if (!isOurs) {
    const cleanupSkipped = ofKind(handlers, 'delete').some((handler) => handler.needsFinalizer) ? 'mismatch' : undefined
    return {
      isOurs,
      state: situation.state,
      local: noticed,
      wanted: [],
      holds: isWaiting ? undefined : false,
      cleanupSkipped,
    }
  }

  const [retried, local] = withRetry(situation, named, noticed, retry)
  const state = {
    ...retried,
    delete: alignEach(situation, retried, 'delete', (progress) => retriedOnEdit(situation, progress)),
    resume: alignResumes(situation, retried),
    // The request to orphan does not stay on the object, so the children are forgotten at once.
    generate: situation.isOrphaning ? {} : situation.state.generate,
  }
  const unfinished = cleaners.filter((handler) => !recordOf(state, handler)?.done)
  // Only a delete handler can hold the object by failing, and an optional one only while it is still retried.
  const isNeeded =
    isWaiting ||
    unfinished.some((handler) => handler.needsFinalizer || !recordOf(state, handler)?.work?.failed) ||
    first.some((handler) => !recordOf(state, handler)?.work)
  // A delete handler may still need the children.
  const prune = isNeeded || !isHeld ? [] : setsIn(state).filter(({ children }) => children.unowned)
  const isCutOff = ofKind(handlers, 'delete').some(
    (handler) => handler.needsFinalizer && !cleaners.includes(handler) && (specProblem ?? recordOf(state, handler)?.work),
  )
  // A daemon could undo the cleanup.
  return {
    isOurs,
    state,
    local,
    wanted: daemons.length > 0 ? [] : [...first, ...unfinished],
    prune,
    cleanupSkipped: isCutOff ? 'mismatch' : undefined,
    holds: isNeeded || prune.length > 0 ? undefined : false,
  }
}

/** A field handler gets one call for a change that it has not begun: deletion abandons unfinished work. */
function joinsDeletion(situation: Situation, state: State, handler: PlannedHandler, isHeld: boolean): boolean {
  if (handler.kind === 'resume') return handler.deleted
  const progress = handler.kind === 'field' && isHeld ? recordOf(state, handler) : undefined
  if (!progress || progress.work || progress.owed || progress.initial) return false
  const isComparable = state.object.apiVersion === situation.body.apiVersion && isEqual(progress.field, handler.field)
  return isComparable && hasChanged(situation, progress) && wantsChange(situation, handler, progress)
}
