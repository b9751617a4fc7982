// Turns changes in the cache into syncs. One work queue serves all kinds, so that they share the workers.

import type { Change } from '@keelson/cache'
import type { KubeObject } from '@keelson/client'
import { keyOf, type ResourceRef } from '@keelson/contracts'
import { isLevel, type ObjectRef } from '@keelson/registry'
import type { LeaderContext, OperatorContext } from '../model/context.ts'
import { type Body, bodyIn, objectKeyOf, type ServedKind } from '../model/served-kind.ts'
import { type SyncContext, TrackedObject } from '../model/tracked-object.ts'
import { createLimiter } from '../queue/limiter.ts'
import { createWorkQueue, type WorkQueue } from '../queue/work-queue.ts'
import { syncObject } from '../sync/sync.ts'
import { ownFinalizers } from '../write/state.ts'
import { watchAwaited } from './awaited-watches.ts'
import { type ChildWatches, watchChildren } from './child-watches.ts'
import { onDeleting, onDisappeared } from './interrupts.ts'
import { warnIfLate } from './late-children.ts'
import type { Related } from './related-watches.ts'
import { drain, type TermWorker, together, unfinishedIn } from './shutdown.ts'
import type { Terms } from './terms.ts'
import { type Directory, triggerByName, triggerParent } from './triggers.ts'

export interface Controller extends TermWorker, Pick<WorkQueue<TrackedObject>, 'runs'> {
  /** Begins to sync the kind's objects. Returns the function that forgets the kind. */
  serve(kind: ServedKind, related: readonly Related[]): () => void
  enqueue(resource: ResourceRef<unknown>, ref: ObjectRef): void
  readonly relistChildren: () => void
  readonly children: ChildWatches['all']
  /** Returns undefined until the kind is served. */
  objectsOf(kind: ServedKind): TrackedObject[] | undefined
}

