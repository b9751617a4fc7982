// The shards that this replica holds, each on its way from taken, through served, to released.

import { setMaxListeners } from 'node:events'
import { messageOf, StopError, type StopReason } from '@keelson/contracts'
import type { LeaseApi } from './api.ts'
import { type Claim, holdLease } from './claim.ts'
import type { Lease } from './leases.ts'
import type { PeeringSettings } from './settings.ts'
import { stopwatch } from './time.ts'
import type { PeeringParts, Term, Worker } from './types.ts'

export interface Seats {
  served(): number[]
  /** Served, or about to be. */
  kept(): number[]
  leaving(): number[]
  add(api: LeaseApi, shard: number, lease: Lease, sinceTaken: () => number): void
  /** Begins a term for each kept shard that has none. */
  serve(): void
  /** Hands over some of the kept shards. */
  give(count: number): void
  leaveAll(reason: StopReason): void
  /** Reports the handovers that a call holds up. With `mayStay`, those shards' other objects are served meanwhile. */
  attendToStuck(mayStay: boolean): void
  /** The releases that are under way. */
  readonly releases: ReadonlySet<Promise<void>>
  close(): void
}

interface Seat {
  readonly shard: number
  readonly name: string
  readonly claim: Claim
  current?: { readonly term: Term; readonly stop: AbortController }
  /** The shard's terms whose calls have not all ended. While there is one, the Lease is not released. */
  readonly ending: Set<Term>
  /** How long a handover may take before it is put off. It doubles each time, or slow daemons would never let one end. */
  patience: number
  leaving?: { readonly elapsed: () => number; isReported: boolean }
}

export function createSeats({ clock, logger, meter }: PeeringParts, settings: PeeringSettings, worker: Worker): Seats {
  const seats = new Map<number, Seat>()
  // They outlast a seat, as a Lease can be lost and taken again while a call runs on.
  const endings = Array.from({ length: settings.shards }, () => new Set<Term>())
  const releases = new Set<Promise<void>>()
  const where = (test: (seat: Seat) => unknown): Seat[] =>
    [...seats.values()].filter(test).toSorted((left, right) => left.shard - right.shard)
  const shardsWhere = (test: (seat: Seat) => unknown): number[] => where(test).map(({ shard }) => shard)

  function endTerm(seat: Seat, reason: StopReason): void {
    if (!seat.current) return
    const { term, stop } = seat.current
    seat.current = undefined
    seat.ending.add(term)
    stop.abort(new StopError(reason))
    void worker.end(term).then(() => {
      seat.ending.delete(term)
      releaseIfIdle(seats.get(seat.shard) ?? seat)
    })
  }

  function leave(seat: Seat, reason: StopReason): void {
    seat.leaving ??= { elapsed: stopwatch(clock), isReported: false }
    endTerm(seat, reason)
    releaseIfIdle(seat)
  }

  function releaseIfIdle({ shard, name, claim, ending, leaving }: Seat): void {
    if (!leaving || ending.size > 0 || claim.fence.closed.aborted) return
    const release = claim
      .release()
      .then(
        () => logger.info(`Released the Lease ${name}.`),
        (error: unknown) =>
          logger.warn(`Cannot release the Lease ${name}, so the others wait for it to expire. ${messageOf(error)}`),
      )
      .finally(() => {
        releases.delete(release)
        seats.delete(shard)
      })
    releases.add(release)
  }

  return {
    releases,
    served: () => shardsWhere(({ current }) => current),
    kept: () => shardsWhere(({ leaving }) => !leaving),
    leaving: () => shardsWhere(({ leaving }) => leaving),
    add(api, shard, lease, sinceTaken): void {
      const onLoss = (why: string): void => {
        seats.delete(shard)
        endTerm(seat, 'handover')
        meter?.leaseLost()
        logger.error(`Lost the Lease ${lease.name} and stopped its work, as ${why}`)
      }
      const claim = holdLease({ api, clock, settings, onLoss }, lease, sinceTaken)
      const seat: Seat = {
        shard,
        name: lease.name,
        claim,
        ending: endings[shard] as Set<Term>,
        patience: settings.renewDeadline,
      }
      seats.set(shard, seat)
    },
    serve(): void {
      const terms = where(({ current, leaving }) => !current && !leaving).map((seat) => {
        const stop = new AbortController()
        setMaxListeners(0, stop.signal)
        seat.current = { stop, term: { shard: seat.shard, stopping: stop.signal, fence: seat.claim.fence } }
        return seat.current.term
      })
      if (terms.length === 0) return
      const shards = terms.map(({ shard }) => shard).join(', ')
      logger.info(
        settings.shards === 1 ? 'This replica is the leader.' : `Took the shards ${shards}, of ${settings.shards}.`,
      )
      worker.begin(terms)
    },
    give(count): void {
      const movable = where(({ leaving, ending }) => !leaving && ending.size === 0)
      // Those not yet served cost nothing to move.
      const cheapest = movable.toSorted((left, right) => Number(Boolean(left.current)) - Number(Boolean(right.current)))
      for (const seat of cheapest.slice(0, count)) leave(seat, 'handover')
    },
    leaveAll: (reason) => seats.forEach((seat) => leave(seat, reason)),
    attendToStuck(mayStay): void {
      for (const seat of seats.values()) {
        const { name, leaving, ending } = seat
        if (!leaving || ending.size === 0 || leaving.elapsed() < seat.patience) continue
        const calls = [...ending].flatMap((term) => worker.unfinished(term)).join('; ') || 'a write is under way'
        if (!leaving.isReported) logger.warn(`Cannot hand over the Lease ${name} yet, as ${calls}.`)
        leaving.isReported = true
        if (!mayStay) continue
        seat.leaving = undefined
        seat.patience *= 2
      }
    },
    close: () => seats.forEach(({ claim }) => claim.drop()),
  }
}
