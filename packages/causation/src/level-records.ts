// What level-triggered handlers store: their failures, and the inventories of their children.

import { entryOf, NO_ENTRIES, type State } from '@keelson/progress'
import { type LevelHandler, ofKind } from '@keelson/registry'
import type { HandledObject, Plan } from './plan-types.ts'
import { alignEach, retriedOnEdit } from './records.ts'

/** The record of a generate handler that was removed stays until its children have been pruned. */
export function alignLevels(object: HandledObject, state: State): Pick<State, LevelHandler['kind']> {
  const align = (kind: LevelHandler['kind']): State['status'] =>
    alignEach(object, state, kind, (progress) => retriedOnEdit(object, progress))
  const removed = removedSets(object, state).map(({ id, children }) => [id, { children }] as const)
  return {
    reconcile: align('reconcile'),
    status: align('status'),
    generate: removed.length === 0 ? align('generate') : { ...align('generate'), ...Object.fromEntries(removed) },
  }
}

/** Every set of children that the state has an inventory of. */
export function setsIn({ generate }: State): Plan['prune'] {
  if (generate === NO_ENTRIES) return []
  return Object.entries(generate).flatMap(([id, { children }]) => (children ? { id, children } : []))
}

/** The sets of children whose generate handler is no longer registered. */
export function removedSets({ handlers }: HandledObject, state: State): Plan['prune'] {
  if (state.generate === NO_ENTRIES) return []
  const present = ofKind(handlers, 'generate')
  // `withRenames` gives a renamed handler the same inventory object, so that set is not a removed one.
  return setsIn(state).filter(
    ({ id, children }) =>
      !present.some((handler) => handler.id === id || entryOf(state.generate, handler.id)?.children === children),
  )
}

/** Whether some child has no owner reference, so that only our finalizer can delete it. */
export function hasUnowned(state: State): boolean {
  return setsIn(state).some(({ children }) => children.unowned)
}
