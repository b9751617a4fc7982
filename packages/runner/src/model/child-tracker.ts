import type { ChildResult } from '@keelson/apply'
import { SetHistory } from '@keelson/apply/internal'
import type { Change } from '@keelson/cache'
import type { KubeObject } from '@keelson/client'
import type { Handler } from '@keelson/registry'

/** Owns what the operator remembers about one object's children between their watch events and its handlers' calls. */
export class ChildTracker {
  #applying: { readonly handler: Handler; readonly changes: Change<KubeObject>[] } | undefined
  // The maps are created on demand. An empty one for each object would be a tenth of the object's memory.
  #held: Map<Handler, readonly ChildResult[]> | undefined
  #histories: Map<Handler, SetHistory> | undefined
  #searched: Set<Handler> | undefined

  /** The children that handlers have declared with `hold`. They may still carry the mark of a removed handler. */
  get held(): ChildResult[] {
    return [...(this.#held?.values() ?? [])].flat()
  }

  historyOf(handler: Handler): SetHistory {
    const history = this.#histories?.get(handler) ?? new SetHistory()
    ;(this.#histories ??= new Map()).set(handler, history)
    return history
  }

  /** Returns true the first time for each handler. One search for a lost inventory is enough. */
  beginSearch(handler: Handler): boolean {
    if (this.#searched?.has(handler)) return false
    ;(this.#searched ??= new Set()).add(handler)
    return true
  }

  setHeld(handler: Handler, children: readonly ChildResult[]): void {
    if (children.length > 0) (this.#held ??= new Map()).set(handler, children)
    else this.#held?.delete(handler)
  }

  /**
   * Collects the changes to a handler's children while it is applying them, because only the end of the call shows which
   * changes were its own. Returns the function that stops collecting and returns the changes.
   */
  collect(handler: Handler): () => readonly Change<KubeObject>[] {
    const changes: Change<KubeObject>[] = []
    this.#applying = { handler, changes }
    return () => {
      this.#applying = undefined
      return changes
    }
  }

  /** Adds a change to the collection. Returns false if the handler is not applying its children now. */
  offer(handler: Handler, change: Change<KubeObject>): boolean {
    if (this.#applying?.handler !== handler) return false
    this.#applying.changes.push(change)
    return true
  }
}
