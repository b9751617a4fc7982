// The vocabulary of declared children, which handlers, the stored state and `@keelson/apply` share.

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
   * Creates it if it is absent, and never changes its content. With paths, such as `['spec.replicas']`, that goes for those
   * fields alone: they keep whatever value they have, and others may change them. A path whose keys hold dots is an array.
   */
  readonly createOnly?: boolean | readonly (string | readonly string[])[]
  /** Leaves it as it is, or absent, for now. */
  readonly hold?: boolean
  /** Never deletes it: not when it is no longer wanted, and not with its owner. */
  readonly keep?: boolean
  /** Deletes and creates it when the server refuses to change it, but would take it as a new object. */
  readonly replace?: boolean
  /** Takes over an existing object of that name, unless another owner controls it. */
  readonly adopt?: boolean
}

/** What `child()` returns. */
export interface ChildWithPolicy {
  readonly manifest: ChildManifest
  readonly policy: ChildPolicy
}

/** `false` is skipped, so that `isWanted && manifest` can stand in a list. */
export type Child = ChildManifest | ChildWithPolicy | false

export interface ObservedChildren extends ReadonlyArray<DeepReadonly<KubeObject>> {
  /** False if some place could not be listed, so that a child may exist and not be here. */
  readonly isComplete: boolean
  /** The first of this kind and name, in any namespace unless one is given. */
  get(kind: string, name: string, namespace?: string): DeepReadonly<KubeObject> | undefined
}

export interface Readiness {
  readonly ready: boolean
  /** One CamelCase word. */
  readonly reason?: string
  readonly message?: string
}

export interface InventoryEntry {
  readonly apiVersion: string
  readonly kind: string
  /** Absent for the whole cluster. */
  readonly namespaces?: readonly string[]
}

/** Where a set's children may be. */
export interface Inventory {
  readonly kinds: readonly InventoryEntry[]
  /** Some can carry no owner reference, so a finalizer must hold their owner until they are deleted. */
  readonly unowned?: true
}
