// Plans for an object that is being deleted.

import { mapValues, type Progress, type State } from '@keelson/progress'
import { ofKind, type PlannedHandler } from '@keelson/registry'
import { matchesIfItCan, withResumes } from './active.ts'
import { hasChanged, isComparable, wantsChange } from './baselines.ts'
import { hasUnowned, setsIn } from './level-records.ts'
import type { Intent, PlanInput } from './plan-types.ts'
import { alignEach, alignResumes, recordOf, retriedOnEdit, withRenames, withRetry } from './records.ts'

export function planDeleting(input: PlanInput, hasOurFinalizer: boolean, retry: string | undefined): Intent {
  const { handlers, daemons = [], stuck, specProblem } = input
  const named = withRenames(input, input.state)
  const matches = (handler: PlannedHandler): boolean => matchesIfItCan(input, handler)
  // If our finalizer is absent, a cleanup that needs it has either ended already or was never promised.
  const cleanups = ofKind(handlers, 'delete').filter((handler) => {
    const { done, owed } = recordOf(named, handler) ?? {}
    return (
      (hasOurFinalizer || !handler.needsFinalizer) && (done || (owed && handler.outlastsMismatch) || matches(handler))
    )
  })
  const others =
    specProblem === undefined ? handlers.filter((handler) => joinsDeletion(input, named, handler, hasOurFinalizer)) : []
  const joining = others.filter(matches)
  const tracked = withResumes(input, named, joining)
  const first = joining.filter((handler) => handler.kind === 'field' || tracked.resuming?.includes(handler.id))
  const isWaiting = daemons.length > 0 || stuck?.needsFinalizer === true

  const hasChildren = hasOurFinalizer && hasUnowned(input.state)
  const isHandled = cleanups.length + first.length > 0 || hasChildren
  if (!isHandled) {
    const cleanupSkipped = ofKind(handlers, 'delete').some((handler) => handler.needsFinalizer) ? 'mismatch' : undefined
    return {
      isHandled,
      state: input.state,
      volatile: tracked,
      wanted: [],
      needsFinalizer: isWaiting ? undefined : false,
      cleanupSkipped,
    }
  }

  const [retried, volatile] = withRetry(input, named, tracked, retry)
  const state = {
    ...retried,
    delete: alignEach(input, retried, 'delete', (progress) => retriedOnEdit(input, progress)),
    resume: alignResumes(input, retried),
    // The garbage collector soon removes the `orphan` finalizer, so the state says at once that no child is ours to delete.
    generate: input.isOrphaning ? mapValues(input.state.generate, withoutDuty) : input.state.generate,
  }
  const unfinished = cleanups.filter((handler) => !recordOf(state, handler)?.done)
  // A failed delete handler keeps the finalizer on the object. An optional one does so only while it is still retried.
  const isNeeded =
    isWaiting ||
    unfinished.some((handler) => handler.needsFinalizer || !recordOf(state, handler)?.work?.failed) ||
    first.some((handler) => !recordOf(state, handler)?.work)
  // A delete handler may still need the children.
  const prune = isNeeded || !hasOurFinalizer ? [] : setsIn(state).filter(({ children }) => children.unowned)
  const isCutOff = ofKind(handlers, 'delete').some(
    (handler) =>
      handler.needsFinalizer && !cleanups.includes(handler) && (specProblem ?? recordOf(state, handler)?.work),
  )
  return {
    isHandled,
    state,
    volatile,
    // A running daemon could undo the cleanup, so the delete handlers wait until it has stopped.
    wanted: daemons.length > 0 ? [] : [...first, ...unfinished],
    prune,
    cleanupSkipped: isCutOff ? 'mismatch' : undefined,
    needsFinalizer: isNeeded || prune.length > 0 ? undefined : false,
  }
}

/**
 * Whether a handler runs before the delete handlers. A resume handler does if it asks to. A field handler gets one call
 * for a change that it has not begun, while work that it has begun is abandoned.
 */
function joinsDeletion(input: PlanInput, state: State, handler: PlannedHandler, hasOurFinalizer: boolean): boolean {
  if (handler.kind === 'resume') return handler.deleted
  const progress = handler.kind === 'field' && hasOurFinalizer ? recordOf(state, handler) : undefined
  if (!progress || progress.work || progress.owed || progress.initial) return false
  return isComparable(input, progress, handler) && hasChanged(input, progress) && wantsChange(input, handler, progress)
}

/** The inventory itself stays, because the delete handlers are shown the children. */
function withoutDuty(progress: Progress): Progress {
  return progress.children?.unowned ? { ...progress, children: { ...progress.children, unowned: undefined } } : progress
}
