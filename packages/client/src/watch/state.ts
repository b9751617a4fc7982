import type { Query, WatchOptions, WatchState } from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { type KindContext, resourceOf } from '../verbs/kind.ts'
import { connect, type Frame } from './connection.ts'
import type { KnownObjects } from './known.ts'

/** The state of one watch, which lasts across its connections. */
export interface Watcher {
  /** The kind as the caller has named it, and the same with the version that the watch uses now. */
  readonly asked: KindContext
  kind: KindContext
  readonly options: WatchOptions<KubeObject>
  /** Aborts when the watch ends, or when `relist` is called. */
  signal: AbortSignal
  heardAt: number | undefined
  readonly idleTimeout: number
  readonly relistInterval: number
  readonly report: (state: WatchState) => void
  /**
   * False for a watch that started from a given resourceVersion. Such a watch does not know which objects existed at
   * that version, so it has nothing to compare a list with.
   */
  readonly canList: boolean
  known: KnownObjects
  /** The resourceVersion from which to resume. Undefined means that the watch must list first. */
  version: string | undefined
  relistAt: number
  /** Set after a failure or an idle timeout, during which etcd may have been restored to a state before `version`. */
  needsRestoreCheck: boolean
  /** True if the last connection ended by the idle timeout. */
  wasIdle: boolean
  /** True while connections open but are known to deliver nothing, as behind a proxy that buffers responses. */
  isStalled: boolean
  streaming: boolean
  /** The number of failures since the last stable connection. */
  failures: number
}

export async function open(watcher: Watcher, query: Query): Promise<AsyncIterable<Iterable<Frame>>> {
  const { kind, options, idleTimeout, signal } = watcher
  return connect(kind, { resource: await resourceOf(kind, { signal }), options, query, idleTimeout, signal })
}

export function transformed({ options }: Watcher, object: KubeObject): KubeObject {
  return options.transform ? options.transform(object) : object
}

export function passesFilter({ options }: Watcher, object: KubeObject): boolean {
  return options.filter?.(object) ?? true
}
