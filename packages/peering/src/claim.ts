// One held Lease: its renewals, and the fence that closes when they fail.

import { setMaxListeners } from 'node:events'
import { type Clock, type Fence, formatDuration, messageOf, sleep, StopError } from '@keelson/contracts'
import { hasCode, type LeaseApi } from './api.ts'
import type { Lease } from './leases.ts'
import type { PeeringSettings } from './settings.ts'
import { microTime, stopwatch } from './time.ts'

export interface Claim {
  readonly fence: Fence
  /** Closes the fence, and frees the Lease for others. */
  release(): Promise<void>
  /** Closes the fence, and leaves the Lease to expire. */
  drop(): void
}

export interface ClaimParts {
  readonly api: LeaseApi
  readonly clock: Clock
  readonly settings: PeeringSettings
  /** Called when the fence closes by itself. `why` completes "Lost the Lease, as". */
  readonly onLoss: (why: string) => void
}

/** `sinceTaken` counts from the request that took it, since the others' count can begin no earlier. */
export function holdLease({ api, clock, settings, onLoss }: ClaimParts, lease: Lease, sinceTaken: () => number): Claim {
  const { renewDeadline, retryPeriod } = settings
  const closing = new AbortController()
  const closed = closing.signal
  setMaxListeners(0, closed)
  let sinceRenewed = sinceTaken
  let lastError: string | undefined
  let cancelTimer = (): void => {}

  // Tests rather than a version: they still hold after a lost reply, and fail if a request lands after a later taking.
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
    for (let count = 1, sinceTried = sinceTaken; ; count++) {
      await sleep(clock, (lastError ? retryPeriod / 2 : retryPeriod) - sinceTried(), closed)
      check()
      closed.throwIfAborted()
      sinceTried = stopwatch(clock)
      try {
        await change({ renewTime: microTime(clock.now(), count) })
        // An answer that comes after the deadline is too late, even if no timer has said so.
        check()
        sinceRenewed = sinceTried
        lastError = undefined
      } catch (error) {
        lastError = messageOf(error)
        if (hasCode(error, 404, 422)) lose('someone else has taken, changed or deleted it.')
      }
    }
  }

  cancelTimer = clock.after(renewDeadline - sinceTaken(), watchDeadline)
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
