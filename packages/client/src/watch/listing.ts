// The two ways to get a full picture of a kind.

import { ApiError, keyOf } from '@keelson/contracts'
import { pages } from '../verbs/read.ts'
import { type Known, noteListed } from './known.ts'
import { isWanted, open, trimmed, type Watcher } from './state.ts'

interface Listing {
  readonly objects: Known
  readonly version: string
}

export async function fetchListing(watcher: Watcher): Promise<Listing> {
  return (watcher.streaming ? await streamedListing(watcher) : undefined) ?? pagedListing(watcher)
}

async function pagedListing(watcher: Watcher): Promise<Listing> {
  const { namespace, labelSelector, fieldSelector, metadataOnly, pageSize } = watcher.options
  const objects: Known = new Map()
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
      if (isWanted(watcher, item)) noteListed(watcher.known, objects, trimmed(watcher, item))
    version = page.metadata.resourceVersion
  }
  return { objects, version }
}

/** Undefined if the server cannot stream lists. No version number tells that, so it is found out by trying. */
async function streamedListing(watcher: Watcher): Promise<Listing | undefined> {
  const objects: Known = new Map()
  try {
    for await (const frame of await open(watcher, { sendInitialEvents: true, resourceVersionMatch: 'NotOlderThan' })) {
      if (frame.type === 'OPEN' || frame.type === 'IDLE') continue
      const { annotations, resourceVersion } = frame.object.metadata
      if (frame.type === 'DELETED' || (frame.type !== 'BOOKMARK' && !isWanted(watcher, frame.object)))
        objects.delete(keyOf(frame.object.metadata))
      else if (frame.type !== 'BOOKMARK') noteListed(watcher.known, objects, trimmed(watcher, frame.object))
      else if (annotations?.['k8s.io/initial-events-end']) return { objects, version: resourceVersion }
      else break
    }
  } catch (error) {
    if (!(error instanceof ApiError && (error.isInvalid || error.code >= 500))) throw error
  }
  watcher.streaming = false
  return undefined
}
