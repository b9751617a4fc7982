// Finds the finalizers, stored state and webhook configurations that an operator has left in a cluster. Each result
// comes with a function that removes it.

import { finalizerOf } from '@keelson/causation'
import { ApiError, type ApiResource, type Client } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import { type JsonObject, type KubeObject, splitPatch } from '@keelson/patch'
import { isStateAnnotation, MARKER, STATUS_MEMBER } from '@keelson/progress'
import { labelOf } from './cluster.ts'
import { ADMISSION_KINDS } from './manifests/needs.ts'

interface Leftover {
  readonly text: string
  readonly remove: () => Promise<unknown>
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
function leftoversOn(operator: string, body: KubeObject): { what: string[]; patch: JsonObject } {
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
  operator: string,
  resource: ApiResource,
  namespace: string | undefined,
): Promise<Leftover[]> {
  const api = client.resource({ apiVersion: resource.apiVersion, plural: resource.plural })
  const statusSubresource = resource.subresources.includes('status')

  async function remove({ name, namespace: home, uid }: KubeObject['metadata'], tries = 5): Promise<void> {
    try {
      // Patch the status first, because a deleted object may disappear as soon as its finalizer is removed.
      for (const part of ['status', 'object'] as const) {
        const live = await api.find(name, { namespace: home })
        const patch =
          live?.metadata.uid === uid && splitPatch(leftoversOn(operator, live).patch, { statusSubresource })[part]
        if (!patch) continue
        const metadata = {
          ...(patch.metadata as JsonObject | undefined),
          resourceVersion: live.metadata.resourceVersion,
        }
        await (part === 'status' ? api.subresource('status') : api).patch(live, { ...patch, metadata })
      }
    } catch (error) {
      if (!(error instanceof ApiError && (error.isConflict || error.isNotFound)) || tries === 1) throw error
      await remove({ name, namespace: home, uid, resourceVersion: '' }, tries - 1)
    }
  }

  const leftovers: Leftover[] = []
  // Only a custom resource can hold state in its status, so the metadata is enough for kinds in the other groups.
  for await (const body of api.iterate({ namespace, metadataOnly: !resource.group.includes('.') })) {
    const { what } = leftoversOn(operator, body)
    const { metadata } = body
    const deletionNote =
      metadata.deletionTimestamp && what.includes('finalizer')
        ? ' (it is being deleted, and goes without its cleanup)'
        : ''
    if (what.length > 0)
      leftovers.push({
        text: `${labelOf({ kind: resource.kind, metadata })}: ${what.join(' and ')}${deletionNote}`,
        remove: () => remove(metadata),
      })
  }
  return leftovers
}

/**
 * Searches a kind in the given version, and falls back to its other versions. Once the conversion webhook is gone, an
 * object can be read only in the version that it is stored in.
 */
export async function searchAnyVersion(
  client: Client,
  operator: string,
  resource: ApiResource,
  namespace: string | undefined,
): Promise<Leftover[]> {
  try {
    return await search(client, operator, resource, namespace)
  } catch (error) {
    const { group, plural, version } = resource
    for (const other of await client.discovery.search({ group, plural }, { allVersions: true })) {
      const leftovers =
        other.version !== version && (await search(client, operator, other, namespace).catch(() => undefined))
      if (leftovers) return leftovers
    }
    throw error
  }
}
