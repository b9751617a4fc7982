// For Keelson's other packages. The tarball does not export it.

export { markOf, parentLabelOf } from './marks.ts'
export { openApplySet } from './set.ts'
export type { InventoryStore, MemberSource } from './types.ts'
