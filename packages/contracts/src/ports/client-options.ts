import type { ApiResource } from '../kube/resources.ts'
import type { Duration } from '../util/duration.ts'

export interface RequestOptions {
  /** Aborting this signal cancels the call, which then rejects with the signal's reason. Default: none. */
  readonly signal?: AbortSignal
  /**
   * The deadline for the whole call, including retries. For a list, the deadline applies to each page.
   * Default: the client's `timeout`, which is one minute unless configured.
   */
  readonly timeout?: Duration
}

export interface ScopedOptions extends RequestOptions {
  /**
   * The namespace of the object. Default: the `metadata.namespace` of the body that is passed. A list or watch without
   * a namespace covers all namespaces. Ignored for cluster-scoped kinds.
   */
  readonly namespace?: string
}

export interface GetOptions extends ScopedOptions {
  /** Accepts an answer that is not older than this version. Default: the newest. */
  readonly resourceVersion?: string
  /** Fetches only the `metadata` of each object. Default: false. */
  readonly metadataOnly?: boolean
}

export interface Selection {
  /**
   * A selector string such as `'tier in (a,b),!canary'`, or a map of labels that must all be equal. Default: all
   * objects.
   */
  readonly labelSelector?: string | Readonly<Record<string, string>>
  /** A selector such as `'status.phase=Running'`. Default: all objects. */
  readonly fieldSelector?: string
}

export interface ListOptions extends GetOptions, Selection {
  /**
   * Fetches a single page of at most this many objects. Pass its `metadata.continue` as `continue` for the next page.
   * Default: all pages.
   */
  readonly limit?: number
  /** The `metadata.continue` of the previous page. Default: the first page. */
  readonly continue?: string
  /** How `resourceVersion` is meant. Default: the API server's rule. */
  readonly resourceVersionMatch?: 'Exact' | 'NotOlderThan'
  /** How many objects to fetch at a time when there is no `limit`. Default: 500. */
  readonly pageSize?: number
}

export interface WriteOptions extends ScopedOptions {
  /** Has the API server check the write, and store nothing. Default: false. */
  readonly dryRun?: boolean
  /** The field manager that the API server records for this write. Default: the client's `fieldManager`. */
  readonly fieldManager?: string
  /** What the API server does about unknown fields. Default: the server's, which is `Warn`. */
  readonly fieldValidation?: 'Ignore' | 'Warn' | 'Strict'
}

export interface PatchOptions extends WriteOptions {
  /**
   * The patch format. Default: `json` for an array and `merge` for an object. Custom resources do not support
   * `strategic`.
   */
  readonly type?: 'merge' | 'json' | 'strategic'
}

export interface ApplyOptions extends WriteOptions {
  /** Takes over fields that another field manager owns, instead of failing with a conflict. Default: false. */
  readonly force?: boolean
}

interface Deletion extends ScopedOptions {
  /** Has the API server check the deletion, and delete nothing. Default: false. */
  readonly dryRun?: boolean
  /** What happens to the object's children. Default: that of the kind, usually `Background`. */
  readonly propagationPolicy?: 'Background' | 'Foreground' | 'Orphan'
  /** How long the object gets to shut down. Default: its own setting. */
  readonly gracePeriodSeconds?: number
}

export interface DeleteOptions extends Deletion {
  /** Deletes the object only if it still has this uid or version. Default: none. */
  readonly preconditions?: { readonly uid?: string; readonly resourceVersion?: string }
  /** Succeeds if the object does not exist. Default: false. */
  readonly ignoreNotFound?: boolean
}

export interface DeleteCollectionOptions extends Deletion, Selection {
  /**
   * Must be true to delete without a selector. This keeps an undefined selector variable from deleting everything.
   * Default: false.
   */
  readonly all?: boolean
}

export interface WatchTuning {
  /** The watch reconnects after this long without an event or bookmark. Default: 75 s. */
  readonly idleTimeout?: Duration
  /** Roughly how often the watch relists. This limits how long an etcd restore can go unnoticed. Default: 1 h. */
  readonly relistInterval?: Duration
  /** The longest wait between retries of a failing watch. Default: 30 s. */
  readonly maxBackoff?: Duration
  /**
   * Fetches the initial objects as a streaming list. Falls back to a paged list if the server cannot stream. Default:
   * false.
   */
  readonly streamingList?: boolean
  /** How many objects each page of a list holds. Default: 500. */
  readonly pageSize?: number
}

/** The phase that a watch has entered, as reported to `onState`. */
export type WatchState =
  /**
   * The watch has begun to list all objects. The events from now until the `listed` phase are the differences between
   * that list and what the watch had reported before, in no particular order. `resource` is the version that is listed.
   */
  | { readonly phase: 'listing'; readonly resource?: ApiResource }
  | { readonly phase: 'listed'; readonly resourceVersion: string }
  | { readonly phase: 'watching' }
  | { readonly phase: 'failing'; readonly error: Error }

export interface WatchOptions<Body> extends Selection, WatchTuning {
  /** The namespace to watch. Default: all. */
  readonly namespace?: string
  /**
   * Watches only the object of this name. It needs no more than the right to list and watch that name. Default: all
   * objects.
   */
  readonly name?: string
  /** Ends the iteration after this long, without an error. Default: it never ends. */
  readonly timeout?: Duration
  /** Aborting this signal ends the iteration, without an error. Default: none. */
  readonly signal?: AbortSignal
  /**
   * Skips the initial list, and reports only the changes after this resourceVersion. If the resourceVersion has
   * expired, the watch throws, because it cannot know what it missed. Default: the watch lists first.
   */
  readonly resourceVersion?: string
  /** Fetches only the `metadata` of each object. Default: false. */
  readonly metadataOnly?: boolean
  /**
   * Trims each object before the watch stores and reports it. The result must keep the name, namespace, uid and
   * resourceVersion. Default: none.
   */
  readonly transform?: (body: Body) => Body
  /**
   * A client-side selector: the watch drops each object for which this returns false. If the function starts to give
   * other results for the same objects, call the watch's `relist`. Default: none.
   */
  readonly filter?: (body: Body) => boolean
  /**
   * Keeps retrying, instead of throwing, after errors that a person must fix, such as a 403 or a missing CRD. Default:
   * false.
   */
  readonly persistent?: boolean
  /**
   * Called when the state of the watch changes. If this is set, the watch does not log warnings about its failures.
   * Default: none.
   */
  readonly onState?: (state: WatchState) => void
}
