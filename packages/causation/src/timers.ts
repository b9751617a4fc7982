// When a timer is next due.

import { messageOf } from '@keelson/contracts'
import { entryOf, fingerprint, type Progress } from '@keelson/progress'
import { type Handler, nextRunOf, ofKind, type Schedule } from '@keelson/registry'
import { shorten } from './failures.ts'
import { entriesIn, idInEntry } from './overrides.ts'
import type { Intent, PlanInput, Task } from './plan-types.ts'
import { withoutFailures } from './records.ts'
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

/** With `missed: 'skip'`, a run that is later than this has been missed. */
const MISSED_AFTER_MS = 60_000

/** A timer's options as they are for one object. A `problem` stops only this timer, on only this object. */
interface Timetable {
  readonly interval?: number | undefined
  readonly schedule?: Schedule | undefined
  readonly problem?: string
}

export function timetableOf(input: Pick<PlanInput, 'contextOf'>, timer: Timer): Timetable {
  try {
    const context = input.contextOf(timer)
    const schedule = timer.scheduleOf?.(context)
    if (schedule) nextRunOf(schedule, 0)
    return { interval: timer.intervalOf(context), schedule }
  } catch (error) {
    return { problem: shorten(`The timer '${timer.id}' does not run. ${messageOf(error)}`) }
  }
}

/** Brings a timer's record up to date with its schedule and with the trigger annotation. */
export function alignTimer(
  input: PlanInput,
  timer: Timer,
  old: Progress | undefined,
  isMatching: boolean,
): Progress | undefined {
  if (!isMatching) return old
  let progress = withTrigger(input, timer, old)
  if (!timer.durable) return progress
  const timetable = timetableOf(input, timer)
  if (timer.scheduleOf) {
    // A schedule counts from when it was first seen, so that a new one has no missed run to make up for.
    const schedule = timetable.schedule && fingerprint(timetable.schedule, input.body.metadata.uid)
    if (schedule !== progress?.schedule) progress = { ...progress, schedule, last: new Date(input.now).toISOString() }
  }
  if (progress?.last === undefined) return progress
  const due = scheduledAfter(input, timer, timetable, Date.parse(progress.last))
  // A fixed interval needs no `next`: `keelson explain` reads it from the operator's file.
  const next = due < 8.64e15 && timer.fixedInterval === undefined ? new Date(due).toISOString() : undefined
  return next === progress.next ? progress : { ...progress, next }
}

function withTrigger(
  { body, operator }: PlanInput,
  { id }: Timer,
  progress: Progress | undefined,
): Progress | undefined {
  const entry = entriesIn(body, operator, 'trigger').findLast((one) => idInEntry(one) === id)
  const triggered = entry && fingerprint(entry, body.metadata.uid)
  if (triggered === progress?.triggered) return progress
  if (triggered === undefined) return { ...progress, triggered }
  return {
    ...(progress?.work ? withoutFailures(progress, progress.work.target, true) : progress),
    triggered,
    owed: true,
  }
}

function scheduledAfter(
  { now, volatile }: PlanInput,
  { skipsMissed, jitter }: Timer,
  { schedule, interval }: Timetable,
  last: number,
): number {
  if (!schedule) return last + (interval ?? Infinity)
  const due = nextRunOf(schedule, last)
  const missedBefore = Math.max(volatile.since, now - MISSED_AFTER_MS - jitter)
  return skipsMissed && due < missedBefore ? nextRunOf(schedule, missedBefore) : due
}

/** The time of the timer's next tick, or Infinity if there is none. An unfinished tick waits only for `idle` here. */
export function nextTickOf(input: PlanInput, timer: Timer, progress: Progress, volatile: VolatileState): number {
  const { idle, jitter, durable } = timer
  const { uid, creationTimestamp } = input.body.metadata
  const last = lastTickOf(timer, progress, volatile)
  const changedAt = volatile.essence?.changedAt ?? volatile.since
  const quietAt = idle ? changedAt + idle : -Infinity
  if (progress.owed) return -Infinity
  if (progress.work) return quietAt
  const timetable = timetableOf(input, timer)
  const isOff = timer.scheduleOf ? !timetable.schedule : timer.hasInterval && timetable.interval === undefined
  if (isOff) return Infinity

  // Restarts must not put off a durable timer's first call again and again.
  const created = durable && creationTimestamp ? Date.parse(creationTimestamp) : undefined
  const origin = created === undefined ? volatile.since : Math.min(volatile.since, input.fromReal?.(created) ?? created)
  let due = Infinity
  if (last === undefined) due = origin + timer.initialDelay(input.contextOf(timer))
  else if (timetable.interval ?? timetable.schedule) due = scheduledAfter(input, timer, timetable, last)
  else if (idle && changedAt >= last) due = last
  // Every plan must arrive at the same time, so the jitter comes from a hash rather than a random number.
  const chance = jitter > 0 ? Buffer.from(fingerprint([timer.id, last], uid), 'base64url').readUInt32BE() / 2 ** 32 : 0
  // Overdue timers are spread out too, or a restart would fire them all at once.
  return Math.max(due, quietAt, volatile.since) + Math.round(jitter * chance)
}

/** Says what keeps a timer from running, or that the trigger annotation names none. */
export function timerProblem(input: PlanInput, { wanted, isHandled }: Intent): string | undefined {
  const [problem] = ofKind(wanted, 'timer').flatMap((timer) => timetableOf(input, timer).problem ?? [])
  const entries = entriesIn(input.body, input.operator, 'trigger')
  if (problem !== undefined || entries.length === 0 || !isHandled) return problem
  const timers = ofKind(input.handlers, 'timer').map(({ id }) => id)
  const unknown = entries.map(idInEntry).filter((id) => !timers.includes(id))
  if (unknown.length === 0) return undefined
  return shorten(
    `The annotation ${input.operator}/trigger names '${unknown.at(-1)}', which is no timer. The timers are: ${timers.join(', ') || 'none'}. Remove the annotation.`,
  )
}

/** Returns the time from which the timer's next tick counts, after a run that has `ended`. */
export function tickAfter(timer: Timer, { interval, started }: Task, last: number | undefined, ended: number): number {
  const anchor = last ?? started
  // The cron times that passed during a long run have been missed, and are made up for like any others.
  if (timer.scheduleOf && !timer.skipsMissed) return Math.max(anchor, started)
  // A sharp timer stays on its grid, and skips the ticks that it missed.
  if (timer.sharp && interval) return anchor + Math.max(0, Math.floor((ended - anchor) / interval)) * interval
  return ended
}
