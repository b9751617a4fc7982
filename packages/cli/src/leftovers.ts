// Finds the finalizers, stored state and webhook configurations that an operator has left in a cluster. Each result
// comes with a function that removes it.

import { finalizerOf, overridesOf } from '@keelson/causation'
import { ApiError, type ApiResource, type Client, DiscoveryError, KeelsonError } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import { ADMISSION_KINDS } from '@keelson/operator'
import { findUnkept, guardPatch, type JsonObject, type KubeObject, splitPatch } from '@keelson/patch'
import { isStateAnnotation, MARKER, STATUS_MEMBER } from '@keelson/progress'
import { labelOf } from './cluster.ts'

interface Leftover {
  readonly text: string
  /** Undefined if the object must stay as it is. `text` then says why. */
  readonly remove: (() => Promise<unknown>) | undefined
}

/** What a release does to one object. */
export interface Release {
  readonly what: readonly string[]
  readonly patch: JsonObject
  readonly losses?: readonly string[]
  readonly refusal?: string
}

/** Who is released, and what takes its place on each object. */
export interface Releasing {
  readonly operator: string
  readonly successor?: { releaseOf(resource: ApiResource, body: KubeObject, removal: Release): Release } | undefined
}

export async function configurationsOf(client: Client, operator: string): Promise<Leftover[]> {
  const leftovers: Leftover[] = []
  for (const kind of Object.values(ADMISSION_KINDS)) {
    const api = client.resource({ group: 'admissionregistration.k8s.io', kind })
    const items = await api.list().then(
      (list) => list.items,
      () => [],
    )
    for (const body of items.filter(({ metadata }) => metadata.annotations?.[`${operator}/installation`]))
      leftovers.push({
        text: `${labelOf(body)}: all of it`,
        remove: () => api.delete(body, { preconditions: { uid: body.metadata.uid }, ignoreNotFound: true }),
      })
  }
  return leftovers
}

/** Returns what the operator has left on an object, and the merge patch that removes it. */
function leftoversOn(operator: string, body: KubeObject): Release {
  const { annotations = {}, finalizers = [] } = body.metadata
  const isState = (key: string): boolean => isStateAnnotation(key) && key.startsWith(`${operator}/keelson-state.`)
  const keys = Object.keys(annotations).filter(
    (key) => isState(key) || (key === `${operator}/${MARKER.name}` && annotations[key] === MARKER.value),
  )
  const hasFinalizer = finalizers.includes(finalizerOf(operator))
  const isInStatus = valueAt(body, ['status', STATUS_MEMBER, operator]) !== undefined
  const metadata = {
    ...(keys.length > 0 && { annotations: Object.fromEntries(keys.map((key) => [key, null])) }),
    ...(hasFinalizer && { finalizers: finalizers.filter((name) => name !== finalizerOf(operator)) }),
  }
  return {
    what: [hasFinalizer ? 'finalizer' : [], keys.some(isState) || isInStatus ? 'state' : []].flat(),
    patch: {
      ...(Object.keys(metadata).length > 0 && { metadata }),
      ...(isInStatus && { status: { [STATUS_MEMBER]: { [operator]: null } } }),
    },
  }
}

async function search(
  client: Client,
  { operator, successor }: Releasing,
  resource: ApiResource,
  namespace: string | undefined,
): Promise<Leftover[]> {
  const api = client.resource({ apiVersion: resource.apiVersion, plural: resource.plural })
  const statusSubresource = resource.subresources.includes('status')

  const releaseOf = (body: KubeObject): Release =>
    successor?.releaseOf(resource, body, leftoversOn(operator, body)) ?? leftoversOn(operator, body)

  async function remove({ name, namespace: home, uid }: KubeObject['metadata'], tries = 5): Promise<void> {
    try {
      let live = await api.find(name, { namespace: home })
      if (live?.metadata.uid !== uid) return
      const { patch, refusal } = releaseOf(live)
      if (refusal) throw new KeelsonError(`${labelOf(live)} stays as it is, because ${refusal}.`)
      // Our state in the status goes as late as it can, because a retry needs it. But a deleted object may disappear as
      // soon as its finalizer is removed.
      const parts = splitPatch(patch, { statusSubresource })
      const isStateInStatus =
        valueAt(live, ['status', STATUS_MEMBER, operator]) !== undefined && !live.metadata.deletionTimestamp
      for (const part of isStateInStatus ? (['object', 'status'] as const) : (['status', 'object'] as const)) {
        if (!parts[part]) continue
        live = await (part === 'status' ? api.subresource('status') : api).patch(live, guardPatch(parts[part], live))
        // Kopf would create an object again whose records the CRD has pruned.
        if (part === 'status' && findUnkept(parts.status, live).length > 0 && successor)
          throw new KeelsonError(
            `The server does not keep Kopf's records in the status of ${labelOf(live)}. Put back Kopf's CRD.`,
          )
      }
    } catch (error) {
      if (!(error instanceof ApiError && (error.isConflict || error.isNotFound)) || tries === 1) throw error
      await remove({ name, namespace: home, uid, resourceVersion: '' }, tries - 1)
    }
  }

  const leftovers: Leftover[] = []
  // Only a custom resource can hold state in its status, so the metadata is enough for kinds in the other groups.
  for await (const body of api.iterate({ namespace, metadataOnly: !resource.group.includes('.') })) {
    const { metadata } = body
    const label = labelOf({ kind: resource.kind, metadata })
    // Kopf's records are made from the whole object.
    const needsWhole = successor && !resource.group.includes('.') && leftoversOn(operator, body).what.length > 0
    const whole = needsWhole ? await api.find(body) : body
    if (!whole) continue
    const { what, losses = [], refusal } = releaseOf(whole)
    if (refusal) leftovers.push({ text: `${label} stays as it is, because ${refusal}.`, remove: undefined })
    const deletionNote =
      metadata.deletionTimestamp &&
      what.includes('finalizer') &&
      (!successor || overridesOf(body, operator).skipsCleanup)
        ? ' (it is being deleted, and goes without its cleanup)'
        : ''
    if (what.length > 0)
      leftovers.push({
        text: [`${label}: ${what.join(' and ')}${deletionNote}`, ...losses]
          .join('. Not restored: ')
          .replaceAll('.. ', '. '),
        remove: () => remove(metadata),
      })
  }
  return leftovers
}

/**
 * Searches a kind in the given version, and falls back to its other versions. Once the conversion webhook is gone, an
 * object can be read only in the version that it is stored in. A kind that has been removed meanwhile has no leftovers.
 */
export async function searchAnyVersion(
  client: Client,
  releasing: Releasing,
  resource: ApiResource,
  namespace: string | undefined,
): Promise<Leftover[]> {
  const { group, plural } = resource
  const versions = await client.discovery.search({ group, plural }, { allVersions: true })
  const failures: unknown[] = []
  for (const served of [resource, ...versions.filter(({ version }) => version !== resource.version)]) {
    try {
      return await search(client, releasing, served, namespace)
    } catch (error) {
      const isRemoved =
        error instanceof DiscoveryError ? error.reason === 'unknown' : error instanceof ApiError && error.isNotFound
      if (!isRemoved) failures.push(error)
    }
  }
  if (failures.length > 0) throw failures[0]
  return []
}
