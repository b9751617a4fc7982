// Finds the namespace of the Leases. On a laptop that is where the deployed operator keeps them, or both would act.

import { type Client, systemClock } from '@keelson/contracts'
import { leaseApi, unless } from './api.ts'
import type { Lease } from './leases.ts'
import { isNamespace } from './settings.ts'
import type { PeeringParts } from './types.ts'

type Searcher = Pick<PeeringParts, 'request' | 'clock' | 'home'>

/** Those of the whole cluster, or of the home namespace if that is all that we may see. */
export async function searchLeases(parts: Searcher, peering: string, timeout: number): Promise<Lease[]> {
  for (const namespace of [undefined, parts.home]) {
    const listing = await leaseApi(parts, peering, namespace, timeout).list().catch(unless(403))
    if (listing) return listing.leases
  }
  return []
}

/** Judged at one look, by the holders' own clocks, which is good enough for a warning and not for an election. */
export async function livingReplicas(client: Client, peering: string): Promise<string[]> {
  const parts = { request: client.request.bind(client), clock: systemClock, home: client.defaultNamespace }
  const leases = await searchLeases(parts, peering, 30_000)
  return leases.flatMap(({ role, holder, renewed, duration }) =>
    role === 'replica' && holder && renewed + duration > Date.now() ? holder : [],
  )
}

export async function locateLeases(parts: PeeringParts, peering: string, timeout: number): Promise<string> {
  if (parts.isDeployed) return parts.home
  // With a service account's token we stand for its Pods, and may well have no rights elsewhere.
  const account = /^system:serviceaccount:([^:]+):/.exec((await parts.username(timeout).catch(unless(403, 404))) ?? '')
  if (account?.[1]) return account[1]
  const [latest] = (await searchLeases(parts, peering, timeout))
    .filter(({ role, scope }) => role !== 'freeze' && mayOverlap(scope, parts.scope))
    .toSorted((left, right) => right.renewed - left.renewed)
  return latest?.namespace ?? parts.scope?.filter(isNamespace).toSorted()[0] ?? parts.home
}

/** Patterns are judged by their plain beginnings, and count as overlapping when in doubt. */
export function mayOverlap(left: readonly string[] = ['*'], right: readonly string[] = ['*']): boolean {
  const covers = (pattern: string, other: string): boolean =>
    pattern === other || (!isNamespace(pattern) && other.startsWith(/^[a-z\d-]*/.exec(pattern)?.[0] ?? ''))
  return left.some((one) => right.some((other) => covers(one, other) || covers(other, one)))
}
