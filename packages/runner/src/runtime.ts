// What everything here works on: the operator's parts, a served kind, and the little that is remembered about one object.

import { createHash } from 'node:crypto'
import type { MemberSource } from '@keelson/apply'
import type { Cache, Change, Collection } from '@keelson/cache'
import type {
  Lifecycle,
  Local,
  Moment,
  Outcome,
  OwnPatch,
  Predecessor,
  RunningDaemon,
  Scene,
  Task,
} from '@keelson/causation'
import type {
  ApiResource,
  Client,
  Clock,
  Logger,
  LogLevel,
  ResourceClient,
  StopReason,
  TypedResource,
} from '@keelson/contracts'
import type { DeepReadonly, JsonObject, KubeObject, PendingPatch } from '@keelson/patch'
import type { State, StateStorage, StorageFactory } from '@keelson/progress'
import type { AnyMemo, CacheReader, Handler, PlannedHandler } from '@keelson/registry'
import type { EventRecorder } from '@keelson/telemetry'
import type { Attempt } from './calls/attempt.ts'
import type { Readable } from './calls/reader.ts'
import type { Declaration } from './levels/declaration.ts'
import type { Limiter } from './limiter.ts'

export type Body = DeepReadonly<KubeObject>

export type Part = 'object' | 'status'

/** The options that say how objects are handled. */
export interface Conduct {
  readonly name: string
  readonly clock: Clock
  readonly logger: Logger
  readonly memo: AnyMemo
  readonly lifecycle: Lifecycle
  readonly storage: StorageFactory
  readonly digestKey: string | undefined
  readonly onRestore: 'create' | 'adopt'
  readonly migrate: Predecessor | undefined
  /** Handlers' log lines from this level up are posted as Events. */
  readonly eventsFromLogs: LogLevel | undefined
}

export interface Services extends Conduct {
  readonly client: Client
  readonly cache: Cache
  /** It serves all namespaces. */
  readonly isClusterWide: boolean
  /** The watches that handlers may read, and what they read them through. */
  readonly readable: Set<Readable>
  readonly reader: CacheReader
  readonly events: EventRecorder | undefined
  /** Aborts when the operator begins to stop. */
  readonly stopping: AbortSignal
}

export interface Runtime extends Services {
  /** Differs for each start. */
  readonly run: string
  readonly limiter: Limiter<Slot>
  /** Asks for a pass, though the body may not have changed. */
  readonly wake: (slot: Slot) => void
  /** Makes a level-triggered handler due. */
  readonly stir: (slot: Slot, handler: PlannedHandler) => void
  readonly members: MemberSource
}

export interface ServedKind {
  readonly resource: ApiResource
  readonly api: ResourceClient
  readonly objects: Collection
  /** The server filters the watch by labels, so an object that goes from it may still exist. */
  readonly isSelected: boolean
  readonly handlers: readonly PlannedHandler[]
  readonly eventHandlers: readonly Handler<'event'>[]
  readonly indexes: readonly Handler<'index'>[]
  /** The distinct schemas that `handlers` were registered with. */
  readonly schemas: readonly TypedResource[]
  readonly storage: StateStorage
  /** Where an earlier release may have kept the state. */
  readonly formerStorages: readonly StateStorage[]
  /** By uid. */
  readonly memos: Map<string, AnyMemo>
  /** The warnings already given about fields that the server does not keep. */
  readonly warned: Set<string>
}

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
export interface Unsaved extends Delivery, Omit<EndedCall, 'outcome'> {
  /** With the call's steps, and without its outcome. */
  readonly state: State
}

/** What a restart loses. That can repeat work which was not stored, and no more. */
export interface Memory {
  readonly uid: string
  readonly memo: AnyMemo
  local: Local
  unsaved?: Unsaved
  /** Daemons that have ended by themselves, and whose outcomes are not stored yet. */
  readonly endedDaemons: EndedCall[]
  /** The state that we last read or wrote. `state` is set where it holds more than `text`: see `saveBookkeeping`. */
  known?: { readonly text: string; readonly state?: State }
  /** The call in progress, or one that has outlived its timeout. */
  call?: Attempt & { readonly task: Task }
  /** Changes to the children of the handler that is applying them. Only at its end is it known which were its own. */
  childNews?: { readonly handler: Handler; readonly news: Change<KubeObject>[] }
  /** How many calls of level-triggered handlers in a row have thrown a write conflict. */
  conflicts?: number
  /** The delete handlers that need no call once the object has gone. The write that ends it stores no state. */
  cleaned?: readonly string[]
  /** A predecessor's finalizer, or the rest of what it left, has been removed. It is not fought over if it comes back. */
  hasSwapped?: true
  hasSwept?: true
  /** The handlers already called, where a lifecycle spreads one round over several passes. */
  round?: Set<PlannedHandler>
  /** The body for which the last pass found nothing to do. */
  settledOn?: Body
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
  stop(reason: StopReason): void
  /** Cancels its timers, so that they keep no process alive. */
  forget(): void
}

/** An object that has gone from the watch, and whose optional delete handlers have yet to run. */
export interface Departure {
  readonly body: Body
  readonly memory: Memory
  /** Undefined while the server is being asked. */
  wasDeleted?: boolean
}

/** A name in a kind. */
export interface Place {
  readonly kind: ServedKind
  readonly namespace: string | undefined
  readonly name: string
}

/** An object and its successor share a slot, so their passes never overlap. */
export interface Slot extends Place {
  memory: Memory | undefined
  /** The object in the cache came with the first listing. */
  wasListed: boolean
  /** Something other than the body has changed since the last pass began. */
  isStirred: boolean
  stirs?: Map<PlannedHandler, number>
  /** The uid of an object that was seen being deleted with the request to orphan its children. */
  orphaning?: string
  daemons: readonly Daemon[]
  departed: readonly Departure[]
}

/** The freshest known body, which is never older than our own last write. With a uid, only that object will do. */
export function bodyIn({ kind, name, namespace }: Place, uid?: string): Body | undefined {
  const body = kind.objects.get(name, { namespace })
  return uid === undefined || body?.metadata.uid === uid ? body : undefined
}

export function placeOf(kind: ServedKind, { metadata: { namespace, name } }: Body): Place {
  return { kind, namespace, name }
}

export function sceneOf({ name, digestKey }: Conduct, { handlers }: ServedKind, body: Body): Scene {
  return { operator: name, digestKey, handlers, body }
}

export function labelOf({ kind, namespace, name }: Place): string {
  return `${kind.resource.kind} ${namespace ? `${namespace}/` : ''}${name}`
}

export function loggerFor({ logger }: Conduct, place: Place, handler?: Handler): Logger {
  return logger.child(handler ? { object: labelOf(place), handler: handler.id } : { object: labelOf(place) })
}

/** The server takes at most 128 bytes. */
export function fieldManagerOf(text: string): string {
  if (Buffer.byteLength(text) <= 128) return text
  return `${text.slice(0, 28).toWellFormed()}-${createHash('sha256').update(text).digest('hex').slice(0, 16)}`
}
