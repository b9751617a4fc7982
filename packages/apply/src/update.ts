// Changes an existing child in place, whatever other field managers have done to it.

import { ApiError } from '@keelson/contracts'
import { diff, formatPath, isEqual } from '@keelson/diff'
import { type JsonObject, type Metadata, toJson } from '@keelson/patch'
import {
  emptiedBy,
  entriesOf,
  type Ownership,
  ownershipOf,
  undeclaredIn,
  withoutDropped,
} from '@keelson/patch/internal'
import { hasStaleOwner, namesOwner } from './claims.ts'
import type { DesiredChild } from './desired.ts'
import { failureText } from './failure.ts'
import { describe, isMarked, managerOf, markKeyOf, parentLabelOf, provenMark } from './marks.ts'
import { type Judge, objectionsIn, removeObstacles } from './obstacles.ts'
import { contentOf, overlay } from './overlay.ts'
import { isAboutImmutability } from './refusals.ts'
import { refusalAsNew } from './replace.ts'
import { apply, isCollectable, isInvalid, patch, putContent, type Target } from './requests.ts'
import type { Body } from './types.ts'

type Manifest = DesiredChild['manifest']

/** Returns the child as it then is. Rejects with the server's refusal if the change cannot be made in place. */
export async function update(target: Target, manifest: Manifest, start: Body): Promise<Body> {
  const { run } = target
  const former = provenMark(run, start)?.set ?? run.id
  let live = await takeOverFields(target, manifest, start, former)
  // An object can have only one controller, so the reference to an earlier owner must go before ours is applied.
  if (hasStaleOwner(run, live)) live = await patchMarks(target, live)
  for (let clearings = 0; ; clearings++) {
    const { uid, resourceVersion } = live.metadata
    try {
      live = await apply(target, manifest, { uid, resourceVersion }, { checksOwner: !isCollectable(target, live) })
      break
    } catch (error) {
      const ownership = ownershipOf(live, managerOf(run, former))
      const cleared =
        isInvalid(error) && clearings < 2 ? await clearTheWay(target, manifest, live, ownership, error) : undefined
      if (!cleared) throw error
      live = cleared
      if (run.dryRun) break
    }
  }
  if (run.dryRun) return live

  // An owner reference that another field manager set survives our apply. It must be removed by a patch, or the garbage
  // collector would delete a child that has the `keep` policy.
  if (!isMarked(run, target.mark, live)) live = await patchMarks(target, live)
  if (former === run.id) return live
  // The child came from a set with another id. An empty manifest makes that set's field manager give up its fields, or
  // the fields that are no longer declared would stay.
  const { name, namespace, uid } = live.metadata
  const empty = { apiVersion: live.apiVersion, kind: live.kind, metadata: { name, ...(namespace && { namespace }) } }
  return apply(target, empty, { uid }, { id: former })
}

/**
 * An apply removes a field that is no longer declared only if nobody else owns it. But whoever wrote the same value
 * before us still does: the tool that made an adopted child, a restore, or `kubectl replace`. This ends such shared
 * ownership. A manager that applies the field while the child is ours keeps it, since that is how a field is handed over.
 */
async function takeOverFields(target: Target, manifest: Manifest, live: Body, former: string): Promise<Body> {
  const { run } = target
  const own = managerOf(run, former)
  const { ours } = ownershipOf(live, own)
  const isAdoption = !provenMark(run, live)
  const before = entriesOf(live)
  const after = before.flatMap((entry) => {
    const { manager, operation, subresource, fieldsV1: fields } = entry
    // The subresources are where autoscalers and controllers write.
    if (subresource || !fields || (operation === 'Apply' && (manager === own || !isAdoption))) return entry
    const fieldsV1 =
      operation === 'Apply' ? undeclaredIn(fields, manifest) : withoutDropped(fields, ours ?? {}, manifest)
    return fieldsV1 ? { ...entry, fieldsV1 } : []
  })
  if (run.dryRun || isEqual(after, before)) return live
  // The server reads an empty list as no change, and a list with one empty entry as no managers.
  return patch(target, live, toJson({ metadata: { managedFields: after.length > 0 ? after : [{}] } }) as JsonObject)
}

/** Makes the edit after which a refused apply will be accepted. Returns undefined if there is none. */
async function clearTheWay(
  target: Target,
  manifest: Manifest,
  live: Body,
  ownership: Ownership,
  refusal: ApiError,
): Promise<Body | undefined> {
  const emptying = refusal.message.includes('"null"') ? emptiedBy(manifest, ownership) : undefined
  if (emptying) return patch(target, live, emptying)
  if (isAboutImmutability(refusal)) return undefined
  // If the server has the same objection to the manifest alone, then nobody else's field is to blame.
  const asNew = await refusalAsNew(target, live)
  if (isInvalid(asNew) && objectionsIn(asNew).some((one) => objectionsIn(refusal).includes(one))) return undefined

  const judge: Judge = (guess) =>
    putContent(target, live, guess, true).then(
      () => [],
      (error: unknown) =>
        error instanceof ApiError && (error.isInvalid || error.isForbidden)
          ? objectionsIn(error)
          : Promise.reject(error as Error),
    )
  const predicted = overlay(manifest, live, ownership)
  let content = await removeObstacles(predicted, judge)
  if (isEqual(content, contentOf(live))) content = undefined
  // A replacement would lose everyone else's fields too, so dropping them all in place is the lesser harm.
  if (!content && target.policy.replace && (await judge(contentOf(manifest))).length === 0)
    content = contentOf(manifest)
  // The obstacles go in the same write that brings our fields, because the object may be invalid with neither.
  const cleared = content && (await putContent(target, live, content))
  const removed =
    cleared && !target.run.dryRun ? diff(predicted.merged, content).map(({ path }) => formatPath(path)) : []
  if (removed.length > 0)
    target.run.warn?.(
      'FieldsRemoved',
      `Removed what another writer or a default had put in ${removed.join(', ')} of ${describe(target.ref)}. The server refused the declaration beside it: ${failureText(refusal)}`,
    )
  return cleared
}

/** Patches the parent label, the mark annotation and the owner reference, and leaves the child's content alone. */
export function patchMarks(target: Target, live: Body): Promise<Body> {
  const { run, manifest, mark } = target
  const declared = (manifest.metadata as Metadata).ownerReferences ?? []
  const metadata = {
    labels: { [parentLabelOf(run.name)]: run.parent },
    annotations: { [markKeyOf(run.name)]: JSON.stringify(mark) },
    ownerReferences: [
      ...(live.metadata.ownerReferences ?? []).filter((reference) => !namesOwner(run, live, reference)),
      ...declared.filter((reference) => namesOwner(run, live, reference)),
    ],
  }
  return patch(target, live, toJson({ metadata }) as JsonObject)
}
