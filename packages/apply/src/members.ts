// Finds the members of a set, which are its children that exist in the cluster.

import { type ApiResource, DiscoveryError, type Inventory, type ObservedChildren } from '@keelson/contracts'
import { apiFor } from './apis.ts'
import { failedBy } from './failure.ts'
import { contains, type Scope } from './inventory.ts'
import { groupOf } from './kinds.ts'
import { describe, isMember, isTrusted, markOf, parentLabelOf, refOf } from './marks.ts'
import { observedOf } from './observed.ts'
import { standInFor, successesAfter } from './once.ts'
import { inParallel } from './parallel.ts'
import type { Body, ChildResult, SetContext } from './types.ts'

export interface Listing {
  readonly scope: Scope
  readonly members: readonly Body[]
  /** Set if the scope could not be listed, so that its members are unknown. */
  readonly failure?: ChildResult
}

/**
 * Lists the set's members in each scope. `declared` are the scopes that the code has asked for, rather than the
 * inventory alone. With `live`, asks the API server even if the set has a cache.
 */
export function listMembers(
  set: SetContext,
  scopes: readonly Scope[],
  { live = false, declared = [] }: { readonly live?: boolean; readonly declared?: readonly Scope[] } = {},
): Promise<Listing[]> {
  const { client, name, parent, signal } = set
  return inParallel(scopes, set.parallelism, async (scope) => {
    const { namespace } = scope
    try {
      const resource = await servedAs(set, scope)
      if (!resource) return { scope, members: [] }
      const isDeclared = declared.some((other) => contains(scope, other))
      const found =
        (live ? undefined : await set.members?.(resource, namespace, parent, isDeclared)) ??
        (
          await client
            .resource({ apiVersion: resource.apiVersion, plural: resource.plural })
            .list({ namespace, labelSelector: `${parentLabelOf(name)}=${parent}`, signal })
        ).items
      for (const body of found) warnIfUntrusted(set, body)
      return { scope, members: found.filter((body) => isMember(set, body)) }
    } catch (error) {
      signal?.throwIfAborted()
      return { scope, members: [], failure: (await isGone(set, namespace)) ? undefined : failedBy(scope, error) }
    }
  })
}

function warnIfUntrusted(set: SetContext, body: Body): void {
  const mark = set.signer && markOf(set.name, body)
  if (mark?.set !== set.id || isTrusted(set, mark) || !set.history.isNewDoubt(body)) return
  set.warn?.(
    'ChildUnsigned',
    `${describe(refOf(body))} is marked as a child without a valid signature, so it will not be pruned. If it is from before signing, or from a lost key, run once with signing.acceptUnsigned.`,
  )
}

/**
 * Whether a namespace has been deleted. Our RoleBindings there are deleted with it, so listing in it can give a 403.
 */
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

/**
 * Finds the kind in its recorded API version, or else in any version, because objects outlive the removal of a version.
 * Returns undefined if the whole kind has been removed, which also deletes its objects.
 */
async function servedAs({ client }: SetContext, { apiVersion, kind }: Scope): Promise<ApiResource | undefined> {
  const unlessUnknown = (error: unknown): undefined => {
    if (!(error instanceof DiscoveryError && error.reason === 'unknown')) throw error
  }
  return (
    (await apiFor(client, { apiVersion, kind }).describe().catch(unlessUnknown)) ??
    client.discovery.find({ group: groupOf(apiVersion), kind }).catch(unlessUnknown)
  )
}

export function observed(
  set: SetContext,
  listings: readonly Listing[],
  inventory: Inventory | undefined,
): ObservedChildren {
  const all = listings.flatMap(({ members }) => members)
  const gone = successesAfter(set, inventory, set.history.succeeded, undefined).map((entry) => standInFor(set, entry))
  // A child that has succeeded still counts as ready while it is being cleaned up.
  const candidates =
    gone.length === 0 ? all : [...all.filter(({ metadata }) => !metadata.deletionTimestamp), ...gone, ...all]
  return observedOf(
    all,
    listings.every(({ failure }) => !failure),
    candidates,
  )
}
