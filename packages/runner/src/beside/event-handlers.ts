// Event handlers have their own queue for each object and their own workers, so no change handler can delay them.

import type { CacheEvent } from '@keelson/cache'
import { watchedValue } from '@keelson/causation'
import { isOlderVersion, messageOf } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { createPatch, type KubeObject, type PendingPatch } from '@keelson/patch'
import { type AnyMemo, type Handler, matchesObject } from '@keelson/registry'
import { type Attempt, attempt, outlast } from '../calls/attempt.ts'
import { memoFor, objectContext, parseSpec, toolsFor } from '../calls/context.ts'
import { redact } from '../calls/redact.ts'
import { traceOf } from '../calls/report.ts'
import { putInStatus } from '../calls/returned.ts'
import { isDeleted } from '../kinds/selection.ts'
import { type Body, labelOf, loggerFor, type Place, placeOf, type ServedKind, type Services } from '../runtime.ts'
import { createScheduler } from '../scheduler.ts'
import { sendPatch } from './send.ts'

export interface EventLane {
  /** Keeps the kind's events from now on, and handles them once `ready` resolves. */
  serve(kind: ServedKind, ready: Promise<void>): void
  drain(): Promise<void>
  unfinished(): string[]
  abandon(): void
}

interface Letter extends CacheEvent<KubeObject> {
  readonly memo: AnyMemo
  /** The handlers that have yet to see it. */
  readonly handlers: Handler<'event'>[]
  /** One of them has answered it with a patch that changes something. */
  isAnswered?: boolean
}

interface Mailbox extends Place {
  readonly letters: Letter[]
  /** The versions that event handlers' own patches have made. */
  readonly echoes: Set<string>
  /** The versions that any write of the operator has made. */
  readonly own: Set<string>
  /** How many events in a row were answered with a write, since someone else last changed the object. */
  streak: number
  last?: Body
  readonly remove: () => void
  call?: Attempt & { readonly id: string }
}

/** Beyond this many waiting events, an object's newest change takes the place of the one before. */
const MAX_WAITING = 10_000
const PATCH_TRIES = 5
/** A longer streak is a loop through some other handler. */
const MAX_STREAK = 5

