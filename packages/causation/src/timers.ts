// When a timer is next due.

import { entryOf, fingerprint, type Progress } from '@keelson/progress'
import type { Handler } from '@keelson/registry'
import type { Local } from './local.ts'
import type { Situation } from './situation.ts'
import { targetOf } from './watched.ts'

type Timer = Handler<'timer'>

/** First sight counts as a change, since nobody knows what came before. */
export function noticeEssence(situation: Situation, local: Local): Local {
  if (!situation.handlers.some((handler) => handler.kind === 'timer' && handler.idle)) return local
  const target = targetOf(situation, [])
  return local.essence?.target === target ? local : { ...local, essence: { target, changedAt: situation.now } }
}

export function lastTickOf(timer: Timer, progress: Progress, local: Local): number | undefined {
  if (!timer.durable) return entryOf(local.ticks, timer.id)
  return progress.last === undefined ? undefined : Date.parse(progress.last)
}

/** Infinity if it is not due again. A call that has begun is due whenever its retry is. */
export function nextTickOf(situation: Situation, timer: Timer, progress: Progress, local: Local): number {
  const { interval, idle, jitter, durable } = timer
  const { uid, creationTimestamp } = situation.body.metadata
  const last = lastTickOf(timer, progress, local)
  const changedAt = local.essence?.changedAt ?? local.since
  const quietAt = idle ? changedAt + idle : -Infinity
  if (progress.work) return quietAt

  // Restarts must not put off a durable timer's first call again and again.
  const origin = durable && creationTimestamp ? Math.min(local.since, Date.parse(creationTimestamp)) : local.since
  let due = Infinity
  if (last === undefined) due = origin + timer.initialDelay(situation.contextOf(timer))
  else if (interval) due = last + interval
  else if (idle && changedAt >= last) due = last
  // Every plan must come to the same time, so the chance is drawn from a hash.
  const chance = jitter > 0 ? Buffer.from(fingerprint([timer.id, last], uid), 'base64url').readUInt32BE() / 2 ** 32 : 0
  // Overdue timers are spread out too, or a restart would fire them all at once.
  return Math.max(due, quietAt, local.since) + Math.round(jitter * chance)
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
