// Turns watch events into calls of event handlers. These have a work queue and workers of their own, so no sync can delay
// them, and they see every event rather than only the newest body.

import type { CacheEvent } from '@keelson/cache'
import type { KubeObject } from '@keelson/client'
import { keyOf } from '@keelson/contracts'
import { ObjectEvents, type QueuedEvent } from '../handlers/event/object-events.ts'
import type { OperatorContext } from '../model/context.ts'
import { labelOf, objectKeyOf, type ServedKind } from '../model/served-kind.ts'
import { createWorkQueue, type WorkQueue } from '../queue/work-queue.ts'
import { type Shutdown, type TermWorker, together } from './shutdown.ts'
import type { Terms } from './terms.ts'

export interface EventController extends TermWorker, Pick<WorkQueue<ObjectEvents>, 'runs'> {
  /** Queues the kind's events from now on, and handles them once `ready` resolves. Returns the function that forgets the kind. */
  serve(kind: ServedKind, ready: Promise<void>): () => void
  stuckIn(kind: ServedKind): number
}

/** Beyond this many waiting events, an object's newest modification replaces the one before it. */
const MAX_WAITING = 10_000

export function createEventController(
  { clock, meter, logger, client }: Pick<OperatorContext, 'clock' | 'meter' | 'logger' | 'client'>,
  terms: Terms,
  concurrency: number,
): EventController {
  const served = new Map<ServedKind, { readonly objects: Map<string, ObjectEvents>; isReady: boolean }>()
  const all = new Set<ObjectEvents>()
  /** How many events are queued, apart from those of an initial listing. */
  let waiting = 0
  let hasOverflowed = false
  const queue = createWorkQueue<ObjectEvents>({
    clock,
    concurrency,
    meter,
    queueOf: ({ kind }) => kind.queues.events,
    namespaceOf: ({ namespace }) => namespace,
    accepts: ({ kind, leader }) => !leader.stopping.aborted && served.get(kind)?.isReady !== false,
    async run(object): Promise<undefined> {
      const handled = await object.handleOldest(() => queue.enqueue(object))
      if (!handled) return
      discount([handled])
      if (object.size > 0) queue.enqueue(object)
    },
    onIdle(object): void {
      if (object.isIdle) remove(object)
    },
  })

  function enqueue(object: ObjectEvents): void {
    queue.enqueue(object, object.newest?.initial ? 'backlog' : 'fresh')
  }

  function remove(object: ObjectEvents): void {
    if (all.delete(object)) served.get(object.kind)?.objects.delete(keyOf(object))
  }

  function discount(events: readonly QueuedEvent[]): void {
    waiting -= events.filter(({ initial }) => !initial).length
    if (waiting === 0) hasOverflowed = false
  }

  function onEvent(kind: ServedKind, event: CacheEvent<KubeObject>): void {
    const { metadata } = event.object
    const [objects, leader] = [served.get(kind)?.objects, terms.leaderFor(kind, metadata)]
    if (!objects || !leader) return
    const object = objects.get(keyOf(metadata)) ?? new ObjectEvents(objectKeyOf(kind, event.object), leader)
    objects.set(keyOf(metadata), object)
    all.add(object)
    const overflows = waiting >= MAX_WAITING && event.type === 'MODIFIED' && object.dropNewestChange()
    if (!overflows && !event.initial) waiting++
    if (overflows && !hasOverflowed)
      logger.error(
        `${MAX_WAITING} events are waiting, so event handlers now miss some changes. Make them faster, or raise the concurrency.`,
      )
    hasOverflowed ||= overflows
    object.add(leader, { ...event, memo: kind.memos.of(metadata.uid) })
    enqueue(object)
  }

  /** Drops the queued events, because the next leader begins with the object as it then is. A running call is waited for. */
  function release(object: ObjectEvents): Shutdown {
    const { leader } = object
    discount(object.clear())
    const drained = Promise.resolve(queue.withdraw(object))
    const ended = drained.then(async () => {
      await object.call?.ended
      // A later term of this replica may have queued new events meanwhile.
      if (object.leader === leader) remove(object)
      else enqueue(object)
    })
    return { drained, ended }
  }

  return {
    serve(kind, ready): () => void {
      const own = { objects: new Map<string, ObjectEvents>(), isReady: false }
      served.set(kind, own)
      kind.objects.onEvent((event) => onEvent(kind, event))
      const unlisten = client.onWrite((write) => {
        const { group, plural } = write.resource
        if (write.type !== 'stored' || plural !== kind.resource.plural || group !== kind.resource.group) return
        const { metadata } = write.object
        own.objects.get(keyOf(metadata))?.guard.noteOwnWrite(metadata.resourceVersion)
      })
      void ready.then(() => {
        own.isReady = true
        own.objects.forEach(enqueue)
      })
      return () => (unlisten(), void served.delete(kind))
    },
    admit: (kind, bodies) =>
      bodies.forEach((body) => onEvent(kind, { type: 'ADDED', object: body as KubeObject, initial: true })),
    end: (term) => together([...all].filter(({ leader }) => leader.term === term).map(release)),
    runs: () => queue.runs(),
    stuckIn: (kind) => [...all].filter((object) => object.kind === kind && object.call?.isStuck).length,
    unfinished: (term) =>
      [...all].flatMap((object) =>
        object.call && object.call.term === (term ?? object.call.term)
          ? `'${object.call.id}' is still running on ${labelOf(object)}`
          : [],
      ),
    abandon: () => all.forEach(({ call }) => call?.cancelTimeouts()),
  }
}
