// Exports for Keelson's other packages only. The published package does not include this entry point.

export { guardByValue } from './guard-by-value.ts'
export { patchBetween } from './merge-patch.ts'
export { watchfulPatch } from './mistakes.ts'
export { jsonEqual, memberOf } from './json.ts'
export {
  containsAll,
  entriesInVersion,
  formatField,
  lastWriterOf,
  leavesOf,
  undeclaredIn,
  withoutDropped,
} from './managed-fields.ts'
export {
  emptiedBy,
  entriesOf,
  isMergedList,
  itemKeyOf,
  ownershipAt,
  ownershipOf,
  ownsMore,
  unownedIn,
} from './ownership.ts'
export type { FieldSet, Ownership } from './ownership.ts'
