// One object's watch events, and the calls of the event handlers on them.

import type { CacheEvent } from '@keelson/cache'
import { watchedValue } from '@keelson/causation'
import { isOlderVersion } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { createPatch, type KubeObject, type PendingPatch } from '@keelson/patch'
import type { Term } from '@keelson/peering'
import { type AnyMemo, type Handler, matchesObject } from '@keelson/registry'
import { isDeleted } from '../../controller/label-selector.ts'
import { type Attempt, attempt, outlast } from '../../invoke/attempt.ts'
import { objectContext, parseSpec, toolsFor } from '../../invoke/context.ts'
import { putInStatus } from '../../invoke/returned.ts'
import { outcomeOf } from '../../invoke/task.ts'
import {
  type Body,
  isOver,
  loggerFor,
  type ObjectKey,
  type OperatorContext,
  type LeaderContext,
} from '../../model/context.ts'
import { countCall, traceOf } from '../../report/outcomes.ts'
import { sendPatch } from '../../write/background-patch.ts'

export interface QueuedEvent extends CacheEvent<KubeObject> {
  readonly memo: AnyMemo
  /** The handlers that have yet to see it. */
  readonly handlers: Handler<'event'>[]
  /** One of them has answered it with a patch that changes something. */
  isAnswered?: boolean
}

export interface ObjectEvents extends ObjectKey {
  /** That of its letters. */
  leader: LeaderContext
  readonly letters: QueuedEvent[]
  /** The versions that event handlers' own patches have made. */
  readonly echoes: Set<string>
  /** The versions that any write of the operator has made. */
  readonly own: Set<string>
  /** How many events in a row were answered with a write, since someone else last changed the object. */
  streak: number
  last?: Body
  call?: Attempt & { readonly id: string; readonly term: Term; isOverdue?: boolean }
}

const PATCH_TRIES = 5
/** A longer streak is a loop through some other handler. */
const MAX_STREAK = 5

/** Gives whether the letter is done with. If a call outlives its timeout it is not, and `wake` comes when that ends. */
export async function deliver(mailbox: ObjectEvents, letter: QueuedEvent, wake: () => void): Promise<boolean> {
  const { kind, leader, echoes } = mailbox
  const hasLeft = letter.type === 'DELETED' && kind.isSelected && !(await isDeleted(leader, kind, letter.object))
  const { resourceVersion } = letter.object.metadata
  // An event can come before the answer to the write that caused it, so bookkeeping is also told by its content.
  const isHandled =
    mailbox.own.has(resourceVersion) ||
    echoes.has(resourceVersion) ||
    isBookkeeping(leader, mailbox.last, letter.object)
  if (!isHandled) mailbox.streak = 0
  for (let handler; !hasLeft && !isOver(leader) && (handler = letter.handlers.shift());) {
    await callOne(leader, mailbox, letter, handler, wake)
    if (mailbox.call) return false
  }
  if (leader.stopping.aborted) return false
  mailbox.last = letter.object
  if (!echoes.delete(resourceVersion)) mailbox.streak++
  if (!letter.isAnswered) mailbox.streak = 0
  for (const version of mailbox.own) if (!isOlderVersion(resourceVersion, version)) mailbox.own.delete(version)
  if (letter.type === 'DELETED') echoes.clear()
  return true
}

async function callOne(
  leader: LeaderContext,
  mailbox: ObjectEvents,
  letter: QueuedEvent,
  handler: Handler<'event'>,
  wake: () => void,
): Promise<void> {
  const { type, initial, object: body, memo } = letter
  const { clock, stopping, term } = leader
  const { uid, resourceVersion } = body.metadata
  const patch = createPatch()
  const began = clock.now()
  let matches = true
  const call = attempt(clock, handler.policy.timeout, stopping, async (signal) => {
    const object = objectContext(mailbox.kind, body, await parseSpec(handler.typed, body), memo)
    matches = matchesObject(handler, object)
    if (!matches) return
    const own = { type, initial, patch, signal, retry: 0, started: new Date(began) }
    const value = await handler.run({ ...object, ...toolsFor(leader, mailbox, handler, () => body), ...own })
    if (handler.storesResult) putInStatus(patch, handler.id, value, body)
  })
  mailbox.call = { ...call, term, id: handler.id }
  const ending = await call.ending
  const outcome = outcomeOf(leader, ending, body)
  if (matches) countCall(leader, mailbox, handler, outcome, clock.now() - began)
  if ('message' in outcome && 'thrown' in ending) {
    const message = `The event handler failed, and is not retried: ${outcome.message}`
    loggerFor(leader, mailbox, handler).error(message, traceOf(ending.thrown, body))
  }
  if (ending.type === 'timeout') {
    const resume = (): void => ((mailbox.call = undefined), wake())
    const ended = outlast(call.ended, clock, stopping, loggerFor(leader, mailbox, handler)).then(resume)
    mailbox.call = { ...mailbox.call, ended, isOverdue: true }
    return
  }
  mailbox.call = undefined
  if (ending.type === 'interrupted' || type === 'DELETED' || patch.isEmpty) return
  letter.isAnswered ||= changes(patch, body)
  // A handler that stamps the time in answer to its own stamp would never end.
  if (mailbox.echoes.has(resourceVersion) || mailbox.streak >= MAX_STREAK) return
  const parcel = { uid, handler, patch, tries: PATCH_TRIES, signal: stopping }
  for (const { metadata } of await sendPatch(leader, mailbox, parcel))
    if (metadata.resourceVersion !== resourceVersion) mailbox.echoes.add(metadata.resourceVersion)
}

function changes(patch: PendingPatch, body: Body): boolean {
  try {
    return Object.keys(patch.resolve(body)).length > 0
  } catch {
    // Sending it reports the mistake.
    return false
  }
}

function isBookkeeping({ name: operator }: OperatorContext, before: Body | undefined, after: Body): boolean {
  const seen = (body: Body): unknown => [[], ['status']].map((field) => watchedValue({ operator, body }, field))
  return before !== undefined && isEqual(seen(before), seen(after))
}
