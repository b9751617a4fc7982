// Keeps in the inventory which children wait for which. A child that waits to be created has no mark that could say so.

import type { Inventory } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import type { InventoryStore } from './types.ts'

/** The list is only for people, and must not crowd the rest of the state out. */
const MAX_WAITING = 20
const MAX_AWAITED = 5

export interface WaitingStore extends InventoryStore {
  storeWaits(waiting: NonNullable<Inventory['waiting']>): Promise<void>
}

/** Wraps a store, so that the rest of an `apply` neither sees the list nor erases it. */
export function withStoredWaits(store: InventoryStore): WaitingStore {
  let inventory: Inventory | undefined
  let waiting: Inventory['waiting']
  const write = (): Promise<void> => store.write(inventory && waiting ? { ...inventory, waiting } : inventory)
  return {
    async read(): Promise<Inventory | undefined> {
      const stored = await store.read()
      const { waiting: list, ...rest } = stored ?? { kinds: [] }
      waiting = list
      return (inventory = stored && rest)
    },
    write(next): Promise<void> {
      inventory = next
      return write()
    },
    async storeWaits(all): Promise<void> {
      const next = all.slice(0, MAX_WAITING).map((one) => ({ child: one.child, for: one.for.slice(0, MAX_AWAITED) }))
      if (isEqual(next, waiting ?? [])) return
      waiting = next.length > 0 ? next : undefined
      await write()
    },
  }
}
