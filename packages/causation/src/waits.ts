// Decides about durable waits: what one answers when a handler reaches it, and when a waiting handler is due again.

import type { Json } from '@keelson/patch'
import { entryOf, fingerprint, type Wait, type Work } from '@keelson/progress'
import { nextRunOf, type PlannedHandler, type Schedule } from '@keelson/registry'
import { shorten } from './failures.ts'
import { entriesIn, idInEntry } from './overrides.ts'
import type { PlanInput } from './plan-types.ts'
import type { Snapshot } from './watched.ts'

export type WaitRequest = { readonly timeout?: number | undefined } & (
  | { readonly type: 'sleep'; readonly duration: number }
  | { readonly type: 'window'; readonly schedule: Schedule; readonly lasts: number }
  | { readonly type: 'approval' }
  /** `found` is what the handler's check has returned, if that is truthy. */
  | { readonly type: 'until'; readonly object: string; readonly found: Json | undefined }
)

/** Names one wait of one handler on one object. */
export interface WaitSite extends Pick<Snapshot, 'body' | 'operator'> {
  readonly handler: Pick<PlannedHandler, 'kind' | 'id'>
  readonly id: string
}

/** Dates end in the year 275760. */
const timeOf = (ms: number): string => new Date(Math.min(ms, 8.64e15)).toISOString()

/** Returns why a handler cannot wait, if it cannot: what it stores would not outlast a restart or its object. */
export function waitRefusalOf(handler: PlannedHandler): string | undefined {
  if (handler.kind === 'resume')
    return 'A resume handler begins again at each start, so it cannot wait. Use requeueAfter.'
  if (handler.kind === 'delete' && !handler.needsFinalizer)
    return "An optional delete handler does not hold its object, so it cannot wait. Remove 'optional'."
  if (handler.kind === 'timer' && !handler.durable)
    return "This timer begins again at each start, so it cannot wait. Give it 'durable: true' or 'cron'."
  return undefined
}

/** Whether a wait has its answer for good. A window or an approval has not, for as long as the step after it may yet start. */
export function isSettled(wait: Wait, steps: Work['steps']): boolean {
  if (wait.timedOut) return true
  if (wait.type === 'approval') return wait.admitted !== undefined
  return wait.type === 'window' ? wait.admitted?.every((id) => entryOf(steps, id)) === true : wait.done === true
}

/** Returns the record of a wait that is not settled, as it is now: `done`, `timedOut`, or neither while it is pending. */
export function judgeWait(site: WaitSite, request: WaitRequest, stored: Wait | undefined, now: number): Wait {
  const limit = request.type === 'sleep' ? request.duration : request.timeout
  const fresh = {
    type: request.type,
    since: timeOf(now),
    deadline: limit === undefined ? undefined : timeOf(now + limit),
  }
  const isMet = (wait: Wait): boolean => {
    if (request.type === 'sleep') return hasPassed(wait.deadline, now)
    if (request.type === 'window') return nextRunOf(request.schedule, now - request.lasts) <= now
    return request.type === 'approval' ? isApproved(site, wait) : request.found !== undefined
  }
  // A window that has closed again, or an approval that is void, is waited for afresh.
  const wait: Wait = stored?.type === request.type && (!stored.done || isMet(stored)) ? stored : fresh
  const object = request.type === 'until' ? request.object : undefined
  if (isMet(wait))
    return {
      ...wait,
      object,
      opensAt: undefined,
      done: true,
      result: request.type === 'until' ? request.found : undefined,
    }
  if (hasPassed(wait.deadline, now)) return { ...wait, object, timedOut: true }
  return { ...wait, object, opensAt: request.type === 'window' ? timeOf(nextRunOf(request.schedule, now)) : undefined }
}

const hasPassed = (time: string | undefined, now: number): boolean => time !== undefined && Date.parse(time) <= now

/** Returns the entry of `<name>/approve` that approves this wait, of this change, on the object's spec as it is in `body`. */
export function approvalOf({ body, handler, id }: WaitSite, { since }: Wait): string {
  const { apiVersion: _apiVersion, metadata, status: _status, ...content } = body
  return `${id}=${fingerprint([handler.kind, handler.id, id, since, content], metadata.uid)}`
}

function isApproved(site: WaitSite, wait: Wait): boolean {
  const entries = entriesIn(site.body, site.operator, 'approve')
  return entries.some((entry) => idInEntry(entry) === site.id) && entries.includes(approvalOf(site, wait))
}

/** Lists the waits in which the handler's last call ended. */
export function pendingWaitsIn(work: Work | undefined): [id: string, Wait][] {
  return (work?.awaiting ?? []).flatMap((id) =>
    [entryOf(work?.waits, id) ?? []].flat().map((wait): [string, Wait] => [id, wait]),
  )
}

/** Returns when a waiting handler is due again: -Infinity for at once, and Infinity for not until something changes. */
export function waitDueAt(input: PlanInput, handler: PlannedHandler, work: Work | undefined): number {
  const times = pendingWaitsIn(work).map(([id, wait]) => {
    if (wait.type === 'approval' && isApproved({ ...input, handler, id }, wait)) return -Infinity
    // Only a call can open the watch and supply the check, so a start calls the handler once.
    if (wait.type === 'until' && !input.isFollowing?.(handler, id)) return -Infinity
    return Math.min(...[wait.deadline, wait.opensAt].map((time) => (time === undefined ? Infinity : Date.parse(time))))
  })
  return times.length > 0 ? Math.min(...times) : -Infinity
}

/** Returns the waits for a retry. One that has timed out begins again, and no other is skipped. */
export function withoutTimeouts(waits: Work['waits']): Work['waits'] {
  return waits && Object.fromEntries(Object.entries(waits).filter(([, wait]) => !wait.timedOut))
}

/** Completes the words "waits for". */
export function describeWait(id: string, { type, deadline, opensAt, object }: Wait): string {
  if (type === 'sleep') return `the end of '${id}' at ${deadline}`
  const what =
    type === 'window'
      ? `the window '${id}'${opensAt ? `, which opens at ${opensAt}` : ''}`
      : type === 'approval'
        ? `the approval '${id}'`
        : `'${id}' on ${object}`
  return deadline === undefined ? what : `${what}, until ${deadline}`
}

/** Returns a sentence about what a handler waits for, or undefined if it does not. */
export function describeWaiting(
  { kind, id }: Pick<PlannedHandler, 'kind' | 'id'>,
  work: Work | undefined,
): string | undefined {
  const waits = pendingWaitsIn(work).map((entry) => describeWait(...entry))
  return waits.length > 0 ? shorten(`The ${kind} handler '${id}' waits for ${waits.join(', and for ')}.`) : undefined
}
