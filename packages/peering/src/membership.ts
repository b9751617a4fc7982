// One replica's requests to its peering: it announces itself, looks at the others, and takes what is free.

import { hasCode, type LeaseApi, unless } from './api.ts'
import { type Lease, replicaName, shardNames, writeLease } from './leases.ts'
import { createObserver, isHeld, type Seen } from './observer.ts'
import type { PeeringSettings } from './settings.ts'
import { freezeIn } from './share.ts'
import { microTime, steadyTime } from './time.ts'
import type { PeeringParts } from './types.ts'

export interface Sight {
  readonly view: readonly Seen[]
  /** The server's time. */
  readonly now: number
}

export interface Membership {
  /** Does nothing if it has been done recently. */
  announce(): Promise<void>
  look(): Promise<Sight>
  /** Undefined if someone else was faster. */
  take(shard: number, sight: Sight): Promise<Lease | undefined>
  /** Clears away the Leases of replicas that have died, and of a freeze that is over. */
  tidy(sight: Sight): Promise<unknown>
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
  /** Names that are taken by Leases which the listing, by our label, does not show. */
  const unlabelled = new Set<string>()
  let announcedAt = -Infinity
  let count = 0
  const timeNow = (): string => microTime(clock.now(), count++)

  return {
    async announce(): Promise<void> {
      const now = steadyTime(clock)
      // A round that comes a little early must not put it off for a whole period.
      if (now - announcedAt < 0.9 * retryPeriod) return
      const spec = { holderIdentity, leaseDurationSeconds, renewTime: timeNow() }
      await api.apply(own, writeLease(peering, { name: own, role: 'replica' }, { priority, shards, scope }, spec))
      announcedAt = now
    },
    async look(): Promise<Sight> {
      const asked = steadyTime(clock)
      const { leases, now } = await api.list()
      for (const name of unlabelled) {
        const lease = leases.some((listed) => listed.name === name) ? undefined : await api.get(name)
        if (lease) leases.push(lease)
        else unlabelled.delete(name)
      }
      return { view: observe(leases, asked, steadyTime(clock)), now }
    },
    async take(shard, { view }): Promise<Lease | undefined> {
      const name = names[shard] as string
      const last = view.find((lease) => lease.name === name && !lease.isDeleted)
      const leaseTransitions = last ? last.transitions + (last.holder === holderIdentity ? 0 : 1) : 0
      const time = timeNow()
      const spec = { holderIdentity, leaseDurationSeconds, acquireTime: time, renewTime: time, leaseTransitions }
      const body = writeLease(peering, { name, role: 'shard', version: last?.version }, { scope }, spec)
      if (last) return api.patch(name, 'merge', body).catch(unless(404, 409))
      return api.create(body).catch((error: unknown) => {
        if (!hasCode(error, 409)) throw error
        return void unlabelled.add(name)
      })
    },
    tidy({ view, now }): Promise<unknown> {
      const isOver = (lease: Seen): boolean =>
        lease.role === 'freeze' ? !freezeIn([lease], now) : lease.role === 'replica' && !isHeld(lease)
      // Nobody will take one of another count of shards, and each new replica would have to wait it out.
      const isLeftOver = (lease: Seen): boolean =>
        lease.role === 'shard' &&
        lease.holder !== undefined &&
        !isHeld(lease) &&
        !lease.isDeleted &&
        !names.includes(lease.name)
      const vacate = ({ name, version }: Seen): Promise<unknown> =>
        api
          .patch(name, 'merge', { metadata: { resourceVersion: version }, spec: { holderIdentity: '' } })
          .catch(unless(404, 409))
      return Promise.all([
        ...view.filter(isOver).map(({ name, version }) => api.remove(name, version)),
        ...view.filter(isLeftOver).map(vacate),
      ])
    },
    leave: () => api.remove(own),
  }
}
