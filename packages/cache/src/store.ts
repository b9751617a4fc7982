// The objects of one informer: what the watch has delivered, plus an overlay with the results of our own writes that
// the watch has not delivered yet. This module does no I/O.

import { isOlderVersion, isSameVersion, keyOf, type WatchEvent } from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'

export interface Store {
  /** The number of objects that the watch has delivered, ignoring the overlay. */
  readonly size: number
  readonly isListing: boolean
  watched(): KubeObject[]
  get(key: string): KubeObject | undefined
  values(): KubeObject[]
  applyEvent(event: WatchEvent<KubeObject>): void
  beginListing(): void
  endListing(resourceVersion: string): void
  /**
   * Puts the result of a write into the overlay. Pass `mayAdd: false` if the object may be outside the watch's
   * selector. Such an object is only updated and never added, because the watch might never report it.
   */
  applyWrite(object: KubeObject, mayAdd: boolean): void
  applyGone(key: string, uid: string): void
}

/** What we know of an object from our own write, until the watch catches up with that write. */
interface OverlayEntry {
  readonly object: KubeObject
  /**
   * `live`: the object exists. `gone`: the object has been deleted. `unselected`: the watch has reported that the
   * object left the selector, so it is hidden until the watch delivers this version or a later one.
   */
  readonly state: 'live' | 'gone' | 'unselected'
  /** How many lists had begun when this entry was recorded. */
  readonly listings: number
}

export function createStore(notify: (before: KubeObject | undefined, after: KubeObject | undefined) => void): Store {
  const watched = new Map<string, KubeObject>()
  const overlay = new Map<string, OverlayEntry>()
  let watchVersion = ''
  let listings = 0
  let isListing = false

  function get(key: string): KubeObject | undefined {
    const entry = overlay.get(key)
    if (!entry) return watched.get(key)
    return entry.state === 'live' ? entry.object : undefined
  }

  function change(key: string, edit: () => unknown): void {
    const before = get(key)
    edit()
    const after = get(key)
    if (before === after) return
    if (before && after && before.metadata.uid !== after.metadata.uid) {
      notify(before, undefined)
      notify(undefined, after)
    } else {
      notify(before, after)
    }
  }

  return {
    get,
    get size(): number {
      return watched.size
    },
    get isListing(): boolean {
      return isListing
    },
    watched: () => [...watched.values()],
    values: () => [...new Set([...watched.keys(), ...overlay.keys()])].flatMap((key) => get(key) ?? []),

    applyEvent(event): void {
      const { namespace, name, resourceVersion } = event.object.metadata
      const key = keyOf({ namespace, name })
      change(key, () => {
        const entry = overlay.get(key)
        const isEcho = entry && isSameVersion(entry.object, event.object) && !isListing
        // When the watch echoes our own write, keep the body that readers already have, so that they see no change.
        if (event.type === 'DELETED') watched.delete(key)
        else watched.set(key, isEcho ? entry.object : event.object)
        if (isListing) return
        watchVersion = resourceVersion
        if (entry && hasCaughtUp(event, entry)) overlay.delete(key)
        else if (entry && event.type === 'DELETED' && entry.object.metadata.uid === event.object.metadata.uid) {
          overlay.set(key, { ...entry, state: 'unselected' })
        }
      })
    },

    beginListing(): void {
      listings++
      isListing = true
    },

    endListing(resourceVersion): void {
      isListing = false
      watchVersion = resourceVersion
      for (const [key, entry] of overlay) {
        // A list that began after a write overrides it, even with lower resourceVersions, as after an etcd restore.
        const isSuperseded =
          entry.listings < listings ||
          (entry.state === 'gone'
            ? watched.get(key)?.metadata.uid !== entry.object.metadata.uid
            : !isOlderVersion(resourceVersion, entry.object.metadata.resourceVersion))
        if (isSuperseded) change(key, () => overlay.delete(key))
      }
    },

    applyWrite(object, mayAdd): void {
      const { namespace, name, uid, resourceVersion } = object.metadata
      const key = keyOf({ namespace, name })
      const held = overlay.get(key)?.object ?? watched.get(key)
      if (held?.metadata.uid === uid) {
        if (get(key) === undefined || isOlderVersion(resourceVersion, held.metadata.resourceVersion)) return
        // An unchanged resourceVersion means that the write changed nothing.
        if (isSameVersion(held, object)) return
      } else {
        // If the watch has passed this resourceVersion and has no such object, the object has been deleted since.
        const newest = [watchVersion, held?.metadata.resourceVersion ?? '']
        if (!mayAdd || newest.some((seen) => seen === resourceVersion || isOlderVersion(resourceVersion, seen))) return
      }
      change(key, () => overlay.set(key, { object, state: 'live', listings }))
    },

    applyGone(key, uid): void {
      const object = get(key)
      if (object?.metadata.uid === uid) change(key, () => overlay.set(key, { object, state: 'gone', listings }))
    },
  }
}

function hasCaughtUp({ type, object }: WatchEvent<KubeObject>, entry: OverlayEntry): boolean {
  const isSameObject = object.metadata.uid === entry.object.metadata.uid
  if (entry.state === 'gone' && isSameObject) return type === 'DELETED'
  return !isOlderVersion(object.metadata.resourceVersion, entry.object.metadata.resourceVersion)
}
