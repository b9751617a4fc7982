// Renews one Lease that this replica holds, and closes the Lease's fence when the renewals fail.

import { setMaxListeners } from 'node:events'
import { type Clock, type Fence, formatDuration, messageOf, sleep, StopError } from '@keelson/contracts'
import { hasCode, type LeaseApi } from './api.ts'
import type { Lease } from './leases.ts'
import type { PeeringSettings } from './settings.ts'
import { microTime, stopwatch } from './time.ts'

export interface LeaseRenewer {
  readonly fence: Fence
  /** Closes the fence, and frees the Lease for others. */
  release(): Promise<void>
  /** Closes the fence, and leaves the Lease to expire. */
  drop(): void
}

export interface LeaseRenewerOptions {
  readonly api: LeaseApi
  readonly clock: Clock
  readonly settings: PeeringSettings
  /**
   * Called when the Lease is lost, but not on `release` or `drop`. `why` completes the log line "Lost the Lease, as".
   */
  readonly onLoss: (why: string) => void
}

/**
 * Keeps renewing a Lease that was just acquired. `sinceAcquired` measures from when the acquiring request was sent,
 * because that is the earliest moment from which another replica can count down the Lease's duration.
 */
export function startRenewing(
  { api, clock, settings, onLoss }: LeaseRenewerOptions,
  lease: Lease,
  sinceAcquired: () => number,
): LeaseRenewer {
  const { renewDeadline, retryPeriod } = settings
  const closing = new AbortController()
  const closed = closing.signal
  setMaxListeners(0, closed)
  let sinceRenewed = sinceAcquired
  let lastError: string | undefined
  let cancelTimer = (): void => {}

  // The patch is guarded by `test` operations rather than by a resourceVersion. The tests still pass after a response
  // was lost, and they fail if a delayed request arrives after the Lease has been acquired again.
  const change = (spec: object): Promise<Lease> =>
    api.patch(lease.name, 'json', [
      { op: 'test', path: '/spec/holderIdentity', value: lease.holder },
      { op: 'test', path: '/spec/acquireTime', value: lease.acquired },
      ...Object.entries(spec).map(([key, value]: [string, unknown]) => ({ op: 'add', path: `/spec/${key}`, value })),
    ])

  function drop(): void {
    cancelTimer()
    closing.abort(new StopError('handover'))
  }

  function lose(why: string): void {
    if (closed.aborted) return
    drop()
    onLoss(why)
  }

  function check(): void {
    if (sinceRenewed() < renewDeadline) return
    lose(
      `it was not renewed for ${formatDuration(sinceRenewed())}. ${lastError ?? 'The process or the server has stalled.'}`,
    )
  }

  function watchDeadline(): void {
    check()
    if (!closed.aborted) cancelTimer = clock.after(renewDeadline - sinceRenewed(), watchDeadline)
  }

  async function keepRenewing(): Promise<void> {
    for (let count = 1, sinceTried = sinceAcquired; ; count++) {
      await sleep(clock, (lastError ? retryPeriod / 2 : retryPeriod) - sinceTried(), closed)
      check()
      closed.throwIfAborted()
      sinceTried = stopwatch(clock)
      try {
        await change({ renewTime: microTime(clock.now(), count) })
        // A response that arrives after the renew deadline is too late, even if the deadline's timer has not fired yet.
        check()
        sinceRenewed = sinceTried
        lastError = undefined
      } catch (error) {
        lastError = messageOf(error)
        if (hasCode(error, 404, 422)) lose('someone else has taken, changed or deleted it.')
      }
    }
  }

  cancelTimer = clock.after(renewDeadline - sinceAcquired(), watchDeadline)
  keepRenewing().catch(() => {})
  return {
    fence: { closed, check },
    drop,
    async release(): Promise<void> {
      drop()
      await change({ holderIdentity: '', leaseDurationSeconds: 1 })
    },
  }
}
