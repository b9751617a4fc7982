// The election loop, which every replica runs whether or not it leads. In each round a replica announces itself, lists
// the Leases, hands over surplus shards, begins terms for the shards that it keeps, and acquires free shards.

import { randomBytes } from 'node:crypto'
import { hostname } from 'node:os'
import { setImmediate } from 'node:timers/promises'
import { sleep } from '@keelson/contracts'
import { type LeaseApi, leaseApi } from './api.ts'
import { hasOtherShardCount, rebalance, type StandbyReason, standbyReasonIn } from './assignment.ts'
import { createElectionLog } from './election-log.ts'
import { createHeldLeases } from './held-leases.ts'
import { keepKopfPaused } from './kopf.ts'
import { locateLeases } from './locate.ts'
import { join, type LeaseSnapshot, type Membership } from './membership.ts'
import { isHeld } from './observer.ts'
import type { PeeringSettings } from './settings.ts'
import { stopwatch } from './time.ts'
import type { Peering, PeeringParts, Worker } from './types.ts'

/** The most listings in one round. A round lists the Leases again after each attempt to acquire some. */
const MAX_LISTINGS = 4

/** Takes part in the election until it is stopped, and tells the worker which shards this replica owns. */
export function elect(parts: PeeringParts, settings: PeeringSettings, worker: Worker): Peering {
  const { clock, logger } = parts
  const { name, retryPeriod, renewDeadline } = settings
  // A third of the deadline, so that a request which hangs leaves time for retries.
  const timeout = renewDeadline / 3
  const self = { ...settings, identity: `${hostname()}_${randomBytes(4).toString('hex')}` }
  const heldLeases = createHeldLeases(parts, settings, worker)
  const electionLog = createElectionLog(parts, self)
  const kopf = parts.kopf && keepKopfPaused(parts, parts.kopf, settings)
  const stopping = new AbortController()
  const closing = new AbortController()
  const started = Promise.withResolvers<void>()
  let joined: { namespace: string; api: LeaseApi; membership: Membership } | undefined
  let standbyReason: StandbyReason | undefined

  async function joinPeering(): Promise<NonNullable<typeof joined>> {
    const namespace = settings.namespace ?? (await locateLeases(parts, name, timeout))
    const api = leaseApi(parts, name, namespace, timeout)
    logger.info(`Joining the peering ${name} in namespace '${namespace}' as ${self.identity}.`)
    return { namespace, api, membership: join(api, parts, settings, self.identity) }
  }

  /** Hands over shards and begins terms as the snapshot requires. Returns the shards to acquire. */
  function actOn({ view, now }: LeaseSnapshot): readonly number[] {
    if (stopping.signal.aborted) return []
    standbyReason = standbyReasonIn(view, now, self) ?? kopf?.standbyReason()
    heldLeases.checkBlockedHandovers(!standbyReason)
    const { give, take } = rebalance(view, self, heldLeases.kept(), heldLeases.leaving())
    electionLog.seen(view, standbyReason, heldLeases.kept().length + take.length === 0)
    if (standbyReason) heldLeases.releaseAll('handover')
    if (standbyReason) return []
    heldLeases.handOver(give)
    // A term begins only after a listing that was made after its Lease was acquired. This has two consequences. If two
    // replicas with different shard counts acquire Leases, at least one of them sees the other. And whoever writes a
    // freeze sees every replica that may still act.
    if (!hasOtherShardCount(view, self)) heldLeases.serve()
    return take
  }

  /** Runs one round of the election. Returns the time from the start of this round to the next. */
  async function round(): Promise<number> {
    const { api, membership } = (joined ??= await joinPeering())
    const failures: unknown[] = []
    const recordFailure = (error: unknown): void => void failures.push(error)
    await membership.announce().catch(recordFailure)
    let snapshot = await membership.list()
    for (
      let listings = 1, shards;
      (shards = actOn(snapshot)).length > 0 && listings < MAX_LISTINGS && failures.length === 0;
      listings++
    ) {
      const sinceAcquired = stopwatch(clock)
      const acquire = async (shard: number): Promise<void> => {
        const lease = await membership.acquire(shard, snapshot)
        if (lease && !closing.signal.aborted) heldLeases.add(api, shard, lease, sinceAcquired)
      }
      await Promise.all(shards.map((shard) => acquire(shard).catch(recordFailure)))
      if (!stopping.signal.aborted) snapshot = await membership.list()
    }
    await membership.cleanUp(snapshot).catch(recordFailure)
    if (failures.length > 0) throw failures[0]
    if (heldLeases.served().length === settings.shards) return retryPeriod
    return Math.min(
      retryPeriod / 2,
      ...snapshot.view.filter(isHeld).map(({ duration, unchangedFor }) => duration - unchangedFor),
    )
  }

  async function run(): Promise<void> {
    await kopf?.started
    while (!stopping.signal.aborted) {
      const elapsed = stopwatch(clock)
      let wait = retryPeriod
      try {
        wait = await round()
        electionLog.succeeded()
      } catch (error) {
        if (!stopping.signal.aborted) electionLog.failed(error)
        if (kopf?.standbyReason()) heldLeases.releaseAll('handover')
      }
      started.resolve()
      await sleep(clock, Math.max(retryPeriod / 20, wait - elapsed()), stopping.signal).catch(() => {})
    }
    started.resolve()
    // A Lease may have been acquired after `stop` was called, by a request that was already in flight.
    heldLeases.releaseAll('shutdown')
    // If this fails, the other replicas delete our replica Lease once it has expired.
    await joined?.membership.leave().catch(() => {})
  }

  const running = run()
  return {
    started: started.promise,
    status: () => ({
      identity: self.identity,
      namespace: joined?.namespace,
      shards: heldLeases.served(),
      waitingFor: standbyReason?.type,
      error: electionLog.error() ?? kopf?.error(),
    }),
    stop(): void {
      stopping.abort()
      kopf?.stop()
      heldLeases.releaseAll('shutdown')
    },
    async flush(): Promise<void> {
      await running
      // Yield once, so that a term which has just ended can start the release of its Lease.
      await setImmediate()
      await Promise.all(heldLeases.releases)
    },
    close(): void {
      closing.abort()
      heldLeases.close()
    },
  }
}
