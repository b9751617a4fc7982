// Gives the webhooks what they need of one manager of the operator.

import { chooseNamespaces } from '@keelson/cache/internal'
import { finalizerOf } from '@keelson/causation'
import { type Connection, usernameOf } from '@keelson/client/internal'
import { ConfigError, type Meter } from '@keelson/contracts'
import type { JsonObject } from '@keelson/patch'
import type { Worker } from '@keelson/peering'
import { isPlanned, type Registry } from '@keelson/registry'
import { createReviewer, type Reviewer, type ReviewParts, startWebhooks, type Webhooks } from '@keelson/webhooks'
import { storagesFor } from './controller/kinds.ts'
import { readerFor } from './invoke/cache-reader.ts'
import { copyOfMemo } from './invoke/context.ts'
import type { Controllers } from './manager/controllers.ts'
import type { Settings } from './options.ts'

export interface Admission {
  readonly review: Reviewer
  /** Undefined if the built-in server is not wanted. */
  open(connection: Connection, controllers: Controllers, meter: Meter | undefined): Promise<Webhooks | undefined>
  /** The same worker, which also keeps the configuration while it holds the first shard. */
  around(worker: Worker, leaseNamespace: () => string | undefined): Worker
  /** Resolves once a replica that leads has tried to register. */
  registered(): Promise<void>
}

type Mutable<Parts> = { -readonly [Key in keyof Parts]: Parts[Key] }

/** Without `open`, handlers have no client and nothing to wait for. */
export function createAdmission(
  settings: Settings,
  registry: Registry,
  { willOpen }: { willOpen: boolean },
): Admission {
  const { config } = settings
  const { name, clock, logger, migrate, digestKey } = config
  const hasHandlers = registry.admissions.length + registry.conversions.length > 0
  const scope = settings.cache.namespaces && chooseNamespaces(settings.cache.namespaces)
  const planned = registry.handlers.filter(isPlanned)
  const filled = Promise.withResolvers<void>()
  let controllers: Controllers | undefined
  let webhooks: Webhooks | undefined
  let fenced: Connection['fenced'] | undefined
  let registered = Promise.resolve()

  const parts: Mutable<ReviewParts> = {
    clock,
    logger,
    client: undefined,
    filling: willOpen ? filled.promise : undefined,
    finalizers: [finalizerOf(name), migrate?.finalizer ?? []].flat(),
    stateRemovals: (body, resource): JsonObject[] =>
      [
        ...storagesFor(config, resource).map((storage) => storage.patchFor(undefined, body)),
        migrate?.leftovers({ operator: name, digestKey, handlers: planned, body }),
      ].filter((patch) => patch !== undefined),
    serves: (namespace) => !scope || scope.names.includes(namespace) || scope.matches?.(namespace) === true,
    memoOf: (uid) => controllers?.memoOf(uid) ?? copyOfMemo(config),
    cacheFor: (handler) => readerFor(controllers?.readable ?? new Set(), handler),
  }
  const review = createReviewer(registry, parts)

  return {
    review,
    async open(connection, served, meter): Promise<Webhooks | undefined> {
      const { client } = connection
      controllers = served
      fenced = connection.fenced
      Object.assign(parts, {
        client,
        meter,
        username: registry.admissions.length > 0 ? await usernameOf(client.request.bind(client)) : undefined,
      })
      void served.filled.then(() => ((parts.filling = undefined), filled.resolve()))
      if (!settings.webhooks || !(hasHandlers || settings.webhooks.managed)) return undefined
      return (webhooks = await startWebhooks(settings.webhooks, {
        operator: name,
        installation: settings.peering.name,
        handlers: registry,
        review,
        client,
        clock,
        logger,
        isDeployed: settings.isDeployed,
        namespaces: scope?.matches ? undefined : scope?.names,
      }))
    },
    around: (worker, leaseNamespace) => ({
      ...worker,
      begin(terms): void {
        const first = terms.find(({ shard }) => shard === 0)
        if (first && webhooks && fenced)
          registered = webhooks.lead(fenced(first.fence), first.stopping, leaseNamespace())
        worker.begin(terms)
      },
    }),
    registered: () => registered,
  }
}

/** A validator that is never asked would look as if it allowed everything. */
export function checkServed({ webhooks }: Settings, { admissions, conversions }: Registry): void {
  if (webhooks !== undefined || admissions.length + conversions.length === 0) return
  throw new ConfigError(
    'The operator has validate, mutate or convert handlers, and nothing to serve them. Pass webhooks: { managed: true } ' +
      'to createOperator, or webhooks: false if your own server calls operator.review.',
  )
}
