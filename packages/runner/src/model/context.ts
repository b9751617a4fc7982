// The operator's parts, as the rest of the runner sees them. A function names the parts that it uses with `Pick`.

import type { Collection } from '@keelson/cache'
import type { OperatorCache } from '@keelson/cache/internal'
import type { Lifecycle, Moment, Predecessor } from '@keelson/causation'
import type {
  Client,
  Clock,
  Fence,
  Logger,
  LogLevel,
  Meter,
  Named,
  ResourceClient,
  ResourceSelector,
  Signer,
  SubresourceClient,
} from '@keelson/contracts'
import type { Term } from '@keelson/peering'
import type { StorageFactory } from '@keelson/progress'
import type { AnyMemo, Handler } from '@keelson/registry'
import type { EventRecorder } from '@keelson/telemetry'
import type { ServedKind } from './served-kind.ts'

/** The options that say how objects are handled, and the operator's sources of time and chance. */
export interface OperatorConfig {
  readonly name: string
  readonly clock: Clock
  /** Returns a number from 0 to 1, for jitter. */
  readonly random: () => number
  /** Returns an id that no other term of any replica has had. */
  readonly newRunId: () => string
  readonly logger: Logger
  readonly memo: AnyMemo
  readonly lifecycle: Lifecycle
  readonly storage: StorageFactory
  readonly digestKey: string | undefined
  /** Undefined without the option `signing`. */
  readonly signer: Signer | undefined
  /** The user's option `redact`, wrapped so that it never throws. */
  readonly redact: (text: string) => string
  readonly onRestore: 'create' | 'adopt'
  readonly migrate: Predecessor | undefined
  /** Handlers' log lines from this level up are posted as Events. */
  readonly eventsFromLogs: LogLevel | undefined
}

/** The parts of an operator that is connected to a cluster. A standby replica has these too. */
export interface OperatorContext extends OperatorConfig {
  readonly client: Client
  readonly cache: OperatorCache
  /** The operator serves all namespaces. */
  readonly isClusterWide: boolean
  /** The watches that handlers may read through their `cache`. */
  readonly readable: ReadonlySet<ReadableWatch>
  readonly events: EventRecorder | undefined
  readonly meter: Meter | undefined
  /** Whether this replica needs to cache an object. Undefined without shards, when it caches all. */
  readonly keeps: ((object: Named) => boolean) | undefined
  /** Aborts when the operator begins to stop. */
  readonly stopping: AbortSignal
}

/** The parts for one term. `stopping` also aborts when the term ends, and `client` writes only until the fence closes. */
export interface LeaderContext extends OperatorContext {
  readonly term: Term
  readonly fence: Fence
  /** The fenced client for the runner's own writes. Handlers must not get it, because its answers are shared with the cache. */
  readonly ownClient: Client
  /** Returns the fenced clients for a kind's objects and for their `/status`. */
  readonly endpointsOf: (kind: ServedKind) => { readonly object: ResourceClient; readonly status: SubresourceClient }
  /** An id that differs for each term. */
  readonly run: string
}

export interface ReadableWatch {
  readonly objects: Collection
  /** The selector as it was written, for when discovery has not found the kind. */
  readonly selector: ResourceSelector
  /** The handler whose option `watches` asked for the watch, if any. */
  readonly owner?: Handler
  /** The watch hides some objects, or parts of them. Only its owner may read it. */
  readonly isNarrowed: boolean
}

/** The parts needed to log an outcome, count it and post an Event about it. */
export type Reporting = Pick<OperatorContext, 'name' | 'logger' | 'events' | 'meter' | 'redact'>

/** The parts needed to write to an object, to retry the write, and to report its failure. */
export type Writing = Reporting &
  Pick<LeaderContext, 'client' | 'cache' | 'endpointsOf' | 'clock' | 'random' | 'digestKey' | 'migrate'>

/** The parts needed to call a handler, and to write what it asks for. */
export type Calling = Writing & Pick<LeaderContext, 'readable' | 'eventsFromLogs' | 'stopping' | 'fence' | 'term'>

export function momentOf({ clock, random }: Pick<OperatorConfig, 'clock' | 'random'>): Moment {
  return { now: clock.now(), random: random() }
}

/** Whether the term has ended. The fence is asked, because its timer may not have fired yet after a stall of the process. */
export function isOver({ fence, stopping }: Pick<LeaderContext, 'fence' | 'stopping'>): boolean {
  fence.check()
  return stopping.aborted
}
