// The steps of one `apply`: list the existing children, widen the inventory, apply the desired children in waves, prune
// the others, and narrow the inventory.

import { type Inventory, sleep, systemClock } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { converge } from './converge.ts'
import { type DesiredChild, isDesired, prepare, type RejectedChild } from './desired.ts'
import { contains, inventoryOf, type Scope, scopesIn } from './inventory.ts'
import { kindOf } from './kinds.ts'
import { pathOf, provenMark, refOf } from './marks.ts'
import { type Listing, listMembers } from './members.ts'
import { hasSucceeded, isRunning, successesAfter } from './once.ts'
import { watchForOrphaning } from './orphaning.ts'
import { inParallel, inWaves } from './parallel.ts'
import { kindDefinedBy, prune, resultOf } from './prune.ts'
import type { Body, ChildResult, InventoryStore, Run } from './types.ts'

interface Snapshot {
  readonly entries: readonly (DesiredChild | RejectedChild)[]
  readonly listings: readonly Listing[]
  /** The existing children of the set, by `pathOf`. */
  readonly members: ReadonlyMap<string, Body>
  readonly inventory: Inventory | undefined
}

const scopeOf = ({ ref, resource }: DesiredChild): Scope => ({
  apiVersion: resource.apiVersion,
  kind: resource.kind,
  namespace: ref.namespace,
})
const isActive = (entry: DesiredChild | RejectedChild): entry is DesiredChild => isDesired(entry) && !entry.policy.hold
const needsFinalizer = ({ owner }: Run, mark: { owned?: true; keep?: true } | undefined): boolean =>
  owner !== undefined && !mark?.owned && !mark?.keep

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
  run.history.retain(named)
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
  const waitsFor = waitForOnce(run, snapshot)
  // Prune nothing if a declared child could not be identified, because it could be any of the existing children.
  // A `once` child that is still running may need any of the other children that are no longer declared.
  const mayPrune =
    !named.has(undefined) && !waitsFor && (run.prune === 'always' || !isMissingOne) && (run.mayPrune?.(results) ?? true)
  const pruned = mayPrune
    ? await prune(
        run,
        undeclared,
        results.flatMap(({ object }) => object ?? []),
      )
    : undeclared.map((object): ChildResult => ({
        ...refOf(object),
        action: 'spared',
        object,
        ...(waitsFor && { waitsFor }),
      }))

  if (mayPrune && !run.dryRun) await narrow(run, store, snapshot, pruned)
  return [...results, ...pruned, ...unlisted]
}

/** Says what a new `once` child must wait for, if one that is no longer declared is still running. */
function waitForOnce(run: Run, { entries, members }: Snapshot): string | undefined {
  const running = [...members].filter(([, member]) => isRunning(run, member))
  const [, old] =
    running.find(([path]) => !entries.some((entry) => (isDesired(entry) ? pathOf(entry.ref) : entry.path) === path)) ??
    []
  return old && `The earlier ${old.kind} '${old.metadata.name}' is still running.`
}

/** Returns the result for a `once` child that must not be made: it has succeeded, or it has to wait for another. */
function resultWithoutRequest(run: Run, snapshot: Snapshot, desired: DesiredChild): ChildResult | undefined {
  const { ref, mark } = desired
  const object = snapshot.members.get(pathOf(ref))
  if (!mark.once || (object && !object.metadata.deletionTimestamp)) return undefined
  if (hasSucceeded(run, snapshot.inventory, desired)) return { ...ref, action: 'unchanged', object }
  const waitsFor = waitForOnce(run, snapshot)
  return waitsFor ? { ...ref, action: 'waiting', object, waitsFor } : undefined
}

async function storeSuccesses(
  run: Run,
  store: InventoryStore,
  snapshot: Snapshot,
  children: readonly Body[],
): Promise<Snapshot> {
  const { inventory: stored, entries } = snapshot
  const succeeded = successesAfter(run, stored, children, entries.filter(isDesired))
  if (isEqual(succeeded, stored?.succeeded ?? [])) return snapshot
  const inventory = inventoryOf(scopesIn(stored), stored?.unowned === true, succeeded)
  if (!run.dryRun) await store.write(inventory)
  return { ...snapshot, inventory }
}

async function listAndWiden(
  run: Run,
  store: InventoryStore,
  stored: Inventory | undefined,
  children: readonly unknown[],
): Promise<Snapshot> {
  const prepared = await prepare(run, children)
  const widen = (desired: readonly DesiredChild[]): Inventory | undefined =>
    inventoryOf(
      [...scopesIn(stored), ...desired.map(scopeOf)],
      stored?.unowned === true || desired.some(({ mark }) => needsFinalizer(run, mark)),
      stored?.succeeded,
    )
  // List before writing the inventory, so that a scope which we are not allowed to list never enters the inventory.
  const listings = await listMembers(run, scopesIn(widen(prepared.filter(isActive))))
  const unlisted = listings.filter(({ failure }) => failure)
  const entries = prepared.map((entry) => {
    const failure = isActive(entry) ? unlisted.find(({ scope }) => contains(scope, scopeOf(entry)))?.failure : undefined
    if (!failure || !isDesired(entry)) return entry
    return { path: pathOf(entry.ref), result: { ...failure, ...entry.ref } }
  })
  const inventory = widen(entries.filter(isActive))
  if (!run.dryRun && !isEqual(inventory, stored)) await store.write(inventory)
  const members = new Map(
    listings.flatMap((listing) => listing.members.map((member) => [pathOf(refOf(member)), member] as const)),
  )
  if (!run.dryRun && inventory?.unowned) await watchForOrphaning(run)
  const seen = run.history.succeeded
  const snapshot = await storeSuccesses(run, store, { entries, listings, members, inventory }, [
    ...seen,
    ...members.values(),
  ])
  if (!run.dryRun) run.history.noteStored(seen)
  return snapshot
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

async function narrow(
  run: Run,
  store: InventoryStore,
  { entries, listings, inventory }: Snapshot,
  pruned: readonly ChildResult[],
): Promise<void> {
  const active = entries.filter(isActive)
  const gone = new Set(
    pruned.flatMap(({ action, object }) => (action === 'pruned' || action === 'waiting' ? [object?.metadata.uid] : [])),
  )
  const needed = (found: readonly Listing[]): Inventory | undefined => {
    const left = found.map((listing) => ({
      ...listing,
      members: listing.members.filter(({ metadata }) => !gone.has(metadata.uid)),
    }))
    const isInUse = (scope: Scope): boolean =>
      active.some((desired) => contains(scope, scopeOf(desired))) ||
      left.some((listing) => contains(listing.scope, scope) && (listing.failure ?? listing.members.length > 0))
    const desiredPaths = new Set(active.map(({ ref }) => pathOf(ref)))
    const hasUnowned =
      active.some(({ mark }) => needsFinalizer(run, mark)) ||
      left.some(
        ({ failure, members }) =>
          (failure && inventory?.unowned) ||
          members.some(
            (member) => !desiredPaths.has(pathOf(refOf(member))) && needsFinalizer(run, provenMark(run, member)),
          ),
      )
    return inventoryOf(scopesIn(inventory).filter(isInUse), hasUnowned, inventory?.succeeded)
  }
  if (isEqual(needed(listings), inventory)) return
  // Confirm with the API server before narrowing. A create that seemed to fail may have succeeded, and the cache may
  // not show that child yet. If its scope left the inventory, the child would never be found again.
  const confirmed = needed(run.members ? await listMembers(run, scopesIn(inventory), true) : listings)
  if (!isEqual(confirmed, inventory)) await store.write(confirmed)
}
