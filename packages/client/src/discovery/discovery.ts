import {
  ApiError,
  type ApiResource,
  checkOptions,
  type Discovery,
  DiscoveryError,
  matchesSelector,
  namedSelectorOf,
  type ResourceRef,
  type ResourceSelector,
  selectorOf,
  type ServerVersion,
} from '@keelson/contracts'
import { malformed } from '../transport/framing.ts'
import type { Transport } from '../transport/transport.ts'
import { choose, resourcesIn } from './choose.ts'
import type { DiskCache } from './disk-cache.ts'
import {
  type GroupVersion,
  pathOf,
  readResourceList,
  readRoot,
  type ResourceListDocument,
  type RootDocument,
} from './documents.ts'

const AGGREGATED = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json'
/**
 * The timeout for fetching one group version. It is short so that a hung aggregated API does not hold up the others.
 */
const GROUP_TIMEOUT_MS = 5000

/** The result of one discovery fetch, with the lookups that have been answered from it. */
interface Snapshot {
  readonly catalog: GroupVersion[]
  /**
   * The sequence number of the fetch, assigned when the fetch began. It tells whether the snapshot can include a recent
   * change. A snapshot from the disk cache has 0.
   */
  readonly serial: number
  /** Successful lookups, by the JSON of the selector. */
  readonly found: Map<string, ApiResource>
  /**
   * Successful lookups, by the identity of a frozen selector. This is the fast path for the verbs, which look up their
   * kind before each request.
   */
  readonly foundByIdentity: WeakMap<object, Promise<ApiResource>>
  readonly fetching: Map<GroupVersion, Promise<void>>
}

export function createDiscovery(transport: Transport, disk: DiskCache | undefined): Discovery {
  let current: Snapshot | undefined
  let running: Promise<Snapshot> | undefined
  let begun = 0

  async function get<Document>(path: string, options: object = {}): Promise<Document> {
    const { body } = await transport.send({ path, action: { verb: 'get', resource: path }, ...options })
    if (typeof body !== 'object' || body === null) throw malformed(`no discovery document for ${path}`)
    return body as Document
  }

  const snapshotOf = (catalog: GroupVersion[], serial: number): Snapshot => ({
    catalog,
    serial,
    found: new Map(),
    foundByIdentity: new WeakMap(),
    fetching: new Map(),
  })

  async function fetchRoots(): Promise<Snapshot> {
    const serial = ++begun
    const roots = await Promise.all(
      ['/api', '/apis'].map((path) => get<RootDocument>(path, { headers: { accept: AGGREGATED } })),
    )
    current = snapshotOf(roots.flatMap(readRoot), serial)
    await disk?.write(current.catalog)
    return current
  }

  /** Returns a snapshot whose fetch began after the fetch numbered `serial`. Concurrent callers share one fetch. */
  async function newerThan(serial: number): Promise<Snapshot> {
    for (;;) {
      if (current && current.serial > serial) return current
      await (running ??= fetchRoots().finally(() => (running = undefined)))
    }
  }

  async function any(): Promise<Snapshot> {
    const stored = current ? undefined : await disk?.read()
    if (stored) current ??= snapshotOf(stored, 0)
    return current ?? newerThan(0)
  }

  /** Fetches the kinds of each group version that the selector could match, unless `/api` or `/apis` listed them. */
  async function complete({ catalog, fetching }: Snapshot, { group }: ResourceSelector): Promise<GroupVersion[]> {
    const fetchKinds = async (groupVersion: GroupVersion): Promise<void> => {
      try {
        const options = { timeout: GROUP_TIMEOUT_MS, retry: false }
        groupVersion.kinds = readResourceList(
          groupVersion,
          await get<ResourceListDocument>(pathOf(groupVersion), options),
        )
      } catch (error) {
        // After any error but a 404 the kinds stay unknown, which `choose` reports as unavailable.
        if (error instanceof ApiError && error.isNotFound) groupVersion.kinds = []
      }
    }
    const wanted = catalog.filter(
      (groupVersion) => !groupVersion.kinds && groupVersion.group === (group ?? groupVersion.group),
    )
    for (const groupVersion of wanted)
      if (!fetching.has(groupVersion)) fetching.set(groupVersion, fetchKinds(groupVersion))
    await Promise.all(wanted.map((groupVersion) => fetching.get(groupVersion) ?? Promise.resolve()))
    return catalog
  }

  async function findIn(
    snapshot: Snapshot,
    selector: ResourceSelector,
    key: string,
  ): Promise<ApiResource | DiscoveryError> {
    const result = choose(await complete(snapshot, selector), selector)
    if (!(result instanceof DiscoveryError)) snapshot.found.set(key, result)
    return result
  }

  async function find(ref: ResourceRef<unknown>): Promise<ApiResource> {
    const selector = namedSelectorOf(ref)
    const key = JSON.stringify(selector)
    const known = current?.found.get(key)
    if (known && typeof ref === 'object' && Object.isFrozen(ref))
      current?.foundByIdentity.set(ref, Promise.resolve(known))
    if (known) return known
    const serial = begun
    let result = await findIn(await any(), selector, key)
    if (result instanceof DiscoveryError) result = await findIn(await newerThan(serial), selector, key)
    if (result instanceof DiscoveryError) throw result
    return result
  }

  return {
    find: (ref) => current?.foundByIdentity.get(ref as object) ?? find(ref),

    async search(ref = {}, options = {}): Promise<ApiResource[]> {
      checkOptions(options, ['allVersions'], 'discovery.search')
      const selector = selectorOf(ref)
      const searchIn = async (snapshot: Snapshot): Promise<ApiResource[]> =>
        resourcesIn(await complete(snapshot, selector)).filter((resource) =>
          matchesSelector(
            resource,
            options.allVersions ? { ...selector, version: selector.version ?? resource.version } : selector,
          ),
        )
      const serial = begun
      const matches = await searchIn(await any())
      return matches.length > 0 ? matches : searchIn(await newerThan(serial))
    },

    async refresh(): Promise<void> {
      await newerThan(begun)
    },
    serverVersion: () => get<ServerVersion>('/version'),
  }
}
