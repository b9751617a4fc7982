// Tells how long each Lease has been unchanged, by our own clock alone. No I/O.

import type { Lease } from './leases.ts'

export interface Seen extends Lease {
  /** It has certainly not been renewed for this long. */
  readonly silence: number
  /** Someone has deleted it. Its holder may not know yet. */
  readonly isDeleted?: boolean
}

/** `asked` and `answered` are the steady times of the listing's request and of its response. */
export type Observe = (leases: readonly Lease[], asked: number, answered: number) => Seen[]

export function isHeld({ holder, silence, duration }: Seen): boolean {
  return holder !== undefined && silence < duration
}

export function createObserver(): Observe {
  let known = new Map<string, { lease: Omit<Seen, 'silence'>; since: number }>()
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
      // It may have been renewed just before it went.
      if (!lease.isDeleted) known.set(name, { lease: { ...lease, isDeleted: true }, since: answered })
      else if (asked - since < lease.duration) known.set(name, { lease, since })
    }
    return [...known.values()].map(({ lease, since }) => ({ ...lease, silence: Math.max(0, asked - since) }))
  }
}
