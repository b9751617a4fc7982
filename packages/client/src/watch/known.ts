import { isSameVersion, keyOf, type WatchEvent } from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'

/** What a watch has told its reader, by `keyOf`. Against it, a new listing shows what was missed. */
export type Known = Map<string, KubeObject>

/** The events that lead from one full picture to the next. A name with a new uid is a deletion and an addition. */
export function* differences(before: Known, after: Known): Generator<WatchEvent<KubeObject>> {
  for (const [key, object] of before) {
    if (after.get(key)?.metadata.uid !== object.metadata.uid || !after.has(key)) yield { type: 'DELETED', object }
  }
  for (const [key, object] of after) {
    const old = before.get(key)
    if (old !== object) yield { type: old && old.metadata.uid === object.metadata.uid ? 'MODIFIED' : 'ADDED', object }
  }
}

/** Adds a listed object to the new picture. An unchanged one keeps its old body, so a relist does not double memory. */
export function noteListed(before: Known, after: Known, object: KubeObject): void {
  const key = keyOf(object.metadata)
  const old = before.get(key)
  after.set(key, old && isSameVersion(old, object) ? old : object)
}
