// Event handlers have their own queue for each object and their own workers, so no change handler can delay them.

import type { CacheEvent } from '@keelson/cache'
import { keyOf } from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { deliver, type QueuedEvent, type ObjectEvents } from '../handlers/event/object-events.ts'
import { memoFor } from '../invoke/context.ts'
import { type TermWorker, together, type Shutdown } from '../manager/handover.ts'
import { labelOf, objectKeyOf, type ServedKind, type OperatorContext } from '../model/context.ts'
import { createWorkQueue, type WorkQueue } from '../queue/work-queue.ts'
import type { Terms } from './terms.ts'

export interface EventController extends TermWorker, Pick<WorkQueue<ObjectEvents>, 'runs'> {
  /** Keeps the kind's events from now on, and handles them once `ready` resolves. Returns the function that forgets the kind. */
  serve(kind: ServedKind, ready: Promise<void>): () => void
  stuckIn(kind: ServedKind): number
}

/** Beyond this many waiting events, an object's newest change takes the key of the one before. */
const MAX_WAITING = 10_000

export function createEventController(context: OperatorContext, terms: Terms, concurrency: number): EventController {
  const served = new Map<ServedKind, { readonly mailboxes: Map<string, ObjectEvents>; isReady: boolean }>()
  const all = new Set<ObjectEvents>()
  let waiting = 0
  let hasOverflowed = false
  const queue = createWorkQueue<ObjectEvents>({
    clock: context.clock,
    concurrency,
    meter: context.meter,
    queueOf: ({ kind }) => kind.queues.events,
    accepts: ({ kind, leader }) => !leader.stopping.aborted && served.get(kind)?.isReady !== false,
    async run(mailbox): Promise<undefined> {
      const [letter] = mailbox.letters
      if (!letter || mailbox.call || !(await deliver(mailbox, letter, () => queue.wake(mailbox)))) return
      discount(mailbox.letters.splice(0, 1))
      if (mailbox.letters.length > 0) queue.wake(mailbox)
    },
    onIdle(mailbox): void {
      if (mailbox.letters.length + mailbox.echoes.size + mailbox.streak === 0 && !mailbox.call) remove(mailbox)
    },
  })

  function wake(mailbox: ObjectEvents): void {
    queue.wake(mailbox, mailbox.letters.at(-1)?.initial ? 'backlog' : 'fresh')
  }

  function remove(mailbox: ObjectEvents): void {
    if (all.delete(mailbox)) served.get(mailbox.kind)?.mailboxes.delete(keyOf(mailbox))
  }

  function discount(letters: readonly QueuedEvent[]): void {
    waiting -= letters.filter(({ initial }) => !initial).length
    if (waiting === 0) hasOverflowed = false
  }

  function post({ letters }: ObjectEvents, letter: QueuedEvent): void {
    // The first letter may be in the hands of a handler.
    const overflows =
      waiting >= MAX_WAITING && letters.length > 1 && letter.type === 'MODIFIED' && letters.at(-1)?.type === 'MODIFIED'
    if (overflows) letters.pop()
    else if (!letter.initial) waiting++
    letters.push(letter)
    if (overflows && !hasOverflowed)
      context.logger.error(
        `${MAX_WAITING} events are waiting, so event handlers now miss some changes. Make them faster, or raise the concurrency.`,
      )
    hasOverflowed ||= overflows
  }

  function notice(kind: ServedKind, event: CacheEvent<KubeObject>): void {
    const { metadata } = event.object
    const [mailboxes, leader] = [served.get(kind)?.mailboxes, terms.leaderFor(kind, metadata)]
    if (!mailboxes || !leader) return
    const mailbox: ObjectEvents = mailboxes.get(keyOf(metadata)) ?? {
      ...objectKeyOf(kind, event.object),
      leader,
      letters: [],
      echoes: new Set(),
      own: new Set(),
      streak: 0,
    }
    mailbox.leader = leader
    mailboxes.set(keyOf(metadata), mailbox)
    all.add(mailbox)
    post(mailbox, { ...event, memo: memoFor(context, kind, metadata.uid), handlers: [...kind.eventHandlers] })
    wake(mailbox)
  }

  /** The next owner begins with the object as it then is. Until a call has ended, the mailbox keeps a later term waiting. */
  function close(mailbox: ObjectEvents): Shutdown {
    const { leader } = mailbox
    discount(mailbox.letters.splice(0))
    const drained = Promise.resolve(queue.withdraw(mailbox))
    const ended = drained.then(async () => {
      await mailbox.call?.ended
      if (mailbox.leader === leader) remove(mailbox)
      else wake(mailbox)
    })
    return { drained, ended }
  }

  return {
    serve(kind, ready): () => void {
      const own = { mailboxes: new Map<string, ObjectEvents>(), isReady: false }
      served.set(kind, own)
      kind.objects.onEvent((event) => notice(kind, event))
      const unlisten = context.client.onWrite((write) => {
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
    end: (ending) => together([...all].filter(({ leader }) => leader === ending).map(close)),
    runs: () => queue.runs(),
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
