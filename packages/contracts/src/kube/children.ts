// The types of declared child objects. Handlers, the stored state and `@keelson/apply` all use them.

import type { DeepReadonly, KubeObject, Metadata } from '@keelson/patch'

export interface ChildManifest {
  readonly apiVersion: string
  readonly kind: string
  readonly metadata: DeepReadonly<Metadata> & { readonly name: string }
  // oxlint-disable-next-line typescript/no-explicit-any -- With `unknown`, no value of an interface type would fit.
  readonly [member: string]: any
}

export interface ChildPolicy {
  /**
   * With `true`, Keelson creates the child if it is absent, and never changes its content afterwards.
   *
   * With a list of paths, such as `['spec.replicas']`, only those fields are set once, at creation. They then keep
   * whatever value they have, and others may change them. If a key contains a dot, write the path as an array of keys.
   * In such an array, an object names a list item by its key, as in `['spec', 'containers', { name: 'main' }, 'image']`.
   */
  readonly createOnly?:
    | boolean
    | readonly (string | readonly (string | Readonly<Record<string, string | number | boolean>>)[])[]
  /**
   * Makes the child until it has succeeded once, and then never again, even after it has been deleted. The child is
   * identified by its kind, namespace and name, and the policy implies `createOnly`. Default: true for a Job with
   * `ttlSecondsAfterFinished`, and otherwise false.
   */
  readonly once?: boolean
  /** Skips the child for now: Keelson does not create, update or delete it. */
  readonly hold?: boolean
  /** Never deletes the child, neither when it is no longer declared nor when its owner is deleted. */
  readonly keep?: boolean
  /**
   * Deletes and recreates the child when the API server rejects an update but would accept the manifest as a new
   * object, as with a change to an immutable field.
   */
  readonly replace?: boolean
  /** Takes over an existing object that has the child's name, unless another owner controls that object. */
  readonly adopt?: boolean
}

/** A child's manifest together with its policy, as `child()` returns it. */
export interface ChildWithPolicy {
  readonly manifest: ChildManifest
  readonly policy: ChildPolicy
}

/** A `List` of manifests, as `kubectl get` prints and as some Helm charts render. */
export interface ChildList {
  readonly apiVersion: string
  readonly kind: `${string}List`
  readonly items: readonly Child[]
}

/**
 * An entry in a list of children. `false` is skipped, so that you can write `isWanted && manifest` in the list. So is
 * `null`, which is what an empty YAML document parses to.
 */
export type Child = ChildManifest | ChildWithPolicy | ChildList | false | null

/** The children that exist in the cluster. */
export interface ObservedChildren extends ReadonlyArray<DeepReadonly<KubeObject>> {
  /** False if listing some kind or namespace failed. A child may then exist and yet be missing from this array. */
  readonly isComplete: boolean
  /**
   * Returns the first child with this kind and name. Without `namespace`, a child in any namespace matches. For a `once`
   * child that has succeeded and gone, it returns a stand-in that has only a name and counts as ready.
   */
  get(kind: string, name: string, namespace?: string): DeepReadonly<KubeObject> | undefined
}

export interface Readiness {
  readonly ready: boolean
  /** Why the object is or is not ready, as one CamelCase word. */
  readonly reason?: string
  readonly message?: string
}

export interface InventoryEntry {
  readonly apiVersion: string
  readonly kind: string
  /** The namespaces that may hold children of this kind. Absent means the whole cluster. */
  readonly namespaces?: readonly string[]
}

/** The kinds and namespaces in which an apply set may have children. Keelson lists these to find what to prune. */
export interface Inventory {
  readonly kinds: readonly InventoryEntry[]
  /**
   * Set if some children cannot have an owner reference. The garbage collector will not delete those children, so a
   * finalizer must hold the owner until Keelson has deleted them.
   */
  readonly unowned?: true
  /** The `once` children that have succeeded, oldest first. */
  readonly succeeded?: readonly SucceededChild[]
}

export interface SucceededChild {
  readonly apiVersion: string
  readonly kind: string
  /** Absent for the set's own namespace, and for a cluster-scoped kind. */
  readonly namespace?: string
  readonly name: string
  /** For a child with `replace`: the digest of the declaration that succeeded. */
  readonly applied?: string
}
