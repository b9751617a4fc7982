// Finds the namespace of the Leases. An operator that runs on a laptop must use the same namespace as the deployed
// operator, or both would act.

import { type Client, systemClock } from '@keelson/contracts'
import { ignoreCodes, leaseApi } from './api.ts'
import type { Lease } from './leases.ts'
import { isNamespace } from './settings.ts'
import type { PeeringParts } from './types.ts'

type Searcher = Pick<PeeringParts, 'request' | 'clock' | 'home'>

/** Lists the peering's Leases in the whole cluster, or only in the home namespace if RBAC allows no more. */
export async function searchLeases(parts: Searcher, peering: string, timeout: number): Promise<Lease[]> {
  for (const namespace of [undefined, parts.home]) {
    const listing = await leaseApi(parts, peering, namespace, timeout).list().catch(ignoreCodes(403))
    if (listing) return listing.leases
  }
  return []
}

/**
 * Returns the identities of the replicas that appear to be alive. This relies on a single listing and on the holders'
 * own clocks, which is good enough for a warning but not for an election.
 */
export async function livingReplicas(client: Client, peering: string): Promise<string[]> {
  const parts = { request: client.request.bind(client), clock: systemClock, home: client.defaultNamespace }
  const leases = await searchLeases(parts, peering, 30_000)
  return leases.flatMap(({ role, holder, renewed, duration }) =>
    role === 'replica' && holder && renewed + duration > Date.now() ? holder : [],
  )
}

export async function locateLeases(parts: PeeringParts, peering: string, timeout: number): Promise<string> {
  if (parts.isDeployed) return parts.home
  // A process with a service account's token stands in for that account's Pods, and may have no rights outside the
  // account's namespace.
  const account = /^system:serviceaccount:([^:]+):/.exec(
    (await parts.username(timeout).catch(ignoreCodes(403, 404))) ?? '',
  )
  if (account?.[1]) return account[1]
  const [latest] = (await searchLeases(parts, peering, timeout))
    .filter(({ role, scope }) => role !== 'freeze' && mayOverlap(scope, parts.scope))
    .toSorted((left, right) => right.renewed - left.renewed)
  return latest?.namespace ?? parts.scope?.filter(isNamespace).toSorted()[0] ?? parts.home
}

/**
 * Whether two lists of namespaces and patterns may share a namespace. A pattern is compared only by its literal prefix,
 * so a doubtful case counts as an overlap.
 */
export function mayOverlap(left: readonly string[] = ['*'], right: readonly string[] = ['*']): boolean {
  const covers = (pattern: string, other: string): boolean =>
    pattern === other || (!isNamespace(pattern) && other.startsWith(/^[a-z\d-]*/.exec(pattern)?.[0] ?? ''))
  return left.some((one) => right.some((other) => covers(one, other) || covers(other, one)))
}
