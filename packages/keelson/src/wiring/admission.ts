// Connects the validate, mutate and convert handlers to the rest of the operator.

import { chooseNamespaces } from '@keelson/cache/internal'
import { describeFight } from '@keelson/causation'
import { usernameOf } from '@keelson/client/internal'
import type { Meter } from '@keelson/contracts'
import type { Settings } from '@keelson/operator'
import { type JsonObject, referenceTo } from '@keelson/patch'
import { isPlanned, type Registry } from '@keelson/registry'
import { type Cluster, copyOfMemo, ownFinalizers, readerFor, storagesFor } from '@keelson/runner'
import { createReviewer, type Reviewer, type ReviewParts, startWebhooks, type Webhooks } from '@keelson/webhooks'

type Objects = Parameters<Cluster['startWebhooks']>[0]

export interface Admission {
  readonly review: Reviewer
  /** Gives the handlers a client and the cache. Returns the built-in server, or undefined if that is not wanted. */
  open(
    cluster: Pick<Cluster, 'client' | 'events'> & { readonly isDeployed: boolean },
    objects: Objects,
    meter: Meter | undefined,
  ): Promise<Webhooks | undefined>
}

/** With `willOpen`, a review waits until `open` has been called and the indexes are full. Without it, there is no client. */
export function createAdmission(
  settings: Settings,
  registry: Registry,
  { willOpen }: { willOpen: boolean },
): Admission {
  const { config } = settings
  const { name, logger, migrate, digestKey } = config
  const clock = config.clock.real ?? config.clock
  const scope = settings.cache.namespaces && chooseNamespaces(settings.cache.namespaces)
  const planned = registry.handlers.filter(isPlanned)
  const filled = Promise.withResolvers<void>()
  let objects: Objects | undefined

  const parts: { -readonly [Key in keyof ReviewParts]: ReviewParts[Key] } = {
    clock,
    logger,
    client: undefined,
    filling: willOpen ? filled.promise : undefined,
    finalizers: ownFinalizers(config),
    stateRemovals: (body, resource): JsonObject[] =>
      [
        ...storagesFor(config, resource).map((storage) => storage.patchFor(undefined, body)),
        migrate?.leftovers({ operator: name, digestKey, handlers: planned, body }),
      ].filter((patch) => patch !== undefined),
    serves: (namespace) => !scope || scope.names.includes(namespace) || scope.matches?.(namespace) === true,
    memoOf: (uid) => objects?.memoOf(uid) ?? copyOfMemo(config.memo),
    cacheFor: (handler) => readerFor(objects?.readable ?? new Set(), handler),
  }
  const review = createReviewer(registry, parts)

  return {
    review,
    async open({ client, events, isDeployed }, served, meter): Promise<Webhooks | undefined> {
      objects = served
      const username = registry.admissions.length > 0 ? await usernameOf(client.request.bind(client)) : undefined
      Object.assign(parts, { client, meter, username })
      void served.filled.then(() => ((parts.filling = undefined), filled.resolve()))
      const hasHandlers = registry.admissions.length + registry.conversions.length > 0
      if (!settings.webhooks || !(hasHandlers || settings.webhooks.managed)) return undefined
      return startWebhooks(settings.webhooks, {
        operator: name,
        installation: settings.peering.name,
        handlers: registry,
        review,
        client,
        clock,
        logger,
        isDeployed,
        onFight(fight, object): void {
          const message = describeFight(fight)
          logger.warn(message)
          meter?.contested('webhooks', fight)
          // An Event needs the uid of its object, which a deleted configuration no longer has.
          if (object.metadata?.uid)
            events?.record({ regarding: referenceTo(object), type: 'Warning', reason: 'Contested', message })
        },
        namespaces: scope?.matches ? undefined : scope?.names,
      })
    },
  }
}
