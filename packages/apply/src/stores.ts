// Where a standalone apply set stores its inventory: in an annotation on its owner, or else in a ConfigMap.

import { ApiError, type Inventory, KeelsonError, type ResourceClient } from '@keelson/contracts'
import { type KubeObject, withFinalizer, withoutFinalizer } from '@keelson/patch'
import { apiFor } from './apis.ts'
import { shortHash } from './marks.ts'
import type { InventoryStore, SetContext } from './types.ts'

export function defaultStore(set: SetContext): InventoryStore {
  return set.owner ? onOwner(set) : inConfigMap(set)
}

export function ownerApi({ client, owner }: SetContext): ResourceClient {
  return apiFor(client, owner ?? {})
}

function parse(text: string | undefined, where: string): Inventory | undefined {
  if (text === undefined) return undefined
  try {
    const { v, ...inventory } = JSON.parse(text) as Inventory & { v: unknown }
    if (v === 1 && inventory.kinds.every(({ apiVersion, kind }) => apiVersion && kind)) return inventory
  } catch {
    // Reported below.
  }
  throw new KeelsonError(
    `The inventory in ${where} is damaged, or from a newer release. Restore it; removing it forgets what to prune.`,
  )
}

const format = (inventory: Inventory): string => JSON.stringify({ v: 1, ...inventory })

function onOwner(set: SetContext): InventoryStore {
  const { name, id, owner = {}, signal } = set
  const key = `${name}/keelson-set.${shortHash(id, 8)}`
  const ours = (body: KubeObject | undefined): KubeObject => {
    if (body && body.metadata.uid === owner.metadata?.uid) return body
    throw new KeelsonError(`The ${owner.kind} '${owner.metadata?.name}' that owns the set '${id}' has gone.`)
  }
  return {
    read: async () =>
      parse(ours(await ownerApi(set).find(owner, { signal })).metadata.annotations?.[key], `the annotation ${key}`),
    async write(inventory): Promise<void> {
      const edit = (body: KubeObject): void => {
        const { metadata } = ours(body)
        const { [key]: _old, ...annotations } = metadata.annotations ?? {}
        metadata.annotations = inventory ? { ...annotations, [key]: format(inventory) } : annotations
        if (inventory?.unowned) metadata.finalizers = withFinalizer(metadata.finalizers, key)
        else metadata.finalizers &&= withoutFinalizer(metadata.finalizers, key)
      }
      await ownerApi(set).update(owner, edit, { signal })
    },
  }
}

function inConfigMap({ client, parent, namespace, signal }: SetContext): InventoryStore {
  const api = client.resource<{ metadata: KubeObject['metadata']; data?: { inventory?: string } }>('v1/configmaps')
  const name = `keelson-set-${parent}`
  let resourceVersion: string | undefined
  return {
    async read(): Promise<Inventory | undefined> {
      const found = await api.find(name, { namespace, signal })
      resourceVersion = found?.metadata.resourceVersion
      return parse(found?.data?.inventory, `the ConfigMap ${namespace}/${name}`)
    },
    async write(inventory): Promise<void> {
      const manifest = {
        metadata: { name, namespace, resourceVersion },
        data: { inventory: inventory && format(inventory) },
      }
      try {
        if (inventory)
          resourceVersion = (
            await (resourceVersion ? api.replace(manifest, { signal }) : api.create(manifest, { signal }))
          ).metadata.resourceVersion
        else await api.delete(manifest, { preconditions: { resourceVersion }, ignoreNotFound: true, signal })
      } catch (cause) {
        if (!(cause instanceof ApiError && cause.code === 409)) throw cause
        throw new KeelsonError('Another process is applying the same set. Let it finish, and apply again.', { cause })
      }
    },
  }
}
