// The inventory records the kinds and namespaces in which a set may have children. It names only the `once` children
// that have succeeded. An entry is added before its first child is created, and removed after its last child is pruned.
// So a crash at any point can leave extra entries, but never a child that no entry covers.

import type { Inventory, InventoryEntry } from '@keelson/contracts'
import { kindOf } from './kinds.ts'

/** One kind in one namespace or in the whole cluster, which is what a single list request covers. */
export interface Scope {
  readonly apiVersion: string
  readonly kind: string
  /** Undefined for the whole cluster. */
  readonly namespace: string | undefined
}

/** If a kind has children in more namespaces than this, the inventory records the whole cluster for that kind. */
const MAX_NAMESPACES = 20

export function scopesIn(inventory: Inventory | undefined): Scope[] {
  return (inventory?.kinds ?? []).flatMap(({ apiVersion, kind, namespaces }) =>
    (namespaces ?? [undefined]).map((namespace) => ({ apiVersion, kind, namespace })),
  )
}

export function contains(outer: Scope, inner: Scope): boolean {
  return kindOf(outer) === kindOf(inner) && (outer.namespace === undefined || outer.namespace === inner.namespace)
}

/** Builds an inventory from scopes. If a kind appears with several API versions, the last one is recorded. */
export function inventoryOf(
  scopes: readonly Scope[],
  hasUnowned: boolean,
  succeeded: Inventory['succeeded'] = [],
): Inventory | undefined {
  const kinds = [...Map.groupBy(scopes, kindOf)]
    .toSorted(([left], [right]) => (left < right ? -1 : 1))
    .map(([, ofKind]): InventoryEntry => {
      const { apiVersion, kind } = ofKind.at(-1) as Scope
      const namespaces = new Set(ofKind.map(({ namespace }) => namespace ?? ''))
      const isEverywhere = namespaces.has('') || namespaces.size > MAX_NAMESPACES
      return isEverywhere ? { apiVersion, kind } : { apiVersion, kind, namespaces: [...namespaces].toSorted() }
    })
  if (kinds.length + succeeded.length === 0) return undefined
  return { kinds, ...(hasUnowned && kinds.length > 0 && { unowned: true }), ...(succeeded.length > 0 && { succeeded }) }
}
