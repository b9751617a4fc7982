// What everything here works on: the operator's parts, and a served kind.

import type { MemberSource } from '@keelson/apply/internal'
import type { Collection } from '@keelson/cache'
import type { OperatorCache } from '@keelson/cache/internal'
import type { Lifecycle, Predecessor, HandledObject } from '@keelson/causation'
import type {
  ApiResource,
  Client,
  Clock,
  Fence,
  Logger,
  LogLevel,
  Meter,
  Named,
  QueueName,
  ResourceClient,
  SubresourceClient,
  TypedResource,
} from '@keelson/contracts'
import type { DeepReadonly, KubeObject } from '@keelson/patch'
import type { Term } from '@keelson/peering'
import type { StateStorage, StorageFactory } from '@keelson/progress'
import type { AnyMemo, Handler, PlannedHandler } from '@keelson/registry'
import type { EventRecorder } from '@keelson/telemetry'
import type { ReadableWatch } from '../invoke/cache-reader.ts'
import type { Limiter } from '../queue/limiter.ts'
import type { TrackedObject } from './tracked-object.ts'

export type Body = DeepReadonly<KubeObject>

export type Part = 'object' | 'status'

interface Writers {
  readonly object: ResourceClient
  readonly status: SubresourceClient
}

/** The options that say how objects are handled. */
export interface OperatorConfig {
  readonly name: string
  readonly clock: Clock
  readonly logger: Logger
  readonly memo: AnyMemo
  readonly lifecycle: Lifecycle
  readonly storage: StorageFactory
  readonly digestKey: string | undefined
  /** The user's option of that name. It never throws. */
  readonly redact: (text: string) => string
  readonly onRestore: 'create' | 'adopt'
  readonly migrate: Predecessor | undefined
  /** Handlers' log lines from this level up are posted as Events. */
  readonly eventsFromLogs: LogLevel | undefined
}

export interface OperatorContext extends OperatorConfig {
  readonly client: Client
  readonly cache: OperatorCache
  /** It serves all namespaces. */
  readonly isClusterWide: boolean
  /** The watches that handlers may read. */
  readonly readable: Set<ReadableWatch>
  readonly events: EventRecorder | undefined
  readonly meter: Meter | undefined
  /** With shards: whether this replica needs an object's body. */
  readonly keeps: ((object: Named) => boolean) | undefined
  /** Aborts when the operator begins to stop. */
  readonly stopping: AbortSignal
}

/** The context for one term. `stopping` also aborts when that ends, and `client` writes only until the fence closes. */
export interface LeaderContext extends OperatorContext {
  readonly term: Term
  readonly fence: Fence
  readonly writers: WeakMap<ServedKind, Writers>
  /** Differs for each term. */
  readonly run: string
}

export interface SyncContext extends LeaderContext {
  readonly limiter: Limiter<TrackedObject>
  /** Asks for a pass, though the body may not have changed. */
  readonly wake: (slot: TrackedObject) => void
  /** Makes a level-triggered handler due. */
  readonly stir: (slot: TrackedObject, handler: PlannedHandler) => void
  readonly members: MemberSource
}

export interface ServedKind {
  readonly resource: ApiResource
  /** For reading. A write must go through a leader's client. */
  readonly api: Pick<ResourceClient, 'describe' | 'find' | 'list' | 'iterate'>
  readonly objects: Collection
  /** The server filters the watch by labels, so an object that goes from it may still exist. */
  readonly isSelected: boolean
  /** The cache holds only the objects of this replica's shards. */
  readonly isSharded: boolean
  /** As the metrics name them. */
  readonly queues: Readonly<Record<'syncs' | 'events', QueueName>>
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

/** A name in a kind. */
export interface ObjectKey {
  readonly kind: ServedKind
  readonly namespace: string | undefined
  readonly name: string
}

/** The freshest known body, which is never older than our own last write. With a uid, only that object will do. */
export function bodyIn({ kind, name, namespace }: ObjectKey, uid?: string): Body | undefined {
  const body = kind.objects.get(name, { namespace })
  return uid === undefined || body?.metadata.uid === uid ? body : undefined
}

export function writerFor({ client, writers }: LeaderContext, kind: ServedKind): Writers {
  const known = writers.get(kind)
  if (known) return known
  const object = client.resource({ apiVersion: kind.resource.apiVersion, plural: kind.resource.plural })
  const made = { object, status: object.subresource('status') }
  writers.set(kind, made)
  return made
}

export function objectKeyOf(kind: ServedKind, { metadata: { namespace, name } }: Body): ObjectKey {
  return { kind, namespace, name }
}

export function handledObjectOf(
  { name, digestKey }: OperatorConfig,
  { handlers }: ServedKind,
  body: Body,
): HandledObject {
  return { operator: name, digestKey, handlers, body }
}

export function labelOf({ kind, namespace, name }: ObjectKey): string {
  return `${kind.resource.kind} ${namespace ? `${namespace}/` : ''}${name}`
}

export function loggerFor({ logger }: OperatorConfig, key: ObjectKey, handler?: Handler): Logger {
  return logger.child(handler ? { object: labelOf(key), handler: handler.id } : { object: labelOf(key) })
}

/** Whether the term has ended. After a stall of the process, only asking the fence tells. */
export function isOver({ fence, stopping }: LeaderContext): boolean {
  fence.check()
  return stopping.aborted
}
