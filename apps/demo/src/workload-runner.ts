// The demo's control plane runs no Pods. This stands in for the nodes: Jobs and Deployments succeed at once, and one that
// is being deleted has no Pods to wait for.

import { setTimeout } from 'node:timers/promises'
import { statusFor } from '@keelson/testing/internal'
import type { Client } from 'keelson'

/** Runs until the client is closed. `onSuccess` gets the kind and the name of each workload that has succeeded. */
export async function runWorkloads(client: Client, onSuccess: (workload: string) => void): Promise<void> {
  const apis = ['batch/v1/jobs', 'apps/v1/deployments'].map((kind) => client.resource(kind))
  while (!client.closed.aborted) {
    try {
      for (const api of apis)
        for (const workload of (await api.list()).items) {
          const status = statusFor(workload)
          if (workload.metadata.deletionTimestamp) await api.patch(workload, { metadata: { finalizers: null } })
          if (!status) continue
          onSuccess(`${workload.kind} ${workload.metadata.name}`)
          await api.subresource('status').patch(workload, { status })
        }
    } catch {
      // The object has gone meanwhile, or the client has been closed.
    }
    await setTimeout(100)
  }
}
