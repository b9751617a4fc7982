// Event handlers have their own queue for each object and their own workers, so no change handler can delay them.

import type { CacheEvent } from '@keelson/cache'
import { messageOf } from '@keelson/contracts'
import { createPatch, type KubeObject } from '@keelson/patch'
import { type AnyMemo, type Handler, matchesObject } from '@keelson/registry'
import { type Attempt, attempt, outlast } from '../calls/attempt.ts'
import { memoFor, objectContext, parseSpec, toolsFor } from '../calls/context.ts'
import { redact } from '../calls/redact.ts'
import { traceOf } from '../calls/report.ts'
import { putInStatus } from '../calls/returned.ts'
import { isDeleted } from '../kinds/selection.ts'
import { labelOf, loggerFor, type Place, placeOf, type ServedKind, type Services } from '../runtime.ts'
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
}

interface Mailbox extends Place {
  readonly letters: Letter[]
  /** The versions that event handlers' own patches have made. */
  readonly echoes: Set<string>
  readonly remove: () => void
  call?: Attempt & { readonly id: string }
}

/** Beyond this many waiting events, an object's newest change takes the place of the one before. */
const MAX_WAITING = 10_000
const PATCH_TRIES = 5

export function createEventLane(services: Services, concurrency: number): EventLane {
  const all = new Set<Mailbox>()
  let waiting = 0
  let hasOverflowed = false
  const scheduler = createScheduler<Mailbox>({
    clock: services.clock,
    concurrency,
    run: deliverNext,
    onIdle(mailbox): void {
      if (mailbox.letters.length === 0 && mailbox.echoes.size === 0 && !mailbox.call) mailbox.remove()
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
    for (let handler; !hasLeft && !services.stopping.aborted && (handler = letter.handlers.shift());) {
      await callOne(mailbox, letter, handler)
      if (mailbox.call) return
    }
    letters.shift()
    if (!letter.initial && --waiting === 0) hasOverflowed = false
    echoes.delete(letter.object.metadata.resourceVersion)
    if (letter.type === 'DELETED') echoes.clear()
    if (letters.length > 0) scheduler.wake(mailbox)
  }

  async function callOne(
    mailbox: Mailbox,
    { type, initial, object: body, memo }: Letter,
    handler: Handler<'event'>,
  ): Promise<void> {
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
      return void outlast(call, clock, stopping, loggerFor(services, mailbox, handler)).then(resume)
    }
    mailbox.call = undefined
    // A handler that stamps the time in answer to its own stamp would never end.
    if (patch.isEmpty || ending.type === 'interrupted' || type === 'DELETED' || mailbox.echoes.has(resourceVersion))
      return
    for (const left of await sendPatch(services, mailbox, {
      uid,
      handler,
      patch,
      tries: PATCH_TRIES,
      signal: stopping,
    }))
      if (left.metadata.resourceVersion !== resourceVersion) mailbox.echoes.add(left.metadata.resourceVersion)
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
          remove,
        }
        mailboxes.set(key, mailbox)
        all.add(mailbox)
        post(mailbox, { ...event, memo: memoFor(services, kind, uid), handlers: [...kind.eventHandlers] })
        if (isReady) wake(mailbox)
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
