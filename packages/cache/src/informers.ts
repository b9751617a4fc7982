// An informer is one watch and the store that the watch fills. Collections that want the same objects share it.

import {
  type ApiResource,
  type Client,
  describeResource,
  isSameVersion,
  keyOf,
  type Logger,
  matchesLabels,
  type Meter,
  type OwnWrite,
  type Watch,
  type WatchState,
  type WatchTuning,
} from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { type HealthTracker, trackHealth } from './health.ts'
import { type Prepare, preparer } from './prepare.ts'
import { createStore, type Store } from './store.ts'
import type { CacheEvent, CollectionOptions, OperatorCache } from './types.ts'

interface InformerSpec {
  readonly resource: ApiResource
  /** Moves on to another version when that of `resource` is retired. */
  readonly followsVersion?: boolean
  readonly namespace: string | undefined
  readonly options: CollectionOptions<KubeObject>
}

export interface InformerListener {
  change(before: KubeObject | undefined, after: KubeObject | undefined, initial: boolean): void
  event?(event: CacheEvent<KubeObject>): void
  /** Called when the informer's health has changed, or when a list has finished. */
  progress(): void
}

export interface Informer {
  /** The version that is watched now. */
  readonly resource: ApiResource
  readonly store: Store
  readonly health: HealthTracker
  readonly isListed: boolean
  /** True from a call of `relist` until the list that it asked for has finished. */
  readonly isRelistPending: boolean
  relist(): Promise<void>
}

interface RunningInformer extends Informer {
  readonly spec: InformerSpec
  readonly listeners: Set<InformerListener>
  readonly stop: AbortController
  readonly prepare: Prepare
  resource: ApiResource
  isListed: boolean
  watch?: Watch<KubeObject>
  /** The pending call of `relist`. Only a list that begins after that call can resolve it. */
  pendingRelist?: PromiseWithResolvers<void> & { hasBegun: boolean }
}

export interface SharedInformers extends Pick<OperatorCache, 'census' | 'lagging'> {
  acquire(spec: InformerSpec, listener: InformerListener): Informer
  /** Removes a listener. The informer stops when its last listener is removed. */
  release(informer: Informer, listener: InformerListener): void
  record(write: OwnWrite): void
  /** Resolves when the watches of all released informers have ended. */
  drained(): Promise<unknown>
}

