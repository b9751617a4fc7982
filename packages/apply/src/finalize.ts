import { scopesIn } from './inventory.ts'
import { provenMark } from './marks.ts'
import { listMembers } from './members.ts'
import { prune } from './prune.ts'
import type { Body, ChildResult, InventoryStore, Run } from './types.ts'

/**
 * Deletes the children that have no owner reference, and leaves the others to the garbage collector. `isOrphaning` says
 * whether the owner's deletion orphans its children. It is undefined if the owner's finalizers do not show that.
 */
export async function finalizeChildren(
  run: Run,
  store: InventoryStore,
  isOrphaning: boolean | undefined,
): Promise<ChildResult[]> {
  const inventory = await store.read()
  const listings = isOrphaning ? [] : await listMembers(run, scopesIn(inventory), { live: true })
  const members = listings.flatMap((listing) => listing.members)
  const owned = members.filter((member) => provenMark(run, member)?.owned)
  const unowned = members.filter((member) => !provenMark(run, member)?.owned)
  const unlisted = listings.flatMap(({ failure }) => failure ?? [])
  const results = (isOrphaning ?? wereOrphaned(run, owned)) ? [] : [...(await prune(run, unowned, [])), ...unlisted]
  if (inventory && results.every(({ action }) => action !== 'failed')) await store.write(undefined)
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
