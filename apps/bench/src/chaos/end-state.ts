// Checks the invariants that must hold once the operator has recovered from the faults. No I/O.

import { median } from '../report.ts'
import type { History, Violation } from './history.ts'
import type { Entry } from './ledger.ts'
import { childrenOf, type ConfigMap, type Thing } from './model.ts'

export interface Server {
  readonly things: readonly Thing[]
  readonly configMaps: readonly ConfigMap[]
  /** Whether the cluster has a garbage collector, so that children can rely on owner references. */
  readonly canOwn: boolean
}

export function unsettledIn({ things, configMaps, canOwn }: Server, outside: History['outside']): Violation[] {
  const found: Violation[] = []
  const left = new Map(configMaps.map((child) => [child.metadata.name, child]))
  for (const { metadata, spec, status } of things) {
    const { name, uid, deletionTimestamp } = metadata
    const children = childrenOf(name, spec, canOwn).map((wanted) => [wanted, left.get(wanted.metadata.name)] as const)
    for (const [wanted] of children) left.delete(wanted.metadata.name)
    if (deletionTimestamp) {
      found.push({ rule: 'stuck finalizer', detail: `${name} ${uid}` })
      continue
    }
    const made = outside.get(uid)
    if (made?.size !== spec.size || made.color !== spec.color || status?.size !== spec.size) {
      const detail = `${name} ${uid}: ${JSON.stringify({ spec, outside: made, status: status?.size })}`
      found.push({ rule: 'lost edit', detail })
    }
    for (const [wanted, live] of children)
      if (live?.data?.size !== wanted.data.size) found.push({ rule: 'unrepaired child', detail: wanted.metadata.name })
    if (status?.conditions?.[0]?.status !== 'True')
      found.push({ rule: 'unrepaired child', detail: `${name} is not Ready` })
  }
  const uids = new Set(things.map(({ metadata }) => metadata.uid))
  for (const uid of outside.keys()) if (!uids.has(uid)) found.push({ rule: 'skipped cleanup', detail: uid })
  for (const name of left.keys())
    if (/-(far|owned|extra)$/.test(name)) found.push({ rule: 'leaked child', detail: name })
  return found
}

export interface HeapTrend {
  readonly replica: string
  readonly early: number
  readonly late: number
  readonly isGrowing: boolean
}

/** The heap samples of one minute. A younger process is not judged, because its compiled code is still growing. */
const LEAST_SAMPLES = 20
const TOLERATED_MB = 4

/**
 * Compares each process's heap size, in MB, in the second quarter of its life and in the last quarter. Processes with
 * too few samples are left out.
 */
export function heapTrends(entries: readonly Entry[]): HeapTrend[] {
  const samples = entries.filter((entry) => entry.what === 'heap')
  return [...Map.groupBy(samples, ({ replica }) => replica)].flatMap(([replica, own]) => {
    if (own.length < LEAST_SAMPLES) return []
    const quarter = (at: number): number =>
      median(own.slice((own.length * at) / 4, (own.length * (at + 1)) / 4).map(({ bytes }) => bytes / 2 ** 20))
    const [early, late] = [quarter(1), quarter(3)]
    return { replica, early, late, isGrowing: late - early > TOLERATED_MB }
  })
}
