import { scopesIn } from './inventory.ts'
import { provenMark } from './marks.ts'
import { listMembers } from './members.ts'
import { prune } from './prune.ts'
import { orderedIn, pruneInOrder } from './teardown.ts'
import type { Body, ChildResult, InventoryStore, Run } from './types.ts'

/**
 * Deletes the children that have no owner reference or must go in order, and leaves the others to the garbage collector.
 * `isOrphaning` says whether the owner's deletion orphans its children. It is undefined if the owner's finalizers do not
 * show that. `isOwnerGone` means that there will be no later call, so no child can wait for another.
 */
export async function finalizeChildren(
  run: Run,
  store: InventoryStore,
  { isOrphaning, isOwnerGone }: { readonly isOrphaning: boolean | undefined; readonly isOwnerGone: boolean },
): Promise<ChildResult[]> {
  const inventory = await store.read()
  const listings = isOrphaning ? [] : await listMembers(run, scopesIn(inventory), { live: true })
  const members = listings.flatMap((listing) => listing.members)
  const owned = members.filter((member) => provenMark(run, member)?.owned)
  const unowned = members.filter((member) => !provenMark(run, member)?.owned)
  const unlisted = listings.flatMap(({ failure }) => failure ?? [])
  // A scope that cannot be listed may hold a child that has to go first.
  const ordered = orderedIn(run, members)
  const ours =
    unlisted.length > 0 ? unowned.filter((member) => !ordered.includes(member)) : [...new Set([...unowned, ...ordered])]
  const remove = (): Promise<ChildResult[]> => (isOwnerGone ? prune(run, unowned, []) : pruneInOrder(run, ours, []))
  const results = (isOrphaning ?? wereOrphaned(run, owned)) ? [] : [...(await remove()), ...unlisted]
  if (inventory && results.every(({ action, waitsFor }) => action !== 'failed' && !waitsFor))
    await store.write(undefined)
  return results
}

/**
 * Infers from the children that their owner was deleted with the Orphan policy. The `orphan` finalizer stays on the
 * owner only until the garbage collector has acted. After that, the only evidence is that the children have lost their
 * owner references. A child with a second owner is no evidence, because it loses our reference under any policy.
 */
function wereOrphaned({ parent }: Run, owned: readonly Body[]): boolean {
  const references = owned.map(({ metadata }) => metadata.ownerReferences ?? [])
  return references.some((list) => list.length === 0) && references.flat().every(({ uid }) => uid !== parent)
}
