// The input and the output of `plan`.

import type { Inventory, StopReason } from '@keelson/contracts'
import type { ConditionUpdate } from '@keelson/patch'
import type { State, Work } from '@keelson/progress'
import type { Handler, ObjectContext, PendingHandler, PlannedHandler, Trigger } from '@keelson/registry'
import type { Fight } from './fights.ts'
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
  /** Converts a timestamp of the API server to the time of `now`, if a test has moved the clock. */
  readonly fromReal?: ((time: number) => number) | undefined
  /** Returns the context that a handler's filters are called with. */
  readonly contextOf: (handler: PlannedHandler) => ObjectContext
  /** The same object in the API version that the state was written for, if that is another and is still served. */
  readonly formerBody?: Snapshot['body']
  /** Why the spec does not fit its schema, or why the object is too large to handle. */
  readonly specProblem?: string
  /** We have seen our finalizer on the object, and have not removed it. */
  readonly hadFinalizer?: boolean
  /** The object's daemons that are running and have not been abandoned. */
  readonly daemons?: readonly RunningDaemon[]
  /**
   * The daemon handlers that must not start yet, because an earlier call is still running: an abandoned one for this
   * object, or one that is being stopped for a deleted object of the same name.
   */
  readonly lingering?: readonly PlannedHandler[]
  /** The handler whose call has outlived its timeout and is still running. */
  readonly stuck?: PlannedHandler
  /** The finalizer of the operator that this one replaces. It counts as ours until it is swapped. */
  readonly formerFinalizer?: string
  /** For each level-triggered handler, how often a child, a related object or `operator.enqueue` has triggered it. */
  readonly triggers?: ReadonlyMap<PlannedHandler, number>
  /** The object was deleted with the request to leave its children. */
  readonly isOrphaning?: boolean
  /** The object no longer exists, and `body` is its last known version. Nobody can edit it any more. */
  readonly isGone?: boolean
  /** Whether a watch is looking out for the object of this `wait.until`, and has not found what it waits for. */
  readonly isFollowing?: (handler: PlannedHandler, id: string) => boolean
  /** The resource has `ready: true`. */
  readonly keepsReady?: boolean
  /** Returns the fight with another writer that keeps a handler's declaration from coming true, if there is one. */
  readonly fightShownBy?: (handler: PlannedHandler) => Fight | undefined
  /** When a fight with another writer next needs a sync. */
  readonly fightsDueAt?: number
}

/** One call of one handler. */
export interface Task<Called extends PlannedHandler = PlannedHandler> extends Snapshot {
  readonly handler: Called
  readonly reason: PlannedHandler['kind']
  /** The old value. Parts of it that were stored only as a digest are `NotKept`. */
  readonly before: unknown
  readonly after: unknown
  /** The handler's count in `PlanInput.triggers` when the call was planned. */
  readonly triggers: number
  readonly pending: readonly PendingHandler[]
  /** The unfinished work that this call continues. */
  readonly work: Work | undefined
  /** When the first attempt began. */
  readonly started: number
  /** For a timer, its interval on this object. */
  readonly interval?: number | undefined
  /** Lists the reasons for the call that the object and its state show. This is done on demand, because it takes a diff. */
  readonly triggeredBy: () => Trigger[]
  /** How many calls in a row lost a race with another writer: a write conflict, or an edit that restarted a cleanup. */
  readonly racesLost: number
  /** The types of the conditions that the handler returned in its last status. */
  readonly conditionTypes: readonly string[] | undefined
  /** For a level-triggered handler, the body as its last call left it. */
  readonly lastBody: Snapshot['body'] | undefined
  /**
   * Returns the digest of the watched value, and the idempotency key. They are computed on demand, because digests are
   * the costliest part of a plan, and a call that succeeds without steps needs neither.
   */
  readonly identify: () => Required<Pick<Work, 'target' | 'key'>>
}

export type FinalizerAction = 'add' | 'remove' | 'keep'

export interface Plan {
  /** The kind of the first change handler that has work left, now or later. */
  readonly cause: 'create' | 'update' | 'field' | 'delete' | 'resume' | 'none'
  /** Some handler matches the object. If none does, the only write to the object is the removal of our finalizer. */
  readonly isHandled: boolean
  /** The state to store before any task runs. It is identical to the input's state when nothing needs storing. */
  readonly state: State
  readonly volatile: VolatileState
  /** What to do with our finalizer, in the same write as the state. */
  readonly finalizer: FinalizerAction
  /** Why the finalizer is removed although a delete handler has not run, if that is so. */
  readonly cleanupSkipped: 'override' | 'mismatch' | undefined
  /** The calls that are due, in order. Plan again after each call, because it changes the state and maybe the body. */
  readonly tasks: readonly Task[]
  /** The change handlers that are unfinished but not due: they wait for a retry, or have failed for good. */
  readonly waiting: readonly PlannedHandler[]
  /** The unfinished change handlers, due or waiting, but for delete handlers. Level-triggered handlers get this list as `pending`. */
  readonly pending: readonly PendingHandler[]
  /** The daemons to start. */
  readonly start: readonly Task<Handler<'daemon'>>[]
  /** The daemons to stop. */
  readonly stop: readonly { readonly handler: Handler<'daemon'>; readonly reason: StopReason }[]
  /** The sets of children to delete once no task is due: those of removed handlers, or of an object in deletion. */
  readonly prune: readonly { readonly id: string; readonly children: Inventory }[]
  /** The conditions that need correcting although their handlers are not due. */
  readonly conditions: readonly ConditionUpdate[]
  /** The entries of `conditions` that report on change handlers, timers and daemons. */
  readonly progressConditions: readonly ConditionUpdate[]
  /** What `Ready` and its companions should say, if that is known. `conditions` includes them unless they are shown. */
  readonly summary: readonly ConditionUpdate[] | undefined
  /** A lasting problem that a person must fix, such as an invalid spec. */
  readonly problem: string | undefined
  /** When the earliest waiting handler falls due. */
  readonly requeueAt: number | undefined
}

/** The first half of a plan: what should become of an object, before the clock says which handlers are due. */
export interface Intent extends Pick<Plan, 'isHandled' | 'state' | 'volatile'> {
  /** The handlers that have work left, and the timers and daemons that should be running. */
  readonly wanted: readonly PlannedHandler[]
  /** Undefined leaves the finalizer as it is. */
  readonly needsFinalizer: boolean | undefined
  readonly cleanupSkipped?: Plan['cleanupSkipped']
  readonly prune?: Plan['prune']
  /** The handlers that an invalid spec keeps from running. */
  readonly blocked?: readonly PlannedHandler[]
}
