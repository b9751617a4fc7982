// The two ways for a watch to list all objects: a paged list, and a streaming list.

import { ApiError, keyOf } from '@keelson/contracts'
import { ConnectionError } from '../connection-error.ts'
import { pages } from '../verbs/read.ts'
import { type KnownObjects, noteListed } from './known.ts'
import { open, passesFilter, transformed, type Watcher } from './state.ts'

interface Listing {
  readonly objects: KnownObjects
  readonly version: string
}

export async function fetchListing(watcher: Watcher): Promise<Listing> {
  return (watcher.streaming ? await streamedListing(watcher) : undefined) ?? pagedListing(watcher)
}

async function pagedListing(watcher: Watcher): Promise<Listing> {
  const { namespace, labelSelector, fieldSelector, metadataOnly, pageSize } = watcher.options
  const objects: KnownObjects = new Map()
  let version = ''
  for await (const page of pages(watcher.kind, {
    namespace,
    labelSelector,
    fieldSelector,
    metadataOnly,
    pageSize,
    signal: watcher.signal,
  })) {
    for (const item of page.items)
      if (passesFilter(watcher, item)) noteListed(watcher.known, objects, transformed(watcher, item))
    version = page.metadata.resourceVersion
  }
  return { objects, version }
}

/**
 * Lists by a watch with `sendInitialEvents`. Returns undefined if the server does not support streaming lists. The
 * server's version does not reveal that, so the only way to find out is to try.
 */
async function streamedListing(watcher: Watcher): Promise<Listing | undefined> {
  const objects: KnownObjects = new Map()
  try {
    const batches = await open(watcher, { sendInitialEvents: true, resourceVersionMatch: 'NotOlderThan' })
    for await (const frame of oneByOne(batches)) {
      if (frame.type === 'OPEN' || frame.type === 'IDLE') continue
      const { annotations, resourceVersion } = frame.object.metadata
      if (frame.type === 'DELETED' || (frame.type !== 'BOOKMARK' && !passesFilter(watcher, frame.object)))
        objects.delete(keyOf(frame.object.metadata))
      else if (frame.type !== 'BOOKMARK') noteListed(watcher.known, objects, transformed(watcher, frame.object))
      else if (annotations?.['k8s.io/initial-events-end']) return { objects, version: resourceVersion }
      else break
    }
  } catch (error) {
    if (!(error instanceof ApiError || error instanceof ConnectionError)) throw error
    // A paged list may get through. If it fails too, it knows how to explain the failure or to wait it out.
    if (!(error instanceof ApiError && (error.isInvalid || error.code >= 500))) return undefined
  }
  watcher.streaming = false
  return undefined
}

async function* oneByOne<Item>(batches: AsyncIterable<Iterable<Item>>): AsyncGenerator<Item> {
  for await (const batch of batches) yield* batch
}
