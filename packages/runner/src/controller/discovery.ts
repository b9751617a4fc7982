// Resolves the handlers' selectors through discovery, into one list of handlers for each kind that the server has now.

import {
  type ApiResource,
  type Client,
  ConfigError,
  describeResource,
  DiscoveryError,
  messageOf,
} from '@keelson/contracts'
import { checkClashes, chooseKinds, type Handler, isPlanned } from '@keelson/registry'

export interface DiscoveredKind {
  readonly resource: ApiResource
  /** All handlers of the kind, however each names it. A sync that knew only some would drop the progress of the others. */
  readonly handlers: readonly Handler[]
}

export interface Discovered {
  /** The kinds by `<plural>.<group>`. An error means that the handlers of the kind conflict. */
  readonly kinds: ReadonlyMap<string, DiscoveredKind | ConfigError>
  /** The handlers whose named kind cannot be watched now. `isAbsent` means that the server surely has no such kind. */
  readonly missing: readonly { readonly handler: Handler; readonly isAbsent: boolean }[]
}

export async function discoverKinds({ discovery }: Client, handlers: readonly Handler[]): Promise<Discovered> {
  const catalog = handlers.some(({ many }) => many) ? await discovery.search({}, { allVersions: true }) : []
  const missing: Discovered['missing'][number][] = []

  async function kindsOf(handler: Handler): Promise<ApiResource[]> {
    if (handler.many) return everyKindOf(handler, catalog)
    let isAbsent = false
    try {
      const resource = await discovery.find(handler.selector)
      if (resource.verbs.includes('list') && resource.verbs.includes('watch')) return [resource]
    } catch (error) {
      isAbsent = error instanceof DiscoveryError && error.reason === 'unknown'
    }
    missing.push({ handler, isAbsent })
    return []
  }

  const pairs = await Promise.all(
    handlers.map(async (handler) => (await kindsOf(handler)).map((resource) => ({ resource, handler }))),
  )
  const groups = Map.groupBy(pairs.flat(), ({ resource }) => describeResource(resource))
  return { missing, kinds: new Map([...groups].map(([name, group]) => [name, chooseVersion(name, group)])) }
}

function everyKindOf(handler: Handler, catalog: readonly ApiResource[]): ApiResource[] {
  try {
    return chooseKinds(handler, catalog, isPlanned(handler))
  } catch (error) {
    throw new ConfigError(`The predicate that selects the kinds of '${handler.id}' failed: ${messageOf(error)}`)
  }
}

/** Chooses the kind's version. A handler that names the kind decides it, and handlers for many kinds follow. */
function chooseVersion(
  name: string,
  group: readonly { resource: ApiResource; handler: Handler }[],
): DiscoveredKind | ConfigError {
  const named = group.filter(({ handler }) => !handler.many)
  const versions = new Set(named.map(({ resource }) => resource.version))
  if (versions.size > 1)
    return new ConfigError(
      `Handlers name ${name} in the versions ${[...versions].join(' and ')}. These are the same objects: use one.`,
    )
  const handlers = group.map(({ handler }) => handler)
  try {
    checkClashes(handlers, name)
  } catch (error) {
    return error as ConfigError
  }
  return { resource: (named[0] ?? (group[0] as (typeof group)[number])).resource, handlers }
}
