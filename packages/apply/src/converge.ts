// Decides what one declared child needs: nothing, its creation, an update in place, or its replacement.

import type { Undone } from '@keelson/contracts'
import { diff, formatPath, valueAt } from '@keelson/diff'
import type { Json } from '@keelson/patch'
import {
  containsAll,
  entriesOf,
  formatField,
  lastWriterOf,
  leavesOf,
  ownershipOf,
  undeclaredIn,
  unownedIn,
} from '@keelson/patch/internal'
import { conflictWith } from './claims.ts'
import { hasCreateOnlyBelow, withLiveCreateOnly } from './create-only.ts'
import type { DesiredChild } from './desired.ts'
import { failed } from './failure.ts'
import { kindOf } from './kinds.ts'
import { describe, isMarked, managerOf, markKeyOf, provenMark } from './marks.ts'
import { contentOf } from './overlay.ts'
import { replace } from './replace.ts'
import { create, isInvalid, retryOnConflict, type Target } from './requests.ts'
import type { Body, ChildResult, Run } from './types.ts'
import { patchMarks, update } from './update.ts'

/**
 * Brings one child to its desired state. `seen` is the existing child of that name, if we know of one. Rejects with the
 * API server's error.
 */
export async function converge(run: Run, desired: DesiredChild, seen: Body | undefined): Promise<ChildResult> {
  const api = run.client.resource({ apiVersion: desired.resource.apiVersion, plural: desired.resource.plural })
  const target = { ...desired, run, api }
  const result = await retryOnConflict(run, api, desired.ref, seen, (live) =>
    live ? change(target, live) : createMissing(target),
  )
  if (run.dryRun || !result.object || result.action === 'waiting') return result
  run.history.noteApplied(desired, result.object)
  if (result.action !== 'unchanged') run.referee?.noteRepair(describe(desired.ref))
  return result
}

const DELETED: Undone = { field: undefined, manager: undefined, isAddition: false }

async function createMissing(target: Target): Promise<ChildResult> {
  const { run, ref, mark } = target
  // A `once` child that has vanished was not undone: its own time to live has ended.
  const undone = run.history.wasApplied(target) && !mark.once ? [DELETED] : []
  if (run.referee?.judge(describe(ref), undone) === 'wait') return { ...ref, action: 'waiting' }
  return { ...ref, action: 'created', object: await create(target) }
}

async function change(target: Target, live: Body): Promise<ChildResult> {
  const { run, ref, policy, mark } = target
  const conflict = conflictWith(run, live, policy.adopt === true)
  if (conflict) return failed(ref, 'ChildConflict', conflict)
  if (live.metadata.deletionTimestamp) return { ...ref, action: 'waiting', object: live }

  const ownership = ownershipOf(live, managerOf(run, provenMark(run, live)?.set ?? run.id))
  const manifest = withLiveCreateOnly(target.manifest, policy, live, ownership)
  const hasMarks = isMarked(run, mark, live)
  // If the declaration is the one that was applied last, any difference is another writer's doing.
  const undone = hasMarks || run.history.wasApplied(target) ? undoneIn(target, manifest, live, hasMarks) : []
  if (hasMarks && undone.length === 0) return { ...ref, action: 'unchanged', object: live }
  const verdict = run.referee?.judge(describe(ref), undone) ?? 'repair'
  if (verdict !== 'repair') return { ...ref, action: verdict === 'wait' ? 'waiting' : 'unchanged', object: live }

  let object: Body
  try {
    object = policy.createOnly === true ? await patchMarks(target, live) : await update(target, manifest, live)
  } catch (error) {
    if (policy.replace && isInvalid(error)) return replace(target, live)
    throw error
  }
  if (run.dryRun) return planned(target, live, object, leavesOf(undeclaredIn(ownership.ours, manifest)))
  return {
    ...ref,
    action: object.metadata.resourceVersion === live.metadata.resourceVersion ? 'unchanged' : 'updated',
    object,
  }
}

/** In these groups an addition grants access, so it is never left alone. */
const GRANTS = /^(rbac\.authorization\.k8s\.io\/|networking\.k8s\.io\/NetworkPolicy$)/

/**
 * Lists the declared fields that our field manager no longer owns. Changing or removing a field takes it from its
 * manager, so no values need comparing, which the server's defaults and normalisation would make unreliable.
 */
function undoneIn(
  { run, ref, policy }: Target,
  manifest: DesiredChild['manifest'],
  live: Body,
  hasMarks: boolean,
): Undone[] {
  const manager = managerOf(run, run.id)
  const { name: _name, namespace: _namespace, ...metadata } = manifest.metadata
  const lost =
    policy.createOnly === true
      ? []
      : unownedIn({ ...contentOf(manifest), metadata }, live as unknown as Json, ownershipOf(live, manager))
  const undone = lost.flatMap(({ keys, applied, found }): Undone[] => {
    // Whoever changes a create-only field in an atomic list takes the whole list, which is no drift.
    const isIntact = containsAll(found, applied)
    if (isIntact && containsAll(applied, found) && hasCreateOnlyBelow(manifest, policy, keys)) return []
    const writer = lastWriterOf(live, keys, (other) => other === manager)
    return [
      { field: formatField(keys), manager: writer, isAddition: isIntact && hasMarks && !GRANTS.test(kindOf(ref)) },
    ]
  })
  return hasMarks || undone.length > 0 ? undone : [{ ...DELETED, field: 'metadata' }]
}

/** `dropped` are the fields that we no longer declare. A dry run keeps those that another manager shares with us. */
function planned({ run, ref }: Target, live: Body, object: Body, dropped: readonly string[][]): ChildResult {
  const comparable = ({
    metadata: { labels, annotations, ownerReferences, finalizers },
    ...content
  }: Body): object => ({
    ...content,
    metadata: { labels, annotations: { ...annotations, [markKeyOf(run.name)]: null }, ownerReferences, finalizers },
  })
  const changes = diff(comparable(live), comparable(object)).map(({ path }) => formatPath(path))
  const shared = entriesOf(live).filter(({ operation, subresource }) => operation === 'Update' && !subresource)
  for (const keys of dropped) {
    const isShared = shared.some(({ fieldsV1 }) => valueAt(fieldsV1, keys))
    if (isShared && !changes.some((path) => formatField(keys).startsWith(path))) changes.push(formatField(keys))
  }
  return { ...ref, action: changes.length > 0 ? 'updated' : 'unchanged', object, changes }
}
