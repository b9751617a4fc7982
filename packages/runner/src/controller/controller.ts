// Turns changes in the cache into syncs.

import type { Change } from '@keelson/cache'
import { finalizerOf } from '@keelson/causation'
import { keyOf, type ResourceRef } from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import type { ObjectRef, PlannedHandler } from '@keelson/registry'
import { type TermWorker, together, type Shutdown } from '../manager/handover.ts'
import {
  type Body,
  bodyIn,
  type SyncContext,
  type ServedKind,
  type OperatorContext,
  type LeaderContext,
} from '../model/context.ts'
import type { TrackedObject } from '../model/tracked-object.ts'
import { createLimiter } from '../queue/limiter.ts'
import { createWorkQueue, type WorkQueue } from '../queue/work-queue.ts'
import { isSettled, syncObject } from '../sync/sync.ts'
import { watchChildren } from './child-watches.ts'
import { callsIn, drainSlot, unfinishedIn } from './drain.ts'
import { noteDeletion, noteDeparture } from './interrupts.ts'
import type { Related } from './related-watches.ts'
import type { Terms } from './terms.ts'
import { type Directory, enqueue, wakeParent } from './triggers.ts'

export interface Controller extends TermWorker, Pick<WorkQueue<TrackedObject>, 'runs'> {
  /** Returns the function that forgets the kind. */
  serve(kind: ServedKind, related: readonly Related[]): () => void
  enqueue(resource: ResourceRef<unknown>, ref: ObjectRef): void
  readonly relistChildren: () => void
  /** Undefined until the kind is served. */
  slotsOf(kind: ServedKind): TrackedObject[] | undefined
}

const NONE: readonly never[] = []

