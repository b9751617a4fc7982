import { child } from '@keelson/apply'
import { type Decided, type Plan, recordInventory } from '@keelson/causation'
import { type Inventory, KeelsonError } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { errorOf } from '../../invoke/generate.ts'
import type { Writing } from '../../model/context.ts'
import type { ObjectInstance } from '../../model/object-instance.ts'
import type { Body, ObjectKey } from '../../model/served-kind.ts'
import { saveState } from '../../write/state.ts'
import { type ChildWriting, openChildren } from './open.ts'

/**
 * Deletes the children that no handler declares any more: those of a removed handler, and those of an object that is
 * being deleted. Rejects if a child cannot be deleted. `waitsFor` is set if a teardown has to go on later.
 */
export async function pruneChildren(
  context: ChildWriting & Writing,
  key: ObjectKey,
  instance: ObjectInstance,
  { input: { body }, plan }: Decided,
): Promise<{ readonly hasChanged: boolean; readonly waitsFor: string | undefined }> {
  let { state } = plan
  let teardownWaitsFor: string | undefined
  const held = instance.children.held.map(({ apiVersion = '', kind = '', namespace, name = '' }) =>
    child({ apiVersion, kind, metadata: { name, namespace } }, { hold: true }),
  )
  for (const { id, children } of plan.prune) {
    const write = async (left: Inventory | undefined): Promise<void> => void (state = recordInventory(state, id, left))
    const set = openChildren(context, key.kind, body, {
      id,
      inventory: { read: async () => children, write },
      otherNamespaces: true,
      clusterScoped: true,
      signal: context.stopping,
    })
    const report = await (body.metadata.deletionTimestamp ? set.finalize() : set.apply(held))
    const error = errorOf(report)
    if (error) throw error
    const waits = report.results.flatMap(({ waitsFor }) => waitsFor ?? [])
    // The wait that names a finalizer is the one at the root of the others.
    const waitsFor = waits.find((wait) => wait.includes('finalizer')) ?? waits[0]
    // No handler is left that the end of a child could trigger, so the sync is retried until then.
    if (waitsFor && !body.metadata.deletionTimestamp)
      throw new KeelsonError(`Cannot prune the children of '${id}' yet. ${waitsFor}`)
    teardownWaitsFor ??= waitsFor
    // The inventory stays only for waiting and held children. A child with the policy `keep` is left behind for good.
    if (!waitsFor && !report.results.some(({ action, object }) => action === 'held' && object)) await write(undefined)
  }
  const hasChanged = !isEqual(state, plan.state)
  if (hasChanged) await saveState(context, key, instance.state, body, { state, finalizer: 'keep' })
  return { hasChanged, waitsFor: teardownWaitsFor }
}

/** Deletes the children of a deleted object that the garbage collector will not, without storing anything. */
export async function sweepChildren(
  context: ChildWriting,
  { kind }: ObjectKey,
  body: Body,
  { id, children }: Plan['prune'][number],
): Promise<void> {
  const inventory = { read: async () => children, async write(): Promise<void> {} }
  const error = errorOf(await openChildren(context, kind, body, { id, inventory, signal: context.stopping }).finalize())
  if (error) throw error
}
