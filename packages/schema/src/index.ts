export type { Crd } from './crd.ts'
export { defineResource } from './define.ts'
export type { Resource, ResourceBody, ResourceDefinition, Schema } from './define.ts'
export { crdsOf } from './versions.ts'
