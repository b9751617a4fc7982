// Keeps one watch open for each kind that has handlers, as CRDs come and go.

import { type ApiResource, ConfigError, describeResource, DiscoveryError, messageOf, sleep } from '@keelson/contracts'
import { annotationStorage, stateSigner, type StateStorage, statusStorage } from '@keelson/progress'
import { type Handler, isPlanned, ofKind } from '@keelson/registry'
import { ConditionFacts } from '../model/condition-facts.ts'
import { Contention } from '../model/contention.ts'
import type { OperatorConfig, OperatorContext } from '../model/context.ts'
import { Memos } from '../model/memos.ts'
import { type Body, type ServedKind, Warnings } from '../model/served-kind.ts'
import { isKindGone } from '../write/live-reads.ts'
import { type Discovered, type DiscoveredKind, discoverKinds } from './discovery.ts'
import { labelSelectorFor } from './label-selector.ts'

type Following = Pick<
  OperatorContext,
  'client' | 'cache' | 'clock' | 'logger' | 'stopping' | 'keeps' | 'name' | 'storage' | 'memo' | 'signer' | 'migrate'
>

export interface Follower {
  /** How often to look for new kinds, if a handler is for many. */
  readonly interval: number
  /** Begins to serve a kind. Returns the function to call when the kind has gone. */
  serve(kind: ServedKind): () => void
  /** Is called for a conflict between handlers that shows only after the start. */
  onConflict(error: ConfigError): void
}

/** Resolves once the kinds that exist are served, and the missing ones have been logged. Rejects on a conflict. */
export async function followKinds(
  context: Following,
  handlers: readonly Handler[],
  follower: Follower,
): Promise<Discovered['missing']> {
  const { client, cache, clock, logger, stopping } = context
  const served = new Map<string, DiscoveredKind & { readonly kind: ServedKind; readonly forget: () => void }>()
  let updating = Promise.resolve()

  function open({ kinds }: Discovered): void {
    for (const [name, found] of kinds) {
      const known = served.get(name)
      if (found instanceof ConfigError) follower.onConflict(found)
      else if (known && found.handlers.some((handler) => !known.handlers.includes(handler)))
        follower.onConflict(
          new ConfigError(`More handlers now select ${name} than when its watch began. Restart the operator.`),
        )
      else if (!known && !stopping.aborted) {
        const kind = openKind(context, found)
        served.set(name, { ...found, kind, forget: follower.serve(kind) })
      }
    }
  }

  /** Closes the watches of removed CRDs. A kind that a handler names keeps its watch, which reports it as missing. */
  async function closeRemoved({ kinds }: Discovered): Promise<void> {
    for (const [name, { resource, handlers: own, kind, forget }] of served) {
      if (kinds.has(name) || own.some(({ many }) => !many) || kind.objects.list().length > 0) continue
      const failure: unknown = await client.discovery
        .find({ group: resource.group, plural: resource.plural })
        .catch((error: unknown) => error)
      if (!(failure instanceof DiscoveryError && failure.reason === 'unknown')) continue
      kind.objects.close()
      served.delete(name)
      forget()
    }
  }

  function update(before?: () => Promise<unknown>): Promise<void> {
    return (updating = updating.then(async () => {
      try {
        await before?.()
        const discovered = await discoverKinds(client, handlers)
        open(discovered)
        await closeRemoved(discovered)
      } catch (error) {
        if (error instanceof ConfigError) follower.onConflict(error)
        else logger.debug(`Cannot look for new kinds. ${messageOf(error)}`)
      }
    }))
  }

  async function poll(): Promise<void> {
    for (;;) {
      await sleep(clock, follower.interval, stopping)
      await update(() => client.discovery.refresh())
    }
  }

  const first = await discoverKinds(client, handlers)
  for (const found of first.kinds.values()) if (found instanceof ConfigError) throw found
  stopping.throwIfAborted()
  open(first)
  if (handlers.some(({ many }) => many)) poll().catch(() => {})
  const spellings = new Map(first.missing.map(({ handler: { selector } }) => [JSON.stringify(selector), selector]))
  const reported = [...spellings.values()].map(
    (selector) => new Promise<void>((resolve) => void cache.lookUp(selector, resolve).then(() => update(), resolve)),
  )
  await Promise.all(reported)
  return first.missing
}

/** Returns the storage in use, followed by the others in which an earlier release may have kept the state. */
export function storagesFor(
  { name, storage: makeStorage }: Pick<OperatorConfig, 'name' | 'storage'>,
  resource: ApiResource,
): [StateStorage, ...StateStorage[]] {
  const storage = makeStorage(name, resource)
  const usual = [annotationStorage, statusStorage].map((make) => make(name, resource))
  return [storage, ...usual.filter(({ location }) => location !== storage.location)]
}

function openKind(context: Following, { resource, handlers: all }: DiscoveredKind): ServedKind {
  const { cache, client, keeps } = context
  const { group, plural } = resource
  // Handlers that name no version follow the kind when its version is retired.
  const isPinned = all.some((handler) => handler.selector.version !== undefined)
  const selector =
    isPinned || (all.some(({ many }) => many) && !resource.preferred)
      ? { apiVersion: resource.apiVersion, plural }
      : { group, plural }
  const labelSelector = labelSelectorFor(all)
  const handlers = all.filter(isPlanned)
  // The cache drops `managedFields` unless asked. They tell which fields of the status a handler has declared before,
  // and whether an object was edited after a predecessor had stopped.
  const managedFields = context.migrate !== undefined || handlers.some(({ traits }) => traits.declaresStatus)
  const [storage, ...formerStorages] = storagesFor(context, resource)
  const indexes = ofKind(all, 'index')
  // An index must cover the whole kind, so with one the cache also keeps the objects of other replicas' shards.
  const filter = keeps && indexes.length === 0 ? ({ metadata }: Body): boolean => keeps(metadata) : undefined
  const controller = describeResource(resource)
  const objects = cache.watch(selector, { labelSelector, managedFields, filter })
  const current = (): ApiResource => objects.resource ?? resource
  let api = { resource, client: client.resource({ apiVersion: resource.apiVersion, plural }) }
  return {
    get resource(): ApiResource {
      return current()
    },
    get api(): ServedKind['api'] {
      if (api.resource !== current())
        api = { resource: current(), client: client.resource({ apiVersion: current().apiVersion, plural }) }
      return api.client
    },
    findAs: (apiVersion, body) =>
      client
        .resource({ apiVersion: `${group && `${group}/`}${apiVersion.split('/').at(-1)}`, plural })
        .find(body)
        .catch((error: unknown) => (isKindGone(error) ? undefined : Promise.reject(error as Error))),
    handlers,
    storage,
    objects,
    isSharded: filter !== undefined,
    queues: { syncs: { controller, name: controller }, events: { controller, name: `${controller}/events` } },
    isSelected: labelSelector !== undefined,
    eventHandlers: ofKind(all, 'event'),
    indexes,
    schemas: [...new Set(handlers.flatMap(({ typed }) => typed ?? []))],
    formerStorages,
    signer: context.signer && stateSigner(context.signer, context.name, resource),
    contention: new Contention(),
    memos: new Memos(context.memo),
    warnings: new Warnings(),
    conditions: new ConditionFacts(handlers),
  }
}
