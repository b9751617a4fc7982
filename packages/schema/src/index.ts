export type { Crd } from './crd/crd.ts'
export { defineResource } from './define.ts'
export { foreignResource } from './known.ts'
export type { Kind, KnownResource, NamespacedKind, TypedManifest } from './known.ts'
export type {
  DefinedResource,
  NamespacedResource,
  Resource,
  ResourceBody,
  ResourceDefinition,
  Schema,
} from './define.ts'
export { BUILT_IN_KINDS } from './built-in.ts'
export { type Embeddable, embeddedSchemaOf, withTextQuantities } from './kubernetes/embedded.ts'
export { crdsOf, isOwn } from './versions.ts'
export { keepingInStatus } from './kept-status.ts'
