// Decides, from a listing of the Leases, which shards one replica should acquire or hand over. Each replica decides
// alone. If two want the same shard, only one of their writes to its Lease succeeds. No I/O.

import { type Lease, shardNames } from './leases.ts'
import { isHeld, type ObservedLease } from './observer.ts'
import type { PeeringSettings } from './settings.ts'
import type { PeeringStatus } from './types.ts'

export interface LocalReplica extends Pick<PeeringSettings, 'name' | 'priority' | 'shards' | 'retryPeriod'> {
  readonly identity: string
}

export interface StandbyReason {
  readonly type: NonNullable<PeeringStatus['waitingFor']>
  /** Completes the log line "Standing by, as". */
  readonly text: string
}

export interface Rebalancing {
  readonly take: readonly number[]
  /** How many of the kept shards to hand over. */
  readonly give: number
}

/**
 * A replica that has missed this many renewals is no longer counted when the shards are divided. It keeps the shards
 * that it holds until their Leases expire.
 */
const MISSED_RENEWALS = 3

export function otherReplicasIn(view: readonly ObservedLease[], { identity }: LocalReplica): ObservedLease[] {
  return view.filter((lease) => lease.role === 'replica' && lease.holder !== identity && isHeld(lease))
}

/** Returns the freeze that is in force, if any. A freeze's times, like `now`, are by the API server's clock. */
export function freezeIn(view: readonly Lease[], now: number): Lease | undefined {
  return view.find(({ role, renewed, duration }) => role === 'freeze' && now < renewed + duration)
}

/** Returns the reason, if any, why this replica must not hold a shard. `now` is the API server's time. */
export function standbyReasonIn(
  view: readonly ObservedLease[],
  now: number,
  self: LocalReplica,
): StandbyReason | undefined {
  const frozen = freezeIn(view, now)
  if (frozen) {
    const until = new Date(frozen.renewed + frozen.duration).toISOString()
    const why = frozen.message ? ` (${frozen.message})` : ''
    return { type: 'freeze', text: `${frozen.holder} has frozen the operator until ${until}${why}` }
  }
  const others = otherReplicasIn(view, self)
  const higher = others.find(({ priority }) => priority > self.priority)
  if (higher) return { type: 'priority', text: `${higher.holder} has the higher priority ${higher.priority}` }
  const own = view.filter(({ role, holder }) => role === 'replica' && holder === self.identity)
  const [oldest] = [...own, ...others.filter(({ priority }) => priority === self.priority)].toSorted(
    (left, right) => compare(left.created, right.created) || compare(left.name, right.name),
  )
  if (!oldest || oldest.shards === self.shards) return undefined
  return { type: 'layout', text: `older replicas run with shards: ${oldest.shards}, and this one with ${self.shards}` }
}

/** Whether a Lease of a different shard count is held. Its holder may then be acting on any object. */
export function hasOtherShardCount(view: readonly ObservedLease[], { name, shards }: LocalReplica): boolean {
  const ours = new Set(shardNames(name, shards))
  return view.some((lease) => lease.role === 'shard' && !ours.has(lease.name) && isHeld(lease))
}

/**
 * Computes this replica's fair share of the shards. Call it only if the replica has no standby reason. `leaving` lists
 * the shards that the replica still holds but is already handing over.
 */
export function rebalance(
  view: readonly ObservedLease[],
  self: LocalReplica,
  kept: readonly number[],
  leaving: readonly number[],
): Rebalancing {
  const { identity, shards } = self
  const byName = new Map(view.map((lease) => [lease.name, lease]))
  const holders = shardNames(self.name, shards).map((name, shard) => {
    if (kept.includes(shard) || leaving.includes(shard)) return identity
    const lease = byName.get(name)
    // A Lease that we have lost but that still names us counts as free: we need not wait for it to expire.
    return lease && isHeld(lease) && lease.holder !== identity ? lease.holder : undefined
  })
  const others = otherReplicasIn(view, self)
    .filter((lease) => lease.priority === self.priority && lease.shards === shards)
    .filter(({ unchangedFor }) => unchangedFor < MISSED_RENEWALS * self.retryPeriod)
    .map(({ holder = '' }) => ({ holder, count: holders.filter((other) => other === holder).length }))
  const least = Math.floor(shards / (others.length + 1))
  const spare = shards % (others.length + 1)

  // When the shards do not divide evenly, the replicas that hold the most keep the extra ones, so that as few shards as
  // possible move.
  const rank = others.filter(({ holder, count }) => (count - kept.length || compare(identity, holder)) > 0).length
  const give = Math.max(0, kept.length - least - (rank < spare ? 1 : 0))

  const free = holders.flatMap((holder, shard) => (holder === undefined ? shard : []))
  const held = kept.length + leaving.length
  const owed = [held, ...others.map(({ count }) => count)].reduce((sum, count) => sum + Math.max(0, least - count), 0)
  const wanted = least - held + (spare > 0 && free.length > owed ? 1 : 0)
  // Each replica starts at a different offset among the free shards, so that two seldom try to acquire the same one.
  const from = Math.floor((free.length * others.filter(({ holder }) => holder < identity).length) / (others.length + 1))
  const take = [...free.slice(from), ...free.slice(0, from)].slice(0, Math.max(0, wanted))
  return { give, take: hasOtherShardCount(view, self) ? [] : take }
}

function compare(left: string, right: string): number {
  return left === right ? 0 : left < right ? -1 : 1
}
