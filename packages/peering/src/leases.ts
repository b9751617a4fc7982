// The Leases of a peering: their names, and their form on the wire. docs/production.md describes it. No I/O.

import { createHash } from 'node:crypto'

/** A `shard` is the right to act. A `replica` says that its holder exists. */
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
  /** By the clock of whoever wrote it. */
  readonly renewed: number
  readonly transitions: number
  readonly priority: number
  readonly shards: number
  readonly scope: readonly string[] | undefined
  readonly message: string | undefined
}

export type Notes = Partial<Pick<Lease, 'priority' | 'shards' | 'scope' | 'message'>>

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

const MAX_STEM = 200
const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 12)

function stemOf(peering: string): string {
  return peering.length > MAX_STEM ? `${peering.slice(0, MAX_STEM - 12)}${digestOf(peering)}` : peering
}

export const labelOf = (peering: string): string => `${peering}/peering`
export const freezeName = (peering: string): string => `${stemOf(peering)}-freeze`
export const replicaName = (peering: string, identity: string): string =>
  `${stemOf(peering)}-replica-${digestOf(identity)}`

/** The count is in the name, since shard 1 of 2 and shard 1 of 3 are not the same objects. */
export function shardNames(peering: string, shards: number): string[] {
  const stem = stemOf(peering)
  return shards === 1 ? [stem] : Array.from({ length: shards }, (_, shard) => `${stem}-shard-${shard}-of-${shards}`)
}

export function writeLease(
  peering: string,
  { name, role, version }: { readonly name: string; readonly role: Role; readonly version?: string },
  { priority, shards, scope, message }: Notes,
  spec: LeaseSpec,
): object {
  const notes = { priority, shards, namespaces: role === 'freeze' ? undefined : (scope?.join(' ') ?? '*'), message }
  const annotations = Object.fromEntries(
    Object.entries(notes).flatMap(([key, value]) =>
      value === undefined ? [] : [[`${peering}/${key}`, String(value)]],
    ),
  )
  const metadata = { name, resourceVersion: version, labels: { [labelOf(peering)]: role }, annotations }
  return { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', metadata, spec }
}

/** One without our label is another program's, under the name of one of our shards. It is honoured like ours. */
export function readLease(peering: string, { metadata, spec = {} }: WireLease): Lease {
  const note = (key: string): string | undefined => metadata.annotations?.[`${peering}/${key}`]
  const scope = note('namespaces') ?? '*'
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
    priority: Number(note('priority')) || 0,
    shards: Number(note('shards')) || 1,
    scope: scope === '*' ? undefined : scope.split(' '),
    message: note('message'),
  }
}
