// Creates or updates one child to match its manifest. Every write has a precondition, so that it can only affect the
// same object that we checked to be ours.

import { ApiError, KeelsonError, type Manifest, type ResourceClient } from '@keelson/contracts'
import { diff, formatPath, valueAt } from '@keelson/diff'
import { guardPatch, type Json, type Metadata } from '@keelson/patch'
import { emptiedBy, ownershipOf, ownsAll } from '@keelson/patch/internal'
import { type DesiredChild, withCreateOnly } from './desired.ts'
import { failed } from './failure.ts'
import { managerOf, markKeyOf, conflictWith, parentLabelOf, provenMark } from './marks.ts'
import type { Body, ChildResult, Run } from './types.ts'

const MAX_TRIES = 8

/**
 * Brings one child to its desired state. `seen` is the existing child of that name, if we know of one. Rejects with the
 * API server's error.
 */
export function converge(run: Run, desired: DesiredChild, seen: Body | undefined): Promise<ChildResult> {
  const api = run.client.resource({ apiVersion: desired.resource.apiVersion, plural: desired.resource.plural })
  return retryOnConflict(run, api, desired.ref, seen, (live) =>
    live ? change(run, api, desired, live) : create(run, api, desired),
  )
}

/**
 * Calls `act` with the object as we last saw it. After a conflict, reads the object from the server and tries again.
 */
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
      if (!(error instanceof ApiError && (error.code === 409 || (live && error.isNotFound)))) throw error
      const wasKnown = live !== undefined
      live = await api.find(name, { namespace, signal: run.signal })
      // The conflict may come from the garbage collector, orphaning the child because its owner is being deleted.
      if (wasKnown || (live && provenMark(run, live))) await run.checkOwner(true)
    }
  }
  throw new KeelsonError('It keeps changing before a write can land.')
}

async function apply(
  run: Run,
  api: ResourceClient,
  manifest: DesiredChild['manifest'],
  guard: Metadata,
  id = run.id,
): Promise<Body> {
  await run.checkOwner()
  const { dryRun } = run
  // A create is never aborted. An aborted request could still land after the owner's cleanup, and leak the child.
  const signal = guard.uid === undefined && !dryRun ? undefined : run.signal
  const guarded = { ...manifest, metadata: { ...manifest.metadata, ...guard } } as Manifest
  return api.apply(guarded, { fieldManager: managerOf(run, id), force: true, dryRun, signal })
}

/**
 * Creates a child by server-side apply. A plain apply would take over any existing object of that name. With a stale
 * resourceVersion, the apply creates the object if it is absent, and conflicts otherwise.
 */
async function create(run: Run, api: ResourceClient, { ref, manifest }: DesiredChild): Promise<ChildResult> {
  return { ...ref, action: 'created', object: await apply(run, api, manifest, { resourceVersion: '1' }) }
}

async function change(run: Run, api: ResourceClient, desired: DesiredChild, live: Body): Promise<ChildResult> {
  const { ref, policy } = desired
  const isCreateOnly = policy.createOnly === true
  // A create-only field that we still own is applied with its live value, because leaving it out would reset it.
  const ownership = ownershipOf(live, managerOf(run, provenMark(run, live)?.set ?? run.id))
  const { ours } = ownership
  const manifest = withCreateOnly(desired.manifest, policy, (path) =>
    valueAt(
      ours,
      path.map((key) => `f:${key}`),
    )
      ? valueAt(live, path)
      : undefined,
  )
  const { uid, resourceVersion, deletionTimestamp } = live.metadata
  const conflict = conflictWith(run, live, policy.adopt === true)
  if (conflict) return failed(ref, 'ChildConflict', conflict)
  if (deletionTimestamp) return { ...ref, action: 'waiting', object: live }
  if (isMarked(run, desired, live) && (isCreateOnly || ownsAllFields(run, desired, live)))
    return { ...ref, action: 'unchanged', object: live }

  let object: Body
  try {
    object = isCreateOnly
      ? await mark(run, api, desired, live)
      : await apply(run, api, manifest, { uid, resourceVersion })
  } catch (error) {
    const isRefusedNull = error instanceof ApiError && error.code === 422 && error.message.includes('"null"')
    const removal = isRefusedNull && !run.dryRun ? emptiedBy(manifest, ownership) : undefined
    if (removal)
      return change(run, api, desired, await api.patch(live, guardPatch(removal, live), { signal: run.signal }))
    if (policy.replace && error instanceof ApiError && error.code === 422 && (await isValidAsNew(run, api, desired)))
      return replace(run, api, desired, live)
    throw error
  }
  // An owner reference that another field manager set survives our apply. It must be removed by a patch, or the garbage
  // collector would delete a child that has the `keep` policy.
  if (!run.dryRun && !isMarked(run, desired, object)) object = await mark(run, api, desired, object)
  const former = provenMark(run, live)?.set ?? run.id
  if (former !== run.id && !isCreateOnly && !run.dryRun) {
    // The child came from a set with another id. Apply an empty manifest as that set's field manager, so that it gives
    // up its fields. Otherwise the fields that are no longer declared would stay.
    const emptyManifest = {
      apiVersion: object.apiVersion,
      kind: object.kind,
      metadata: { name: ref.name, ...(ref.namespace && { namespace: ref.namespace }) },
    }
    object = await apply(run, api, emptyManifest, { uid }, former)
  }
  if (run.dryRun) return planned(run, desired, live, object)
  return { ...ref, action: object.metadata.resourceVersion === resourceVersion ? 'unchanged' : 'updated', object }
}

