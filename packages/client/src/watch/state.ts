import type { Query, WatchOptions, WatchState } from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { type Kind, resourceOf } from '../verbs/kind.ts'
import { connect, type Frame } from './connection.ts'
import type { Known } from './known.ts'

export interface Watcher {
  readonly kind: Kind
  readonly options: WatchOptions<KubeObject>
  /** Aborts when the watch ends, or is to list again. */
  signal: AbortSignal
  heardAt: number | undefined
  readonly idleTimeout: number
  readonly relistInterval: number
  readonly report: (state: WatchState) => void
  /** False for a watch from a given version, which does not know the objects as they were then. */
  readonly canList: boolean
  known: Known
  /** Our place in the server's history. Undefined: list. */
  version: string | undefined
  relistAt: number
  /** Set after a break or a silence, when the server may have been restored to a time before `version`. */
  suspect: boolean
  /** The last connection timed out in silence. */
  wasSilent: boolean
  /** Connections open, but are known to carry nothing. */
  isMute: boolean
  streaming: boolean
  /** Failures since the last connection that held. */
  failures: number
}

export async function open(watcher: Watcher, query: Query): Promise<AsyncIterable<Frame>> {
  const { kind, options, idleTimeout, signal } = watcher
  return connect(kind, { resource: await resourceOf(kind, { signal }), options, query, idleTimeout, signal })
}

export function trimmed({ options }: Watcher, object: KubeObject): KubeObject {
  return options.transform ? options.transform(object) : object
}

export function isWanted({ options }: Watcher, object: KubeObject): boolean {
  return options.filter?.(object) ?? true
}
