// Kinds that have TypeScript types but no schema: the built-in ones, and other people's custom resources.

import { checkOptions, type TypedResource } from '@keelson/contracts'
import type { DeepReadonly, Metadata, StoredMetadata } from '@keelson/patch'
import type { Names } from './crd/crd.ts'
import { NAMES, namesOf, type ResourceNames } from './names.ts'

/** An object of a kind whose type is `Shape`, as it comes from the server. */
type Stored<Shape> = {
  [Key in keyof Shape as Key extends 'apiVersion' | 'kind' | 'metadata' ? never : Key]: Shape[Key]
} & {
  apiVersion: string
  kind: string
  metadata: StoredMetadata
}

/** What an author writes of an object. */
type Content<Body> = {
  readonly [Key in keyof Body as Key extends 'apiVersion' | 'kind' | 'metadata' | 'status' ? never : Key]: DeepReadonly<
    Body[Key]
  >
} & { readonly metadata: DeepReadonly<Metadata> & { readonly name: string } }

/** The manifest of one kind, as that kind's `manifest()` takes and returns it. */
export type TypedManifest<Body> = Content<Body> & {
  readonly apiVersion: string
  readonly kind: string
  /** Carries the type of the live object for the compiler. This property is never set at run time. */
  readonly '~body'?: Body
}

export interface MakesManifests<Body> {
  /**
   * Returns a manifest of this kind, with `apiVersion` and `kind` filled in. The compiler checks its content.
   *
   * @example
   * const settings = ConfigMap.manifest({ metadata: { name }, data: { host: spec.host } })
   */
  manifest(this: void, content: Content<Body>): TypedManifest<Body>
}

/** A kind that has TypeScript types but no schema, so that nothing is validated at run time. */
export interface KnownResource<Shape> extends TypedResource<
  Stored<Shape>,
  'spec' extends keyof Shape ? NonNullable<Shape['spec']> : Record<string, never>
> {
  readonly apiVersion: string
}

/** A built-in kind, or what `foreignResource` returns. */
export interface Kind<Shape> extends KnownResource<Shape>, MakesManifests<Stored<Shape>> {}

/** A kind whose objects always have a namespace. */
export interface NamespacedKind<Shape> extends Kind<Shape> {
  readonly scope: 'Namespaced'
}

export function knownResource<Shape>(names: Names): Kind<Shape> {
  const apiVersion = names.group ? `${names.group}/${names.version}` : names.version
  const type = { apiVersion, kind: names.kind }
  return {
    ...names,
    apiVersion,
    parseSpec: (spec) => ({ spec: spec as never }),
    manifest: (content) => ({ ...type, ...content, ...type }),
  }
}

export function clusterKind<Shape>(group: string, version: string, kind: string, plural: string): Kind<Shape> {
  return knownResource({ group, version, kind, plural, scope: 'Cluster' })
}

export function namespacedKind<Shape>(
  group: string,
  version: string,
  kind: string,
  plural: string,
): NamespacedKind<Shape> {
  return { ...clusterKind(group, version, kind, plural), scope: 'Namespaced' }
}

/**
 * Gives TypeScript types to a custom resource that someone else defines. Keelson trusts the type that you pass, and
 * checks no object against it at run time. `keelson import` writes such a call from a CRD.
 *
 * @example
 * const Certificate = foreignResource<{ spec: { secretName: string } }>({
 *   group: 'cert-manager.io', version: 'v1', kind: 'Certificate',
 * })
 */
export function foreignResource<Shape>(names: ResourceNames & { readonly scope?: 'Namespaced' }): NamespacedKind<Shape>
export function foreignResource<Shape>(names: ResourceNames): Kind<Shape>
export function foreignResource<Shape>(names: ResourceNames): Kind<Shape> {
  checkOptions(names, NAMES, 'foreignResource')
  return knownResource(namesOf(names))
}
