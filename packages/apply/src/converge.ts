// Makes one child what it should be. Every write is guarded on the very object that was judged to be ours.

import { ApiError, KeelsonError, type Manifest, type ResourceClient } from '@keelson/contracts'
import { diff, formatPath, valueAt } from '@keelson/diff'
import { guardPatch, type Json, type Metadata } from '@keelson/patch'
import { emptiedBy, ownershipOf, ownsAll } from '@keelson/patch/internal'
import { failed } from './failure.ts'
import { managerOf, markKeyOf, objectionTo, parentLabelOf, provenMark } from './marks.ts'
import type { Body, ChildResult, Run } from './types.ts'
import { type Wanted, withCreateOnly } from './wanted.ts'

const MAX_TRIES = 8

/** `seen` is the member of that name, as far as we know. Rejects with what the server said. */
export function converge(run: Run, wanted: Wanted, seen: Body | undefined): Promise<ChildResult> {
  const api = run.client.resource({ apiVersion: wanted.resource.apiVersion, plural: wanted.resource.plural })
  return untilCurrent(run, api, wanted.ref, seen, (live) =>
    live ? change(run, api, wanted, live) : create(run, api, wanted),
  )
}

/** Acts on what is known of an object, and after a conflict on what the server holds. */
export async function untilCurrent(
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
      // The change may be the garbage collector's, orphaning the child of an owner that is being deleted.
      if (wasKnown || (live && provenMark(run, live))) await run.checkOwner(true)
    }
  }
  throw new KeelsonError('It keeps changing before a write can land.')
}

async function apply(
  run: Run,
  api: ResourceClient,
  manifest: Wanted['manifest'],
  guard: Metadata,
  id = run.id,
): Promise<Body> {
  await run.checkOwner()
  const { dryRun } = run
  // A creation that was broken off could land after its owner's cleanup, and stay for ever. So it is waited for.
  const signal = guard.uid === undefined && !dryRun ? undefined : run.signal
  const guarded = { ...manifest, metadata: { ...manifest.metadata, ...guard } } as Manifest
  return api.apply(guarded, { fieldManager: managerOf(run, id), force: true, dryRun, signal })
}

/** A plain apply would take over whatever has the name. With a stale version it creates if absent, and else conflicts. */
async function create(run: Run, api: ResourceClient, { ref, manifest }: Wanted): Promise<ChildResult> {
  return { ...ref, action: 'created', object: await apply(run, api, manifest, { resourceVersion: '1' }) }
}

async function change(run: Run, api: ResourceClient, wanted: Wanted, live: Body): Promise<ChildResult> {
  const { ref, policy } = wanted
  const isFrozen = policy.createOnly === true
  // Leaving out a field that is still ours would reset it.
  const ownership = ownershipOf(live, managerOf(run, provenMark(run, live)?.set ?? run.id))
  const { ours } = ownership
  const manifest = withCreateOnly(wanted.manifest, policy, (path) =>
    valueAt(
      ours,
      path.map((key) => `f:${key}`),
    )
      ? valueAt(live, path)
      : undefined,
  )
  const { uid, resourceVersion, deletionTimestamp } = live.metadata
  const objection = objectionTo(run, live, policy.adopt === true)
  if (objection) return failed(ref, 'ChildConflict', objection)
  if (deletionTimestamp) return { ...ref, action: 'waiting', object: live }
  if (isMarked(run, wanted, live) && (isFrozen || isIntact(run, wanted, live)))
    return { ...ref, action: 'unchanged', object: live }

  let object: Body
  try {
    object = isFrozen ? await mark(run, api, wanted, live) : await apply(run, api, manifest, { uid, resourceVersion })
  } catch (error) {
    const isRefusedNull = error instanceof ApiError && error.code === 422 && error.message.includes('"null"')
    const removal = isRefusedNull && !run.dryRun ? emptiedBy(manifest, ownership) : undefined
    if (removal)
      return change(run, api, wanted, await api.patch(live, guardPatch(removal, live), { signal: run.signal }))
    if (policy.replace && error instanceof ApiError && error.code === 422 && (await isValidAsNew(run, api, wanted)))
      return replace(run, api, wanted, live)
    throw error
  }
  // A reference that another manager set would outlast our apply, and have a kept child collected.
  if (!run.dryRun && !isMarked(run, wanted, object)) object = await mark(run, api, wanted, object)
  const former = provenMark(run, live)?.set ?? run.id
  if (former !== run.id && !isFrozen && !run.dryRun) {
    // The former field manager gives up its fields, or those that are no longer declared would stay.
    const nothing = {
      apiVersion: object.apiVersion,
      kind: object.kind,
      metadata: { name: ref.name, ...(ref.namespace && { namespace: ref.namespace }) },
    }
    object = await apply(run, api, nothing, { uid }, former)
  }
  if (run.dryRun) return planned(run, wanted, live, object)
  return { ...ref, action: object.metadata.resourceVersion === resourceVersion ? 'unchanged' : 'updated', object }
}

