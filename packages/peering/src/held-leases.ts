// Tracks the shard Leases that this replica holds. A Lease is first acquired, then its shard is served under a term,
// and finally the Lease is released.

import { setMaxListeners } from 'node:events'
import { messageOf, StopError, type StopReason } from '@keelson/contracts'
import type { LeaseApi } from './api.ts'
import { type LeaseRenewer, startRenewing } from './lease-renewer.ts'
import type { Lease } from './leases.ts'
import type { PeeringSettings } from './settings.ts'
import { stopwatch } from './time.ts'
import type { PeeringParts, Term, Worker } from './types.ts'

export interface HeldLeases {
  served(): number[]
  /** The shards that are not being handed over: each is served, or is about to be. */
  kept(): number[]
  leaving(): number[]
  add(api: LeaseApi, shard: number, lease: Lease, sinceAcquired: () => number): void
  /** Begins a term for each kept shard that has none. */
  serve(): void
  /** Hands over up to `count` of the kept shards. */
  handOver(count: number): void
  releaseAll(reason: StopReason): void
  /**
   * Logs the handovers that a running call blocks. With `mayStay`, such a handover is also postponed, so that the
   * shard's other objects are served in the meantime.
   */
  checkBlockedHandovers(mayStay: boolean): void
  /** The Lease releases that are in flight. */
  readonly releases: ReadonlySet<Promise<void>>
  close(): void
}

interface HeldLease {
  readonly shard: number
  readonly name: string
  readonly renewer: LeaseRenewer
  current?: { readonly term: Term; readonly stop: AbortController }
  /** The shard's stopped terms that still have calls running. The Lease is not released until this set is empty. */
  readonly ending: Set<Term>
  /**
   * How long a handover may take before it is postponed. The timeout doubles each time. Otherwise a daemon that is slow
   * to stop would keep every handover from completing.
   */
  handoverTimeout: number
  leaving?: { readonly elapsed: () => number; isReported: boolean }
}

export function createHeldLeases(
  { clock, logger, meter }: PeeringParts,
  settings: PeeringSettings,
  worker: Worker,
): HeldLeases {
  const byShard = new Map<number, HeldLease>()
  // These sets outlive a `HeldLease`, because a Lease can be lost and acquired again while a call is still running.
  const endings = Array.from({ length: settings.shards }, () => new Set<Term>())
  const releases = new Set<Promise<void>>()
  const where = (test: (held: HeldLease) => unknown): HeldLease[] =>
    [...byShard.values()].filter(test).toSorted((left, right) => left.shard - right.shard)
  const shardsWhere = (test: (held: HeldLease) => unknown): number[] => where(test).map(({ shard }) => shard)

  function endTerm(held: HeldLease, reason: StopReason): void {
    if (!held.current) return
    const { term, stop } = held.current
    held.current = undefined
    held.ending.add(term)
    stop.abort(new StopError(reason))
    void worker.end(term).then(() => {
      held.ending.delete(term)
      releaseIfIdle(byShard.get(held.shard) ?? held)
    })
  }

  function startRelease(held: HeldLease, reason: StopReason): void {
    held.leaving ??= { elapsed: stopwatch(clock), isReported: false }
    endTerm(held, reason)
    releaseIfIdle(held)
  }

  function releaseIfIdle({ shard, name, renewer, ending, leaving }: HeldLease): void {
    if (!leaving || ending.size > 0 || renewer.fence.closed.aborted) return
    const release = renewer
      .release()
      .then(
        () => logger.info(`Released the Lease ${name}.`),
        (error: unknown) =>
          logger.warn(`Cannot release the Lease ${name}, so the others wait for it to expire. ${messageOf(error)}`),
      )
      .finally(() => {
        releases.delete(release)
        byShard.delete(shard)
      })
    releases.add(release)
  }

  return {
    releases,
    served: () => shardsWhere(({ current }) => current),
    kept: () => shardsWhere(({ leaving }) => !leaving),
    leaving: () => shardsWhere(({ leaving }) => leaving),
    add(api, shard, lease, sinceAcquired): void {
      const onLoss = (why: string): void => {
        byShard.delete(shard)
        endTerm(held, 'handover')
        meter?.leaseLost()
        logger.error(`Lost the Lease ${lease.name} and stopped its work, as ${why}`)
      }
      const renewer = startRenewing({ api, clock, settings, onLoss }, lease, sinceAcquired)
      const held: HeldLease = {
        shard,
        name: lease.name,
        renewer,
        ending: endings[shard] as Set<Term>,
        handoverTimeout: settings.renewDeadline,
      }
      byShard.set(shard, held)
    },
    serve(): void {
      const terms = where(({ current, leaving }) => !current && !leaving).map((held) => {
        const stop = new AbortController()
        setMaxListeners(0, stop.signal)
        held.current = { stop, term: { shard: held.shard, stopping: stop.signal, fence: held.renewer.fence } }
        return held.current.term
      })
      if (terms.length === 0) return
      const shards = terms.map(({ shard }) => shard).join(', ')
      logger.info(
        settings.shards === 1 ? 'This replica is the leader.' : `Took the shards ${shards}, of ${settings.shards}.`,
      )
      worker.begin(terms)
    },
    handOver(count): void {
      const movable = where(({ leaving, ending }) => !leaving && ending.size === 0)
      // Hand over the shards without a term first, because moving them interrupts no work.
      const cheapest = movable.toSorted((left, right) => Number(Boolean(left.current)) - Number(Boolean(right.current)))
      for (const held of cheapest.slice(0, count)) startRelease(held, 'handover')
    },
    releaseAll: (reason) => byShard.forEach((held) => startRelease(held, reason)),
    checkBlockedHandovers(mayStay): void {
      for (const held of byShard.values()) {
        const { name, leaving, ending } = held
        if (!leaving || ending.size === 0 || leaving.elapsed() < held.handoverTimeout) continue
        const calls = [...ending].flatMap((term) => worker.unfinished(term)).join('; ') || 'a write is under way'
        if (!leaving.isReported) logger.warn(`Cannot hand over the Lease ${name} yet, as ${calls}.`)
        leaving.isReported = true
        if (!mayStay) continue
        held.leaving = undefined
        held.handoverTimeout *= 2
      }
    },
    close: () => byShard.forEach(({ renewer }) => renewer.drop()),
  }
}
