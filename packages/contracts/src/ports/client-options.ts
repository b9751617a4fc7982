import type { Duration } from '../util/duration.ts'

export interface RequestOptions {
  readonly signal?: AbortSignal
  /** For the whole call, retries included; for each page of a list. Default: the client's, one minute. */
  readonly timeout?: Duration
}

export interface ScopedOptions extends RequestOptions {
  /** Falls back to the body's. For lists and watches, none means all. Ignored for cluster-scoped kinds. */
  readonly namespace?: string
}

export interface GetOptions extends ScopedOptions {
  readonly resourceVersion?: string
  /** Asks for nothing but `metadata`. */
  readonly metadataOnly?: boolean
}

export interface Selection {
  /** A selector such as `'tier in (a,b),!canary'`, or labels that must all be equal. */
  readonly labelSelector?: string | Readonly<Record<string, string>>
  readonly fieldSelector?: string
}

export interface ListOptions extends GetOptions, Selection {
  /** Asks for one page of at most this size, whose `metadata.continue` leads to the next. */
  readonly limit?: number
  readonly continue?: string
  readonly resourceVersionMatch?: 'Exact' | 'NotOlderThan'
  /** How many objects to fetch at a time when there is no `limit`. Default: 500. */
  readonly pageSize?: number
}

export interface WriteOptions extends ScopedOptions {
  readonly dryRun?: boolean
  /** Default: the client's. */
  readonly fieldManager?: string
  readonly fieldValidation?: 'Ignore' | 'Warn' | 'Strict'
}

export interface PatchOptions extends WriteOptions {
  /** Default: `json` for an array and `merge` for an object. Custom resources do not take `strategic`. */
  readonly type?: 'merge' | 'json' | 'strategic'
}

export interface ApplyOptions extends WriteOptions {
  /** Takes over fields that another manager owns. */
  readonly force?: boolean
}

interface Deletion extends ScopedOptions {
  readonly dryRun?: boolean
  readonly propagationPolicy?: 'Background' | 'Foreground' | 'Orphan'
  readonly gracePeriodSeconds?: number
}

export interface DeleteOptions extends Deletion {
  readonly preconditions?: { readonly uid?: string; readonly resourceVersion?: string }
  readonly ignoreNotFound?: boolean
}

export interface DeleteCollectionOptions extends Deletion, Selection {
  /** Needed when there is no selector, so that an undefined variable cannot delete everything. */
  readonly all?: boolean
}

export interface WatchTuning {
  /** Reconnects after this long without an event or bookmark. Default: 75 s. */
  readonly idleTimeout?: Duration
  /** Lists again about this often, which bounds what an etcd restore can hide. Default: 1 h. */
  readonly relistInterval?: Duration
  /** The longest wait between attempts. Default: 30 s. */
  readonly maxBackoff?: Duration
  /** Gets the initial objects as a stream where the server can, and in pages where not. */
  readonly streamingList?: boolean
  readonly pageSize?: number
}

export type WatchState =
  /** A full listing begins. The events up to the next `listed` are its differences, in no order. */
  | { readonly phase: 'listing' }
  | { readonly phase: 'listed'; readonly resourceVersion: string }
  | { readonly phase: 'watching' }
  | { readonly phase: 'failing'; readonly error: Error }

export interface WatchOptions<Body> extends Selection, WatchTuning {
  readonly namespace?: string
  /** Aborting ends the iteration, without an error. */
  readonly signal?: AbortSignal
  /** Reports only later changes. Once that history has expired the watch throws, as it cannot know what it missed. */
  readonly resourceVersion?: string
  readonly metadataOnly?: boolean
  /** Trims each object before it is kept. Name, namespace, uid and resourceVersion must survive. */
  readonly transform?: (body: Body) => Body
  /** Drops objects on arrival, as a selector would on the server. If its verdicts change, call `relist`. */
  readonly filter?: (body: Body) => boolean
  /** Also retries what only a person can mend, such as a 403 or a missing CRD, rather than throw. */
  readonly persistent?: boolean
  /** Takes the place of the warnings in the log. */
  readonly onState?: (state: WatchState) => void
}
