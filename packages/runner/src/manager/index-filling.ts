// Fills the indexes at a start, and decides how long handlers wait for that.

import type { Collection } from '@keelson/cache'
import { sleep } from '@keelson/contracts'
import type { Handler } from '@keelson/registry'
import { feedIndex } from '../handlers/index/indexer.ts'
import type { OperatorContext } from '../model/context.ts'
import type { IndexStore } from '../model/index-store.ts'
import type { ServedKind } from '../model/served-kind.ts'

/** How long handlers wait for an index or a related watch that is failing. After that, only its readers are held up. */
const MAX_WAIT_MS = 10_000

type Filling = Parameters<typeof feedIndex>[0]

export interface IndexFilling {
  /** Feeds the kind's indexes. Resolves when they are full, or have been marked as incomplete. */
  fillFrom(kind: ServedKind): Promise<void>
  /** Marks an index as incomplete, because discovery cannot tell whether its kind exists. */
  noteUndiscovered(handler: Handler): void
}

/** Resolves when `filled` does, or else some time after the watch has started. */
export async function waitForListing(
  { clock, stopping }: Pick<OperatorContext, 'clock' | 'stopping'>,
  objects: Collection,
  filled: Promise<unknown>,
): Promise<void> {
  const done = new AbortController()
  // If the kind does not exist, there is nothing to wait for.
  const timeout = objects
    .started()
    .then(() => objects.resource && sleep(clock, MAX_WAIT_MS, AbortSignal.any([done.signal, stopping])))
  await Promise.race([filled, timeout]).catch(() => {})
  done.abort()
}

export function fillIndexes(context: Filling, indexes: ReadonlyMap<Handler, IndexStore>): IndexFilling {
  /** For each index, the kinds that it has not been filled from. Undefined stands for a kind that discovery cannot find. */
  const unfilled = new Map([...indexes.keys()].map((handler) => [handler, new Set<ServedKind | undefined>()]))
  for (const store of indexes.values()) store.clear()

  async function fill(kind: ServedKind, handler: Handler<'index'>): Promise<void> {
    const [store, left] = [indexes.get(handler), unfilled.get(handler)]
    if (!store || !left) return
    left.add(kind).delete(undefined)
    await feedIndex(context, kind, handler, store).catch(() => {})
    left.delete(kind)
    if (left.size === 0) store.setIncomplete(false)
  }

  return {
    async fillFrom(kind): Promise<void> {
      if (kind.indexes.length === 0) return
      await waitForListing(context, kind.objects, Promise.all(kind.indexes.map((handler) => fill(kind, handler))))
      for (const handler of kind.indexes)
        if (unfilled.get(handler)?.has(kind)) indexes.get(handler)?.setIncomplete(true)
    },
    noteUndiscovered(handler): void {
      unfilled.get(handler)?.add(undefined)
      indexes.get(handler)?.setIncomplete(true)
    },
  }
}
