// Starts and stops the informers of one collection. Once the kind is served, the collection has one informer for
// each selected namespace, or a single informer for the whole cluster.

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
import { type HealthTracker, trackHealth } from './health.ts'
import type { Informer, InformerListener, SharedInformers } from './informers.ts'
import type { NamespaceChoice } from './namespaces.ts'
import type { CollectionOptions, WatchHealth } from './types.ts'

export interface CacheParts {
  readonly client: Client
  readonly clock: Clock
  readonly logger: Logger
  readonly informers: SharedInformers
  readonly namespaces: NamespaceChoice | undefined
  readonly maxBackoff: number
}

export interface Scopes {
  readonly resource: ApiResource | undefined
  /** The informers by namespace. The key undefined stands for the whole cluster. */
  readonly informers: ReadonlyMap<string | undefined, Informer>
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

/** The core group has only ever had one version, so its watches are shared however they were named. */
const isCore = ({ group }: ApiResource): boolean => group === ''

export function openScopes(
  parts: CacheParts,
  selector: ResourceSelector,
  options: CollectionOptions<KubeObject>,
  listener: InformerListener,
): Scopes {
  const informers = new Map<string | undefined, Informer>()
  const closed = new AbortController()
  const lookup = trackHealth(describeSelector(selector), undefined, parts.logger, () => listener.progress())
  let resource: ApiResource | undefined
  let namespaceInformer: Informer | undefined

  function add(namespace: string | undefined): void {
    if (!resource || informers.has(namespace)) return
    const informer = parts.informers.acquire(
      { resource, followsVersion: selector.version === undefined && !isCore(resource), namespace, options },
      listener,
    )
    informers.set(namespace, informer)
    for (const object of informer.store.values()) {
      listener.change(undefined, object, true)
      listener.event?.({ type: 'ADDED', object, initial: true })
    }
  }

  function drop(namespace: string): void {
    const informer = informers.get(namespace)
    if (!informer) return
    informers.delete(namespace)
    parts.informers.release(informer, listener)
    for (const object of informer.store.values()) {
      listener.change(object, undefined, false)
      listener.event?.({ type: 'DELETED', object, initial: false })
    }
    listener.progress()
  }

  // A terminating namespace stays watched until it is gone, since its objects may be waiting for our finalizer.
  const namespaceListener: InformerListener = {
    change(before, after): void {
      const name = (after ?? before)?.metadata.name ?? ''
      if (!parts.namespaces?.matches?.(name) || parts.namespaces.names.includes(name)) return
      if (after) add(name)
      else drop(name)
    },
    progress: () => listener.progress(),
  }

  function begin(found: ApiResource | undefined): void {
    if (!found || closed.signal.aborted) return
    resource = found
    const choice = found.namespaced ? parts.namespaces : undefined
    for (const namespace of choice?.names ?? [undefined]) add(namespace)
    if (choice?.matches) {
      namespaceInformer = parts.informers.acquire(
        { resource: NAMESPACES, namespace: undefined, options: { metadataOnly: true } },
        namespaceListener,
      )
      for (const object of namespaceInformer.store.values()) namespaceListener.change(undefined, object, true)
    }
    lookup.watching()
  }

  void waitForKind(parts, selector, lookup, closed.signal).then(begin)
  const all = (): Informer[] => [...informers.values(), ...(namespaceInformer ? [namespaceInformer] : [])]

  return {
    informers,
    get resource(): ApiResource | undefined {
      return informers.values().next().value?.resource ?? resource
    },
    get isListed(): boolean {
      return resource !== undefined && all().every((informer) => informer.isListed)
    },
    health: () => (resource ? all().map((informer) => informer.health.current) : [lookup.current]),
    close(): void {
      closed.abort()
      for (const informer of informers.values()) parts.informers.release(informer, listener)
      if (namespaceInformer) parts.informers.release(namespaceInformer, namespaceListener)
      informers.clear()
    },
  }
}

/**
 * Waits until the API server serves a kind. Returns undefined if `closed` aborts first. This polls discovery, which
 * everyone may read. Watching CRDs would need a permission that a namespaced Role cannot grant.
 */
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
