// The steps of one `apply`: list the existing children, widen the inventory, apply the desired children in waves, prune
// the others, and narrow the inventory.

import { sleep, systemClock } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { converge } from './converge.ts'
import { type DesiredChild, isDesired } from './desired.ts'
import { scopesIn } from './inventory.ts'
import { kindOf } from './kinds.ts'
import { pathOf, refOf } from './marks.ts'
import { hasSucceeded, isRunning } from './once.ts'
import { inParallel, inWaves } from './parallel.ts'
import { kindDefinedBy, prune, resultOf } from './prune.ts'
import { remark } from './remark.ts'
import { isActive, listAndWiden, narrow, type Snapshot, storeSuccesses } from './snapshot.ts'
import type { Body, ChildResult, InventoryStore, Run } from './types.ts'

export async function applyChildren(
  run: Run,
  store: InventoryStore,
  children: readonly unknown[],
): Promise<ChildResult[]> {
  const done = new Map<string, ChildResult>()
  let snapshot = await listAndWiden(run, store, await store.read(), children)
  for (const rank of [0, 1, 2]) {
    const wave = inWaves(snapshot.entries.filter(isActive), ({ ref }) => kindOf(ref))[rank] ?? []
    const current = snapshot
    await inParallel(wave, run.parallelism, async (desired) => {
      const [path, { ref }] = [pathOf(desired.ref), desired]
      const result = resultWithoutRequest(run, current, desired)
      done.set(path, result ?? (await resultOf(run, ref, converge(run, desired, current.members.get(path)))))
    })
    if (rank === 0 && (await awaitNewKinds(run, snapshot, [...done.values()])))
      snapshot = await listAndWiden(run, store, snapshot.inventory, children)
  }

  const { entries, listings, members } = snapshot
  const declared = entries.map((entry): ChildResult => {
    if (!isDesired(entry)) return entry.result
    return done.get(pathOf(entry.ref)) ?? { ...entry.ref, action: 'held', object: members.get(pathOf(entry.ref)) }
  })
  const results = run.dryRun ? declared.map((result) => assumeCreatedInDryRun(result, declared)) : declared
  const paths = entries.map((entry) => (isDesired(entry) ? pathOf(entry.ref) : entry.path))
  const named = new Set(paths)
  snapshot = await storeSuccesses(
    run,
    store,
    snapshot,
    results.flatMap(({ object }) => object ?? []),
  )
  const undeclared = [...members].flatMap(([path, member]) => (named.has(path) ? [] : [member]))
  const unlisted = listings.flatMap(({ scope, failure }) =>
    failure && scopesIn(snapshot.inventory).some((old) => isEqual(old, scope)) ? failure : [],
  )
  const isMissingOne = results.some(
    ({ action }, index) => (action === 'failed' || action === 'waiting') && !members.has(paths[index] ?? ''),
  )
  // Prune nothing if a declared child could not be identified, because it could be any of the existing children. Nor
  // while a new `once` child waits, since the old one may need the other old children in order to finish.
  const isBlocked = named.has(undefined) || results.some(({ waitsFor }) => waitsFor)
  const mayPrune = !isBlocked && (run.prune === 'always' || !isMissingOne) && (run.mayPrune?.(results) ?? true)
  const spared = new Set(undeclared.filter((member) => !mayPrune || isRunning(run, member)))
  const staying = [...spared, ...results.flatMap(({ object }) => object ?? [])]
  const pruned = [
    ...(mayPrune
      ? await prune(
          run,
          undeclared.filter((member) => !spared.has(member)),
          staying,
        )
      : []),
    ...[...spared].map((object): ChildResult => ({
      ...refOf(object),
      action: 'spared',
      object,
      ...(isRunning(run, object) && { waitsFor: stillRunning(object) }),
    })),
  ]

  if (!run.dryRun) run.history.retain(named)
  if (mayPrune && !run.dryRun) await narrow(run, store, snapshot, pruned)
  const keeps = new Set(entries.flatMap((entry) => (isDesired(entry) && entry.policy.keep ? pathOf(entry.ref) : [])))
  return [...(await remark(run, [...results, ...pruned], members, keeps)), ...unlisted]
}

/** Says what a new `once` child must wait for, if one that is no longer declared is still running. */
function waitForOnce(run: Run, { entries, members }: Snapshot): string | undefined {
  const running = [...members].filter(([, member]) => isRunning(run, member))
  const [, old] =
    running.find(([path]) => !entries.some((entry) => (isDesired(entry) ? pathOf(entry.ref) : entry.path) === path)) ??
    []
  return old && stillRunning(old)
}

const stillRunning = ({ kind, metadata }: Body): string => `The earlier ${kind} '${metadata.name}' is still running.`

/** Returns the result for a `once` child that must not be made: it has succeeded, or it has to wait for another. */
function resultWithoutRequest(run: Run, snapshot: Snapshot, desired: DesiredChild): ChildResult | undefined {
  const { ref, mark } = desired
  const object = snapshot.members.get(pathOf(ref))
  if (!mark.once || (object && !object.metadata.deletionTimestamp)) return undefined
  if (hasSucceeded(run, snapshot.inventory, desired)) return { ...ref, action: 'unchanged', object }
  const waitsFor = waitForOnce(run, snapshot)
  return waitsFor ? { ...ref, action: 'waiting', object, waitsFor } : undefined
}

const NEW_KIND_TIMEOUT_MS = 10_000

/**
 * Waits for discovery to show the kinds that CRDs in this set define and that other children need. Discovery can lag a
 * moment behind a CRD's Established condition. If the wait times out, the children of that kind fail and are retried
 * later. Returns true if there was a kind to wait for, so that the caller prepares the children again.
 */
async function awaitNewKinds(run: Run, { entries }: Snapshot, applied: readonly ChildResult[]): Promise<boolean> {
  const defined = applied.flatMap(({ kind, object }) =>
    kind === 'CustomResourceDefinition' && object ? kindDefinedBy(object) : [],
  )
  const awaited = entries.flatMap((entry) =>
    !isDesired(entry) && entry.result.reason === 'ChildKindUnknown' && defined.includes(kindOf(entry.result))
      ? entry.result
      : [],
  )
  if (run.dryRun || awaited.length === 0) return false
  const deadline = systemClock.now() + NEW_KIND_TIMEOUT_MS
  for (const { apiVersion, kind } of awaited) {
    const isServed = (): Promise<boolean> =>
      run.client.discovery.find({ apiVersion, kind }).then(
        () => true,
        () => false,
      )
    while (systemClock.now() < deadline && !(await isServed())) await sleep(systemClock, 100, run.signal)
  }
  return true
}

/**
 * Reports a child as `created` if its dry run failed only because its Namespace or CRD does not exist yet, and the same
 * set would create that Namespace or CRD.
 */
function assumeCreatedInDryRun(result: ChildResult, all: readonly ChildResult[]): ChildResult {
  const { apiVersion, kind, namespace, name, reason } = result
  const provides = ({ action, object, ...other }: ChildResult): boolean => {
    if (action !== 'created') return false
    if (other.kind === 'Namespace') return other.name === namespace && reason === 'ChildFailed'
    return reason === 'ChildKindUnknown' && kindDefinedBy(object) === kindOf(result)
  }
  return result.action === 'failed' && all.some(provides)
    ? { apiVersion, kind, namespace, name, action: 'created' }
    : result
}
