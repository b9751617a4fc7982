// The requests that one replica makes in an election: announcing itself, listing the Leases, and acquiring free ones.

import { hasCode, ignoreCodes, type LeaseApi } from './api.ts'
import { freezeIn } from './assignment.ts'
import { type Lease, replicaName, shardNames, writeLease } from './leases.ts'
import { createObserver, isHeld, type ObservedLease } from './observer.ts'
import type { PeeringSettings } from './settings.ts'
import { microTime, steadyTime } from './time.ts'
import type { PeeringParts } from './types.ts'

export interface LeaseSnapshot {
  readonly view: readonly ObservedLease[]
  /** The API server's time. */
  readonly now: number
}

export interface Membership {
  /** Creates or renews this replica's own Lease. Does nothing if that was done recently. */
  announce(): Promise<void>
  list(): Promise<LeaseSnapshot>
  /** Acquires a shard's Lease. Returns undefined if another replica was faster. */
  acquire(shard: number, snapshot: LeaseSnapshot): Promise<Lease | undefined>
  /** Deletes the Leases of dead replicas and of an expired freeze. Frees expired Leases of another shard count. */
  cleanUp(snapshot: LeaseSnapshot): Promise<unknown>
  leave(): Promise<unknown>
}

export function join(
  api: LeaseApi,
  { clock, scope }: PeeringParts,
  settings: PeeringSettings,
  holderIdentity: string,
): Membership {
  const { name: peering, priority, shards, retryPeriod } = settings
  const leaseDurationSeconds = Math.ceil(settings.leaseDuration / 1000)
  const own = replicaName(peering, holderIdentity)
  const names = shardNames(peering, shards)
  const observe = createObserver()
  /** The shard names that are in use by Leases without our label, which the listing therefore does not show. */
  const unlabelled = new Set<string>()
  let announcedAt = -Infinity
  let count = 0
  const timeNow = (): string => microTime(clock.now(), count++)

  return {
    async announce(): Promise<void> {
      const now = steadyTime(clock)
      // The margin keeps a round that starts slightly early from delaying the renewal by a whole period.
      if (now - announcedAt < 0.9 * retryPeriod) return
      const spec = { holderIdentity, leaseDurationSeconds, renewTime: timeNow() }
      await api.apply(own, writeLease(peering, { name: own, role: 'replica' }, { priority, shards, scope }, spec))
      announcedAt = now
    },
    async list(): Promise<LeaseSnapshot> {
      const asked = steadyTime(clock)
      const { leases, now } = await api.list()
      for (const name of unlabelled) {
        const lease = leases.some((listed) => listed.name === name) ? undefined : await api.get(name)
        if (lease) leases.push(lease)
        else unlabelled.delete(name)
      }
      return { view: observe(leases, asked, steadyTime(clock)), now }
    },
    async acquire(shard, { view }): Promise<Lease | undefined> {
      const name = names[shard] as string
      const last = view.find((lease) => lease.name === name && !lease.isDeleted)
      const leaseTransitions = last ? last.transitions + (last.holder === holderIdentity ? 0 : 1) : 0
      const time = timeNow()
      const spec = { holderIdentity, leaseDurationSeconds, acquireTime: time, renewTime: time, leaseTransitions }
      const body = writeLease(peering, { name, role: 'shard', version: last?.version }, { scope }, spec)
      if (last) return api.patch(name, 'merge', body).catch(ignoreCodes(404, 409))
      return api.create(body).catch((error: unknown) => {
        if (!hasCode(error, 409)) throw error
        return void unlabelled.add(name)
      })
    },
    cleanUp({ view, now }): Promise<unknown> {
      const isOver = (lease: ObservedLease): boolean =>
        lease.role === 'freeze' ? !freezeIn([lease], now) : lease.role === 'replica' && !isHeld(lease)
      // No replica will acquire an expired Lease of a different shard count. Unless its holder is cleared, every new
      // replica would have to wait for it to expire again.
      const isLeftOver = (lease: ObservedLease): boolean =>
        lease.role === 'shard' &&
        lease.holder !== undefined &&
        !isHeld(lease) &&
        !lease.isDeleted &&
        !names.includes(lease.name)
      const vacate = ({ name, version }: ObservedLease): Promise<unknown> =>
        api
          .patch(name, 'merge', { metadata: { resourceVersion: version }, spec: { holderIdentity: '' } })
          .catch(ignoreCodes(404, 409))
      return Promise.all([
        ...view.filter(isOver).map(({ name, version }) => api.remove(name, version)),
        ...view.filter(isLeftOver).map(vacate),
      ])
    },
    leave: () => api.remove(own),
  }
}
