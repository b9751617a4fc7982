// Keeps one kind's feeds in step with the world: waits for the kind, then follows the chosen namespaces.

import {
  type ApiResource,
  backoffDelay,
  type Client,
  type Clock,
  describeSelector,
  DiscoveryError,
  type Logger,
  type ResourceSelector,
  sleep,
} from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import type { Feed, FeedReader, Feeds } from './feeds.ts'
import { type HealthTracker, trackHealth } from './health.ts'
import type { NamespaceChoice } from './namespaces.ts'
import type { CollectionOptions, WatchHealth } from './types.ts'

export interface CacheParts {
  readonly client: Client
  readonly clock: Clock
  readonly logger: Logger
  readonly feeds: Feeds
  readonly namespaces: NamespaceChoice | undefined
  readonly maxBackoff: number
}

export interface Scopes {
  readonly resource: ApiResource | undefined
  /** By namespace; undefined stands for the whole cluster. */
  readonly feeds: ReadonlyMap<string | undefined, Feed>
  readonly isListed: boolean
  health(): WatchHealth[]
  close(): void
}

const NAMESPACES: ApiResource = {
  group: '',
  version: 'v1',
  apiVersion: 'v1',
  kind: 'Namespace',
  plural: 'namespaces',
  singular: 'namespace',
  namespaced: false,
  preferred: true,
  shortNames: [],
  categories: [],
  verbs: [],
  subresources: [],
}

export function openScopes(
  parts: CacheParts,
  selector: ResourceSelector,
  options: CollectionOptions<KubeObject>,
  reader: FeedReader,
): Scopes {
  const feeds = new Map<string | undefined, Feed>()
  const closed = new AbortController()
  const lookup = trackHealth(describeSelector(selector), undefined, parts.logger, () => reader.progress())
  let resource: ApiResource | undefined
  let namespaceFeed: Feed | undefined

  function add(namespace: string | undefined): void {
    if (!resource || feeds.has(namespace)) return
    const feed = parts.feeds.join({ resource, namespace, options }, reader)
    feeds.set(namespace, feed)
    for (const object of feed.store.values()) {
      reader.change(undefined, object, true)
      reader.event?.({ type: 'ADDED', object, initial: true })
    }
  }

  function drop(namespace: string): void {
    const feed = feeds.get(namespace)
    if (!feed) return
    feeds.delete(namespace)
    parts.feeds.leave(feed, reader)
    for (const object of feed.store.values()) {
      reader.change(object, undefined, false)
      reader.event?.({ type: 'DELETED', object, initial: false })
    }
    reader.progress()
  }

  // A terminating namespace stays served, since its objects may be waiting for our finalizer.
  const namespaceReader: FeedReader = {
    change(before, after): void {
      const name = (after ?? before)?.metadata.name ?? ''
      if (!parts.namespaces?.matches?.(name) || parts.namespaces.names.includes(name)) return
      if (after) add(name)
      else drop(name)
    },
    progress: () => reader.progress(),
  }

  function begin(found: ApiResource | undefined): void {
    if (!found || closed.signal.aborted) return
    resource = found
    const choice = found.namespaced ? parts.namespaces : undefined
    for (const namespace of choice?.names ?? [undefined]) add(namespace)
    if (choice?.matches) {
      namespaceFeed = parts.feeds.join(
        { resource: NAMESPACES, namespace: undefined, options: { metadataOnly: true } },
        namespaceReader,
      )
      for (const object of namespaceFeed.store.values()) namespaceReader.change(undefined, object, true)
    }
    lookup.watching()
  }

  void waitForKind(parts, selector, lookup, closed.signal).then(begin)
  const all = (): Feed[] => [...feeds.values(), ...(namespaceFeed ? [namespaceFeed] : [])]

  return {
    feeds,
    get resource(): ApiResource | undefined {
      return resource
    },
    get isListed(): boolean {
      return resource !== undefined && all().every((feed) => feed.isListed)
    },
    health: () => (resource ? all().map((feed) => feed.health.current) : [lookup.current]),
    close(): void {
      closed.abort()
      for (const feed of feeds.values()) parts.feeds.leave(feed, reader)
      if (namespaceFeed) parts.feeds.leave(namespaceFeed, namespaceReader)
      feeds.clear()
    },
  }
}

/** Polls discovery, which everyone may read, rather than watch CRDs, which a Role cannot grant. */
export async function waitForKind(
  parts: CacheParts,
  selector: ResourceSelector,
  health: HealthTracker,
  closed: AbortSignal,
): Promise<ApiResource | undefined> {
  for (let failures = 1; !closed.aborted; failures++) {
    try {
      const resource = await parts.client.discovery.find(selector)
      if (resource.verbs.includes('list') && resource.verbs.includes('watch')) return resource
      throw new DiscoveryError(
        'unknown',
        `The server cannot list and watch ${resource.plural}. Read them with the client.`,
      )
    } catch (error) {
      if (!closed.aborted) health.failing(error)
      const delay = backoffDelay({ initial: 200, max: parts.maxBackoff }, failures, Math.random())
      await sleep(parts.clock, delay, closed).catch(() => {})
    }
  }
  return undefined
}
