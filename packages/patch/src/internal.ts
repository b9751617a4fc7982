// Exports for Keelson's other packages only. The published package does not include this entry point.

export { jsonEqual } from './json.ts'
export { emptiedBy, isMergedList, ownershipAt, ownershipOf, ownsAll, ownsMore } from './ownership.ts'
export type { FieldSet, Ownership } from './ownership.ts'
