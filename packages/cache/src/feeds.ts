// A feed is one watch and its store. Those who want the same objects share it.

import {
  type ApiResource,
  type Client,
  describeResource,
  isSameVersion,
  keyOf,
  type Logger,
  matchesLabels,
  type Meter,
  type OwnWrite,
  type Watch,
  type WatchState,
  type WatchTuning,
} from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { type HealthTracker, trackHealth } from './health.ts'
import { type Prepare, preparer } from './prepare.ts'
import { createStore, type Store } from './store.ts'
import type { CacheEvent, CollectionOptions, OperatorCache } from './types.ts'

interface FeedSpec {
  readonly resource: ApiResource
  readonly namespace: string | undefined
  readonly options: CollectionOptions<KubeObject>
}

export interface FeedReader {
  change(before: KubeObject | undefined, after: KubeObject | undefined, initial: boolean): void
  event?(event: CacheEvent<KubeObject>): void
  /** The health has changed, or a listing has ended. */
  progress(): void
}

export interface Feed {
  readonly store: Store
  readonly health: HealthTracker
  readonly isListed: boolean
  /** The listing that `relist` has asked for has not ended. */
  readonly isBehind: boolean
  relist(): Promise<void>
}

interface RunningFeed extends Feed {
  readonly spec: FeedSpec
  readonly readers: Set<FeedReader>
  readonly stop: AbortController
  readonly prepare: Prepare
  isListed: boolean
  watch?: Watch<KubeObject>
  /** Only a listing that begins after the request will do. */
  wanted?: PromiseWithResolvers<void> & { hasBegun: boolean }
}

export interface Feeds extends Pick<OperatorCache, 'census' | 'lagging'> {
  join(spec: FeedSpec, reader: FeedReader): Feed
  /** The watch ends with its last reader. */
  leave(feed: Feed, reader: FeedReader): void
  record(news: OwnWrite): void
  /** Resolves when the watches that have been left have ended. */
  drained(): Promise<unknown>
}

export function createFeeds(client: Client, tuning: WatchTuning, logger: Logger, meter?: Meter): Feeds {
  const feeds = new Set<RunningFeed>()
  const running = new Set<Promise<void>>()

  function start(spec: FeedSpec): RunningFeed {
    const readers = new Set<FeedReader>()
    const progress = (): void => readers.forEach((reader) => reader.progress())
    const feed: RunningFeed = {
      spec,
      readers,
      stop: new AbortController(),
      prepare: preparer(spec.options, logger),
      store: createStore((before, after) => readers.forEach((reader) => reader.change(before, after, !feed.isListed))),
      health: trackHealth(describeResource(spec.resource), spec.namespace, logger, progress),
      isListed: false,
      get isBehind(): boolean {
        return feed.wanted !== undefined
      },
      relist(): Promise<void> {
        feed.wanted = { ...(feed.wanted ?? Promise.withResolvers()), hasBegun: false }
        feed.watch?.relist()
        return feed.wanted.promise
      },
    }
    feeds.add(feed)
    const done = fill(feed, progress)
      .catch((error: unknown) => feed.health.failing(error))
      .finally(() => running.delete(done))
    running.add(done)
    return feed
  }

  async function fill(feed: RunningFeed, progress: () => void): Promise<void> {
    const { resource, namespace, options } = feed.spec
    const onState = (state: WatchState): void => {
      if (state.phase === 'listing') {
        feed.store.beginListing()
        if (feed.wanted) feed.wanted.hasBegun = true
      } else if (state.phase === 'watching') feed.health.watching()
      else if (state.phase === 'failing') feed.health.failing(state.error)
      else {
        feed.store.endListing(state.resourceVersion)
        feed.isListed = true
        meter?.listed(describeResource(resource))
        if (feed.wanted?.hasBegun) {
          feed.wanted.resolve()
          feed.wanted = undefined
        }
        progress()
      }
    }
    feed.watch = client.resource({ apiVersion: resource.apiVersion, plural: resource.plural }).watch({
      ...tuning,
      namespace,
      labelSelector: options.labelSelector,
      fieldSelector: options.fieldSelector,
      metadataOnly: options.metadataOnly,
      transform: (object) => keptForm(feed, object, false),
      filter: options.filter,
      persistent: true,
      signal: feed.stop.signal,
      onState,
    })
    for await (const event of feed.watch) {
      feed.store.applyEvent(event)
      for (const reader of feed.readers)
        reader.event?.({ type: event.type, object: event.object, initial: !feed.isListed })
    }
  }

  return {
    join(spec, reader): Feed {
      const feed = [...feeds].find((other) => isSameSpec(other.spec, spec)) ?? start(spec)
      feed.readers.add(reader)
      return feed
    },
    leave(joined, reader): void {
      const feed = joined as RunningFeed
      feed.readers.delete(reader)
      if (feed.readers.size > 0) return
      feeds.delete(feed)
      feed.stop.abort()
      feed.wanted?.resolve()
    },
    record(news): void {
      const { namespace, name } = news.type === 'gone' ? news : news.object.metadata
      for (const feed of feeds) {
        const { spec, store } = feed
        const { resource, options } = spec
        const isOfKind = resource.plural === news.resource.plural && resource.group === news.resource.group
        if (!isOfKind || (spec.namespace ?? namespace) !== namespace) continue
        if (news.type === 'gone') store.applyGone(keyOf({ namespace, name }), news.uid)
        else if (resource.version === news.resource.version) {
          store.applyWrite(
            keptForm(feed, news.object, true),
            !options.fieldSelector &&
              matchesLabels(options.labelSelector, news.object.metadata.labels) &&
              (options.filter?.(news.object) ?? true),
          )
        }
      }
    },
    census: () =>
      [...feeds].map(({ health, store, watch }) => ({
        resource: health.current.resource,
        objects: store.size,
        heardAt: watch?.heardAt,
      })),
    lagging: async (reader) => (await Promise.all([...feeds].map((feed) => lagOf(feed, reader)))).flat(),
    drained: () => Promise.all(running),
  }
}

/** Each of our writes comes twice, as its answer and as its echo, and is prepared and held once. */
function keptForm({ store, prepare }: RunningFeed, object: KubeObject, borrowed: boolean): KubeObject {
  const held = store.get(keyOf(object.metadata))
  // After a restore of etcd, a version may come again with other content. A listing is then the truth.
  return held && isSameVersion(held, object) && !store.isListing ? held : prepare(object, held, borrowed)
}

async function lagOf(
  { spec: { resource, namespace, options }, store, isListed }: RunningFeed,
  reader: Client,
): Promise<string[]> {
  const { labelSelector, fieldSelector, filter } = options
  const api = reader.resource({ apiVersion: resource.apiVersion, plural: resource.plural })
  const { items } = await api.list({ namespace, labelSelector, fieldSelector, metadataOnly: !filter })
  const versionsOf = (objects: KubeObject[]): string =>
    objects
      .map(({ metadata }) => metadata.resourceVersion)
      .toSorted()
      .join()
  return isListed && versionsOf(filter ? items.filter(filter) : items) === versionsOf(store.watched())
    ? []
    : [describeResource(resource)]
}

function isSameSpec(left: FeedSpec, right: FeedSpec): boolean {
  const describe = ({ resource, namespace, options }: FeedSpec): string =>
    JSON.stringify([
      resource.apiVersion,
      resource.plural,
      namespace,
      options.labelSelector,
      options.fieldSelector,
      !options.metadataOnly,
      !options.managedFields,
    ])
  return (
    left.options.transform === right.options.transform &&
    left.options.filter === right.options.filter &&
    describe(left) === describe(right)
  )
}
