import type { KubeObject } from '@keelson/patch'

/** A kind that the server serves, in one version, as discovery describes it. */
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

/** Every member given must match. With no version, the preferred one is meant. */
export interface ResourceSelector {
  readonly group?: string
  readonly version?: string
  /** In place of `group` and `version`. */
  readonly apiVersion?: string
  readonly kind?: string
  readonly plural?: string
  readonly singular?: string
  readonly shortName?: string
  readonly category?: string
  /** Any of kind, plural, singular and short name, in any case. */
  readonly name?: string
}

/** The parsed spec, or what is wrong with it. */
export type SpecResult<Spec = unknown> =
  | { readonly spec: Spec; readonly problem?: undefined }
  | { readonly problem: string }

/** A kind that carries its types, such as the result of `defineResource`. */
export interface TypedResource<Body = unknown, Spec = unknown> {
  readonly group: string
  readonly version: string
  readonly kind: string
  readonly plural: string
  readonly scope: 'Namespaced' | 'Cluster'
  /** Gives a promise only if the schema is asynchronous. */
  parseSpec(spec: unknown): SpecResult<Spec> | Promise<SpecResult<Spec>>
  /** For the compiler only; never set. */
  readonly '~body'?: Body
}

/**
 * A typed resource, a selector, or a string:
 * `'v1/configmaps'`, `'example.com/v1/widgets'`, `'widgets.example.com'` or `'widgets'`.
 */
export type ResourceRef<Body = KubeObject> = TypedResource<Body> | ResourceSelector | string
