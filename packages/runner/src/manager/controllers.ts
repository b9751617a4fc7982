// Connects each kind's watch to its indexes, event handlers and syncs, in that order.

import type { Collection } from '@keelson/cache'
import { type Client, type ConfigError, type Fence, sleep } from '@keelson/contracts'
import type { Worker } from '@keelson/peering'
import type { AnyMemo, Handler } from '@keelson/registry'
import type { Readings } from '@keelson/telemetry'
import { createController, type Controller } from '../controller/controller.ts'
import { createEventController } from '../controller/event-controller.ts'
import { followKinds } from '../controller/kinds.ts'
import { releaseHidden } from '../controller/label-selector.ts'
import { watchRelated } from '../controller/related-watches.ts'
import { createTerms } from '../controller/terms.ts'
import { feedIndex } from '../handlers/index/indexer.ts'
import type { ServedKind, OperatorContext, LeaderContext } from '../model/context.ts'
import type { IndexStore } from '../model/index-store.ts'
import type { TrackedObject } from '../model/tracked-object.ts'
import { createHandover, type Handover } from './handover.ts'
import { censusOf } from './readings.ts'

export interface Controllers
  extends
    Pick<OperatorContext, 'readable'>,
    Pick<Controller, 'enqueue' | 'unfinished' | 'abandon'>,
    Pick<Handover, 'drained'> {
  /** Nothing is handled but under its terms. Watches and indexes run without. */
  readonly worker: Worker
  /** Resolves once each watch is running or has logged why it is not. */
  start(): Promise<void>
  /** Resolves once each index is full, or throws when it is read. */
  readonly filled: Promise<unknown>
  /** Each with the objects that this replica is in charge of. Those of a kind that waits for another watch are undefined. */
  kinds(): { readonly kind: ServedKind; readonly slots: readonly TrackedObject[] | undefined }[]
  memoOf(uid: string): AnyMemo | undefined
  readings(): Pick<Readings, 'queues' | 'runs' | 'kinds'>
}

export interface ControllersOptions {
  readonly shards: number
  readonly fenced: (fence: Fence) => Client
  readonly handlers: readonly Handler[]
  readonly indexes: ReadonlyMap<Handler, IndexStore>
  readonly concurrency: number
  readonly discoveryInterval: number
  readonly conflict: (error: ConfigError) => void
}

/** How long handlers wait for an index or a related watch that is failing. After that, only those that read it are held up. */
const PATIENCE_MS = 10_000

