// From the handlers' ways of naming kinds to one watch, and one list of handlers, for each real kind.

import type { Collection } from '@keelson/cache'
import { type ApiResource, ConfigError, describeResource } from '@keelson/contracts'
import { annotationStorage } from '@keelson/progress'
import { type ChangeHandler, checkUniqueIds } from '@keelson/registry'
import type { Runtime, ServedKind } from './pass/subject.ts'

export interface Selected {
  readonly objects: Collection
  /** Resolves once the kind exists: to undefined if another spelling already serves it. Rejects on a conflict. */
  readonly served: Promise<ServedKind | undefined>
}

export function selectKinds(runtime: Runtime, handlers: readonly ChangeHandler[]): Selected[] {
  const claimed = new Set<string>()
  const spellings = new Map(handlers.map(({ selector }) => [JSON.stringify(selector), selector]))
  return [...spellings.values()].map((selector) => {
    const objects = runtime.cache.watch(selector)
    const served = objects.resolved().then((resource) => {
      if (claimed.has(describeResource(resource))) return undefined
      claimed.add(describeResource(resource))
      return describeKind(runtime, handlers, resource, objects)
    })
    return { objects, served }
  })
}

/** Gathers the handlers of every spelling at once: a pass that knew only some would drop the others' progress. */
async function describeKind(
  runtime: Runtime,
  all: readonly ChangeHandler[],
  resource: ApiResource,
  objects: Collection,
): Promise<ServedKind> {
  const name = describeResource(resource)
  // One that cannot be found means another kind, and its own watch reports that.
  const meant = await Promise.all(
    all.map(({ selector }) => runtime.client.discovery.find(selector).catch(() => undefined)),
  )
  const isOurs = (found: ApiResource | undefined): found is ApiResource =>
    found !== undefined && describeResource(found) === name
  const handlers = all.filter((_, index) => isOurs(meant[index]))
  if (handlers.length === 0)
    throw new ConfigError(`${name} went away while the operator was looking it up. Restart the operator.`)

  const versions = new Set(meant.filter(isOurs).map(({ version }) => version))
  if (versions.size > 1) {
    throw new ConfigError(
      `Handlers name ${name} in the versions ${[...versions].join(' and ')}. These are the same objects: use one.`,
    )
  }
  checkUniqueIds(handlers, name)
  return {
    resource,
    objects,
    handlers,
    api: runtime.client.resource({ apiVersion: resource.apiVersion, plural: resource.plural }),
    schemas: [...new Set(handlers.flatMap(({ typed }) => typed ?? []))],
    storage: annotationStorage(runtime.name, resource),
    warned: new Set(),
  }
}
