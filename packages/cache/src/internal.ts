// For Keelson's other packages. The tarball does not export it.

export { checkCacheOptions, openCache } from './cache.ts'
export { chooseNamespaces } from './namespaces.ts'
export type { OperatorCache } from './types.ts'