export function serve(parts: Omit<OperatorContext, 'readable' | 'keeps'>, plan: ControllersOptions): Controllers {
  const { handlers, indexes, concurrency, discoveryInterval, conflict, shards } = plan
  const terms = createTerms(shards, plan.fenced)
  const context: OperatorContext = {
    ...parts,
    readable: new Set(),
    keeps: shards > 1 ? (object) => terms.keeps(object) : undefined,
  }
  const { cache, clock, stopping } = context
  const controller = createController(context, terms, concurrency)
  const eventController = createEventController(context, terms, concurrency)
  const workers = [controller, eventController]
  /** Each with the wait for its indexes. */
  const kinds = new Map<ServedKind, Promise<void>>()
  const starting: Promise<unknown>[] = []
  const surveyed = Promise.withResolvers<void>()
  /** For each index, the kinds that it has not been filled from. Undefined stands for one that discovery cannot find. */
  const unfilled = new Map([...indexes.keys()].map((handler) => [handler, new Set<ServedKind | undefined>()]))
  let isUp = false
  const ignore = (): void => {}

  const onGain = (kind: ServedKind, leaders: readonly LeaderContext[]): void => {
    if (kind.isSelected && kind.handlers.length > 0) releaseHidden(context, kind, leaders, shards).catch(ignore)
  }
  const handover = createHandover(context, {
    terms,
    workers,
    onGain,
    kinds: () => [...kinds.keys()],
    relistChildren: controller.relistChildren,
  })

  async function fill(kind: ServedKind, handler: Handler<'index'>): Promise<void> {
    const [store, left] = [indexes.get(handler), unfilled.get(handler)]
    if (!store || !left) return
    left.add(kind).delete(undefined)
    await feedIndex(context, kind, handler, store).catch(ignore)
    left.delete(kind)
    if (left.size === 0) store.isIncomplete = false
  }

  async function patiently(objects: Collection, filled: Promise<unknown>): Promise<void> {
    const done = new AbortController()
    // A kind that is not there has nothing to wait for.
    const patience = objects
      .started()
      .then(() => objects.resource && sleep(clock, PATIENCE_MS, AbortSignal.any([done.signal, stopping])))
    await Promise.race([filled.catch(ignore), patience.catch(ignore)])
    done.abort()
  }

  async function fillAll(kind: ServedKind): Promise<void> {
    await patiently(kind.objects, Promise.all(kind.indexes.map((handler) => fill(kind, handler))))
    for (const handler of kind.indexes) if (unfilled.get(handler)?.has(kind)) markIncomplete(handler)
  }

  function markIncomplete(handler: Handler): void {
    const store = indexes.get(handler)
    if (store) store.isIncomplete = true
  }

  const indexesFull = surveyed.promise.then(() => Promise.all(kinds.values()))

  function connect(kind: ServedKind): () => void {
    const own = kind.indexes.length > 0 ? fillAll(kind) : Promise.resolve()
    kinds.set(kind, own)
    const { objects, resource } = kind
    const isNarrowed = kind.isSelected || kind.isSharded
    const readable = { objects, selector: { group: resource.group, plural: resource.plural }, isNarrowed }
    context.readable.add(readable)
    const related = watchRelated(context, kind)
    const relatedFull = Promise.all(related.map((watch) => patiently(watch.objects, watch.objects.synced())))
    if (!isUp) starting.push(...[kind, ...related].map((watch) => watch.objects.started().catch(ignore)))
    const ready = Promise.all([indexesFull, own]).then(ignore)
    const leaveLane = kind.eventHandlers.length > 0 ? eventController.serve(kind, ready) : ignore
    // After the eventController, which takes the memo along with the last event.
    kind.objects.onEvent(({ type, object }) => type === 'DELETED' && kind.memos.delete(object.metadata.uid))
    let unserve = ignore
    void Promise.all([ready, relatedFull]).then(() => {
      if (stopping.aborted || !kinds.has(kind)) return
      unserve = controller.serve(kind, related)
    })
    onGain(kind, terms.leaders())
    return () => {
      kinds.delete(kind)
      context.readable.delete(readable)
      for (const other of context.readable)
        if (related.some((watch) => watch.objects === other.objects)) context.readable.delete(other)
      for (const watch of related) watch.objects.close()
      leaveLane()
      unserve()
    }
  }

  async function start(): Promise<void> {
    for (const store of indexes.values()) store.clear()
    const missing = await followKinds(context, handlers, { interval: discoveryInterval, serve: connect, conflict })
    // With no CRD there are no objects, so an empty index is the truth.
    for (const { handler, isAbsent } of missing) {
      if (isAbsent || [...kinds.keys()].some((kind) => kind.indexes.some((index) => index === handler))) continue
      unfilled.get(handler)?.add(undefined)
      markIncomplete(handler)
    }
    surveyed.resolve()
    isUp = true
    await Promise.all(starting.splice(0))
    if (cache.health().every(({ state }) => state === 'watching')) await indexesFull
  }

  return {
    start,
    worker: handover,
    readable: context.readable,
    filled: indexesFull,
    kinds: () => [...kinds.keys()].map((kind) => ({ kind, slots: controller.slotsOf(kind) })),
    memoOf: (uid) => [...kinds.keys()].find(({ memos }) => memos.has(uid))?.memos.get(uid),
    enqueue: (resource, ref) => controller.enqueue(resource, ref),
    drained: () => handover.drained(),
    unfinished: () => workers.flatMap((worker) => worker.unfinished()),
    abandon: () => workers.forEach((worker) => worker.abandon()),
    readings: () => censusOf([...kinds.keys()], controller, eventController),
  }
}
