export { checkCacheOptions, createCache } from './cache.ts'
export { chooseNamespaces } from './namespaces.ts'
export type { Cache, CacheEvent, CacheOptions, Change, Collection, CollectionOptions, WatchHealth } from './types.ts'
