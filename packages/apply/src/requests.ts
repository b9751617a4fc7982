// The requests that change one child. Each has a precondition, so that it can only affect the same object that we
// checked to be ours.

import { ApiError, isFailedTest, KeelsonError, type Manifest, type ResourceClient } from '@keelson/contracts'
import { createJsonPatch, guardPatch, type JsonObject, type Metadata } from '@keelson/patch'
import type { DesiredChild } from './desired.ts'
import { managerOf, provenMark } from './marks.ts'
import { contentOf } from './overlay.ts'
import type { Body, ChildResult, Run } from './types.ts'

const MAX_TRIES = 8

/** One declared child during one run, with the client for its kind. */
export interface Target extends DesiredChild {
  readonly run: Run
  readonly api: ResourceClient
}

/** Calls `act` with the object as we last saw it. After a conflict, reads the object from the server and tries again. */
export async function retryOnConflict(
  run: Run,
  api: ResourceClient,
  { name = '', namespace }: { readonly name?: string; readonly namespace?: string },
  seen: Body | undefined,
  act: (live: Body | undefined) => Promise<ChildResult>,
): Promise<ChildResult> {
  let live = seen
  for (let tries = 1; tries <= MAX_TRIES; tries++) {
    try {
      return await act(live)
    } catch (error) {
      if (!(error instanceof ApiError && (error.code === 409 || (live && (error.isNotFound || isFailedTest(error))))))
        throw error
      const wasKnown = live !== undefined
      live = await api.find(name, { namespace, signal: run.signal })
      // The conflict may come from the garbage collector, orphaning the child because its owner is being deleted.
      if (wasKnown || (live && provenMark(run, live))) await run.checkOwner(true)
    }
  }
  throw new KeelsonError('It keeps changing before a write can land.')
}

/**
 * Whether a write can do without a fresh read of the owner, because the garbage collector puts it right if the owner has
 * just been deleted. That holds for a child that gets an owner reference, and either is new or has that reference already.
 * Orphaning removes the reference, so the version guard of an update then fails. A `once` child must not even begin.
 *
 * Only an operator skips the read. The owner that is given to an apply set may be of any age.
 */
export function isCollectable({ run, mark }: Target, live?: Body): boolean {
  const hasReference = !live || live.metadata.ownerReferences?.some(({ uid }) => uid === run.parent) === true
  return run.members !== undefined && mark.owned === true && !mark.once && !mark.dependsOn && hasReference
}

export async function apply(
  { run, api }: Target,
  manifest: DesiredChild['manifest'],
  guard: Metadata,
  { id = run.id, checksOwner = true }: { readonly id?: string; readonly checksOwner?: boolean } = {},
): Promise<Body> {
  if (checksOwner) await run.checkOwner()
  else run.signal?.throwIfAborted()
  const { dryRun } = run
  // A create is never aborted. An aborted request could still land after the owner's cleanup, and leak the child.
  const signal = guard.uid === undefined && !dryRun ? undefined : run.signal
  // The server does not store an empty `generateName`, but records that we own it. No edit can remove what is not there,
  // so our field manager stays on the child even if `kubectl replace` changes all else, and shows that it is ours.
  const trace = id === run.id && { generateName: '' }
  const guarded = { ...manifest, metadata: { ...manifest.metadata, ...trace, ...guard } } as Manifest
  return api.apply(guarded, { fieldManager: managerOf(run, id), force: true, dryRun, signal })
}

/**
 * Creates a child by server-side apply. A plain apply would take over any existing object of that name. With a stale
 * resourceVersion, the apply creates the object if it is absent, and conflicts otherwise.
 *
 * Unless `isFirst`, the child has been deleted, perhaps by the garbage collector on behalf of its owner.
 */
export function create(target: Target, isFirst = false): Promise<Body> {
  return apply(target, target.manifest, { resourceVersion: '1' }, { checksOwner: !(isFirst && isCollectable(target)) })
}

/** Sends a merge patch that applies only to this version of the child. */
export async function patch({ run, api }: Target, live: Body, edits: JsonObject): Promise<Body> {
  await run.checkOwner()
  const { dryRun, signal } = run
  return api.patch(live, guardPatch(edits, live), { fieldManager: managerOf(run, run.id), dryRun, signal })
}

/** Replaces the content of this version of the child, and leaves its metadata and its status. */
export async function putContent(
  { run, api }: Target,
  live: Body,
  content: JsonObject,
  dryRun = run.dryRun,
): Promise<Body> {
  await run.checkOwner()
  const { resourceVersion } = live.metadata
  const operations = createJsonPatch(
    { ...contentOf(live), metadata: { resourceVersion: '' } },
    { ...content, metadata: { resourceVersion } },
  )
  return api.patch(live, operations, { fieldManager: managerOf(run, run.id), dryRun, signal: run.signal })
}

export async function remove(
  run: Run,
  api: ResourceClient,
  live: Body,
  inForeground = false,
): Promise<Body | undefined> {
  await run.checkOwner()
  const { uid, resourceVersion } = live.metadata
  const { dryRun, signal } = run
  // Without a policy, some kinds, such as Jobs, would orphan their own children.
  const propagationPolicy = inForeground ? 'Foreground' : 'Background'
  return api.delete(live, { preconditions: { uid, resourceVersion }, propagationPolicy, dryRun, signal })
}

export const isInvalid = (error: unknown): error is ApiError => error instanceof ApiError && error.code === 422
