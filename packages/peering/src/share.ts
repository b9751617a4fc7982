// From the Leases to what one replica should do. Each decides alone, and the Leases settle any disagreement. No I/O.

import { type Lease, shardNames } from './leases.ts'
import { isHeld, type Seen } from './observer.ts'
import type { PeeringSettings } from './settings.ts'
import type { PeeringStatus } from './types.ts'

export interface Self extends Pick<PeeringSettings, 'name' | 'priority' | 'shards' | 'retryPeriod'> {
  readonly identity: string
}

export interface Obstacle {
  readonly type: NonNullable<PeeringStatus['waitingFor']>
  /** Completes "Standing by, as". */
  readonly text: string
}

export interface Share {
  readonly take: readonly number[]
  /** How many of the kept shards to hand over. */
  readonly give: number
}

/** A replica that has missed this many renewals is left no share, though what it holds is its own until that expires. */
const MISSED_RENEWALS = 3

export function othersIn(view: readonly Seen[], { identity }: Self): Seen[] {
  return view.filter((lease) => lease.role === 'replica' && lease.holder !== identity && isHeld(lease))
}

/** A freeze's times are the server's. */
export function freezeIn(view: readonly Lease[], now: number): Lease | undefined {
  return view.find(({ role, renewed, duration }) => role === 'freeze' && now < renewed + duration)
}

/** Why the replica may hold nothing. `now` is the server's time. */
export function obstacleIn(view: readonly Seen[], now: number, self: Self): Obstacle | undefined {
  const frozen = freezeIn(view, now)
  if (frozen) {
    const until = new Date(frozen.renewed + frozen.duration).toISOString()
    const why = frozen.message ? ` (${frozen.message})` : ''
    return { type: 'freeze', text: `${frozen.holder} has frozen the operator until ${until}${why}` }
  }
  const others = othersIn(view, self)
  const higher = others.find(({ priority }) => priority > self.priority)
  if (higher) return { type: 'priority', text: `${higher.holder} has the higher priority ${higher.priority}` }
  const own = view.filter(({ role, holder }) => role === 'replica' && holder === self.identity)
  const [oldest] = [...own, ...others.filter(({ priority }) => priority === self.priority)].toSorted(
    (left, right) => compare(left.created, right.created) || compare(left.name, right.name),
  )
  if (!oldest || oldest.shards === self.shards) return undefined
  return { type: 'layout', text: `older replicas run with shards: ${oldest.shards}, and this one with ${self.shards}` }
}

/** Someone may be acting under another count of shards, and so on any object. */
export function hasOtherLayout(view: readonly Seen[], { name, shards }: Self): boolean {
  const ours = new Set(shardNames(name, shards))
  return view.some((lease) => lease.role === 'shard' && !ours.has(lease.name) && isHeld(lease))
}

/** For a replica with no obstacle. `leaving` are the shards that it holds, and is already handing over. */
export function shareOut(
  view: readonly Seen[],
  self: Self,
  kept: readonly number[],
  leaving: readonly number[],
): Share {
  const { identity, shards } = self
  const byName = new Map(view.map((lease) => [lease.name, lease]))
  const holders = shardNames(self.name, shards).map((name, shard) => {
    if (kept.includes(shard) || leaving.includes(shard)) return identity
    const lease = byName.get(name)
    // One that we have lost, and that nobody has taken, needs no waiting for.
    return lease && isHeld(lease) && lease.holder !== identity ? lease.holder : undefined
  })
  const others = othersIn(view, self)
    .filter((lease) => lease.priority === self.priority && lease.shards === shards)
    .filter(({ silence }) => silence < MISSED_RENEWALS * self.retryPeriod)
    .map(({ holder = '' }) => ({ holder, count: holders.filter((other) => other === holder).length }))
  const least = Math.floor(shards / (others.length + 1))
  const spare = shards % (others.length + 1)

  // Those that hold most keep the spare shards, so that as few as possible move.
  const rank = others.filter(({ holder, count }) => (count - kept.length || compare(identity, holder)) > 0).length
  const give = Math.max(0, kept.length - least - (rank < spare ? 1 : 0))

  const free = holders.flatMap((holder, shard) => (holder === undefined ? shard : []))
  const held = kept.length + leaving.length
  const owed = [held, ...others.map(({ count }) => count)].reduce((sum, count) => sum + Math.max(0, least - count), 0)
  const wanted = least - held + (spare > 0 && free.length > owed ? 1 : 0)
  // Each begins at another place, so that they seldom reach for the same one.
  const from = Math.floor((free.length * others.filter(({ holder }) => holder < identity).length) / (others.length + 1))
  const take = [...free.slice(from), ...free.slice(0, from)].slice(0, Math.max(0, wanted))
  return { give, take: hasOtherLayout(view, self) ? [] : take }
}

function compare(left: string, right: string): number {
  return left === right ? 0 : left < right ? -1 : 1
}
