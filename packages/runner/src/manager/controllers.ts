// Connects each kind's watch to its indexes, its event handlers and its syncs, in that order.

import type { ConfigError, Meter, Named } from '@keelson/contracts'
import type { Worker } from '@keelson/peering'
import type { AnyMemo, Handler } from '@keelson/registry'
import type { Readings } from '@keelson/telemetry'
import { type Controller, createController } from '../controller/controller.ts'
import { createEventController } from '../controller/event-controller.ts'
import { followKinds } from '../controller/kinds.ts'
import { releaseHidden } from '../controller/label-selector.ts'
import { watchRelated } from '../controller/related-watches.ts'
import { createTerms } from '../controller/terms.ts'
import type { LeaderContext, OperatorContext, ReadableWatch } from '../model/context.ts'
import type { ServedKind } from '../model/served-kind.ts'
import type { TrackedObject } from '../model/tracked-object.ts'
import { createHandover, type Handover } from './handover.ts'
import { fillIndexes, waitForListing } from './index-filling.ts'
import type { Cluster, RunnerParts } from './ports.ts'
import { workloadOf } from './readings.ts'

export interface Controllers extends Pick<Controller, 'enqueue' | 'unfinished' | 'abandon'>, Pick<Handover, 'drained'> {
  readonly context: OperatorContext
  readonly readable: OperatorContext['readable']
  /** Handlers are called only under the terms that this worker is given. Watches and indexes also run on a standby. */
  readonly worker: Worker
  /** Resolves once each watch is running or has logged why it is not. */
  start(): Promise<void>
  /** Resolves once each index is full, or has been marked as incomplete. */
  readonly filled: Promise<unknown>
  /** Lists each kind with the objects that this replica is in charge of. They are undefined while the kind waits for a watch. */
  kinds(): { readonly kind: ServedKind; readonly objects: readonly TrackedObject[] | undefined }[]
  memoOf(uid: string): AnyMemo | undefined
  readings(): Pick<Readings, 'queues' | 'runs' | 'kinds' | 'unsigned' | 'conditions'>
}

export interface ControllersParts extends Pick<RunnerParts, 'config' | 'settings' | 'indexes'> {
  readonly cluster: Pick<Cluster, 'client' | 'fenced' | 'sharing' | 'cache' | 'events'>
  readonly handlers: readonly Handler[]
  readonly meter: Meter | undefined
  readonly stopping: AbortSignal
  readonly onConflict: (error: ConfigError) => void
}

const ignore = (): void => {}

export function createControllers(parts: ControllersParts): Controllers {
  const { config, settings, indexes, handlers, meter, stopping, onConflict } = parts
  const { client, cache, events } = parts.cluster
  const { concurrency, isClusterWide } = settings
  const terms = createTerms(settings, parts.cluster)
  const readable = new Set<ReadableWatch>()
  const keeps = settings.shards > 1 ? (object: Named): boolean => terms.keeps(object) : undefined
  const context: OperatorContext = { ...config, client, cache, events, meter, stopping, isClusterWide, readable, keeps }
  const controller = createController(context, terms, concurrency)
  const eventController = createEventController(context, terms, concurrency)
  const workers = [controller, eventController]
  const filling = fillIndexes(context, indexes)
  /** The served kinds, each with a promise that its indexes are full. */
  const kinds = new Map<ServedKind, Promise<void>>()
  const discovered = Promise.withResolvers<void>()
  const filled = discovered.promise.then(() => Promise.all(kinds.values()))
  /** The watches that `start` waits for. Undefined once it has. */
  let starting: Promise<unknown>[] | undefined = []

  function onGain(kind: ServedKind, leaders: readonly LeaderContext[]): void {
    if (kind.isSelected && kind.handlers.length > 0) releaseHidden(context, kind, leaders, terms).catch(ignore)
  }

  const handover = createHandover(context, {
    terms,
    workers,
    onGain,
    kinds: () => [...kinds.keys()],
    relistChildren: controller.relistChildren,
  })

  /** Returns the function that stops serving the kind. */
  function serve(kind: ServedKind): () => void {
    const ownFilled = filling.fillFrom(kind)
    kinds.set(kind, ownFilled)
    const { objects, resource } = kind
    const related = watchRelated(context, kind)
    const selector = { group: resource.group, plural: resource.plural }
    const watches = [{ objects, selector, isNarrowed: kind.isSelected || kind.isSharded }, ...related]
    for (const watch of watches) readable.add(watch)
    starting?.push(...watches.map((watch) => watch.objects.started().catch(ignore)))
    const relatedFilled = Promise.all(
      related.map((watch) => waitForListing(context, watch.objects, watch.objects.synced())),
    )

    const ready = Promise.all([filled, ownFilled]).then(ignore)
    const stopEvents = kind.eventHandlers.length > 0 ? eventController.serve(kind, ready) : ignore
    // This listener comes after the event controller's, which needs the memo for the object's last event.
    objects.onEvent(({ type, object }) => type === 'DELETED' && kind.memos.drop(object.metadata.uid))
    let stopSyncs = ignore
    void Promise.all([ready, relatedFilled]).then(() => {
      if (!stopping.aborted && kinds.has(kind)) stopSyncs = controller.serve(kind, related)
    })
    onGain(kind, terms.leaders())
    return () => {
      kinds.delete(kind)
      for (const watch of watches) readable.delete(watch)
      for (const watch of related) watch.objects.close()
      stopEvents()
      stopSyncs()
    }
  }

  async function start(): Promise<void> {
    const missing = await followKinds(context, handlers, { interval: settings.discoveryInterval, serve, onConflict })
    const isServed = (handler: Handler): boolean =>
      [...kinds.keys()].some((kind) => kind.indexes.some((index) => index === handler))
    // A kind that surely does not exist has no objects, so its empty index is complete.
    for (const { handler, isAbsent } of missing) if (!isAbsent && !isServed(handler)) filling.noteUndiscovered(handler)
    discovered.resolve()
    const watches = starting ?? []
    starting = undefined
    await Promise.all(watches)
    if (cache.health().every(({ state }) => state === 'watching')) await filled
  }

  return {
    context,
    readable,
    start,
    filled,
    worker: handover,
    kinds: () => [...kinds.keys()].map((kind) => ({ kind, objects: controller.objectsOf(kind) })),
    memoOf: (uid) => [...kinds.keys()].map(({ memos }) => memos.find(uid)).find(Boolean),
    enqueue: (resource, ref) => controller.enqueue(resource, ref),
    drained: () => handover.drained(),
    unfinished: () => workers.flatMap((worker) => worker.unfinished()),
    abandon: () => workers.forEach((worker) => worker.abandon()),
    readings: () => workloadOf(config, [...kinds.keys()], controller, eventController),
  }
}
