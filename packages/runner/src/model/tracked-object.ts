// The item in the work queue: one name in one kind.

import type { MemberSource } from '@keelson/apply/internal'
import { freshVolatile } from '@keelson/causation'
import type { ApiResource, Named } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import type { PlannedHandler, Trigger } from '@keelson/registry'
import type { Limiter } from '../queue/limiter.ts'
import type { ActiveCall } from './call-tracker.ts'
import type { LeaderContext } from './context.ts'
import { createInstance, type ObjectInstance } from './object-instance.ts'
import { RunningDaemons } from './running-daemons.ts'
import { type Body, bodyIn, type ObjectKey, type ServedKind } from './served-kind.ts'
import { Tombstones } from './tombstones.ts'

/** The parts that a sync uses: those of its term, and those of its controller. */
export interface SyncContext extends LeaderContext {
  readonly limiter: Limiter<TrackedObject>
  /** Asks for a sync, although the body may not have changed. */
  readonly enqueue: (object: TrackedObject) => void
  /** Lists children from the controller's watches. */
  readonly members: MemberSource
  readonly watchObject: WatchObject
}

const MAX_CAUSES = 10

/** Watches one object for a `wait.until`, until `stop` is called. Rejects if the kind cannot be watched. */
export type WatchObject = (
  resource: ApiResource,
  object: Named,
  onChange: (body: Body | undefined) => void,
) => Promise<{ readonly body: Body | undefined; readonly stop: () => void }>

/** An object and a later one of the same name share a `TrackedObject`, so that their syncs never overlap. */
export class TrackedObject implements ObjectKey {
  readonly kind: ServedKind
  readonly namespace: string | undefined
  readonly name: string
  readonly daemons = new RunningDaemons()
  readonly tombstones = new Tombstones()
  #context: SyncContext | undefined
  #instance: ObjectInstance | undefined
  #wasListed = false
  #isDirty = false
  #settledOn: Body | undefined
  #restsOn: Body | undefined
  #triggers: ReadonlyMap<PlannedHandler, number> | undefined
  #causes: Map<PlannedHandler, Trigger[]> | undefined
  #orphaningUid: string | undefined
  #unfinishedRound: ReadonlySet<PlannedHandler> | undefined

  constructor({ kind, namespace, name }: ObjectKey) {
    this.kind = kind
    this.namespace = namespace
    this.name = name
  }

  /** The context of the term that the object is served under. Undefined if only an abandoned daemon is left of that term. */
  get context(): SyncContext | undefined {
    return this.#context
  }

  get instance(): ObjectInstance | undefined {
    return this.#instance
  }

  /** For each level-triggered handler, how often something other than the object's body has triggered it. */
  get triggers(): ReadonlyMap<PlannedHandler, number> | undefined {
    return this.#triggers
  }

  /** The last sync found nothing to do, and nothing has happened since. */
  get isSettled(): boolean {
    const isQuiet = !this.#isDirty && this.tombstones.all.length === 0
    return isQuiet && this.#settledOn !== undefined && this.#settledOn === bodyIn(this)
  }

  /** The last sync has seen all that has happened. It has settled, or it waits for a time or for its turn. */
  get isCaughtUp(): boolean {
    const isQuiet = !this.#isDirty && this.tombstones.all.length === 0
    return this.isSettled || (isQuiet && this.#restsOn !== undefined && this.#restsOn === bodyIn(this))
  }

  /** The calls in progress, including those for deleted objects of this name. */
  get activeCalls(): ActiveCall[] {
    return [this.#instance, ...this.tombstones.all.map(({ instance }) => instance)].flatMap(
      (instance) => instance?.calls.active ?? [],
    )
  }

  /** A call or a daemon is running, or a cleanup is still to come. */
  get isBusy(): boolean {
    return this.daemons.all.length + this.tombstones.all.length > 0 || this.#instance?.calls.active !== undefined
  }

  serveUnder(context: SyncContext): void {
    this.#context = context
  }

  /** Forgets all that belongs to the term. The daemons stay, because an abandoned one may still be running. */
  leaveTerm(): void {
    this.#context = undefined
    this.#triggers = undefined
    this.#causes = undefined
    this.tombstones.clear()
    this.#forgetInstance()
  }

  /** Records that an object has appeared under this name. `wasListed` says that it existed before the term began. */
  noteAdded(wasListed: boolean): void {
    this.#wasListed = wasListed
  }

  /** Records a deletion that orphans the children. The `orphan` finalizer, which shows that, is soon removed. */
  noteOrphaning(uid: string): void {
    this.#orphaningUid = uid
  }

  isOrphaning(uid: string): boolean {
    return this.#orphaningUid === uid
  }

  /** Records that something other than the body has changed, so that the next sync plans again. */
  markDirty(): void {
    this.#isDirty = true
  }

  /** Makes a level-triggered handler due at the next sync. */
  trigger(handler: PlannedHandler, cause: Trigger): void {
    const causes = this.#causes?.get(handler) ?? []
    if (causes.length < MAX_CAUSES && !causes.some((other) => isEqual(other, cause)))
      (this.#causes ??= new Map()).set(handler, [...causes, cause])
    this.#triggers = new Map(this.#triggers).set(handler, (this.#triggers?.get(handler) ?? 0) + 1)
  }

  /** Returns what has triggered the handler since its last call, other than the object's own body, and forgets that. */
  takeCauses(handler: PlannedHandler): readonly Trigger[] {
    const causes = this.#causes?.get(handler) ?? []
    if (this.#causes?.delete(handler) && this.#causes.size === 0) this.#causes = undefined
    return causes
  }

  /** Returns the instance with this uid. If there is none, it returns a new one, which it does not keep. */
  instanceFor(uid: string, { run, clock }: Pick<LeaderContext, 'run' | 'clock'>): ObjectInstance {
    if (this.#instance?.uid === uid) return this.#instance
    return createInstance(this.kind, uid, freshVolatile(run, clock.now(), this.#wasListed))
  }

  /** Begins a sync. Returns the instance to work on, or undefined if there is nothing to do. */
  beginSync(context: Pick<LeaderContext, 'run' | 'clock'>): ObjectInstance | undefined {
    const uid = bodyIn(this)?.metadata.uid
    if (uid !== undefined && uid !== this.#instance?.uid) {
      this.#forgetInstance()
      this.#instance = this.instanceFor(uid, context)
    }
    if (this.isSettled) return undefined
    this.#isDirty = false
    this.#settledOn = undefined
    this.#restsOn = undefined
    return this.#instance
  }

  settleOn(body: Body): void {
    this.#settledOn = body
  }

  restOn(body: Body): void {
    this.#restsOn = body
  }

  /** Keeps the handlers already called, when the option `lifecycle` spreads one round over several syncs. */
  suspendRound(called: ReadonlySet<PlannedHandler> | undefined): void {
    this.#unfinishedRound = called
  }

  resumeRound(): ReadonlySet<PlannedHandler> | undefined {
    const called = this.#unfinishedRound
    this.#unfinishedRound = undefined
    return called
  }

  /** Forgets an object that has left the cache. A stuck call stays known, in case the object comes back into the selector. */
  noteGone(): void {
    this.#instance?.calls.dropPending()
    if (!this.#instance?.calls.active) this.#forgetInstance()
  }

  #forgetInstance(): void {
    this.#instance?.followed.retain()
    this.#instance = undefined
    this.#settledOn = undefined
    this.#restsOn = undefined
    this.#unfinishedRound = undefined
  }
}
