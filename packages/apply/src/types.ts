import type { ApiResource, Child, Client, Inventory, ObservedChildren, Referee, Signer } from '@keelson/contracts'
import type { DeepReadonly, KubeObject, Referable } from '@keelson/patch'
import type { SetHistory } from './history.ts'
import type { Mark } from './marks.ts'

export type Body = DeepReadonly<KubeObject>

export interface InventoryStore {
  read(): Promise<Inventory | undefined>
  /** Stores the inventory, and must not resolve before it is durable. Undefined means that the set is empty. */
  write(inventory: Inventory | undefined): Promise<void>
}

/**
 * Reads from a cache the objects whose parent label has the value `parent`. The objects must include `managedFields`.
 * If the result is undefined, the set lists the objects from the API server.
 */
export type MemberSource = (
  resource: ApiResource,
  namespace: string | undefined,
  parent: string,
  /** False if only the stored inventory names this place. Whoever can edit the owner can write anything there. */
  isDeclared: boolean,
) => Promise<readonly Body[] | undefined>

/** The options of `createApplySet`. */
export interface ApplySetOptions {
  /** Identifies the set among the sets of its owner. Without an owner, the id must be unique within `namespace`. */
  readonly id: string
  /**
   * The owner of the children, as read from the API server. A child gets an owner reference to it wherever Kubernetes
   * allows one. Default: none.
   */
  readonly owner?: Referable
  /** A DNS name, which prefixes the set's label and annotations. Default: `keelson`. */
  readonly name?: string
  /**
   * The namespace for children that do not specify one. A set without an owner also stores its inventory here.
   * Default: the owner's namespace.
   */
  readonly namespace?: string
  /** Allows children outside `namespace`. Default: false, unless the owner is cluster-scoped. */
  readonly otherNamespaces?: boolean
  /** Allows children of cluster-scoped kinds. Default: false, unless the owner is cluster-scoped. */
  readonly clusterScoped?: boolean
  /**
   * With `safely`, the default, nothing is pruned while a new child cannot be created, because the new child may be
   * meant to replace an old one. With `always`, such a failure does not stop pruning.
   */
  readonly prune?: 'safely' | 'always'
  /** How many requests are in flight at once. Default: 8. */
  readonly parallelism?: number
  /**
   * A secret key for the digest of each child's content, which is stored in an annotation on the child. Default: none.
   */
  readonly digestKey?: string
  /** Earlier ids of this set. Children that were applied under those ids belong to this set. Default: none. */
  readonly formerly?: readonly string[]
  /**
   * Takes over the children that an earlier owner of the same name has left, as after a restore from a backup.
   * Default: false.
   */
  readonly inherit?: boolean
  /** Aborting this signal ends the call that is running. Default: none. */
  readonly signal?: AbortSignal
}

/** The options of an apply set, including those that only the operator runtime passes. */
export interface SetOptions extends ApplySetOptions {
  /** The ids of all current sets of the owner. A child of a set whose id is not in this list can be taken over. */
  readonly siblings?: readonly string[]
  /** Where the inventory is stored. Default: an annotation on the owner, or a ConfigMap if there is no owner. */
  readonly inventory?: InventoryStore
  /** A cache from which to read the existing children, in place of the API server. */
  readonly members?: MemberSource
  /** What earlier calls on the same set have learnt. Default: that of this `ApplySet` object. */
  readonly history?: SetHistory
  /** Decides whether to repair what another writer has undone. Default: everything is repaired at every call. */
  readonly referee?: Referee
  /** Signs the children's marks. A child whose mark it does not accept is no member of the set. */
  readonly signer?: Signer | undefined
  /** Reports something that is no failure, but that a person should know of. `reason` is one CamelCase word. */
  readonly warn?: (reason: string, message: string) => void
}

export interface ChildRef {
  readonly apiVersion?: string
  readonly kind?: string
  readonly namespace?: string
  readonly name?: string
}

/** Why a child is not ready. The message begins with the child's kind and name. */
export interface Unreadiness {
  readonly reason: string
  readonly message: string
}