export function createController(context: OperatorContext, terms: Terms, concurrency: number): Controller {
  const slots = new Map<ServedKind, Map<string, TrackedObject>>()
  const runtimes = new WeakMap<LeaderContext, SyncContext>()
  const all = (): TrackedObject[] => [...slots.values()].flatMap((ofKind) => [...ofKind.values()])
  const wake = (slot: TrackedObject): void => {
    slot.isStirred = true
    queue.wake(slot)
  }
  const stir = (slot: TrackedObject, handler: PlannedHandler): void => {
    slot.stirs = new Map(slot.stirs).set(handler, (slot.stirs?.get(handler) ?? 0) + 1)
    wake(slot)
  }
  const directory: Directory = {
    stir,
    kinds: () => [...slots.keys()],
    find: (kind, namespace, name) =>
      slots.get(kind)?.get(keyOf({ namespace: kind.resource.namespaced ? namespace : '', name })),
  }
  const children = watchChildren(context, (change) => wakeParent(context, directory, change))
  const shared = { wake, stir, members: children.members, limiter: createLimiter(wake) }
  const queue = createWorkQueue<TrackedObject>({
    clock: context.clock,
    concurrency,
    meter: context.meter,
    queueOf: ({ kind }) => kind.queues.syncs,
    accepts: ({ runtime }) => runtime?.stopping.aborted === false,
    run: (slot) => syncObject(slot.runtime as SyncContext, slot),
    isSettled,
    onIdle(slot): void {
      const isBusy = slot.daemons.length + slot.departed.length > 0 || slot.memory?.call !== undefined
      if (!isBusy && !bodyIn(slot)) remove(slot)
    },
  })

  function remove(slot: TrackedObject): void {
    const ofKind = slots.get(slot.kind)
    if (ofKind?.get(keyOf(slot)) === slot) ofKind.delete(keyOf(slot))
  }

  /** Undefined for an object that is not this replica's. */
  function slotFor(kind: ServedKind, body: Body): TrackedObject | undefined {
    const [ofKind, key] = [slots.get(kind), keyOf(body.metadata)]
    const known = ofKind?.get(key)
    if (known?.runtime) return known
    const leader = terms.leaderFor(kind, body.metadata)
    if (!ofKind || !leader) return undefined
    const runtime = runtimes.get(leader) ?? { ...leader, ...shared }
    runtimes.set(leader, runtime)
    const slot: TrackedObject = known ?? {
      kind,
      namespace: body.metadata.namespace,
      name: body.metadata.name,
      runtime,
      memory: undefined,
      wasListed: false,
      isStirred: false,
      daemons: NONE,
      departed: NONE,
    }
    slot.runtime = runtime
    ofKind.set(key, slot)
    return slot
  }

  function notice(kind: ServedKind, { before, after }: Change<KubeObject>, initial: boolean): void {
    const body = (after ?? before) as Body
    // A kind that is only watched needs a pass only to give up a finalizer from an earlier release.
    const isHeld = (name: string): boolean => name === finalizerOf(context.name) || name === context.migrate?.finalizer
    if (kind.handlers.length === 0 && ![before, after].some((side) => side?.metadata.finalizers?.some(isHeld))) return
    const slot = slotFor(kind, body)
    if (!slot?.runtime) return
    if (!before) slot.wasListed = initial
    if (!after) noteDeparture(slot.runtime, slot, body, () => queue.wake(slot))
    else if (after.metadata.deletionTimestamp) noteDeletion(slot.runtime, slot, after)
    queue.wake(slot, initial && !before ? 'backlog' : 'fresh')
  }

  function admit(kind: ServedKind, bodies: readonly Body[]): void {
    for (const after of bodies) notice(kind, { before: undefined, after }, true)
  }

  /** Until its calls have ended, the slot keeps the object from a later term of this replica too. */
  async function vacate(slot: TrackedObject, drained: Promise<void>): Promise<void> {
    await drained
    await Promise.all(callsIn(slot).map(({ ended }) => ended))
    // What could not be stored is reported at the stop.
    if (!context.stopping.aborted) {
      Object.assign(slot, {
        runtime: undefined,
        memory: undefined,
        stirs: undefined,
        departed: [],
      } satisfies Partial<TrackedObject>)
      if (slot.daemons.length === 0) remove(slot)
      admit(slot.kind, [bodyIn(slot) ?? []].flat())
    }
    // An abandoned daemon holds up no pass here, but another replica would not know to start none beside it.
    await Promise.all(
      slot.daemons.filter(({ uid, isAbandoned }) => isAbandoned && bodyIn(slot, uid)).map(({ ended }) => ended),
    )
    if (!slot.runtime && slot.daemons.length === 0) remove(slot)
  }

  return {
    admit,
    runs: () => queue.runs(),
    relistChildren: children.relist,
    slotsOf: (kind) => (slots.has(kind) ? [...(slots.get(kind)?.values() ?? [])] : undefined),
    serve(kind, related): () => void {
      slots.set(kind, new Map())
      for (const watch of related) {
        watch.follow((handler, namespace, name) => {
          const slot = directory.find(kind, namespace, name)
          if (slot) stir(slot, handler)
        })
      }
      kind.objects.subscribe((change, initial) => notice(kind, change, initial))
      return () => slots.delete(kind)
    },
    enqueue: (resource, ref) => enqueue(directory, resource, ref),
    end({ term }): Shutdown {
      const shutdowns = all()
        .filter(({ runtime }) => runtime?.term === term)
        .map((slot) => {
          const drained = drainSlot(slot.runtime as SyncContext, slot, queue.withdraw(slot))
          return { drained, ended: vacate(slot, drained) }
        })
      return together(shutdowns)
    },
    abandon: () => all().forEach((slot) => [...callsIn(slot), ...slot.daemons].forEach((running) => running.forget())),
    unfinished: (term) =>
      all()
        .filter(
          ({ runtime, daemons }) => !term || runtime?.term === term || daemons.some((daemon) => daemon.term === term),
        )
        .flatMap(unfinishedIn),
  }
}
