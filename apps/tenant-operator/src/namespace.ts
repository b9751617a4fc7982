// A tenant's namespace. One that lacks the tenant's label is someone else's, and is never changed or deleted.

import { type Client, type KubeObject, PermanentError, TemporaryError } from 'keelson'

const OWNER = 'tenants.example.com/tenant'

function namespaceOf(tenant: string): string {
  return `tenant-${tenant}`
}

export async function claimNamespace(client: Client, tenant: string): Promise<string> {
  const name = namespaceOf(tenant)
  if (name.length > 63 || name.includes('.')) {
    throw new PermanentError(
      `'${name}' cannot name a namespace. Use a Tenant name of up to 56 characters, without dots.`,
    )
  }
  const namespaces = client.resource('v1/namespaces')
  // It exists already if an earlier attempt got this far before it could say so.
  const { metadata } =
    (await namespaces.find(name)) ?? (await namespaces.create({ metadata: { name, labels: { [OWNER]: tenant } } }))
  if (metadata.labels?.[OWNER] !== tenant) {
    throw new TemporaryError(`The namespace ${name} is someone else's. Delete it, or use another Tenant name.`)
  }
  if (metadata.deletionTimestamp)
    throw new TemporaryError(`The old namespace ${name} is still being deleted.`, { delay: '5s' })
  return name
}

export async function findNamespace(client: Client, tenant: string): Promise<KubeObject | undefined> {
  const namespace = await client.resource('v1/namespaces').find(namespaceOf(tenant))
  return namespace?.metadata.labels?.[OWNER] === tenant ? namespace : undefined
}

export async function requireNamespace(client: Client, tenant: string): Promise<string> {
  const namespace = await findNamespace(client, tenant)
  if (namespace) return namespace.metadata.name
  throw new TemporaryError(
    `The namespace ${namespaceOf(tenant)} is gone or has lost its label. Delete the Tenant and create it again.`,
  )
}
