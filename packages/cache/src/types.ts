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

export interface CacheOptions {
  /**
   * Names, or patterns such as `'app-*,!*-pr-*'`. Default: the whole cluster, in one watch per kind.
   * Only patterns need permission to list and watch namespaces.
   */
  readonly namespaces?: readonly (string | RegExp)[]
  readonly watching?: WatchTuning
  readonly logger?: Logger
  readonly clock?: Clock
}

export interface CollectionOptions<Body> extends Selection {
  /** In place of the cache's. */
  readonly namespaces?: CacheOptions['namespaces'] | 'all'
  readonly metadataOnly?: boolean
  /** Keeps `metadata.managedFields`, which is often half of an object. */
  readonly managedFields?: boolean
  /** Trims each object before it is kept. Name, namespace, uid and resourceVersion must survive. */
  readonly transform?: (body: Body) => Body
  /** Keeps only these objects. If its verdicts change, call `relist`. */
  readonly filter?: (body: Body) => boolean
}

/** `before` is undefined for a new object, `after` for one that has gone. Both have the same uid. */
export interface Change<Body> {
  readonly before: DeepReadonly<Body> | undefined
  readonly after: DeepReadonly<Body> | undefined
}

/** An event as the watch reported it. An object that leaves the selector is also `DELETED`. */
export interface CacheEvent<Body> extends WatchEvent<DeepReadonly<Body>> {
  readonly initial: boolean
}

export interface WatchHealth {
  readonly resource: string
  /** Undefined for a watch on the whole cluster. */
  readonly namespace: string | undefined
  readonly state: 'starting' | 'watching' | 'failing'
  /** Why it is failing. */
  readonly error?: string
  /** Set if only a person can mend that. */
  readonly cause?: 'forbidden' | 'unserved'
}

/** The objects of one kind, kept current. They are shared and frozen. */
export interface Collection<Body = KubeObject> {
  /** Undefined until the server serves the kind. */
  readonly resource: ApiResource | undefined
  /** Whether a namespace, or with none every watched one, has been listed. Undefined if it is not watched. */
  isListed(namespace?: string): boolean | undefined
  get(name: string, options?: { readonly namespace?: string }): DeepReadonly<Body> | undefined
  list(options?: { readonly namespace?: string }): DeepReadonly<Body>[]
  /** Indexes the objects, present and future, by the keys that `keysOf` gives for each. */
  addIndex(name: string, keysOf: (body: DeepReadonly<Body>) => string | readonly string[] | undefined): void
  byIndex(name: string, key: string): DeepReadonly<Body>[]
  /**
   * Reports the objects held now, and then each change, after the indexes have taken it in.
   * `initial` is true for those, and for all that a watch's first listing brings.
   */
  subscribe(listener: (change: Change<Body>, initial: boolean) => unknown): () => void
  /** The same for the watch's own events. These include versions that `subscribe` skips when our writes are ahead. */
  onEvent(listener: (event: CacheEvent<Body>) => unknown): () => void
  /** Resolves once the server serves the kind. These three reject if the collection is closed first. */
  resolved(): Promise<ApiResource>
  /** Resolves once every namespace has been listed. */
  synced(): Promise<void>
  /**
   * Lists again, for a reader that must see all that has been written until now. Gives, for each watch by its namespace,
   * the wait for that. It also ends if the watch is closed.
   */
  relist(): ReadonlyMap<string | undefined, Promise<void>>
  /** Resolves once every watch is either running, with no `relist` pending, or has reported why not. */
  started(): Promise<void>
  health(): WatchHealth[]
  /** Calls back when `health` may have changed. */
  onHealth(listener: () => void): () => void
  close(): void
}

export interface Cache {
  /** Starts keeping a kind. Collections that ask for the same objects share their watches. */
  watch<Body = KubeObject>(ref: ResourceRef<Body>, options?: CollectionOptions<Body>): Collection<Body>
  /** Waits until the server serves a kind. Meanwhile `health` says why not, and `onHealth` is called after each try. */
  lookUp(ref: ResourceRef<unknown>, onHealth?: () => void): Promise<ApiResource>
  health(): WatchHealth[]
  close(): Promise<void>
}

export interface OperatorCache extends Cache {
  /** Takes in what a direct read has shown. Writes through the cache's client are taken in without this. */
  record(news: OwnWrite): void
  /** For each watch, how many objects it holds and when the server last sent anything on it. */
  census(): { readonly resource: string; readonly objects: number; readonly heardAt: number | undefined }[]
  /** The watches that have not yet shown all that this client can list now. It costs a listing for each. */
  lagging(client: Client): Promise<string[]>
}
