export { checkCacheOptions, createCache } from './cache.ts'
export type { Cache, CacheOptions, Change, Collection, CollectionOptions, WatchHealth } from './types.ts'
