import {
  checkCount,
  checkOptions,
  type Client,
  consoleLogger,
  namedSelectorOf,
  parseDuration,
  type ResourceRef,
  systemClock,
  WATCH_TUNING,
} from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { createCollection } from './collection.ts'
import { createFeeds } from './feeds.ts'
import { chooseNamespaces } from './namespaces.ts'
import type { Cache, CacheOptions, Collection, CollectionOptions } from './types.ts'

/** Throws a `ConfigError` for options that `createCache` would refuse. It needs no client. */
export function checkCacheOptions(options: CacheOptions): void {
  checkOptions(options, ['namespaces', 'watching', 'logger', 'clock'], "the cache's options")
  const { watching = {}, namespaces } = options
  checkOptions(watching, WATCH_TUNING, 'watching')
  checkCount(watching.pageSize, 1, 'watching.pageSize')
  for (const key of ['idleTimeout', 'relistInterval', 'maxBackoff'] as const) {
    checkCount(Math.ceil(parseDuration(watching[key] ?? 1, `watching.${key}`)), 1, `watching.${key}`)
  }
  if (namespaces !== undefined) chooseNamespaces(namespaces)
}

/**
 * A cache over a client. What the client writes shows in it at once, however late the watch is.
 *
 * @example
 * const pods = createCache(client).watch('v1/pods', { labelSelector: 'app=web' })
 * await pods.synced()
 */
export function createCache(client: Client, options: CacheOptions = {}): Cache {
  checkCacheOptions(options)
  const { watching = {}, logger = consoleLogger, clock = systemClock } = options
  const feeds = createFeeds(client, watching, logger)
  const namespaces = options.namespaces && chooseNamespaces(options.namespaces)
  const parts = { client, clock, logger, feeds, namespaces, maxBackoff: parseDuration(watching.maxBackoff ?? '30s') }
  const collections = new Set<Collection>()
  const stopRecording = client.onWrite((write) => feeds.record(write))

  return {
    watch<Body>(ref: ResourceRef<Body>, wanted: CollectionOptions<Body> = {}): Collection<Body> {
      checkOptions(
        wanted,
        ['labelSelector', 'fieldSelector', 'metadataOnly', 'managedFields', 'transform'],
        'cache.watch',
      )
      const untyped = wanted as unknown as CollectionOptions<KubeObject>
      const collection = createCollection(parts, namedSelectorOf(ref), untyped, () => collections.delete(collection))
      collections.add(collection)
      return collection as unknown as Collection<Body>
    },
    record: (news) => feeds.record(news),
    health: () => [...new Set([...collections].flatMap((collection) => collection.health()))],
    async close(): Promise<void> {
      stopRecording()
      for (const collection of collections) collection.close()
      await feeds.drained()
    },
  }
}
