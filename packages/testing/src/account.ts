// Gives the operator of a test a service account with the roles that `keelson manifests` prints.

import { randomUUID } from 'node:crypto'
import { type Client, sleep, systemClock } from '@keelson/contracts'
import {
  ADMISSION_KINDS,
  configurationNameOf,
  grantsFor,
  type Install,
  isName,
  needsOf,
  resolveKinds,
  rolesOf,
} from '@keelson/operator'
import type { KubeObject } from '@keelson/patch'
import { endpointOf } from '@keelson/webhooks'

/** Returns the account's token. `stack` removes the roles again, because the control plane may be shared. */
export async function createAccount(
  client: Client,
  { settings, registry }: Pick<Install, 'settings' | 'registry'>,
  stack: AsyncDisposableStack,
): Promise<string> {
  const { cache, config, webhooks } = settings
  const served = cache.namespaces?.every(isName) ? cache.namespaces : undefined
  const account = { name: `keelson-test-${randomUUID().slice(0, 8)}`, namespace: served?.[0] ?? 'default' }
  const where = {
    operator: config.name,
    home: account.namespace,
    isDeployed: false,
    server: client.server,
    platform: process.platform,
  }
  const endpoint = webhooks ? endpointOf(webhooks, where) : undefined
  const needs = needsOf({ settings, registry, namespace: account.namespace, endpoint })
  const grants = await grantsFor(needs, served, (resource) => resolveKinds(resource, !served, async () => client))

  const apply = (manifest: object): Promise<KubeObject> => {
    const { apiVersion, kind } = manifest as KubeObject
    return client.resource({ apiVersion, kind }).apply(manifest, { fieldManager: 'keelson', force: true })
  }
  for (const name of new Set([account.namespace, ...grants.flatMap(({ namespace }) => namespace ?? [])]))
    await apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } })
  for (const manifest of [
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: account },
    ...rolesOf(grants, account),
  ]) {
    const { apiVersion, kind, metadata } = await apply(manifest)
    stack.defer(async () => {
      await client.resource({ apiVersion, kind }).delete({ metadata })
    })
  }

  // The API server learns of new roles through a watch.
  const user = `system:serviceaccount:${account.namespace}:${account.name}`
  const reviews = client.resource<{ spec: object; status?: { allowed: boolean } }>(
    'authorization.k8s.io/v1/subjectaccessreviews',
  )
  const signal = AbortSignal.timeout(30_000)
  for (const { namespace, group, resource: path, names, verb } of new Map(
    grants.map((grant) => [grant.namespace, grant]),
  ).values()) {
    const [resource, subresource] = path.split('/')
    const spec = { user, resourceAttributes: { namespace, group, resource, subresource, name: names?.[0], verb } }
    while (!(await reviews.create({ spec })).status?.allowed) await sleep(systemClock, 10, signal)
  }
  const { status } = await client
    .resource('v1/serviceaccounts')
    .subresource<{ spec: object; status: { token: string } }>('token')
    .create({ metadata: account }, { spec: { expirationSeconds: 86_400 } })
  return status.token
}

/** The roles let the operator fill its webhook configurations, but not create them. In a test, each stop deletes them. */
export async function createWebhookConfigurations(
  client: Client,
  { settings, registry }: Pick<Install, 'settings' | 'registry'>,
): Promise<void> {
  const name = configurationNameOf(settings)
  for (const [type, kind] of Object.entries(ADMISSION_KINDS))
    if (name && registry.admissions.some((handler) => handler.kind === type))
      await client
        .resource({ apiVersion: 'admissionregistration.k8s.io/v1', kind })
        .apply({ metadata: { name } }, { fieldManager: 'keelson', force: true })
}
