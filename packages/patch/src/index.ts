export { deepFreeze, viewOf } from './body.ts'
export type { BodyView, DeepReadonly, KubeObject, Metadata, OwnerReference, StoredMetadata } from './body.ts'
export { findCondition, withCondition, withoutCondition } from './conditions.ts'
export type { Condition, ConditionUpdate } from './conditions.ts'
export { findUnkept, guardPatch, splitPatch } from './delivery.ts'
export type { SplitPatch } from './delivery.ts'
export { hasFinalizer, withFinalizer, withoutFinalizer } from './finalizers.ts'
export {
  adopt,
  ownerReferenceTo,
  referenceTo,
  withLabels,
  withName,
  withNamespace,
  withoutOwner,
  withOwner,
} from './hierarchy.ts'
export type { HierarchyOptions, ObjectReference, OwnerOptions, Referable, WithMetadata } from './hierarchy.ts'
export { isJsonObject, toJson } from './json.ts'
export type { Json, JsonObject } from './json.ts'
export { applyJsonPatch, createJsonPatch } from './json-patch.ts'
export type { JsonPatchOperation } from './json-patch.ts'
export { applyMergePatch, createMergePatch } from './merge-patch.ts'
export { createPatch } from './patch.ts'
export type { MergePatch, Patch, PendingPatch } from './patch.ts'
