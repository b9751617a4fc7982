// Decides what one declared child needs: nothing, its creation, an update in place, or its replacement.

import { diff, formatPath, valueAt } from '@keelson/diff'
import { entriesOf, formatField, leavesOf, ownershipOf, undeclaredIn } from '@keelson/patch/internal'
import { apiFor } from './apis.ts'
import { conflictWith } from './claims.ts'
import { withLiveCreateOnly } from './create-only.ts'
import type { DesiredChild } from './desired.ts'
import { changedInPlace, DELETED, undoneIn } from './drift.ts'
import { failed, failureText } from './failure.ts'
import { describe, isMarked, managerOf, markKeyOf, provenMark } from './marks.ts'
import { expires } from './once.ts'
import { reasonNotToReplace } from './refusals.ts'
import { replace } from './replace.ts'
import { create, isInvalid, retryOnConflict, type Target } from './requests.ts'
import type { Body, ChildResult, Run } from './types.ts'
import { patchMarks, update } from './update.ts'

/**
 * Brings one child to its desired state. `seen` is the existing child of that name, if we know of one. Rejects with the
 * API server's error.
 */
export async function converge(run: Run, desired: DesiredChild, seen: Body | undefined): Promise<ChildResult> {
  const api = apiFor(run.client, desired.resource)
  const target = { ...desired, run, api }
  const result = await retryOnConflict(run, api, desired.ref, seen, (live) =>
    live ? change(target, live) : createMissing(target),
  )
  if (run.dryRun || !result.object || result.action === 'waiting') return result
  run.history.noteApplied(desired, result.object)
  if (result.action !== 'unchanged') run.referee?.noteRepair(describe(desired.ref))
  return result
}

async function createMissing(target: Target): Promise<ChildResult> {
  const { run, api, ref, mark, manifest } = target
  // A child that runs once, or has a time to live, is meant to vanish.
  const wasUndone = run.history.wasApplied(target) && !mark.once && !expires(manifest)
  // A child that has lost its label is missing from the listing, but has not been deleted.
  const unlabelled = wasUndone ? await api.find(ref.name, { namespace: ref.namespace, signal: run.signal }) : undefined
  if (unlabelled) return change(target, unlabelled)
  if (run.referee?.judge(describe(ref), wasUndone ? [DELETED] : []) === 'wait') return { ...ref, action: 'waiting' }
  return { ...ref, action: 'created', object: await create(target, !run.history.hadChildAt(ref)) }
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
    if (!policy.replace || !isInvalid(error)) throw error
    const reason = reasonNotToReplace(error, changedInPlace(manifest, live, ownership))
    if (!reason) return replace(target, live)
    return failed(
      ref,
      'ChildInvalid',
      `${failureText(error).replace(/\.$/, '')}. It is not replaced, because ${reason}`,
    )
  }
  if (run.dryRun) return planned(target, live, object, leavesOf(undeclaredIn(ownership.ours, manifest)))
  return {
    ...ref,
    action: object.metadata.resourceVersion === live.metadata.resourceVersion ? 'unchanged' : 'updated',
    object,
  }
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
