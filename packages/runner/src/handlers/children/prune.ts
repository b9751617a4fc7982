// Deletes the children that no handler speaks for: those of a removed handler, and those of an object that is going.

import { child } from '@keelson/apply'
import { recordInventory } from '@keelson/causation'
import type { Inventory } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import type { SyncContext } from '../../model/context.ts'
import type { TrackedObject } from '../../model/tracked-object.ts'
import type { Decision } from '../../sync/decide.ts'
import { saveBookkeeping } from '../../write/state.ts'
import { setFor, throwFailures } from './generate.ts'

/** Rejects if a child cannot be deleted. Gives whether the inventory has changed. */
export async function pruneSets(runtime: SyncContext, slot: TrackedObject, { body, plan }: Decision): Promise<boolean> {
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
