// Exports for Keelson's other packages only. The published package does not include this entry point.

export { dependenciesIn, describe, managerOf, markOf, parentLabelOf, pathOf, refOf } from './marks.ts'
export { contains, type Scope, scopesIn } from './inventory.ts'
export { findInventory, openApplySet } from './set.ts'
export type { ApplyCallOptions, InventoryStore, MemberSource } from './types.ts'
export { flatten } from './flatten.ts'
export { SetHistory } from './history.ts'
export { hasFinished } from './once.ts'
export { observedOf } from './observed.ts'
export { readinessUnder } from './readiness.ts'
export { readinessOfAll } from './waits.ts'
