// Pauses and resumes all replicas of an operator from outside, by writing and deleting a freeze Lease.

import { type Client, type Clock, ConfigError, KeelsonError, sleep, systemClock } from '@keelson/contracts'
import { type LeaseApi, leaseApi } from './api.ts'
import { freezeIn } from './assignment.ts'
import { freezeName, writeLease } from './leases.ts'
import { searchLeases } from './locate.ts'
import { createObserver, isHeld } from './observer.ts'
import { peeringSettingsOf } from './settings.ts'
import { microTime, steadyTime } from './time.ts'

export interface FreezeTarget {
  /** The name of the peering. This is the operator's name, unless the operator sets `peering.name`. */
  readonly name: string
  /** The namespace of the Leases. Default: the only namespace that has Leases of this peering. */
  readonly namespace?: string
}

export interface FreezeOrder extends FreezeTarget {
  readonly duration: number
  readonly by: string
  readonly message?: string
  /** How long to wait for the replicas to stop. */
  readonly timeout: number
}

export interface Frozen {
  readonly namespace: string
  readonly until: Date
  /** The replicas that still held a shard when the timeout passed. */
  readonly busy: readonly string[]
}

const REQUEST_TIMEOUT_MS = 30_000
const POLL_MS = 250
/** A Lease's `leaseDurationSeconds` is a 32-bit integer. */
const MAX_SECONDS = 2 ** 31 - 1

/**
 * Freezes the operator. Resolves once no replica holds a shard, or at the timeout. A second freeze replaces the first.
 */
export async function freeze(client: Client, order: FreezeOrder, clock: Clock = systemClock): Promise<Frozen> {
  const seconds = Math.ceil(order.duration / 1000)
  if (seconds < 1 || seconds > MAX_SECONDS) throw new ConfigError('A freeze must last from a second to some decades.')
  const { api, namespace } = await open(client, order, clock)
  const name = freezeName(order.name)
  // The server's time is rounded down to the second. Add one second, so that the freeze does not end early.
  const from = (await api.list()).now + 1000
  const spec = { holderIdentity: order.by, leaseDurationSeconds: seconds, renewTime: microTime(from) }
  await api.apply(name, writeLease(order.name, { name, role: 'freeze' }, { message: order.message }, spec))

  const observe = createObserver()
  for (const began = steadyTime(clock); ; await sleep(clock, POLL_MS)) {
    const asked = steadyTime(clock)
    const { leases, now } = await api.list()
    const held = observe(leases, asked, steadyTime(clock)).filter((lease) => lease.role === 'shard' && isHeld(lease))
    const busy = [...new Set(held.flatMap(({ holder }) => holder ?? []))]
    if (!freezeIn(leases, now))
      throw new KeelsonError('The freeze has ended before every replica had stopped. Freeze for longer.')
    if (busy.length === 0 || asked - began >= order.timeout)
      return { namespace, busy, until: new Date(from + seconds * 1000) }
  }
}

/** Ends a freeze. Returns whether there was one. */
export async function resume(client: Client, target: FreezeTarget, clock: Clock = systemClock): Promise<boolean> {
  const { api } = await open(client, target, clock)
  return api.remove(freezeName(target.name))
}

async function open(client: Client, target: FreezeTarget, clock: Clock): Promise<{ api: LeaseApi; namespace: string }> {
  const { name, namespace: given } = peeringSettingsOf(target.name, { namespace: target.namespace })
  const parts = { request: client.request.bind(client), clock, home: client.defaultNamespace }
  const apiIn = (namespace: string): LeaseApi => leaseApi(parts, name, namespace, REQUEST_TIMEOUT_MS)
  const leases = given ? (await apiIn(given).list()).leases : await searchLeases(parts, name, REQUEST_TIMEOUT_MS)
  // Released shard Leases are not deleted, so a namespace may still have some from a run long ago.
  const inUse = leases.filter(({ role }) => role !== 'shard')
  const [namespace, ...more] = new Set((inUse.length > 0 ? inUse : leases).map((lease) => lease.namespace))
  if (namespace === undefined) {
    throw new ConfigError(
      `There is no Lease of ${name} ${given ? `in namespace '${given}'` : 'that you may see'}. ` +
        'Check the name, and pass the namespace that the operator runs in. A standalone operator cannot be frozen.',
    )
  }
  if (more.length > 0)
    throw new ConfigError(`${name} runs in the namespaces ${[namespace, ...more].join(', ')}. Pass one of them.`)
  return { namespace, api: apiIn(namespace) }
}