export function createSharedInformers(
  client: Client,
  tuning: WatchTuning,
  logger: Logger,
  meter?: Meter,
): SharedInformers {
  const informers = new Set<RunningInformer>()
  const running = new Set<Promise<void>>()

  function start(spec: InformerSpec): RunningInformer {
    const listeners = new Set<InformerListener>()
    const progress = (): void => listeners.forEach((listener) => listener.progress())
    const informer: RunningInformer = {
      spec,
      resource: spec.resource,
      listeners,
      stop: new AbortController(),
      prepare: preparer(spec.options, logger),
      store: createStore((before, after) =>
        listeners.forEach((listener) => listener.change(before, after, !informer.isListed)),
      ),
      health: trackHealth(describeResource(spec.resource), spec.namespace, logger, progress),
      isListed: false,
      get isRelistPending(): boolean {
        return informer.pendingRelist !== undefined
      },
      relist(): Promise<void> {
        informer.pendingRelist = { ...(informer.pendingRelist ?? Promise.withResolvers()), hasBegun: false }
        informer.watch?.relist()
        return informer.pendingRelist.promise
      },
    }
    informers.add(informer)
    const done = runWatch(informer, progress)
      .catch((error: unknown) => informer.health.failing(error))
      .finally(() => running.delete(done))
    running.add(done)
    return informer
  }

  async function runWatch(informer: RunningInformer, progress: () => void): Promise<void> {
    const { resource, followsVersion, namespace, options } = informer.spec
    const onState = (state: WatchState): void => {
      if (state.phase === 'listing') {
        if (state.resource && state.resource.version !== informer.resource.version) {
          informer.resource = state.resource
          logger.info(`Watching ${describeResource(resource)} in the version ${state.resource.version} from now on.`)
        }
        informer.store.beginListing()
        if (informer.pendingRelist) informer.pendingRelist.hasBegun = true
      } else if (state.phase === 'watching') informer.health.watching()
      else if (state.phase === 'failing') informer.health.failing(state.error)
      else {
        informer.store.endListing(state.resourceVersion)
        informer.isListed = true
        meter?.listed(describeResource(resource))
        if (informer.pendingRelist?.hasBegun) {
          informer.pendingRelist.resolve()
          informer.pendingRelist = undefined
        }
        progress()
      }
    }
    const { group, version, plural } = resource
    informer.watch = client.resource(followsVersion ? { group, plural } : { group, version, plural }).watch({
      ...tuning,
      namespace,
      labelSelector: options.labelSelector,
      fieldSelector: options.fieldSelector,
      metadataOnly: options.metadataOnly,
      transform: (object) => cachedForm(informer, object, false),
      filter: options.filter,
      persistent: true,
      signal: informer.stop.signal,
      onState,
    })
    for await (const event of informer.watch) {
      informer.store.applyEvent(event)
      for (const listener of informer.listeners)
        listener.event?.({ type: event.type, object: event.object, initial: !informer.isListed })
    }
  }

  return {
    acquire(spec, listener): Informer {
      const informer = [...informers].find((other) => isSameSpec(other.spec, spec)) ?? start(spec)
      informer.listeners.add(listener)
      return informer
    },
    release(acquired, listener): void {
      const informer = acquired as RunningInformer
      informer.listeners.delete(listener)
      if (informer.listeners.size > 0) return
      informers.delete(informer)
      informer.stop.abort()
      informer.pendingRelist?.resolve()
    },
    record(write): void {
      const { namespace, name } = write.type === 'gone' ? write : write.object.metadata
      for (const informer of informers) {
        const { spec, store, resource } = informer
        const { options } = spec
        const isOfKind = resource.plural === write.resource.plural && resource.group === write.resource.group
        if (!isOfKind || (spec.namespace ?? namespace) !== namespace) continue
        if (write.type === 'gone') store.applyGone(keyOf({ namespace, name }), write.uid)
        else if (resource.version === write.resource.version) {
          store.applyWrite(
            cachedForm(informer, write.object, true),
            !options.fieldSelector &&
              matchesLabels(options.labelSelector, write.object.metadata.labels) &&
              (options.filter?.(write.object) ?? true),
          )
        }
      }
    },
    census: () =>
      [...informers].map(({ health, store, watch }) => ({
        resource: health.current.resource,
        objects: store.size,
        heardAt: watch?.heardAt,
      })),
    lagging: async (reader) => (await Promise.all([...informers].map((informer) => lagOf(informer, reader)))).flat(),
    drained: () => Promise.all(running),
  }
}

/**
 * Returns the form of an object that the cache stores. Each of our own writes arrives twice: as the response to the
 * write, and as a watch event. The second arrival reuses the stored body, so the object is prepared and held once.
 */
function cachedForm({ store, prepare }: RunningInformer, object: KubeObject, borrowed: boolean): KubeObject {
  const held = store.get(keyOf(object.metadata))
  // Skip the reuse during a list, because after an etcd restore a resourceVersion can recur with other content.
  return held && isSameVersion(held, object) && !store.isListing ? held : prepare(object, held, borrowed)
}

async function lagOf(
  { spec: { namespace, options }, resource, store, isListed }: RunningInformer,
  reader: Client,
): Promise<string[]> {
  const { labelSelector, fieldSelector, filter } = options
  const api = reader.resource({ apiVersion: resource.apiVersion, plural: resource.plural })
  const { items } = await api.list({ namespace, labelSelector, fieldSelector, metadataOnly: !filter })
  const versionsOf = (objects: KubeObject[]): string =>
    objects
      .map(({ metadata }) => metadata.resourceVersion)
      .toSorted()
      .join()
  return isListed && versionsOf(filter ? items.filter(filter) : items) === versionsOf(store.watched())
    ? []
    : [describeResource(resource)]
}

function isSameSpec(left: InformerSpec, right: InformerSpec): boolean {
  const describe = ({ resource, followsVersion, namespace, options }: InformerSpec): string =>
    JSON.stringify([
      !followsVersion,
      resource.apiVersion,
      resource.plural,
      namespace,
      options.labelSelector,
      options.fieldSelector,
      !options.metadataOnly,
      !options.managedFields,
    ])
  return (
    left.options.transform === right.options.transform &&
    left.options.filter === right.options.filter &&
    describe(left) === describe(right)
  )
}
