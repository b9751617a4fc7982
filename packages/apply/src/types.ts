import type { ApiResource, Child, Client, Inventory, ObservedChildren } from '@keelson/contracts'
import type { DeepReadonly, KubeObject, Referable } from '@keelson/patch'

export type Body = DeepReadonly<KubeObject>

export interface InventoryStore {
  read(): Promise<Inventory | undefined>
  /** Must not resolve before the inventory is durable. Undefined means that the set is empty. */
  write(inventory: Inventory | undefined): Promise<void>
}

/** Gives the objects that have this label value, with their managed fields. With undefined, the server is asked. */
export type MemberSource = (
  resource: ApiResource,
  namespace: string | undefined,
  parent: string,
) => Promise<readonly Body[] | undefined>

export interface ApplySetOptions {
  /** Tells this set from the owner's others, or with no owner from all others in `namespace`. */
  readonly id: string
  /** A stored object. Children get an owner reference to it where that is legal. */
  readonly owner?: Referable
  /** A DNS name, which prefixes the set's label and annotations. Default: `keelson`. */
  readonly name?: string
  /** For children that name none, and for the inventory of a set with no owner. Default: the owner's. */
  readonly namespace?: string
  /** Allows children outside `namespace`. Default: false, unless the owner is cluster-scoped. */
  readonly otherNamespaces?: boolean
  /** Allows children of cluster-scoped kinds. The same default. */
  readonly clusterScoped?: boolean
  /** `safely` prunes nothing while a new child cannot be created, as it may be meant to take an old one's place. */
  readonly prune?: 'safely' | 'always'
  /** How many requests are in flight at once. Default: 8. */
  readonly parallelism?: number
  /** Keys the digest that each child's annotation holds of its content. */
  readonly digestKey?: string
  /** Earlier ids, whose children are this set's. */
  readonly formerly?: readonly string[]
  /** Takes over the children that an earlier owner of the same name has left, as after a restore. */
  readonly inherit?: boolean
  readonly signal?: AbortSignal
}

/** With what only an operator gives. */
export interface SetOptions extends ApplySetOptions {
  /** The ids of all the owner's present sets. A child that another id has left is then taken over. */
  readonly siblings?: readonly string[]
  /** Default: an annotation on the owner, or with none a ConfigMap. */
  readonly inventory?: InventoryStore
  /** A cache to read in place of the server. */
  readonly members?: MemberSource
}

export interface ChildRef {
  readonly apiVersion?: string
  readonly kind?: string
  readonly namespace?: string
  readonly name?: string
}

export interface ChildResult extends ChildRef {
  /**
   * `waiting`: the old object is still being deleted. `kept`: no longer wanted, but its policy keeps it.
   * `spared`: no longer wanted, but not pruned, because of a failure or because a child that stays lives in it.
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
  /** The object as it is now, or in a plan as it would be. For one that is pruned, as it was. */
  readonly object?: Body
  /** In a plan: the paths that an update would change. */
  readonly changes?: readonly string[]
  /** For a failure: one CamelCase word, and a sentence that names the child. */
  readonly reason?: string
  readonly error?: string
}

export interface ApplyReport {
  /** One for each child, in the order given, and then those that are no longer wanted. */
  readonly results: readonly ChildResult[]
  readonly failures: readonly ChildResult[]
}

export interface ApplyCallOptions {
  /** Asked with the results of the listed children. False spares the others, for a list made on outdated knowledge. */
  readonly mayPrune?: (results: readonly ChildResult[]) => boolean
}

export interface ApplySet {
  /** The children that exist. `isComplete` tells whether every place could be listed. */
  list(): Promise<ObservedChildren>
  /** Makes the children match the list. One that fails stops no other. Rejects if the owner is being deleted. */
  apply(children: readonly Child[], options?: ApplyCallOptions): Promise<ApplyReport>
  /** What `apply` would do, by server dry run. */
  plan(children: readonly Child[]): Promise<ApplyReport>
  /** For an owner that is being deleted: deletes what the garbage collector will not, unless that is to be orphaned. */
  finalize(): Promise<ApplyReport>
}

/** A set's options, checked and with their defaults. */
export interface SetContext extends SetOptions {
  readonly client: Client
  readonly name: string
  /** The value of the children's label. */
  readonly parent: string
  /** The owner by name, which a re-created or restored owner shares. */
  readonly ownerPath: string
  readonly otherNamespaces: boolean
  readonly clusterScoped: boolean
  readonly parallelism: number
}

/** One call of `apply`, `plan` or `finalize`. */
export interface Run extends SetContext, ApplyCallOptions {
  readonly dryRun: boolean
  /** Called before each write, and rejects if the owner has begun to go. With `again`, it does not trust an earlier look. */
  readonly checkOwner: (again?: boolean) => Promise<void>
}
