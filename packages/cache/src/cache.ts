import {
  type ApiResource,
  checkOptions,
  type Client,
  describeSelector,
  KeelsonError,
  type Meter,
  namedSelectorOf,
  onAbort,
  problemLogger,
  type ResourceRef,
  selectionQuery,
  systemClock,
  WATCH_TUNING,
  watchTimesOf,
} from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { createCollection } from './collection.ts'
import { type HealthTracker, trackHealth } from './health.ts'
import { createSharedInformers } from './informers.ts'
import { chooseNamespaces } from './namespaces.ts'
import { waitForKind } from './scopes.ts'
import type { Cache, CacheOptions, Collection, CollectionOptions, OperatorCache } from './types.ts'

/**
 * Throws a `ConfigError` for options that `createCache` would reject. Use it to check them before there is a client.
 */
export function checkCacheOptions(options: CacheOptions): void {
  checkOptions(options, ['namespaces', 'watching', 'logger', 'clock'], "the cache's options")
  const { watching = {}, namespaces } = options
  checkOptions(watching, WATCH_TUNING, 'watching')
  watchTimesOf(watching)
  if (namespaces !== undefined) chooseNamespaces(namespaces)
}

/**
 * Creates an informer cache on top of a client. Writes through that client show in the cache at once, without waiting
 * for the watch to deliver them.
 *
 * @example
 * const pods = createCache(client).watch('v1/pods', { labelSelector: 'app=web' })
 * await pods.synced()
 */
export function createCache(client: Client, options: CacheOptions = {}): Cache {
  return openCache(client, options)
}

export function openCache(client: Client, options: CacheOptions, meter?: Meter): OperatorCache {
  checkCacheOptions(options)
  const { watching = {}, logger = problemLogger(console), clock = systemClock } = options
  const informers = createSharedInformers(client, watching, logger, meter)
  const namespaces = options.namespaces && chooseNamespaces(options.namespaces)
  const parts = { client, clock, logger, informers, namespaces, maxBackoff: watchTimesOf(watching).maxBackoff }
  const collections = new Set<Collection>()
  const lookUps = new Set<HealthTracker>()
  const closing = new AbortController()
  const stopRecording = client.onWrite((write) => informers.record(write))

  const cache: OperatorCache = {
    watch<Body>(ref: ResourceRef<Body>, wanted: CollectionOptions<Body> = {}): Collection<Body> {
      checkOptions(
        wanted,
        ['namespaces', 'labelSelector', 'fieldSelector', 'metadataOnly', 'managedFields', 'transform', 'filter'],
        'cache.watch',
      )
      closing.signal.throwIfAborted()
      const untyped = { ...wanted, ...selectionQuery(wanted) } as unknown as CollectionOptions<KubeObject>
      const own =
        wanted.namespaces === 'all' ? undefined : wanted.namespaces ? chooseNamespaces(wanted.namespaces) : namespaces
      const collection = createCollection({ ...parts, namespaces: own }, namedSelectorOf(ref), untyped, () =>
        collections.delete(collection),
      )
      collections.add(collection)
      return collection as unknown as Collection<Body>
    },
    async lookUp(ref, onHealth = (): void => {}): Promise<ApiResource> {
      const selector = namedSelectorOf(ref)
      const health = trackHealth(describeSelector(selector), undefined, logger, onHealth)
      lookUps.add(health)
      // Each lookup gets a signal of its own. With many missing kinds, Node would warn of a leak on a shared one.
      const resource = await waitForKind(parts, selector, health, AbortSignal.any([closing.signal]))
      lookUps.delete(health)
      if (!resource) throw closing.signal.reason
      health.watching()
      return resource
    },
    record: (write) => informers.record(write),
    census: () => informers.census(),
    lagging: (reader) => informers.lagging(reader),
    health: () => [
      ...new Set([...collections].flatMap((collection) => collection.health())),
      ...[...lookUps].map(({ current }) => current),
    ],
    async close(): Promise<void> {
      closing.abort(new KeelsonError('The cache is closed.'))
      stopRecording()
      for (const collection of collections) collection.close()
      unlink()
      await informers.drained()
    },
  }
  // Close the cache with its client, because without the client the cache could only go stale.
  const unlink = onAbort(client.closed, () => queueMicrotask(() => void cache.close()))
  return cache
}
