// What a plan is made from, and what it says.

import type { Inventory, StopReason } from '@keelson/contracts'
import type { State, Work } from '@keelson/progress'
import type { Handler, ObjectContext, PendingHandler, PlannedHandler } from '@keelson/registry'
import type { VolatileState } from './volatile.ts'
import type { Snapshot } from './watched.ts'

export interface HandledObject extends Snapshot {
  /** All the handlers of the object's kind, in the order of registration. */
  readonly handlers: readonly PlannedHandler[]
}

export interface RunningDaemon {
  readonly handler: Handler<'daemon'>
  readonly since: number
}

export interface PlanInput extends HandledObject {
  readonly state: State
  readonly volatile: VolatileState
  readonly now: number
  /** What a handler's filters are given. */
  readonly contextOf: (handler: PlannedHandler) => ObjectContext
  /** Why the spec does not fit its schema, if it does not. */
  readonly specProblem?: string
  /** Those that have not ended, and have not been given up on. */
  readonly daemons?: readonly RunningDaemon[]
  /** A call that has outlived its timeout. */
  readonly stuck?: PlannedHandler
  /** The finalizer of the operator that this one replaces. It counts as ours until it is swapped. */
  readonly formerFinalizer?: string
  /** How often something that a level-triggered handler depends on, beside the object, has changed. */
  readonly triggers?: ReadonlyMap<PlannedHandler, number>
  /** The object was deleted with the request to leave its children. */
  readonly isOrphaning?: boolean
}

/** One call of one handler. */
export interface Task<Called extends PlannedHandler = PlannedHandler> extends Snapshot {
  readonly handler: Called
  readonly reason: PlannedHandler['kind']
  /** May hold `NotKept` parts. */
  readonly before: unknown
  readonly after: unknown
  readonly triggers: number
  readonly pending: readonly PendingHandler[]
  /** The unfinished work that this call continues. */
  readonly work: Work | undefined
  /** When the first attempt began. */
  readonly started: number
  /** On demand, since digests are the dearest part of a plan, and most calls end in a success that needs none. */
  readonly identify: () => Required<Pick<Work, 'target' | 'key'>>
}

export type FinalizerAction = 'add' | 'remove' | 'keep'

export interface Plan {
  /** The kind of change handler that has work left, now or later. */
  readonly cause: 'create' | 'update' | 'field' | 'delete' | 'resume' | 'none'
  /** Some handler matches the object. If none does, nothing is written to it but the finalizer's removal. */
  readonly isHandled: boolean
  /** While the spec does not parse: the handlers that it keeps from running. */
  readonly blocked: readonly PlannedHandler[]
  /** The state to store before any task runs. It is the input's own object when nothing needs storing. */
  readonly state: State
  readonly volatile: VolatileState
  /** To be done in the same write. */
  readonly finalizer: FinalizerAction
  /** Set when the finalizer goes although a delete handler has not run. */
  readonly cleanupSkipped: 'override' | 'mismatch' | undefined
  /** The calls that are due, in order. Plan again after each: it changes the state, and maybe the body. */
  readonly tasks: readonly Task[]
  /** The change handlers that are unfinished and not due: they wait for a retry, or have failed for good. */
  readonly waiting: readonly PlannedHandler[]
  /** Those, and the ones that are due, as level-triggered handlers are told of them. */
  readonly pending: readonly PendingHandler[]
  readonly start: readonly Task<Handler<'daemon'>>[]
  readonly stop: readonly { readonly handler: Handler<'daemon'>; readonly reason: StopReason }[]
  /** The sets of children to delete once no task is due: of removed handlers, or of an object that is being deleted. */
  readonly prune: readonly { readonly id: string; readonly children: Inventory }[]
  /** When the earliest waiting handler falls due. */
  readonly requeueAt: number | undefined
}

/** What should become of an object, before the clock says what is due. */
export interface Intent extends Pick<Plan, 'isHandled' | 'state' | 'volatile'> {
  /** The handlers with work left, and the timers and daemons that should be at work. */
  readonly wanted: readonly PlannedHandler[]
  /** Undefined leaves the finalizer as it is. */
  readonly needsFinalizer: boolean | undefined
  readonly cleanupSkipped?: Plan['cleanupSkipped']
  readonly prune?: Plan['prune']
  readonly blocked?: Plan['blocked']
}
