// Deletes a child and creates it again, for a change that the server refuses to make in place.

import { ApiError, type Manifest, sleep, systemClock } from '@keelson/contracts'
import type { Json, JsonObject } from '@keelson/patch'
import { contentOf, type Place, valueIn, without } from './overlay.ts'
import { create, remove, type Target } from './requests.ts'
import type { Body, ChildResult } from './types.ts'

/** How long to wait for the quota controller to notice that the old object has gone. */
const QUOTA_WAIT_MS = 10_000

/** Rejects, and deletes nothing, if the new object could not be created afterwards. */
export async function replace(target: Target, live: Body): Promise<ChildResult> {
  const { run, api, ref } = target
  const refusal = await refusalAsNew(target, live)
  if (refusal && !(await fitsOnceFreed(target, live, refusal))) throw refusal
  const left = await remove(run, api, live)
  if (run.dryRun) return { ...ref, action: 'replaced', object: live }
  if (left?.metadata.finalizers?.length || left?.metadata.deletionGracePeriodSeconds)
    return { ...ref, action: 'waiting', object: left }
  for (const deadline = systemClock.now() + QUOTA_WAIT_MS; ; await sleep(systemClock, 250, run.signal)) {
    try {
      return { ...ref, action: 'replaced', object: await create(target) }
    } catch (error) {
      if (!(error instanceof ApiError && quotaIn(error)) || systemClock.now() > deadline) throw error
    }
  }
}

/**
 * Returns the server's objection to creating the manifest, from a dry run. A port or an address that `old` itself holds
 * is no objection. The server allocates those before it validates, so the dry run is repeated without them.
 */
export async function refusalAsNew(
  target: Target,
  old: Body,
  manifest: JsonObject = target.manifest,
): Promise<ApiError | undefined> {
  try {
    await target.api.create(manifest as Manifest, { dryRun: true, signal: target.run.signal })
    return undefined
  } catch (error) {
    if (!(error instanceof ApiError && error.code < 500 && error.code !== 429)) throw error
    // The name is checked last, so the manifest has passed everything else.
    if (error.isAlreadyExists) return undefined
    const held = error.status.details?.causes?.flatMap((cause) => heldBy(old, manifest, cause)) ?? []
    return held.length > 0 ? refusalAsNew(target, old, without(manifest, held) as JsonObject) : error
  }
}

/** Returns the places in the manifest that ask for what a cause calls allocated, if it is allocated to `old`. */
function heldBy(
  old: Body,
  manifest: JsonObject,
  { field = '', message = '' }: { field?: string; message?: string },
): Place[] {
  if (!message.includes('already allocated')) return []
  const spec = old.spec as { clusterIPs?: Json[]; healthCheckNodePort?: Json; ports?: JsonObject[] } | undefined
  const holdings = [spec?.clusterIPs, spec?.healthCheckNodePort, spec?.ports?.map(({ nodePort }) => nodePort)].flat()
  const fields = field.startsWith('spec.clusterIP') ? ['spec.clusterIP', 'spec.clusterIPs'] : [field]
  const places = fields
    .map((one) => one.split(/[.[\]]+/).filter(Boolean))
    .filter((place) => valueIn(manifest, place) !== undefined)
  return places.flatMap((place) => valueIn(manifest, place)).every((value) => holdings.includes(value)) ? places : []
}

/** Whether the only objection is a quota, which has room for the new object once the old one has gone. */
async function fitsOnceFreed(target: Target, old: Body, refusal: ApiError): Promise<boolean> {
  const needs = quotaIn(refusal)
  if (!needs) return false
  // Only the server knows what an object counts for, and it says so when it refuses a second one like it.
  const twin = { ...contentOf(old), apiVersion: old.apiVersion, kind: old.kind, metadata: target.manifest.metadata }
  const twinRefusal = await refusalAsNew(target, old, twin)
  const freed = (twinRefusal && quotaIn(twinRefusal)?.requested) ?? new Map<string, number>()
  return [...needs.requested].every(
    ([name, requested]) =>
      (needs.used.get(name) ?? 0) - (freed.get(name) ?? 0) + requested <= (needs.limited.get(name) ?? 0) * (1 + 1e-9),
  )
}

/** Parses the message of the quota admission plugin, which is the only place that has these figures. */
function quotaIn({ message }: ApiError): Record<'requested' | 'used' | 'limited', Map<string, number>> | undefined {
  const [, requested, used, limited] =
    /exceeded quota: \S+, requested: (\S+), used: (\S+), limited: (\S*\w)/.exec(message) ?? []
  const amountsIn = (list = ''): Map<string, number> =>
    new Map(list.split(',').map((pair) => [pair.split('=')[0] ?? '', amountOf(pair.split('=')[1] ?? '')]))
  return requested ? { requested: amountsIn(requested), used: amountsIn(used), limited: amountsIn(limited) } : undefined
}

/** Converts a Kubernetes quantity, such as `500m` or `2Gi`, to a number. */
function amountOf(quantity: string): number {
  const [, digits, prefix, binary] = /^(.*?)(?:([numkKMGTPE])(i)?)?$/.exec(quantity) ?? []
  const power = prefix ? 'num kMGTPE'.indexOf(prefix.replace('K', 'k')) - 3 : 0
  return Number(digits) * (binary ? 1024 : 1000) ** power
}
