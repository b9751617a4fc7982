// When a timer is next due.

import { entryOf, fingerprint, type Progress } from '@keelson/progress'
import type { Handler } from '@keelson/registry'
import type { PlanInput } from './plan-types.ts'
import type { VolatileState } from './volatile.ts'
import { targetOf } from './watched.ts'

type Timer = Handler<'timer'>

/** Records when the essence last changed, for idle timers. First sight of the object counts as a change. */
export function trackEssence(input: PlanInput, volatile: VolatileState): VolatileState {
  if (!input.handlers.some((handler) => handler.kind === 'timer' && handler.idle)) return volatile
  const target = targetOf(input, [])
  return volatile.essence?.target === target ? volatile : { ...volatile, essence: { target, changedAt: input.now } }
}

export function lastTickOf(timer: Timer, progress: Progress, volatile: VolatileState): number | undefined {
  if (!timer.durable) return entryOf(volatile.ticks, timer.id)
  return progress.last === undefined ? undefined : Date.parse(progress.last)
}

/** The time of the timer's next tick, or Infinity if there is none. An unfinished tick waits only for `idle` here. */
export function nextTickOf(input: PlanInput, timer: Timer, progress: Progress, volatile: VolatileState): number {
  const { interval, idle, jitter, durable } = timer
  const { uid, creationTimestamp } = input.body.metadata
  const last = lastTickOf(timer, progress, volatile)
  const changedAt = volatile.essence?.changedAt ?? volatile.since
  const quietAt = idle ? changedAt + idle : -Infinity
  if (progress.work) return quietAt

  // Restarts must not put off a durable timer's first call again and again.
  const origin = durable && creationTimestamp ? Math.min(volatile.since, Date.parse(creationTimestamp)) : volatile.since
  let due = Infinity
  if (last === undefined) due = origin + timer.initialDelay(input.contextOf(timer))
  else if (interval) due = last + interval
  else if (idle && changedAt >= last) due = last
  // Every plan must arrive at the same time, so the jitter comes from a hash rather than a random number.
  const chance = jitter > 0 ? Buffer.from(fingerprint([timer.id, last], uid), 'base64url').readUInt32BE() / 2 ** 32 : 0
  // Overdue timers are spread out too, or a restart would fire them all at once.
  return Math.max(due, quietAt, volatile.since) + Math.round(jitter * chance)
}

/** The time from which the next interval counts. A sharp timer stays on its grid, and skips the ticks that it missed. */
export function tickAfter(
  { sharp, interval }: Timer,
  last: number | undefined,
  started: number,
  ended: number,
): number {
  if (!sharp || !interval) return ended
  const anchor = last ?? started
  return anchor + Math.max(0, Math.floor((ended - anchor) / interval)) * interval
}
