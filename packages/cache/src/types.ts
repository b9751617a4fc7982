import type {
  ApiResource,
  Client,
  Clock,
  Logger,
  OwnWrite,
  ResourceRef,
  Selection,
  WatchEvent,
  WatchTuning,
} from '@keelson/contracts'
import type { DeepReadonly, KubeObject } from '@keelson/patch'

/** The options of `createCache`. */
export interface CacheOptions {
  /**
   * The namespaces to watch: names, or patterns such as `'app-*,!*-pr-*'`. Patterns need permission to list and watch
   * Namespaces, and names do not. Default: the whole cluster, with one watch per kind.
   */
  readonly namespaces?: readonly (string | RegExp)[]
  /** The timeouts and page size of all watches. Default: those of the client's `watch`. */
  readonly watching?: WatchTuning
  /** Where a failing watch is reported. Default: the console. */
  readonly logger?: Logger
  /** The source of time and timers, for tests. Default: the system's. */
  readonly clock?: Clock
}

/** Which objects `cache.watch` keeps, and how much of each. */
export interface CollectionOptions<Body> extends Selection {
  /**
   * The namespaces to watch for this collection, or `'all'` for the whole cluster. Default: the cache's `namespaces`.
   */
  readonly namespaces?: CacheOptions['namespaces'] | 'all'
  /** Keeps only the `metadata` of each object. Default: false. */
  readonly metadataOnly?: boolean
  /** Keeps `metadata.managedFields`. By default the cache drops that field, as it is often half of an object's size. */
  readonly managedFields?: boolean
  /**
   * Trims each object before it is cached. The result must keep the name, namespace, uid and resourceVersion. Default:
   * none.
   */
  readonly transform?: (body: Body) => Body
  /**
   * Caches only the objects for which this returns true. If the function starts to give other results for the same
   * objects, call the collection's `relist`. Default: none.
   */
  readonly filter?: (body: Body) => boolean
}

/**
 * A change to one cached object. `before` is undefined for a new object, and `after` is undefined for a removed one. If
 * both are set, they have the same uid.
 */
export interface Change<Body> {
  readonly before: DeepReadonly<Body> | undefined
  readonly after: DeepReadonly<Body> | undefined
}

/** An event as the watch reported it. An object that no longer matches the selector is reported as `DELETED`. */
export interface CacheEvent<Body> extends WatchEvent<DeepReadonly<Body>> {
  readonly initial: boolean
}

/** Whether one watch works, and if not, why. */
export interface WatchHealth {
  readonly resource: string
  /** Undefined for a watch on the whole cluster. */
  readonly namespace: string | undefined
  readonly state: 'starting' | 'watching' | 'failing'
  /** The error message, while the watch is failing. */
  readonly error?: string
  /** Set if a person must fix the failure: RBAC forbids the watch, or the API server does not serve the kind. */
  readonly cause?: 'forbidden' | 'unserved'
}

/** The cached objects of one kind, kept up to date by watches. The objects are frozen, as all readers share them. */
export interface Collection<Body = KubeObject> {
  /** The kind as API discovery describes it. Undefined until the API server serves the kind. */
  readonly resource: ApiResource | undefined
  /**
   * Whether the first list of a namespace has finished. Without a namespace, whether that is true of all watched
   * namespaces. Returns undefined for a namespace that is not watched.
   */
  isListed(namespace?: string): boolean | undefined
  /** Returns one object, or undefined if it does not exist. A namespaced kind needs `namespace`. */
  get(name: string, options?: { readonly namespace?: string }): DeepReadonly<Body> | undefined
  /** Returns all the objects, or those of one namespace. */
  list(options?: { readonly namespace?: string }): DeepReadonly<Body>[]
  /**
   * Adds an index over all present and future objects. `keysOf` returns the keys under which `byIndex` finds an object.
   */
  addIndex(name: string, keysOf: (body: DeepReadonly<Body>) => string | readonly string[] | undefined): void
  /** Returns the objects that an index of `addIndex` has under the key. */
  byIndex(name: string, key: string): DeepReadonly<Body>[]
  /**
   * Calls the listener for each object that is cached now, and then for each change. The indexes are updated before the
   * listener is called. `initial` is true for the objects that are cached now, and for the objects in a watch's first
   * list. Returns a function that unsubscribes.
   */
  subscribe(listener: (change: Change<Body>, initial: boolean) => unknown): () => void
  /**
   * Like `subscribe`, but reports the watch's own events. These include the versions that `subscribe` skips because the
   * cache already shows a later write of ours.
   */
  onEvent(listener: (event: CacheEvent<Body>) => unknown): () => void
  /** Resolves once the API server serves the kind. Rejects if the collection is closed first. */
  resolved(): Promise<ApiResource>
  /** Resolves once every watched namespace has been listed. Rejects if the collection is closed first. */
  synced(): Promise<void>
  /**
   * Makes every watch list again, for a reader that must see everything that has been written so far. Returns a promise
   * for each watch, keyed by the watch's namespace. A promise resolves when the new list has finished, or when the
   * watch is closed.
   */
  relist(): ReadonlyMap<string | undefined, Promise<void>>
  /**
   * Resolves once every watch is either running with no `relist` pending, or has reported a failure. Rejects if the
   * collection is closed first.
   */
  started(): Promise<void>
  /** Returns the state of each watch that fills this collection. */
  health(): WatchHealth[]
  /** Calls back when `health` may have changed. */
  onHealth(listener: () => void): () => void
  /** Stops the watches that no other collection shares. */
  close(): void
}

/** A set of watches, and the objects that they have delivered. */
export interface Cache {
  /** Starts to watch and cache a kind. Collections that ask for the same objects share their watches. */
  watch<Body = KubeObject>(ref: ResourceRef<Body>, options?: CollectionOptions<Body>): Collection<Body>
  /**
   * Waits until the API server serves a kind, without watching the kind. During the wait, `health` reports why the kind
   * is not available, and `onHealth` is called after each attempt.
   */
  lookUp(ref: ResourceRef<unknown>, onHealth?: () => void): Promise<ApiResource>
  /** Returns the state of each watch. */
  health(): WatchHealth[]
  /** Stops all watches. */
  close(): Promise<void>
}

export interface OperatorCache extends Cache {
  /**
   * Updates the cache with the result of a direct read. Writes through the cache's client are recorded automatically.
   */
  record(write: OwnWrite): void
  /** For each watch, how many objects it holds and when the server last sent anything on it. */
  census(): { readonly resource: string; readonly objects: number; readonly heardAt: number | undefined }[]
  /** Returns the resources whose cached objects differ from what `client` lists now. Makes one list per watch. */
  lagging(client: Client): Promise<string[]>
}
