/**
 * Maps items with at most `limit` calls in flight. After a rejection, starts no more calls, waits for the calls in
 * flight, and then rejects.
 */
export async function inParallel<Item, Result>(
  items: readonly Item[],
  limit: number,
  map: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  // Most sets have one child of each kind, or none.
  if (items.length < 2) return items.length === 0 ? [] : [await map(items[0] as Item)]
  const results: Result[] = []
  let next = 0
  async function work(): Promise<void> {
    try {
      for (let index; (index = next++) < items.length;) results[index] = await map(items[index] as Item)
    } finally {
      next = items.length
    }
  }
  const ended = await Promise.allSettled(Array.from({ length: Math.min(limit, items.length) }, work))
  for (const worker of ended) if (worker.status === 'rejected') throw worker.reason
  return results
}

const FIRST = ['/Namespace', 'apiextensions.k8s.io/CustomResourceDefinition']
/** The kinds that the admission of a Pod depends on, or that a Pod needs when it starts. */
const SECOND =
  /^(\/(ServiceAccount|Secret|ConfigMap|ResourceQuota|LimitRange|PersistentVolume(Claim)?)|(storage|scheduling)\.k8s\.io\/.*|rbac\.authorization\.k8s\.io\/(Cluster)?Role)$/

export const waveOf = (kind: string): number => (FIRST.includes(kind) ? 0 : SECOND.test(kind) ? 1 : 2)

/**
 * Splits items into three waves, which are applied in order: Namespaces and CRDs, then the kinds that Pods depend on,
 * then everything else. `kindOf` returns an item's `<group>/<kind>`.
 */
export function inWaves<Item>(items: readonly Item[], kindOf: (item: Item) => string): Item[][] {
  return [0, 1, 2].map((rank) => items.filter((item) => waveOf(kindOf(item)) === rank))
}
