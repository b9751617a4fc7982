// Lists a set's existing children at the start of an `apply`, and keeps the inventory in step with them.

import type { Inventory } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { type DesiredChild, isDesired, prepare, type RejectedChild } from './desired.ts'
import { contains, inventoryOf, type Scope, scopesIn } from './inventory.ts'
import { dependenciesIn, type Mark, pathOf, provenMark, refOf } from './marks.ts'
import { type Listing, listMembers } from './members.ts'
import { successesAfter } from './once.ts'
import { withOrder } from './order.ts'
import { watchForOrphaning } from './orphaning.ts'
import type { Body, ChildResult, InventoryStore, Run, SetContext } from './types.ts'

export interface Snapshot {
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
export const isActive = (entry: DesiredChild | RejectedChild): entry is DesiredChild =>
  isDesired(entry) && !entry.policy.hold
export const needsFinalizer = ({ owner }: SetContext, mark: Mark | undefined): boolean =>
  owner !== undefined && (!mark?.owned || mark.dependsOn !== undefined) && !mark?.keep

/** A held child loses its owner reference too, so the finalizer must be there before that. */
const outlastsWhileHeld = (entry: DesiredChild | RejectedChild): boolean =>
  isDesired(entry) && entry.policy.hold === true && entry.policy.outlastsCleanup === true

export async function storeSuccesses(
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

export async function listAndWiden(
  run: Run,
  store: InventoryStore,
  stored: Inventory | undefined,
  children: readonly unknown[],
): Promise<Snapshot> {
  const prepared = withOrder(run, await prepare(run, children))
  if (!run.dryRun)
    run.history.awaitStatusOf(
      run.reportReadiness ? 'all' : prepared.flatMap((entry) => (isDesired(entry) ? dependenciesIn(entry.mark) : [])),
    )
  const widen = (desired: readonly DesiredChild[]): Inventory | undefined =>
    inventoryOf(
      [...scopesIn(stored), ...desired.map(scopeOf)],
      stored?.unowned === true ||
        desired.some(({ mark }) => needsFinalizer(run, mark)) ||
        prepared.some(outlastsWhileHeld),
      stored?.succeeded,
    )
  // List before writing the inventory, so that a scope which we are not allowed to list never enters the inventory.
  const listings = await listMembers(run, scopesIn(widen(prepared.filter(isActive))), {
    declared: prepared.filter(isDesired).map(scopeOf),
  })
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

export async function narrow(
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
      entries.some(outlastsWhileHeld) ||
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
  const confirmed = needed(run.members ? await listMembers(run, scopesIn(inventory), { live: true }) : listings)
  if (!isEqual(confirmed, inventory)) await store.write(confirmed)
}
