// The types of declared child objects. Handlers, the stored state and `@keelson/apply` all use them.

import type { DeepReadonly, KubeObject, Metadata } from '@keelson/patch'
import type { TypedResource } from './resources.ts'

/** A manifest that can be a child. It needs `apiVersion`, `kind` and `metadata.name`. */
export interface ChildManifest {
  readonly apiVersion: string
  readonly kind: string
  readonly metadata: DeepReadonly<Metadata> & { readonly name: string }
  // oxlint-disable-next-line typescript/no-explicit-any -- With `unknown`, no value of an interface type would fit.
  readonly [member: string]: any
}

/**
 * An object of a published Kubernetes type, such as `V1Deployment` of `@kubernetes/client-node`. Those types make the
 * API version, the kind and the name optional. A child needs them all the same.
 */
export interface PublishedObject {
  readonly apiVersion?: string | undefined
  readonly kind?: string | undefined
  readonly metadata?: { readonly name?: string | undefined } | undefined
}

/** `Live` is the type of the child as the API server returns it. */
export interface ChildPolicy<Live = ChildManifest> {
  /**
   * Other children in the list, or their manifests. This child is not created, and a new declaration of it is not applied,
   * until those are ready. It is deleted before them. Default: none.
   */
  readonly dependsOn?: readonly Child[]
  /**
   * Says whether the child is ready, in place of the rule of `readinessOf`. A child that is being deleted never is.
   * Default: that rule.
   */
  readonly readyWhen?: (live: DeepReadonly<Live>) => boolean | Readiness | null | undefined
  /**
   * Keeps the child until the parent's delete handlers have ended, even under foreground deletion. The child then has no
   * owner reference, and the operator's finalizer deletes it. Default: false.
   */
  readonly outlastsCleanup?: boolean
  /**
   * With `true`, Keelson creates the child if it is absent, and never changes its content afterwards.
   *
   * With a list of paths, such as `['spec.replicas']`, only those fields are set once, at creation. They then keep
   * whatever value they have, and others may change them. If a key contains a dot, write the path as an array of keys.
   * In such an array, an object names a list item by its key, as in `['spec', 'containers', { name: 'main' },
   * 'image']`. Default: false.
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
  /** Skips the child for now: Keelson does not create, update or delete it. Default: false. */
  readonly hold?: boolean
  /** Never deletes the child, neither when it is no longer declared nor when its owner is deleted. Default: false. */
  readonly keep?: boolean
  /**
   * Deletes and recreates the child when the API server rejects an update but would accept the manifest as a new
   * object, as with a change to an immutable field. Default: false.
   */
  readonly replace?: boolean
  /**
   * Takes over an existing object that has the child's name, unless another owner controls that object. Default:
   * false.
   */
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
 * An entry in a list of children. Falsy entries are skipped, so that you can write `spec.host && manifest` in the list.
 */
export type Child = ChildManifest | ChildWithPolicy | ChildList | PublishedObject | false | null | undefined | '' | 0

/** The children that exist in the cluster. */
export interface ObservedChildren extends ReadonlyArray<DeepReadonly<KubeObject>> {
  /** False if listing some kind or namespace failed. A child may then exist and yet be missing from this array. */
  readonly isComplete: boolean
  /**
   * Returns the first child with this kind and name. Without `namespace`, a child in any namespace matches. For a `once`
   * child that has succeeded and gone, it returns a stand-in that has only a name and counts as ready.
   */
  get<Kind extends TypedResource>(
    kind: Kind,
    name: string,
    namespace?: string,
  ): DeepReadonly<NonNullable<Kind['~body']>> | undefined
  get(kind: string, name: string, namespace?: string): DeepReadonly<KubeObject> | undefined
}

/** Whether something is ready, and if not, why. It becomes a status condition. */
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
   * Set if some children have no owner reference, or must be deleted in order. The garbage collector cannot do that, so a
   * finalizer must hold the owner until Keelson has deleted them.
   */
  readonly unowned?: true
  /** The `once` children that have succeeded, oldest first. */
  readonly succeeded?: readonly SucceededChild[]
  /** The children that wait for others, each as `<group>/<kind>/<namespace>/<name>`. Only `keelson explain` reads this. */
  readonly waiting?: readonly { readonly child: string; readonly for: readonly string[] }[]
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
