// The round that every replica goes, leader or not: announce, look, hand over, serve, take.

import { randomBytes } from 'node:crypto'
import { hostname } from 'node:os'
import { setImmediate } from 'node:timers/promises'
import { sleep } from '@keelson/contracts'
import { type LeaseApi, leaseApi } from './api.ts'
import { keepKopfPaused } from './kopf.ts'
import { locateLeases } from './locate.ts'
import { join, type Membership, type Sight } from './membership.ts'
import { createNews } from './news.ts'
import { isHeld } from './observer.ts'
import { createSeats } from './seats.ts'
import type { PeeringSettings } from './settings.ts'
import { hasOtherLayout, type Obstacle, obstacleIn, shareOut } from './share.ts'
import { stopwatch } from './time.ts'
import type { Peering, PeeringParts, Worker } from './types.ts'

/** The most times that a round looks again after reaching for a Lease. */
const MAX_LOOKS = 4

/** Takes part in a peering until it is stopped, and tells the worker which shards are this replica's. */
export function elect(parts: PeeringParts, settings: PeeringSettings, worker: Worker): Peering {
  const { clock, logger } = parts
  const { name, retryPeriod, renewDeadline } = settings
  // So that a request which hangs leaves time for more.
  const timeout = renewDeadline / 3
  const self = { ...settings, identity: `${hostname()}_${randomBytes(4).toString('hex')}` }
  const seats = createSeats(parts, settings, worker)
  const news = createNews(parts, self)
  const kopf = parts.kopf && keepKopfPaused(parts, parts.kopf, settings)
  const stopping = new AbortController()
  const closing = new AbortController()
  const started = Promise.withResolvers<void>()
  let joined: { namespace: string; api: LeaseApi; membership: Membership } | undefined
  let obstacle: Obstacle | undefined

  async function enter(): Promise<NonNullable<typeof joined>> {
    const namespace = settings.namespace ?? (await locateLeases(parts, name, timeout))
    const api = leaseApi(parts, name, namespace, timeout)
    logger.info(`Joining the peering ${name} in namespace '${namespace}' as ${self.identity}.`)
    return { namespace, api, membership: join(api, parts, settings, self.identity) }
  }

  /** Gives the shards to take. */
  function actOn({ view, now }: Sight): readonly number[] {
    if (stopping.signal.aborted) return []
    obstacle = obstacleIn(view, now, self) ?? kopf?.obstacle()
    seats.attendToStuck(!obstacle)
    const { give, take } = shareOut(view, self, seats.kept(), seats.leaving())
    news.seen(view, obstacle, seats.kept().length + take.length === 0)
    if (obstacle) seats.leaveAll('handover')
    if (obstacle) return []
    seats.give(give)
    // A shard is served only after a look that follows its taking. So of two who take under different counts of
    // shards, at least one sees the other; and whoever has written a freeze sees all who may still act.
    if (!hasOtherLayout(view, self)) seats.serve()
    return take
  }

  /** Gives the time until the next one. */
  async function round(): Promise<number> {
    const { api, membership } = (joined ??= await enter())
    const failures: unknown[] = []
    const note = (error: unknown): void => void failures.push(error)
    await membership.announce().catch(note)
    let sight = await membership.look()
    for (
      let looks = 1, shards;
      (shards = actOn(sight)).length > 0 && looks < MAX_LOOKS && failures.length === 0;
      looks++
    ) {
      const sinceTaken = stopwatch(clock)
      const take = async (shard: number): Promise<void> => {
        const lease = await membership.take(shard, sight)
        if (lease && !closing.signal.aborted) seats.add(api, shard, lease, sinceTaken)
      }
      await Promise.all(shards.map((shard) => take(shard).catch(note)))
      if (!stopping.signal.aborted) sight = await membership.look()
    }
    await membership.tidy(sight).catch(note)
    if (failures.length > 0) throw failures[0]
    if (seats.served().length === settings.shards) return retryPeriod
    return Math.min(retryPeriod / 2, ...sight.view.filter(isHeld).map(({ duration, silence }) => duration - silence))
  }

  async function run(): Promise<void> {
    await kopf?.started
    while (!stopping.signal.aborted) {
      const elapsed = stopwatch(clock)
      let wait = retryPeriod
      try {
        wait = await round()
        news.succeeded()
      } catch (error) {
        if (!stopping.signal.aborted) news.failed(error)
        if (kopf?.obstacle()) seats.leaveAll('handover')
      }
      started.resolve()
      await sleep(clock, Math.max(retryPeriod / 20, wait - elapsed()), stopping.signal).catch(() => {})
    }
    started.resolve()
    // One may have been taken while the stop was being asked for.
    seats.leaveAll('shutdown')
    // If this fails, the others delete it when it has expired.
    await joined?.membership.leave().catch(() => {})
  }

  const running = run()
  return {
    started: started.promise,
    status: () => ({
      identity: self.identity,
      namespace: joined?.namespace,
      shards: seats.served(),
      waitingFor: obstacle?.type,
      error: news.error() ?? kopf?.error(),
    }),
    stop(): void {
      stopping.abort()
      kopf?.stop()
      seats.leaveAll('shutdown')
    },
    async flush(): Promise<void> {
      await running
      // Work that has just ended gets its turn to ask for a release.
      await setImmediate()
      await Promise.all(seats.releases)
    },
    close(): void {
      closing.abort()
      seats.close()
    },
  }
}