function isMarked({ name, parent, owner }: Run, desired: DesiredChild, { metadata }: Body): boolean {
  const isOwned = metadata.ownerReferences?.some(({ uid }) => uid === owner?.metadata?.uid) === true
  const hasMark = metadata.annotations?.[markKeyOf(name)] === JSON.stringify(desired.mark)
  return hasMark && metadata.labels?.[parentLabelOf(name)] === parent && isOwned === (desired.mark.owned === true)
}

/**
 * Whether our field manager still owns every field of the manifest. The caller has checked by the mark that this
 * manifest was the last one applied, so the child can have drifted only if someone has taken over or removed a field.
 */
function ownsAllFields(run: Run, { manifest, policy }: DesiredChild, live: Body): boolean {
  const {
    apiVersion: _apiVersion,
    kind: _kind,
    metadata: { name: _name, namespace: _namespace, ...metadata },
    ...content
  } = withCreateOnly(manifest, policy, () => undefined)
  return ownsAll({ ...content, metadata }, live as unknown as Json, ownershipOf(live, managerOf(run, run.id)))
}

/** Patches the parent label, the mark annotation and the owner reference, and leaves the child's content alone. */
async function mark(run: Run, api: ResourceClient, desired: DesiredChild, live: Body): Promise<Body> {
  await run.checkOwner()
  const { name, parent, owner, dryRun, signal } = run
  const isOurs = ({ uid }: { uid: string }): boolean => uid === owner?.metadata?.uid
  const declared = (desired.manifest.metadata as Metadata).ownerReferences ?? []
  const metadata = {
    resourceVersion: live.metadata.resourceVersion,
    labels: { [parentLabelOf(name)]: parent },
    annotations: { [markKeyOf(name)]: JSON.stringify(desired.mark) },
    ownerReferences: [
      ...(live.metadata.ownerReferences ?? []).filter((reference) => !isOurs(reference)),
      ...declared.filter(isOurs),
    ],
  }
  return api.patch(live, { metadata }, { fieldManager: managerOf(run, run.id), dryRun, signal })
}

/**
 * Checks with a dry run that the manifest is valid as a new object, so that a mistake in it never gets the old object
 * deleted. The server validates before it checks the name, so AlreadyExists means that the manifest is valid.
 */
async function isValidAsNew({ signal }: Run, api: ResourceClient, { manifest }: DesiredChild): Promise<boolean> {
  try {
    await api.create(manifest as Manifest, { dryRun: true, signal })
    return true
  } catch (error) {
    if (error instanceof ApiError && error.isAlreadyExists) return true
    throw error
  }
}

async function replace(run: Run, api: ResourceClient, desired: DesiredChild, live: Body): Promise<ChildResult> {
  const left = await remove(run, api, live)
  if (run.dryRun) return { ...desired.ref, action: 'replaced', object: live }
  if (left?.metadata.finalizers?.length || left?.metadata.deletionGracePeriodSeconds)
    return { ...desired.ref, action: 'waiting', object: left }
  return { ...(await create(run, api, desired)), action: 'replaced' }
}

export async function remove(run: Run, api: ResourceClient, live: Body): Promise<Body | undefined> {
  await run.checkOwner()
  const { uid, resourceVersion } = live.metadata
  const { dryRun, signal } = run
  // Without background propagation, some kinds, such as Jobs, would orphan their own children.
  return api.delete(live, { preconditions: { uid, resourceVersion }, propagationPolicy: 'Background', dryRun, signal })
}

function planned({ name }: Run, { ref }: DesiredChild, live: Body, object: Body): ChildResult {
  const comparable = ({
    metadata: { labels, annotations, ownerReferences, finalizers },
    ...content
  }: Body): object => ({
    ...content,
    metadata: { labels, annotations: { ...annotations, [markKeyOf(name)]: null }, ownerReferences, finalizers },
  })
  const changes = diff(comparable(live), comparable(object)).map(({ path }) => formatPath(path))
  return { ...ref, action: changes.length > 0 ? 'updated' : 'unchanged', object, changes }
}
