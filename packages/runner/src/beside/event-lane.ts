// Event handlers have their own queue for each object and their own workers, so no change handler can delay them.

import type { CacheEvent } from '@keelson/cache'
import { keyOf } from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { memoFor } from '../calls/context.ts'
import { labelOf, placeOf, type ServedKind, type Services } from '../runtime.ts'
import { createScheduler, type Scheduler } from '../scheduler.ts'
import { type Crew, together, type Winding } from '../shifts/handover.ts'
import type { Roster } from '../shifts/roster.ts'
import { deliver, type Letter, type Mailbox } from './mailbox.ts'

export interface EventLane extends Crew, Pick<Scheduler<Mailbox>, 'runs'> {
  /** Keeps the kind's events from now on, and handles them once `ready` resolves. Returns the function that forgets the kind. */
  serve(kind: ServedKind, ready: Promise<void>): () => void
  stuckIn(kind: ServedKind): number
}

/** Beyond this many waiting events, an object's newest change takes the place of the one before. */
const MAX_WAITING = 10_000

export function createEventLane(services: Services, roster: Roster, concurrency: number): EventLane {
  const served = new Map<ServedKind, { readonly mailboxes: Map<string, Mailbox>; isReady: boolean }>()
  const all = new Set<Mailbox>()
  let waiting = 0
  let hasOverflowed = false
  const scheduler = createScheduler<Mailbox>({
    clock: services.clock,
    concurrency,
    meter: services.meter,
    queueOf: ({ kind }) => kind.queues.events,
    accepts: ({ kind, shift }) => !shift.stopping.aborted && served.get(kind)?.isReady !== false,
    async run(mailbox): Promise<undefined> {
      const [letter] = mailbox.letters
      if (!letter || mailbox.call || !(await deliver(mailbox, letter, () => scheduler.wake(mailbox)))) return
      discount(mailbox.letters.splice(0, 1))
      if (mailbox.letters.length > 0) scheduler.wake(mailbox)
    },
    onIdle(mailbox): void {
      if (mailbox.letters.length + mailbox.echoes.size + mailbox.streak === 0 && !mailbox.call) remove(mailbox)
    },
  })

  function wake(mailbox: Mailbox): void {
    scheduler.wake(mailbox, mailbox.letters.at(-1)?.initial ? 'backlog' : 'fresh')
  }

  function remove(mailbox: Mailbox): void {
    if (all.delete(mailbox)) served.get(mailbox.kind)?.mailboxes.delete(keyOf(mailbox))
  }

  function discount(letters: readonly Letter[]): void {
    waiting -= letters.filter(({ initial }) => !initial).length
    if (waiting === 0) hasOverflowed = false
  }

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

  function notice(kind: ServedKind, event: CacheEvent<KubeObject>): void {
    const { metadata } = event.object
    const [mailboxes, shift] = [served.get(kind)?.mailboxes, roster.shiftFor(kind, metadata)]
    if (!mailboxes || !shift) return
    const mailbox: Mailbox = mailboxes.get(keyOf(metadata)) ?? {
      ...placeOf(kind, event.object),
      shift,
      letters: [],
      echoes: new Set(),
      own: new Set(),
      streak: 0,
    }
    mailbox.shift = shift
    mailboxes.set(keyOf(metadata), mailbox)
    all.add(mailbox)
    post(mailbox, { ...event, memo: memoFor(services, kind, metadata.uid), handlers: [...kind.eventHandlers] })
    wake(mailbox)
  }

  /** The next owner begins with the object as it then is. Until a call has ended, the mailbox keeps a later term waiting. */
  function close(mailbox: Mailbox): Winding {
    const { shift } = mailbox
    discount(mailbox.letters.splice(0))
    const drained = Promise.resolve(scheduler.withdraw(mailbox))
    const ended = drained.then(async () => {
      await mailbox.call?.ended
      if (mailbox.shift === shift) remove(mailbox)
      else wake(mailbox)
    })
    return { drained, ended }
  }

  return {
    serve(kind, ready): () => void {
      const own = { mailboxes: new Map<string, Mailbox>(), isReady: false }
      served.set(kind, own)
      kind.objects.onEvent((event) => notice(kind, event))
      const unlisten = services.client.onWrite((write) => {
        const { group, plural } = write.resource
        if (write.type !== 'stored' || plural !== kind.resource.plural || group !== kind.resource.group) return
        const { metadata } = write.object
        own.mailboxes.get(keyOf(metadata))?.own.add(metadata.resourceVersion)
      })
      void ready.then(() => {
        own.isReady = true
        own.mailboxes.forEach(wake)
      })
      return () => (unlisten(), void served.delete(kind))
    },
    admit: (kind, bodies) =>
      bodies.forEach((object) => notice(kind, { type: 'ADDED', object: object as KubeObject, initial: true })),
    end: (ending) => together([...all].filter(({ shift }) => shift === ending).map(close)),
    runs: () => scheduler.runs(),
    stuckIn: (kind) => [...all].filter((mailbox) => mailbox.kind === kind && mailbox.call?.isOverdue).length,
    unfinished: (term) =>
      [...all].flatMap((mailbox) =>
        mailbox.call && mailbox.call.term === (term ?? mailbox.call.term)
          ? `'${mailbox.call.id}' is still running on ${labelOf(mailbox)}`
          : [],
      ),
    abandon: () => all.forEach(({ call }) => call?.forget()),
  }
}
