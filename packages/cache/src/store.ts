// What one watch has shown, overlaid with what our own writes have shown since. No I/O.

import { isOlderVersion, isSameVersion, keyOf, type WatchEvent } from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'

export interface Store {
  /** By the watch alone. */
  readonly size: number
  readonly isListing: boolean
  watched(): KubeObject[]
  get(key: string): KubeObject | undefined
  values(): KubeObject[]
  applyEvent(event: WatchEvent<KubeObject>): void
  beginListing(): void
  endListing(resourceVersion: string): void
  /** `mayAdd` is false where the object may be outside the selector, so that the watch would never mention it. */
  applyWrite(object: KubeObject, mayAdd: boolean): void
  applyGone(key: string, uid: string): void
}

/** Knowledge that is ahead of the watch. */
interface Ahead {
  readonly object: KubeObject
  /** `unselected`: it has left the selector, and is hidden until it comes back in this version or a later one. */
  readonly state: 'live' | 'gone' | 'unselected'
  /** How many listings had begun when we learnt it. */
  readonly listings: number
}

export function createStore(notify: (before: KubeObject | undefined, after: KubeObject | undefined) => void): Store {
  const watched = new Map<string, KubeObject>()
  const ahead = new Map<string, Ahead>()
  let position = ''
  let listings = 0
  let isListing = false

  function get(key: string): KubeObject | undefined {
    const entry = ahead.get(key)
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
    values: () => [...new Set([...watched.keys(), ...ahead.keys()])].flatMap((key) => get(key) ?? []),

    applyEvent(event): void {
      const { namespace, name, resourceVersion } = event.object.metadata
      const key = keyOf({ namespace, name })
      change(key, () => {
        const entry = ahead.get(key)
        const isEcho = entry && isSameVersion(entry.object, event.object) && !isListing
        // An echo keeps the body that readers already have, and so is no change to them.
        if (event.type === 'DELETED') watched.delete(key)
        else watched.set(key, isEcho ? entry.object : event.object)
        if (isListing) return
        position = resourceVersion
        if (entry && hasCaughtUp(event, entry)) ahead.delete(key)
        else if (entry && event.type === 'DELETED' && entry.object.metadata.uid === event.object.metadata.uid) {
          ahead.set(key, { ...entry, state: 'unselected' })
        }
      })
    },

    beginListing(): void {
      listings++
      isListing = true
    },

    endListing(resourceVersion): void {
      isListing = false
      position = resourceVersion
      for (const [key, entry] of ahead) {
        // A listing that began after a write is the truth, even with lower versions, as after an etcd restore.
        const isSuperseded =
          entry.listings < listings ||
          (entry.state === 'gone'
            ? watched.get(key)?.metadata.uid !== entry.object.metadata.uid
            : !isOlderVersion(resourceVersion, entry.object.metadata.resourceVersion))
        if (isSuperseded) change(key, () => ahead.delete(key))
      }
    },

    applyWrite(object, mayAdd): void {
      const { namespace, name, uid, resourceVersion } = object.metadata
      const key = keyOf({ namespace, name })
      const held = ahead.get(key)?.object ?? watched.get(key)
      if (held?.metadata.uid === uid) {
        if (get(key) === undefined || isOlderVersion(resourceVersion, held.metadata.resourceVersion)) return
        // The same version means that the write changed nothing.
        if (isSameVersion(held, object)) return
      } else {
        // The watch has passed this version and holds no such object, so it has been deleted since.
        const newest = [position, held?.metadata.resourceVersion ?? '']
        if (!mayAdd || newest.some((seen) => seen === resourceVersion || isOlderVersion(resourceVersion, seen))) return
      }
      change(key, () => ahead.set(key, { object, state: 'live', listings }))
    },

    applyGone(key, uid): void {
      const object = get(key)
      if (object?.metadata.uid === uid) change(key, () => ahead.set(key, { object, state: 'gone', listings }))
    },
  }
}

function hasCaughtUp({ type, object }: WatchEvent<KubeObject>, entry: Ahead): boolean {
  const isSameObject = object.metadata.uid === entry.object.metadata.uid
  if (entry.state === 'gone' && isSameObject) return type === 'DELETED'
  return !isOlderVersion(object.metadata.resourceVersion, entry.object.metadata.resourceVersion)
}
