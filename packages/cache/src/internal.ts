// Exports for Keelson's other packages only. The published package does not include this entry point.

export { checkCacheOptions, openCache } from './cache.ts'
export { chooseNamespaces, splitNamespaces } from './namespaces.ts'
export type { OperatorCache } from './types.ts'
