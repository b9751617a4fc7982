import { isSameVersion, keyOf, type WatchEvent } from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'

/**
 * The objects that a watch has reported to its consumer, by `keyOf`. Comparing a new list with them shows which events
 * were missed.
 */
export type KnownObjects = Map<string, KubeObject>

/** Yields the events that turn `before` into `after`. A name whose uid has changed is a deletion and an addition. */
export function* differences(before: KnownObjects, after: KnownObjects): Generator<WatchEvent<KubeObject>> {
  for (const [key, object] of before) {
    if (after.get(key)?.metadata.uid !== object.metadata.uid || !after.has(key)) yield { type: 'DELETED', object }
  }
  for (const [key, object] of after) {
    const old = before.get(key)
    if (old !== object) yield { type: old && old.metadata.uid === object.metadata.uid ? 'MODIFIED' : 'ADDED', object }
  }
}

/** Adds a listed object to `after`. An unchanged object keeps its old body, so that a relist does not double memory. */
export function noteListed(before: KnownObjects, after: KnownObjects, object: KubeObject): void {
  const key = keyOf(object.metadata)
  const old = before.get(key)
  after.set(key, old && isSameVersion(old, object) ? old : object)
}
