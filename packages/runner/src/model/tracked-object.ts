// The little that is remembered about one object, and about the calls made for it.

import type { ChildResult } from '@keelson/apply'
import type { Change } from '@keelson/cache'
import type { VolatileState, Moment, Outcome, OwnPatch, RunningDaemon, Task } from '@keelson/causation'
import type { StopReason } from '@keelson/contracts'
import type { JsonObject, KubeObject, PendingPatch } from '@keelson/patch'
import type { Term } from '@keelson/peering'
import type { State } from '@keelson/progress'
import type { AnyMemo, Handler, PlannedHandler } from '@keelson/registry'
import type { Attempt } from '../invoke/attempt.ts'
import type { Declaration } from '../invoke/declaration.ts'
import type { Body, Part, ObjectKey, SyncContext } from './context.ts'

/** A handler's patch on its way to the server. */
export interface Delivery {
  readonly handler: Handler
  /** Becomes a failure if the server rejects the patch. */
  outcome: Outcome
  patch: PendingPatch | undefined
  /** What a level-triggered handler has returned. It is written after the patch. */
  declared?: Declaration
  /** The writes made for the call so far, in order: its steps, and then its patch. */
  readonly writes: OwnPatch[]
  readonly delivered: Set<Part>
  /** A part whose write failed in a way that leaves open whether it landed. */
  inDoubt?: { readonly part: Part; readonly before: Body; readonly patch: JsonObject }
}

export interface EndedCall {
  readonly task: Task
  readonly outcome: Outcome
  readonly moment: Moment
  readonly duration: number
  /** What the handler threw, for the log. */
  readonly thrown?: unknown
}

/** A call that has ended, and whose effects are not all stored yet. Keeping it is what spares the handler a rerun. */
export interface PendingResult extends Delivery, Omit<EndedCall, 'outcome'> {
  /** With the call's steps, and without its outcome. */
  readonly state: State
}

/** Of the last call of a level-triggered handler. */
interface LevelMemory {
  /** How many calls in a row have thrown a write conflict. */
  readonly conflicts: number
  /** The conditions in the status that it returned. */
  readonly types: readonly string[] | undefined
  /** The children that it holds back. They may still bear the mark of a handler that has been removed. */
  readonly held: readonly ChildResult[] | undefined
}

/** What a restart loses. That can repeat work which was not stored, and no more. */
export interface Memory {
  readonly uid: string
  readonly memo: AnyMemo
  volatile: VolatileState
  unsaved?: PendingResult
  /** Daemons that have ended by themselves, and whose outcomes are not stored yet. */
  readonly endedDaemons: EndedCall[]
  /** The state that we last read or wrote. `state` is set where it holds more than `text`: see `saveBookkeeping`. */
  known?: { readonly text: string; readonly state?: State }
  /** The call in progress, or one that has outlived its timeout. */
  call?: Omit<Attempt, 'ending'> & { readonly task: Task; isOverdue?: boolean }
  /** Changes to the children of the handler that is applying them. Only at its end is it known which were its own. */
  childNews?: { readonly handler: Handler; readonly news: Change<KubeObject>[] }
  levels?: Map<Handler, LevelMemory>
  /** The delete handlers that need no call once the object has gone. The write that ends it stores no state. */
  cleaned?: readonly string[]
  /** How many calls of a cleanup in a row an edit has ended before they stored anything, and when the next may begin. */
  restarts?: { readonly count: number; readonly notBefore: number }
  /** A predecessor's finalizer, or the rest of what it left, has been removed. It is not fought over if it comes back. */
  hasSwapped?: true
  hasSwept?: true
  /** The handlers already called, where a lifecycle spreads one round over several syncs. */
  round?: Set<PlannedHandler>
  /** The body for which the last pass found nothing to do. */
  settledOn?: Body
  /** By the last plan, a handler is failing. */
  isFailing?: boolean
  /** Passes that have failed in a row. */
  failures: number
  /** The last problem logged, so that it is not logged again at every retry. */
  problem?: string
}

export interface Daemon extends RunningDaemon {
  readonly uid: string
  /** It has outlived its stop, and is no longer waited for. */
  readonly isAbandoned: boolean
  /** Resolves when it has ended or been abandoned. */
  readonly over: Promise<void>
  readonly ended: Promise<unknown>
  readonly term: Term
  stop(reason: StopReason): void
  /** Cancels its timers, so that they keep no process alive. */
  forget(): void
}

/** An object that has gone from the watch, and whose optional delete handlers have yet to run. */
export interface Tombstone {
  readonly body: Body
  readonly memory: Memory
  /** Undefined while the server is being asked. */
  wasDeleted?: boolean
}

/** An object and its successor share a slot, so their syncs never overlap. */
export interface TrackedObject extends ObjectKey {
  /** Of the term that the object is served under. Undefined if only an abandoned daemon is left of that. */
  runtime: SyncContext | undefined
  memory: Memory | undefined
  /** The object in the cache came with the first listing. */
  wasListed: boolean
  /** Something other than the body has changed since the last pass began. */
  isStirred: boolean
  stirs?: Map<PlannedHandler, number>
  /** The uid of an object that was seen being deleted with the request to orphan its children. */
  orphaning?: string
  daemons: readonly Daemon[]
  departed: readonly Tombstone[]
}
