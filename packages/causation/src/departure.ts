// Decides what is still owed to an object that has gone, although we had not released it.

import { hasFinalizer } from '@keelson/patch'
import { type Handler, ofKind, type PlannedHandler } from '@keelson/registry'
import { matchesIfItCan } from './active.ts'
import { finalizerOf } from './bookkeeping.ts'
import { shorten } from './failures.ts'
import { setsIn } from './level-records.ts'
import type { Plan, PlanInput } from './plan-types.ts'
import { recordOf, withRenames } from './records.ts'
import type { Snapshot } from './watched.ts'

/** A DELETE request that is in admission may go on for this long before it reaches the storage. */
const RACE_MS = 2 * 60_000

/**
 * Whether the server has deleted an object in spite of our finalizer. It does that if the finalizer lands while the
 * DELETE is in admission. In any other case someone has removed the finalizer, perhaps to keep what we would clean up.
 */
export function wasDeletedInRace(
  { body: { metadata }, operator }: Snapshot,
  finalizerAddedAt: number | undefined,
  now: number,
): boolean {
  const isRecent = finalizerAddedAt !== undefined && now - finalizerAddedAt < RACE_MS
  return isRecent && !metadata.deletionTimestamp && hasFinalizer(metadata.finalizers, finalizerOf(operator))
}

export interface Debts {
  /** The delete handlers that were promised a call, and have not succeeded. */
  readonly handlers: readonly PlannedHandler[]
  /** The sets of children that only we would have deleted. */
  readonly sets: Plan['prune']
}

/** `input` has the object's last body. Nothing is owed to an object that we had never begun to handle. */
export function debtsOf(input: PlanInput): Debts {
  const { body, operator, handlers, hadFinalizer, isOrphaning } = input
  const state = withRenames(input, input.state)
  const wasHandled =
    hadFinalizer ||
    hasFinalizer(body.metadata.finalizers, finalizerOf(operator)) ||
    state.created ||
    Object.keys(state.create).length > 0
  const isOwed = (handler: Handler<'delete'>): boolean => {
    const { done, owed } = recordOf(state, handler) ?? {}
    return handler.needsFinalizer && !done && (owed === true || matchesIfItCan(input, handler))
  }
  return {
    handlers: wasHandled ? ofKind(handlers, 'delete').filter(isOwed) : [],
    sets: isOrphaning ? [] : setsIn(state).filter(({ children }) => children.unowned),
  }
}

/** Lists where the children of these sets are, as in `ConfigMap in shop`. */
export function describePlaces(sets: Plan['prune']): string {
  const places = sets.flatMap(({ children }) =>
    children.kinds.map(({ kind, namespaces }) => (namespaces ? `${kind} in ${namespaces.join(', ')}` : kind)),
  )
  return shorten([...new Set(places)].join('; '))
}
