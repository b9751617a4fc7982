// Deletes the children that no handler speaks for: those of a removed handler, and those of an object that is going.

import { child } from '@keelson/apply'
import { recordInventory } from '@keelson/causation'
import type { Inventory } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { saveBookkeeping } from '../pass/bookkeeping.ts'
import type { Decision } from '../pass/decide.ts'
import type { Runtime } from '../runtime.ts'
import type { Slot } from '../slot.ts'
import { setFor, throwFailures } from './call.ts'

/** Rejects if a child cannot be deleted. Gives whether the inventory has changed. */
export async function pruneSets(runtime: Runtime, slot: Slot, { body, plan }: Decision): Promise<boolean> {
  let { state } = plan
  const held = [...(slot.memory?.levels?.values() ?? [])]
    .flatMap((last) => last.held ?? [])
    .map(({ apiVersion = '', kind = '', namespace, name = '' }) =>
      child({ apiVersion, kind, metadata: { name, namespace } }, { hold: true }),
    )
  for (const { id, children } of plan.prune) {
    const write = async (left: Inventory | undefined): Promise<void> => void (state = recordInventory(state, id, left))
    const set = setFor(runtime, slot, body, id, {
      inventory: { read: async () => children, write },
      otherNamespaces: true,
      clusterScoped: true,
      signal: runtime.stopping,
    })
    const report = await (body.metadata.deletionTimestamp ? set.finalize() : set.apply(held))
    throwFailures(report)
    // What its policy keeps is left for good.
    if (!report.results.some(({ action, object }) => action === 'held' && object)) await write(undefined)
  }
  if (isEqual(state, plan.state)) return false
  await saveBookkeeping(runtime, slot, body, state, 'keep')
  return true
}
