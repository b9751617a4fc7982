// Owns the watches that one object's handlers have open through `wait.until`.

import { progressOf } from '@keelson/causation'
import type { Json } from '@keelson/patch'
import { entryOf, type State } from '@keelson/progress'
import { isCleanup, type PlannedHandler } from '@keelson/registry'

interface Follower {
  readonly handler: PlannedHandler
  readonly id: string
  readonly stop: () => void
  /** Set once the handler is due. `value` is undefined if the check has thrown, which the next call then reports. */
  found?: { readonly value: Json | undefined }
}

export class FollowedObjects {
  // Most objects wait for nothing, so the map is created on demand.
  #followers: Map<string, Follower> | undefined

  isFollowing(handler: PlannedHandler, id: string): boolean {
    const follower = this.#followers?.get(keyOf(handler, id))
    return follower !== undefined && !follower.found
  }

  /** Returns the function that records the end of the wait. */
  add(follower: Omit<Follower, 'found'>): (value: Json | undefined) => void {
    const added: Follower = { ...follower }
    const key = keyOf(follower.handler, follower.id)
    this.#followers?.get(key)?.stop()
    ;(this.#followers ??= new Map()).set(key, added)
    return (value) => void (added.found ??= { value })
  }

  /** Returns what the watch has found for this wait, even if the object has changed again since. */
  foundFor(handler: PlannedHandler, id: string): Json | undefined {
    return this.#followers?.get(keyOf(handler, id))?.found?.value
  }

  /** Stops the watches of the waits that are no longer pending in this state. Without a state, it stops them all. */
  retain(state?: State, isDeleting = false): void {
    for (const [key, { handler, id, stop }] of this.#followers ?? []) {
      const wait = state && entryOf(progressOf(state, { handler }).work?.waits, id)
      if (wait && !wait.done && !wait.timedOut && isDeleting === isCleanup(handler)) continue
      stop()
      this.#followers?.delete(key)
    }
  }
}

const keyOf = ({ kind, id }: PlannedHandler, wait: string): string => `${kind} ${id} ${wait}`
