import {
  ApiError,
  type ApiResource,
  checkChoice,
  checkCount,
  type GetOptions,
  type ListOptions,
  type ObjectList,
  selectionQuery,
  type Target,
} from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { ConnectionError } from '../connection-error.ts'
import { malformed } from '../transport/framing.ts'
import { isUnserved, type KindContext, objectOf, resourceOf, send } from './kind.ts'
import { acceptHeader, addressOf, checkCall, routeOf } from './requests.ts'

const PAGE_SIZE = 500
const MAX_RESTARTS = 3

export async function get(kind: KindContext, target: Target, options: GetOptions = {}): Promise<KubeObject> {
  checkCall('get', options)
  const { signal, timeout, resourceVersion } = options
  const resource = await resourceOf(kind, options)
  const route = routeOf(resource, 'get', addressOf(resource, target, options.namespace))
  const headers = acceptHeader(options.metadataOnly, '')
  return objectOf(resource, (await send(kind, { ...route, query: { resourceVersion }, headers, signal, timeout })).body)
}

export async function find(kind: KindContext, target: Target, options?: GetOptions): Promise<KubeObject | undefined> {
  try {
    return await get(kind, target, options)
  } catch (error) {
    if (isAbsent(error)) return undefined
    throw error
  }
}

export function isAbsent(error: unknown): boolean {
  return error instanceof ApiError && error.isNotFound && !isUnserved(error)
}

export async function list(kind: KindContext, options: ListOptions = {}): Promise<ObjectList<KubeObject>> {
  checkCall('list', options)
  checkCount(options.limit, 1, 'The limit')
  if (options.limit !== undefined) return fetchPage(kind, await resourceOf(kind, options), options)
  for (let restarts = 0; ; restarts++) {
    const items: KubeObject[] = []
    let resourceVersion = ''
    try {
      for await (const page of pages(kind, options)) {
        for (const item of page.items) items.push(item)
        resourceVersion = page.metadata.resourceVersion
      }
      return { items, metadata: { resourceVersion } }
    } catch (error) {
      // Start over if the snapshot expired. The continue token in a 410 would mix pages from two snapshots.
      const expiredOnTheWay = error instanceof ApiError && error.isExpired && resourceVersion !== ''
      if (!expiredOnTheWay || restarts === MAX_RESTARTS) throw error
    }
  }
}

export async function* iterate(kind: KindContext, options: ListOptions = {}): AsyncGenerator<KubeObject> {
  checkCall('iterate', options)
  for await (const page of pages(kind, options)) yield* page.items
}

export async function* pages(kind: KindContext, options: ListOptions): AsyncGenerator<ObjectList<KubeObject>> {
  checkCount(options.pageSize, 1, 'The pageSize')
  const resource = await resourceOf(kind, options)
  // With a limit, a resourceVersion alone means exactly that version. Without a limit, it means at least that fresh.
  // Paging adds a limit that the caller did not ask for, so the second meaning is requested explicitly.
  const resourceVersionMatch = options.resourceVersionMatch ?? (options.resourceVersion ? 'NotOlderThan' : undefined)
  let next = { ...options, resourceVersionMatch, limit: options.pageSize ?? PAGE_SIZE }
  for (;;) {
    let page: ObjectList<KubeObject>
    try {
      page = await fetchPage(kind, resource, next)
    } catch (error) {
      if (!(error instanceof ConnectionError && error.reason === 'too-large' && next.limit > 1)) throw error
      next = { ...next, limit: Math.ceil(next.limit / 8) }
      continue
    }
    yield page
    if (!page.metadata.continue) return
    next = { ...next, continue: page.metadata.continue, resourceVersion: undefined, resourceVersionMatch: undefined }
  }
}

async function fetchPage(
  kind: KindContext,
  resource: ApiResource,
  options: ListOptions,
): Promise<ObjectList<KubeObject>> {
  const { namespace, limit, resourceVersion, resourceVersionMatch, signal, timeout } = options
  checkChoice(resourceVersionMatch, ['Exact', 'NotOlderThan'], 'resourceVersionMatch')
  const { body } = await send(kind, {
    ...routeOf(resource, 'list', { namespace }),
    query: { ...selectionQuery(options), limit, continue: options.continue, resourceVersion, resourceVersionMatch },
    headers: acceptHeader(options.metadataOnly, 'List'),
    signal,
    timeout,
  })
  const { items, metadata } = Object(body) as {
    items?: unknown[] | null
    metadata?: ObjectList<KubeObject>['metadata']
  }
  // Check the shape strictly. If another response passed for an empty list, a watch would report all objects deleted.
  if (!metadata || (items !== null && !Array.isArray(items)))
    throw malformed(`something other than a list of ${resource.plural}`)
  return { items: (items ?? []).map((item) => objectOf(resource, item)), metadata }
}