/** What an `apply` has done with one child. */
export interface ChildResult extends ChildRef {
  /**
   * What happened to the child. Four of the values need explaining:
   * - `held`: the child's `hold` policy left it untouched.
   * - `waiting`: the old object is still being deleted, or else `waitsFor` says what the child waits for.
   * - `kept`: the child is no longer declared, but its `keep` policy prevents pruning.
   * - `spared`: the child is no longer declared, but was not pruned. A failure or `mayPrune` stopped pruning, or the
   * child is a Namespace or CRD that contains a child which stays, or `waitsFor` says what must happen first.
   */
  readonly action:
    | 'created'
    | 'updated'
    | 'replaced'
    | 'unchanged'
    | 'held'
    | 'waiting'
    | 'pruned'
    | 'kept'
    | 'spared'
    | 'failed'
  /** The object as it is now. In a plan, the object as it would be. For a pruned child, the object as it last was. */
  readonly object?: Body
  /** The paths that an update would change. Set only in a plan. */
  readonly changes?: readonly string[]
  /** The children that this one depends on, each as `<group>/<kind>/<namespace>/<name>`. */
  readonly dependsOn?: readonly string[]
  /** Why the child is not ready. Set only if the call has asked with `reportReadiness`. */
  readonly unready?: Unreadiness
  /** Names the children that must be ready, finished or gone before this one is written or pruned, as a sentence. */
  readonly waitsFor?: string
  /** Why the child failed, as one CamelCase word. */
  readonly reason?: string
  /** Why the child failed, as a sentence that names the child. */
  readonly error?: string
}

/** What an `apply` has done. */
export interface ApplyReport {
  /** One result for each declared child, in the order given, followed by the children that are no longer declared. */
  readonly results: readonly ChildResult[]
  /** The results whose `action` is `failed`. */
  readonly failures: readonly ChildResult[]
}

export interface ApplyCallOptions {
  /**
   * Called before pruning, with the results of the declared children. Return false to skip pruning, for example if the
   * list was computed from data that is now out of date. Default: pruning goes ahead.
   */
  readonly mayPrune?: (results: readonly ChildResult[]) => boolean
  /** Sets `unready` in the result of each declared child that is not ready. Default: false. */
  readonly reportReadiness?: boolean
}

/** A set of objects that is kept equal to a list of manifests, as `createApplySet` returns it. */
export interface ApplySet {
  /** Lists the children that exist. `isComplete` is false if some kind or namespace could not be listed. */
  list(): Promise<ObservedChildren>
  /**
   * Creates, updates and prunes children so that they match the list. A failure on one child does not stop the others.
   * Rejects if the owner is being deleted.
   */
  apply(children: readonly Child[], options?: ApplyCallOptions): Promise<ApplyReport>
  /** Reports what `apply` would do, using server-side dry runs. */
  plan(children: readonly Child[]): Promise<ApplyReport>
  /**
   * Cleans up for an owner that is being deleted. Deletes the children that the garbage collector will not delete,
   * unless the owner's deletion orphans its children. If a result has `waitsFor`, call it again later.
   */
  finalize(): Promise<ApplyReport>
}

/** A set's options, checked and with their defaults. */
export interface SetContext extends SetOptions {
  readonly client: Client
  readonly history: SetHistory
  /** What `provenMark` has found. One `apply` asks about each child many times, and each answer takes an HMAC. */
  readonly provenMarks: WeakMap<Body, { readonly mark: Mark | undefined }>
  readonly name: string
  /** The value of the parent label on the children: the owner's uid, or a hash for a set without an owner. */
  readonly parent: string
  /** The owner's `pathOf`. Unlike the uid, the path stays the same when the owner is recreated or restored. */
  readonly ownerPath: string
  readonly otherNamespaces: boolean
  readonly clusterScoped: boolean
  readonly parallelism: number
}

/** One call of `apply`, `plan` or `finalize`. */
export interface Run extends SetContext, ApplyCallOptions {
  readonly dryRun: boolean
  /**
   * Rejects if the owner is being deleted or is gone. Call it before each write. The owner is read once per run, unless
   * `again` asks for a fresh read.
   */
  readonly checkOwner: (again?: boolean) => Promise<void>
}
