export { createCache } from './cache.ts'
export type { Cache, CacheEvent, CacheOptions, Change, Collection, CollectionOptions, WatchHealth } from './types.ts'
