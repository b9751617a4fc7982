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
   */
  readonly createOnly?: boolean | readonly (string | readonly string[])[]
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

/** An entry in a list of children. `false` is skipped, so that you can write `isWanted && manifest` in the list. */
export type Child = ChildManifest | ChildWithPolicy | false

/** The children that exist in the cluster. */
export interface ObservedChildren extends ReadonlyArray<DeepReadonly<KubeObject>> {
  /** False if listing some kind or namespace failed. A child may then exist and yet be missing from this array. */
  readonly isComplete: boolean
  /** Returns the first child with this kind and name. Without `namespace`, a child in any namespace matches. */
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
}
