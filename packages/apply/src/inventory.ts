// The inventory names kinds and namespaces, not objects. It is widened before a child is created and narrowed after the
// last is pruned, so a crash at any point leaves too much in it, and never too little.

import type { Inventory, InventoryEntry } from '@keelson/contracts'
import { groupOf } from './marks.ts'

export interface Place {
  readonly apiVersion: string
  readonly kind: string
  /** Undefined for the whole cluster. */
  readonly namespace: string | undefined
}

/** A kind with children in more namespaces than this is looked for in all. */
const MAX_NAMESPACES = 20

const kindOf = ({ apiVersion, kind }: Pick<Place, 'apiVersion' | 'kind'>): string => `${groupOf(apiVersion)}/${kind}`

export function placesIn(inventory: Inventory | undefined): Place[] {
  return (inventory?.kinds ?? []).flatMap(({ apiVersion, kind, namespaces }) =>
    (namespaces ?? [undefined]).map((namespace) => ({ apiVersion, kind, namespace })),
  )
}

export function contains(outer: Place, inner: Place): boolean {
  return kindOf(outer) === kindOf(inner) && (outer.namespace === undefined || outer.namespace === inner.namespace)
}

/** Of a kind's versions, the last named wins. */
export function inventoryOf(places: readonly Place[], hasUnowned: boolean): Inventory | undefined {
  const kinds = [...Map.groupBy(places, kindOf)]
    .toSorted(([left], [right]) => (left < right ? -1 : 1))
    .map(([, ofKind]): InventoryEntry => {
      const { apiVersion, kind } = ofKind.at(-1) as Place
      const namespaces = new Set(ofKind.map(({ namespace }) => namespace ?? ''))
      const isEverywhere = namespaces.has('') || namespaces.size > MAX_NAMESPACES
      return isEverywhere ? { apiVersion, kind } : { apiVersion, kind, namespaces: [...namespaces].toSorted() }
    })
  return kinds.length > 0 ? { kinds, ...(hasUnowned && { unowned: true }) } : undefined
}
