/** Maps with at most `limit` calls at once. After a rejection it begins no more, and waits for those in flight. */
export async function inParallel<Item, Result>(
  items: readonly Item[],
  limit: number,
  map: (item: Item) => Promise<Result>,
): Promise<Result[]> {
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
/** What Pods are admitted under, or need when they start. */
const SECOND =
  /^(\/(ServiceAccount|Secret|ConfigMap|ResourceQuota|LimitRange|PersistentVolume(Claim)?)|(storage|scheduling)\.k8s\.io\/.*|rbac\.authorization\.k8s\.io\/(Cluster)?Role)$/

/** Splits items into the groups in which they are applied, by the `<group>/<kind>` of each. */
export function inWaves<Item>(items: readonly Item[], kindOf: (item: Item) => string): Item[][] {
  const rankOf = (kind: string): number => (FIRST.includes(kind) ? 0 : SECOND.test(kind) ? 1 : 2)
  return [0, 1, 2].map((rank) => items.filter((item) => rankOf(kindOf(item)) === rank))
}