export function createController(context: OperatorContext, terms: Terms, concurrency: number): Controller {
  const tracked = new Map<ServedKind, Map<string, TrackedObject>>()
  const syncContexts = new WeakMap<LeaderContext, SyncContext>()
  const finalizers = ownFinalizers(context)
  const all = (): TrackedObject[] => [...tracked.values()].flatMap((ofKind) => [...ofKind.values()])
  const enqueue = (object: TrackedObject): void => {
    object.markDirty()
    queue.enqueue(object)
  }
  const directory: Directory = {
    kinds: () => [...tracked.keys()],
    find: (kind, namespace, name) =>
      tracked.get(kind)?.get(keyOf({ namespace: kind.resource.namespaced ? namespace : '', name })),
    trigger(object, handler, cause): void {
      object.trigger(handler, cause)
      enqueue(object)
    },
  }
  const children = watchChildren(context, (change) => {
    triggerParent(context, directory, change)
    warnIfLate(context, directory, change)
  })
  const shared = {
    enqueue,
    members: children.members,
    watchObject: watchAwaited(context),
    limiter: createLimiter(enqueue),
  }
  const queue = createWorkQueue<TrackedObject>({
    clock: context.clock,
    concurrency,
    meter: context.meter,
    queueOf: ({ kind }) => kind.queues.syncs,
    namespaceOf: ({ namespace }) => namespace,
    accepts: (object) => object.context?.stopping.aborted === false,
    run: (object) => syncObject(object.context as SyncContext, object),
    isCaughtUp: (object) => object.isCaughtUp,
    onIdle(object): void {
      if (!object.isBusy && !bodyIn(object)) remove(object)
    },
  })

  function remove(object: TrackedObject): void {
    const ofKind = tracked.get(object.kind)
    if (ofKind?.get(keyOf(object)) === object) ofKind.delete(keyOf(object))
  }

  /** Returns undefined for an object that this replica is not in charge of. */
  function track(kind: ServedKind, body: Body): TrackedObject | undefined {
    const [ofKind, key] = [tracked.get(kind), keyOf(body.metadata)]
    const known = ofKind?.get(key)
    if (known?.context) return known
    const leader = terms.leaderFor(kind, body.metadata)
    if (!ofKind || !leader) return undefined
    const syncContext = syncContexts.get(leader) ?? { ...leader, ...shared }
    syncContexts.set(leader, syncContext)
    const object = known ?? new TrackedObject(objectKeyOf(kind, body))
    object.serveUnder(syncContext)
    ofKind.set(key, object)
    return object
  }

  function onChange(kind: ServedKind, { before, after }: Change<KubeObject>, initial: boolean): void {
    const body = (after ?? before) as Body
    if (!after) children.release(body.metadata.uid)
    // A kind with only event handlers or indexes needs a sync only to remove a finalizer from an earlier release.
    const isHeld = (side: Body | undefined): unknown =>
      side?.metadata.finalizers?.some((name) => finalizers.includes(name))
    if (kind.handlers.length === 0 && !isHeld(before) && !isHeld(after)) return
    const object = track(kind, body)
    if (!object?.context) return
    if (!before) object.noteAdded(initial)
    // The kind has moved to another API version, in which a handler may declare something else.
    else if (after && after.apiVersion !== before.apiVersion)
      for (const handler of kind.handlers.filter(isLevel)) object.trigger(handler, { type: 'start' })
    if (!after) onDisappeared(object.context, object, body, () => queue.enqueue(object))
    else if (after.metadata.deletionTimestamp) onDeleting(context, object, after)
    queue.enqueue(object, initial && !before ? 'backlog' : 'fresh')
  }

  function admit(kind: ServedKind, bodies: readonly Body[]): void {
    for (const after of bodies) onChange(kind, { before: undefined, after }, true)
  }

  /** Takes an object out of its term. Until its calls have ended, not even a later term of this replica serves it. */
  async function release(object: TrackedObject, drained: Promise<void>): Promise<void> {
    await drained
    await Promise.all(object.activeCalls.map(({ ended }) => ended))
    // In a shutdown the object stays as it is, so that the work which could not be stored is reported.
    if (!context.stopping.aborted) {
      object.leaveTerm()
      if (!object.isBusy) remove(object)
      admit(object.kind, [bodyIn(object) ?? []].flat())
    }
    // The Lease must wait for an abandoned daemon too, because another replica would start a second one beside it.
    const abandoned = object.daemons.all.filter(({ uid, isAbandoned }) => isAbandoned && bodyIn(object, uid))
    await Promise.all(abandoned.map(({ ended }) => ended))
    if (!object.context && !object.isBusy) remove(object)
  }

  return {
    admit,
    runs: () => queue.runs(),
    relistChildren: children.relist,
    children: children.all,
    objectsOf: (kind) => (tracked.has(kind) ? [...(tracked.get(kind)?.values() ?? [])] : undefined),
    serve(kind, related): () => void {
      tracked.set(kind, new Map())
      for (const watch of related) {
        watch.follow((handler, namespace, name, cause) => {
          const object = directory.find(kind, namespace, name)
          if (object) directory.trigger(object, handler, cause)
        })
      }
      kind.objects.subscribe((change, initial) => onChange(kind, change, initial))
      return () => tracked.delete(kind)
    },
    enqueue: (resource, ref) => triggerByName(directory, resource, ref),
    end: (term) =>
      together(
        all()
          .filter((object) => object.context?.term === term)
          .map((object) => {
            const drained = drain(object.context as SyncContext, object, queue.withdraw(object))
            return { drained, ended: release(object, drained) }
          }),
      ),
    abandon(): void {
      for (const object of all())
        for (const call of [...object.activeCalls, ...object.daemons.all]) call.cancelTimeouts()
    },
    unfinished: (term) =>
      all()
        .filter((object) => !term || [object.context, ...object.daemons.all].some((part) => part?.term === term))
        .flatMap(unfinishedIn),
  }
}
