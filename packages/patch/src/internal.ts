// For Keelson's other packages. The tarball does not export it.

export { jsonEqual } from './json.ts'
export { emptiedBy, isMergedList, ownershipAt, ownershipOf, ownsAll, ownsMore } from './ownership.ts'
export type { FieldSet, Ownership } from './ownership.ts'
