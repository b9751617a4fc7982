import type { KubeObject } from '@keelson/patch'

/** One version of a kind that the API server serves, as API discovery describes it. */
export interface ApiResource {
  /** Empty for the core group. */
  readonly group: string
  readonly version: string
  readonly apiVersion: string
  readonly kind: string
  readonly plural: string
  readonly singular: string
  readonly namespaced: boolean
  /** Whether this is the most preferred of the versions that serve the kind. */
  readonly preferred: boolean
  readonly shortNames: readonly string[]
  readonly categories: readonly string[]
  readonly verbs: readonly string[]
  readonly subresources: readonly string[]
}

/**
 * Selects kinds from API discovery. A kind must match every property that is given. Without a version, the selector
 * matches the kind's preferred version.
 */
export interface ResourceSelector {
  readonly group?: string
  readonly version?: string
  /** Sets the group and the version together, as in `apps/v1`. Use it in place of `group` and `version`. */
  readonly apiVersion?: string
  readonly kind?: string
  readonly plural?: string
  readonly singular?: string
  readonly shortName?: string
  readonly category?: string
  /** Matches the kind, the plural, the singular or a short name, ignoring case. */
  readonly name?: string
}

/** The result of validating a spec: the parsed spec, or a description of what is wrong with it. */
export type SpecResult<Spec = unknown> =
  | { readonly spec: Spec; readonly problem?: undefined }
  | { readonly problem: string }

/** A kind together with the TypeScript types of its objects, such as the result of `defineResource`. */
export interface TypedResource<Body = unknown, Spec = unknown> {
  readonly group: string
  readonly version: string
  readonly kind: string
  readonly plural: string
  readonly scope: 'Namespaced' | 'Cluster'
  /** Validates and parses an object's spec. Returns a promise only if the schema is asynchronous. */
  parseSpec(spec: unknown): SpecResult<Spec> | Promise<SpecResult<Spec>>
  /** Set if the operator keeps the resource's `Ready`, `Reconciling` and `Stalled` conditions. */
  readonly keepsReady?: boolean
  /** Carries the body's type for the compiler. This property is never set at run time. */
  readonly '~body'?: Body
}

/**
 * A reference to a kind: a typed resource, a selector, or a string such as `'v1/configmaps'`,
 * `'example.com/v1/widgets'`, `'widgets.example.com'` or `'widgets'`.
 */
export type ResourceRef<Body = KubeObject> = TypedResource<Body> | ResourceSelector | string
