// What level-triggered handlers store: their failures, and the inventories of their children.

import { entryOf, NO_ENTRIES, type State } from '@keelson/progress'
import { type LevelHandler, ofKind } from '@keelson/registry'
import { alignEach, retriedOnEdit } from './records.ts'
import type { Plan, Scene } from './situation.ts'

/** The record of a generating handler that is gone stays until its children have been pruned. */
export function alignLevels(scene: Scene, state: State): Pick<State, LevelHandler['kind']> {
  const align = (kind: LevelHandler['kind']): State['status'] =>
    alignEach(scene, state, kind, (progress) => retriedOnEdit(scene, progress))
  const removed = removedSets(scene, state).map(({ id, children }) => [id, { children }] as const)
  return {
    reconcile: align('reconcile'),
    status: align('status'),
    generate: removed.length === 0 ? align('generate') : { ...align('generate'), ...Object.fromEntries(removed) },
  }
}

export function setsIn({ generate }: State): Plan['prune'] {
  if (generate === NO_ENTRIES) return []
  return Object.entries(generate).flatMap(([id, { children }]) => (children ? { id, children } : []))
}

export function removedSets({ handlers }: Scene, state: State): Plan['prune'] {
  if (state.generate === NO_ENTRIES) return []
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