export function createEventLane(services: Services, concurrency: number): EventLane {
  const all = new Set<Mailbox>()
  let waiting = 0
  let hasOverflowed = false
  const scheduler = createScheduler<Mailbox>({
    clock: services.clock,
    concurrency,
    run: deliverNext,
    onIdle(mailbox): void {
      if (mailbox.letters.length === 0 && mailbox.echoes.size + mailbox.streak === 0 && !mailbox.call) mailbox.remove()
    },
  })

  function post({ letters }: Mailbox, letter: Letter): void {
    // The first letter may be in the hands of a handler.
    const overflows =
      waiting >= MAX_WAITING && letters.length > 1 && letter.type === 'MODIFIED' && letters.at(-1)?.type === 'MODIFIED'
    if (overflows) letters.pop()
    else if (!letter.initial) waiting++
    letters.push(letter)
    if (overflows && !hasOverflowed)
      services.logger.error(
        `${MAX_WAITING} events are waiting, so event handlers now miss some changes. Make them faster, or raise the concurrency.`,
      )
    hasOverflowed ||= overflows
  }

  async function deliverNext(mailbox: Mailbox): Promise<undefined> {
    const { kind, letters, echoes } = mailbox
    const [letter] = letters
    if (!letter || mailbox.call) return
    const hasLeft = letter.type === 'DELETED' && kind.isSelected && !(await isDeleted(services, kind, letter.object))
    const { resourceVersion } = letter.object.metadata
    // An event can come before the answer to the write that caused it, so bookkeeping is also told by its content.
    const isOurs =
      mailbox.own.has(resourceVersion) ||
      echoes.has(resourceVersion) ||
      isBookkeeping(services, mailbox.last, letter.object)
    if (!isOurs) mailbox.streak = 0
    for (let handler; !hasLeft && !services.stopping.aborted && (handler = letter.handlers.shift());) {
      await callOne(mailbox, letter, handler)
      if (mailbox.call) return
    }
    mailbox.last = letters.shift()?.object
    if (!letter.initial && --waiting === 0) hasOverflowed = false
    if (!echoes.delete(resourceVersion)) mailbox.streak++
    if (!letter.isAnswered) mailbox.streak = 0
    for (const version of mailbox.own) if (!isOlderVersion(resourceVersion, version)) mailbox.own.delete(version)
    if (letter.type === 'DELETED') echoes.clear()
    if (letters.length > 0) scheduler.wake(mailbox)
  }

  async function callOne(mailbox: Mailbox, letter: Letter, handler: Handler<'event'>): Promise<void> {
    const { type, initial, object: body, memo } = letter
    const { clock, stopping } = services
    const { uid, resourceVersion } = body.metadata
    const patch = createPatch()
    const call = attempt(clock, handler.policy.timeout, stopping, async (signal) => {
      const object = objectContext(mailbox.kind, body, await parseSpec(handler.typed, body), memo)
      if (!matchesObject(handler, object)) return
      const own = { type, initial, patch, signal, retry: 0, started: new Date(clock.now()) }
      const value = await handler.run({ ...object, ...toolsFor(services, mailbox, handler, () => body), ...own })
      if (handler.storesResult) putInStatus(patch, handler.id, value, body)
    })
    mailbox.call = { ...call, id: handler.id }
    const ending = await call.ending
    if (ending.type === 'threw' || ending.type === 'timeout') {
      const message = `The event handler failed, and is not retried: ${redact(messageOf(ending.thrown), body)}`
      loggerFor(services, mailbox, handler).error(message, traceOf(ending.thrown, body))
    }
    if (ending.type === 'timeout') {
      const resume = (): void => ((mailbox.call = undefined), scheduler.wake(mailbox))
      return void outlast(call.ended, clock, stopping, loggerFor(services, mailbox, handler)).then(resume)
    }
    mailbox.call = undefined
    if (ending.type === 'interrupted' || type === 'DELETED' || patch.isEmpty) return
    letter.isAnswered ||= changes(patch, body)
    // A handler that stamps the time in answer to its own stamp would never end.
    if (mailbox.echoes.has(resourceVersion) || mailbox.streak >= MAX_STREAK) return
    const parcel = { uid, handler, patch, tries: PATCH_TRIES, signal: stopping }
    for (const { metadata } of await sendPatch(services, mailbox, parcel))
      if (metadata.resourceVersion !== resourceVersion) mailbox.echoes.add(metadata.resourceVersion)
  }

  return {
    serve(kind, ready): void {
      const mailboxes = new Map<string, Mailbox>()
      let isReady = false
      const wake = (mailbox: Mailbox): void =>
        scheduler.wake(mailbox, mailbox.letters.at(-1)?.initial ? 'backlog' : 'fresh')
      kind.objects.onEvent((event) => {
        const { namespace, name, uid } = event.object.metadata
        const key = `${namespace}/${name}`
        const remove = (): void => void (mailboxes.delete(key), all.delete(mailbox))
        const mailbox: Mailbox = mailboxes.get(key) ?? {
          ...placeOf(kind, event.object),
          letters: [],
          echoes: new Set(),
          own: new Set(),
          streak: 0,
          remove,
        }
        mailboxes.set(key, mailbox)
        all.add(mailbox)
        post(mailbox, { ...event, memo: memoFor(services, kind, uid), handlers: [...kind.eventHandlers] })
        if (isReady) wake(mailbox)
      })
      services.client.onWrite((write) => {
        if (
          write.type !== 'stored' ||
          write.resource.plural !== kind.resource.plural ||
          write.resource.group !== kind.resource.group
        )
          return
        const { namespace, name, resourceVersion } = write.object.metadata
        mailboxes.get(`${namespace}/${name}`)?.own.add(resourceVersion)
      })
      void ready.then(() => {
        isReady = true
        mailboxes.forEach(wake)
      })
    },
    drain: () => scheduler.stop(),
    unfinished: () =>
      [...all].flatMap((mailbox) =>
        mailbox.call ? `'${mailbox.call.id}' is still running on ${labelOf(mailbox)}` : [],
      ),
    abandon: () => all.forEach(({ call }) => call?.forget()),
  }
}

function changes(patch: PendingPatch, body: Body): boolean {
  try {
    return Object.keys(patch.resolve(body)).length > 0
  } catch {
    // Sending it reports the mistake.
    return false
  }
}

function isBookkeeping({ name: operator }: Services, before: Body | undefined, after: Body): boolean {
  const seen = (body: Body): unknown => [[], ['status']].map((field) => watchedValue({ operator, body }, field))
  return before !== undefined && isEqual(seen(before), seen(after))
}
