// Measures how long each Lease has been unchanged. It uses only our own clock, so clock skew does not matter. No I/O.

import type { Lease } from './leases.ts'

export interface ObservedLease extends Lease {
  /** A lower bound on the time since the Lease was last renewed. */
  readonly unchangedFor: number
  /** True if someone has deleted the Lease. Its holder may not know that yet. */
  readonly isDeleted?: boolean
}

/** `asked` and `answered` are the monotonic times at which the list request was sent and its response arrived. */
export type Observe = (leases: readonly Lease[], asked: number, answered: number) => ObservedLease[]

export function isHeld({ holder, unchangedFor, duration }: ObservedLease): boolean {
  return holder !== undefined && unchangedFor < duration
}

export function createObserver(): Observe {
  let known = new Map<string, { lease: Omit<ObservedLease, 'unchangedFor'>; since: number }>()
  return (leases, asked, answered) => {
    const before = known
    known = new Map()
    for (const lease of leases) {
      const last = before.get(lease.name)
      const isSame = last?.lease.version === lease.version && !last.lease.isDeleted
      known.set(lease.name, { lease, since: isSame ? last.since : answered })
    }
    for (const [name, { lease, since }] of before) {
      if (known.has(name) || lease.role !== 'shard' || !lease.holder) continue
      // The Lease may have been renewed just before it was deleted, so its full duration starts again.
      if (!lease.isDeleted) known.set(name, { lease: { ...lease, isDeleted: true }, since: answered })
      else if (asked - since < lease.duration) known.set(name, { lease, since })
    }
    return [...known.values()].map(({ lease, since }) => ({ ...lease, unchangedFor: Math.max(0, asked - since) }))
  }
}
