// Rewrites one object, so that nothing about it depends on an older API version.

import { ApiError, MIGRATION_MANAGER, type ResourceClient } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { type JsonObject, type KubeObject, toJson } from '@keelson/patch'
import { entriesInVersion, entriesOf } from '@keelson/patch/internal'

const MAX_TRIES = 20

/**
 * The API server encodes an object in the storage version on any write, and skips the write if the bytes are the same.
 * So an empty patch is enough for etcd. But server-side apply fails for good on an object whose `managedFields` name a
 * version that has been removed, so the patch moves those entries to `apiVersion` too.
 */
export async function rewrite(api: ResourceClient, listed: KubeObject, apiVersion: string): Promise<void> {
  let live: KubeObject | undefined = listed
  for (let tries = 1; live; tries++) {
    const managedFields = entriesInVersion(entriesOf(live), apiVersion)
    const { resourceVersion } = live.metadata
    const patch = isEqual(managedFields, entriesOf(live)) ? {} : { metadata: { resourceVersion, managedFields } }
    try {
      await api.patch(live, toJson(patch) as JsonObject, { fieldManager: MIGRATION_MANAGER })
      return
    } catch (error) {
      if (!(error instanceof ApiError && (error.isConflict || error.isNotFound)) || tries === MAX_TRIES) throw error
      live = await api.find(listed, { metadataOnly: true })
    }
  }
}
