// The names of a peering's Leases, and their wire format, which docs/reference/production.md describes. No I/O.

import { createHash } from 'node:crypto'

/**
 * What a Lease is for. A `shard` Lease is the right to act on that shard's objects. A `replica` Lease announces that
 * its holder is alive. A `freeze` Lease pauses all replicas.
 */
export type Role = 'shard' | 'replica' | 'freeze'

export interface Lease {
  readonly name: string
  readonly namespace: string
  readonly role: string
  readonly version: string
  readonly created: string
  readonly holder: string | undefined
  readonly duration: number
  readonly acquired: string | undefined
  /** The time of the last renewal, by the clock of whoever wrote it. */
  readonly renewed: number
  readonly transitions: number
  readonly priority: number
  readonly shards: number
  readonly scope: readonly string[] | undefined
  readonly message: string | undefined
}

export type LeaseAnnotations = Partial<Pick<Lease, 'priority' | 'shards' | 'scope' | 'message'>>

export interface LeaseSpec {
  readonly holderIdentity?: string
  readonly leaseDurationSeconds?: number
  readonly acquireTime?: string
  readonly renewTime?: string
  readonly leaseTransitions?: number
}

export interface WireLease {
  readonly metadata: Readonly<Record<'name' | 'namespace' | 'resourceVersion' | 'creationTimestamp', string>> &
    Partial<Readonly<Record<'labels' | 'annotations', Readonly<Record<string, string>>>>>
  readonly spec?: LeaseSpec
}

const MAX_PREFIX_LENGTH = 200
const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 12)

function namePrefixOf(peering: string): string {
  return peering.length > MAX_PREFIX_LENGTH
    ? `${peering.slice(0, MAX_PREFIX_LENGTH - 12)}${digestOf(peering)}`
    : peering
}

export const labelOf = (peering: string): string => `${peering}/peering`
export const freezeName = (peering: string): string => `${namePrefixOf(peering)}-freeze`
export const replicaName = (peering: string, identity: string): string =>
  `${namePrefixOf(peering)}-replica-${digestOf(identity)}`

/** The names include the shard count, because shard 1 of 2 and shard 1 of 3 contain different objects. */
export function shardNames(peering: string, shards: number): string[] {
  const prefix = namePrefixOf(peering)
  return shards === 1 ? [prefix] : Array.from({ length: shards }, (_, shard) => `${prefix}-shard-${shard}-of-${shards}`)
}

export function writeLease(
  peering: string,
  { name, role, version }: { readonly name: string; readonly role: Role; readonly version?: string },
  { priority, shards, scope, message }: LeaseAnnotations,
  spec: LeaseSpec,
): object {
  const values = { priority, shards, namespaces: role === 'freeze' ? undefined : (scope?.join(' ') ?? '*'), message }
  const annotations = Object.fromEntries(
    Object.entries(values).flatMap(([key, value]) =>
      value === undefined ? [] : [[`${peering}/${key}`, String(value)]],
    ),
  )
  const metadata = { name, resourceVersion: version, labels: { [labelOf(peering)]: role }, annotations }
  return { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', metadata, spec }
}

/**
 * A Lease without our label belongs to another program, and has the name of one of our shards. It is read as a shard
 * Lease, so that we respect its holder.
 */
export function readLease(peering: string, { metadata, spec = {} }: WireLease): Lease {
  const annotation = (key: string): string | undefined => metadata.annotations?.[`${peering}/${key}`]
  const scope = annotation('namespaces') ?? '*'
  return {
    name: metadata.name,
    namespace: metadata.namespace,
    role: metadata.labels?.[labelOf(peering)] ?? 'shard',
    version: metadata.resourceVersion,
    created: metadata.creationTimestamp,
    holder: spec.holderIdentity || undefined,
    duration: (spec.leaseDurationSeconds ?? 15) * 1000,
    acquired: spec.acquireTime,
    renewed: Date.parse(spec.renewTime ?? metadata.creationTimestamp),
    transitions: spec.leaseTransitions ?? 0,
    priority: Number(annotation('priority')) || 0,
    shards: Number(annotation('shards')) || 1,
    scope: scope === '*' ? undefined : scope.split(' '),
    message: annotation('message'),
  }
}
