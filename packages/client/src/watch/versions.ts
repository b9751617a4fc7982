// A watch stays with one API version, so that its objects keep their shape. If its selector names no version, it moves on
// when that one is retired.

import { type ApiResource, DiscoveryError } from '@keelson/contracts'
import { freshResourceOf, isUnserved, resourceOf } from '../verbs/kind.ts'
import type { Watcher } from './state.ts'

/** Makes the watch's requests use the version that its selector means now, unless it has one already. */
export async function pinVersion(watcher: Watcher): Promise<ApiResource> {
  const { kind, asked, signal } = watcher
  const resource = await resourceOf(kind, { signal })
  if (kind === asked && asked.selector.version === undefined) {
    const { group, version, plural } = resource
    watcher.kind = { ...asked, selector: Object.freeze({ group, version, plural }) }
  }
  return resource
}

/** Returns true if the error means that the version has gone, and the watch can list another. */
export async function leavesRetiredVersion(watcher: Watcher, error: unknown): Promise<boolean> {
  const { kind, asked, signal } = watcher
  if (kind === asked || !(isUnserved(error) || error instanceof DiscoveryError)) return false
  const next = await freshResourceOf(asked, { signal }).catch(() => undefined)
  const isServed = await resourceOf(kind, { signal }).then(Boolean, () => false)
  if (!next || isServed) return false
  watcher.kind = asked
  watcher.version = undefined
  return true
}
