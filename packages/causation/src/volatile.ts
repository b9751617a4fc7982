import { NO_ENTRIES } from '@keelson/progress'
import type { PendingHandler } from '@keelson/registry'
import type { Body } from './watched.ts'

/** What we remember from the last call of a level-triggered handler, to tell when it must be called again. */
export interface LevelCall {
  /** The body that the handler was called on, followed through the writes that need not trigger it. */
  readonly body: Body
  /** When the call ended. */
  readonly at: number
  /** The handler's count in `PlanInput.triggers` at the time of the call. */
  readonly triggers: number
  readonly pending: readonly PendingHandler[]
  /** The time that the handler asked for with `requeueAfter`, or that of its next resync. */
  readonly againAt?: number
  /** `againAt` is the time of a resync. */
  readonly isResync?: boolean
  /** The call succeeded and returned a list of children. */
  readonly isDeclared: boolean
  /** How many calls in a row the operator's own writes have caused. */
  readonly selfTriggered: number
  /** One of the operator's own writes causes the next call. */
  readonly isSelfTriggered?: boolean
  /** The call did not succeed, and its error was not one to ignore. */
  readonly hasFailed: boolean
  /** What the handler's condition says about its failure. */
  readonly failure?: { readonly reason: string; readonly message: string }
  /** Why the handler has said that the object is not ready, if it has. */
  readonly unready?: { readonly reason: string; readonly message: string }
  /** How many calls in a row have thrown a write conflict. */
  readonly conflicts: number
  /** The types of the conditions in the last status that the handler returned. */
  readonly conditionTypes?: readonly string[]
  /** The annotation `<name>/retry` has asked for a call. */
  readonly mustRun?: boolean
}

/**
 * What only the running operator knows of an object. It is never stored, so it costs no write, and each term
 * begins it afresh.
 */
export interface VolatileState {
  /** An id that differs for each term, and so also for each start of the operator. */
  readonly run: string
  /** When the object was first seen. */
  readonly since: number
  /** The object already existed when the term began. */
  readonly wasListed: boolean
  /** The ids of the resume handlers that have yet to succeed. The first plan sets the list. */
  readonly resuming?: readonly string[]
  /** For each timer, the time from which its next interval counts. */
  readonly ticks: Readonly<Record<string, number>>
  /** A digest of the essence as last seen, and when it last changed. It is kept only for timers with `idle`. */
  readonly essence?: { readonly target: string; readonly changedAt: number }
  /** The calls asked for with `requeueAfter`, by `handlerKey`. An edit of the watched value cancels the wait. */
  readonly requeues: Readonly<Record<string, { readonly target: string; readonly at: number }>>
  /** The cleanups that edits keep restarting, by `handlerKey`: how often in a row, and when the next call may begin. */
  readonly restarts: Readonly<Record<string, { readonly count: number; readonly notBefore: number }>>
  /** The ids of the daemons that have returned without being asked to. Only `<name>/retry` or a new term starts them again. */
  readonly ended: readonly string[]
  /** The last call of each level-triggered handler, by `handlerKey`. */
  readonly levels: Readonly<Record<string, LevelCall>>
}

export const NONE: readonly never[] = Object.freeze([])

/** Returns `<kind>/<id>`, which is unique among the handlers of an object. */
export function handlerKey({ kind, id }: { readonly kind: string; readonly id: string }): string {
  return `${kind}/${id}`
}

export function freshVolatile(run: string, since: number, wasListed: boolean): VolatileState {
  return {
    run,
    since,
    wasListed,
    ticks: NO_ENTRIES,
    requeues: NO_ENTRIES,
    restarts: NO_ENTRIES,
    ended: NONE,
    levels: NO_ENTRIES,
    resuming: undefined,
  }
}
