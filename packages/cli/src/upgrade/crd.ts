// The members of a CustomResourceDefinition that an upgrade depends on.

import type { Json, JsonObject } from '@keelson/patch'

export const CRDS = 'apiextensions.k8s.io/v1/customresourcedefinitions'

export interface Schema {
  readonly [keyword: string]: Json | Schema | Readonly<Record<string, Schema>> | undefined
  readonly type?: string
  readonly properties?: Readonly<Record<string, Schema>>
  readonly additionalProperties?: Schema | boolean
  readonly items?: Schema
  readonly required?: string[]
  readonly enum?: Json[]
}

export interface CrdVersion {
  readonly name: string
  readonly served: boolean
  readonly storage: boolean
  readonly schema?: { readonly openAPIV3Schema?: Schema }
  readonly subresources?: JsonObject
  readonly selectableFields?: readonly { readonly jsonPath: string }[]
}

export interface Crd {
  readonly metadata: { readonly name: string }
  readonly spec: {
    readonly group: string
    readonly scope: string
    readonly names: { readonly kind: string; readonly plural: string; readonly shortNames?: readonly string[] }
    readonly versions: readonly CrdVersion[]
  }
  readonly status?: { readonly storedVersions?: readonly string[] | null }
}

export function storageVersionOf({ spec }: Crd): string | undefined {
  return spec.versions.find(({ storage }) => storage)?.name
}

export function versionIn({ spec }: Crd, name: string): CrdVersion | undefined {
  return spec.versions.find((version) => version.name === name)
}