function isMarked({ name, parent, owner }: Run, wanted: Wanted, { metadata }: Body): boolean {
  const isOwned = metadata.ownerReferences?.some(({ uid }) => uid === owner?.metadata?.uid) === true
  const hasMark = metadata.annotations?.[markKeyOf(name)] === JSON.stringify(wanted.mark)
  return hasMark && metadata.labels?.[parentLabelOf(name)] === parent && isOwned === (wanted.mark.owned === true)
}

/** The mark says that this manifest was applied last, so it is enough that nobody has taken a field of it since. */
function isIntact(run: Run, { manifest, policy }: Wanted, live: Body): boolean {
  const {
    apiVersion: _apiVersion,
    kind: _kind,
    metadata: { name: _name, namespace: _namespace, ...metadata },
    ...content
  } = withCreateOnly(manifest, policy, () => undefined)
  return ownsAll({ ...content, metadata }, live as unknown as Json, ownershipOf(live, managerOf(run, run.id)))
}

/** Sets the label, the annotation and the owner reference, and leaves the content alone. */
async function mark(run: Run, api: ResourceClient, wanted: Wanted, live: Body): Promise<Body> {
  await run.checkOwner()
  const { name, parent, owner, dryRun, signal } = run
  const isOurs = ({ uid }: { uid: string }): boolean => uid === owner?.metadata?.uid
  const declared = (wanted.manifest.metadata as Metadata).ownerReferences ?? []
  const metadata = {
    resourceVersion: live.metadata.resourceVersion,
    labels: { [parentLabelOf(name)]: parent },
    annotations: { [markKeyOf(name)]: JSON.stringify(wanted.mark) },
    ownerReferences: [
      ...(live.metadata.ownerReferences ?? []).filter((reference) => !isOurs(reference)),
      ...declared.filter(isOurs),
    ],
  }
  return api.patch(live, { metadata }, { fieldManager: managerOf(run, run.id), dryRun, signal })
}

/** The server validates a new object before it finds the name taken. So a mere mistake never costs the old object. */
async function isValidAsNew({ signal }: Run, api: ResourceClient, { manifest }: Wanted): Promise<boolean> {
  try {
    await api.create(manifest as Manifest, { dryRun: true, signal })
    return true
  } catch (error) {
    if (error instanceof ApiError && error.isAlreadyExists) return true
    throw error
  }
}

async function replace(run: Run, api: ResourceClient, wanted: Wanted, live: Body): Promise<ChildResult> {
  const left = await remove(run, api, live)
  if (run.dryRun) return { ...wanted.ref, action: 'replaced', object: live }
  if (left?.metadata.finalizers?.length || left?.metadata.deletionGracePeriodSeconds)
    return { ...wanted.ref, action: 'waiting', object: left }
  return { ...(await create(run, api, wanted)), action: 'replaced' }
}

export async function remove(run: Run, api: ResourceClient, live: Body): Promise<Body | undefined> {
  await run.checkOwner()
  const { uid, resourceVersion } = live.metadata
  const { dryRun, signal } = run
  // Some kinds, such as Jobs, would otherwise orphan their own children.
  return api.delete(live, { preconditions: { uid, resourceVersion }, propagationPolicy: 'Background', dryRun, signal })
}

function planned({ name }: Run, { ref }: Wanted, live: Body, object: Body): ChildResult {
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
