// Finds the children that exist.

import { type ApiResource, DiscoveryError, type ObservedChildren } from '@keelson/contracts'
import { failedBy } from './failure.ts'
import type { Place } from './inventory.ts'
import { groupOf, isMember, parentLabelOf } from './marks.ts'
import { inParallel } from './parallel.ts'
import type { Body, ChildResult, SetContext } from './types.ts'

export interface Listing {
  readonly place: Place
  readonly members: readonly Body[]
  /** Set if nobody knows what is there. */
  readonly failure?: ChildResult
}

/** With `live`, no cache is trusted. */
export function listMembers(set: SetContext, places: readonly Place[], live = false): Promise<Listing[]> {
  const { client, name, parent, signal } = set
  return inParallel(places, set.parallelism, async (place) => {
    const { namespace } = place
    try {
      const resource = await servedAs(set, place)
      if (!resource) return { place, members: [] }
      const found =
        (live ? undefined : await set.members?.(resource, namespace, parent)) ??
        (
          await client
            .resource({ apiVersion: resource.apiVersion, plural: resource.plural })
            .list({ namespace, labelSelector: `${parentLabelOf(name)}=${parent}`, signal })
        ).items
      return { place, members: found.filter((body) => isMember(set, body)) }
    } catch (error) {
      signal?.throwIfAborted()
      return { place, members: [], failure: (await isGone(set, namespace)) ? undefined : failedBy(place, error) }
    }
  })
}

/** A namespace takes our rights in it along when it goes. */
async function isGone({ client, signal }: SetContext, namespace: string | undefined): Promise<boolean> {
  if (namespace === undefined) return false
  return client
    .resource('v1/namespaces')
    .find(namespace, { metadataOnly: true, signal })
    .then(
      (found) => !found,
      () => false,
    )
}

/** Retiring a version leaves the objects. Removing the whole kind does not. */
async function servedAs({ client }: SetContext, { apiVersion, kind }: Place): Promise<ApiResource | undefined> {
  for (const selector of [
    { apiVersion, kind },
    { group: groupOf(apiVersion), kind },
  ]) {
    try {
      return await client.discovery.find(selector)
    } catch (error) {
      if (!(error instanceof DiscoveryError && error.reason === 'unknown')) throw error
    }
  }
  return undefined
}

export function observed(listings: readonly Listing[]): ObservedChildren {
  const all = listings.flatMap(({ members }) => members)
  const get: ObservedChildren['get'] = (kind, name, namespace) =>
    all.find(
      ({ kind: actual, metadata }) =>
        actual === kind && metadata.name === name && (namespace ?? metadata.namespace) === metadata.namespace,
    )
  return Object.freeze(
    Object.defineProperties(all, {
      get: { value: get },
      isComplete: { value: listings.every(({ failure }) => !failure) },
    }),
  ) as unknown as ObservedChildren
}
