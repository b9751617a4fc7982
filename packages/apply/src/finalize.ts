import { placesIn } from './inventory.ts'
import { provenMark } from './marks.ts'
import { listMembers } from './members.ts'
import { prune } from './prune.ts'
import type { Body, ChildResult, InventoryStore, Run } from './types.ts'

/** Owned children are left to the garbage collector. `isOrphaning` is undefined if the owner does not tell. */
export async function finalizeChildren(
  run: Run,
  store: InventoryStore,
  isOrphaning: boolean | undefined,
): Promise<ChildResult[]> {
  const inventory = await store.read()
  const listings = isOrphaning ? [] : await listMembers(run, placesIn(inventory), true)
  const members = listings.flatMap((listing) => listing.members)
  const owned = members.filter((member) => provenMark(run, member)?.owned)
  const unowned = members.filter((member) => !owned.includes(member))
  const unlisted = listings.flatMap(({ failure }) => failure ?? [])
  const results = (isOrphaning ?? wereOrphaned(run, owned)) ? [] : [...(await prune(run, unowned, [])), ...unlisted]
  if (inventory && results.every(({ action }) => action !== 'failed')) await store.write(undefined)
  return results
}

/**
 * The request to orphan is on the owner only until the collector has acted on it, and then this is all that shows.
 * A child with a second owner tells nothing, as it loses our reference under any policy.
 */
function wereOrphaned({ parent }: Run, owned: readonly Body[]): boolean {
  const references = owned.map(({ metadata }) => metadata.ownerReferences ?? [])
  return references.some((list) => list.length === 0) && references.flat().every(({ uid }) => uid !== parent)
}
