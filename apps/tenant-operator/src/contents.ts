// What goes into a tenant's namespace. A handler may run more than once, so each of these is safe to repeat.

import { randomBytes } from 'node:crypto'
import type { Client, DeepReadonly } from 'keelson'
import { ROLES, type TenantSpec } from './tenant.ts'

const RBAC = 'rbac.authorization.k8s.io'
const CREDENTIAL = 'tenant-credential'

export const QUOTA_LABELS = { 'app.kubernetes.io/managed-by': 'tenants.example.com' }

export async function applyQuota(
  client: Client,
  namespace: string,
  { cpu, memory, pods }: TenantSpec['quota'],
): Promise<void> {
  const hard = { 'requests.cpu': cpu, 'requests.memory': memory, pods: String(pods) }
  await client
    .resource('v1/resourcequotas')
    .apply({ metadata: { name: 'tenant', namespace, labels: QUOTA_LABELS }, spec: { hard } }, { force: true })
}

/** One binding for each of Kubernetes' standard roles that has members. */
export async function applyMembers(
  client: Client,
  namespace: string,
  members: DeepReadonly<TenantSpec['members']>,
): Promise<void> {
  const bindings = client.resource(`${RBAC}/v1/rolebindings`)
  for (const role of ROLES) {
    const metadata = { name: `tenant-${role}`, namespace }
    const subjects = members
      .filter((member) => member.role === role)
      .map(({ kind, name }) => ({ apiGroup: RBAC, kind, name }))
    const roleRef = { apiGroup: RBAC, kind: 'ClusterRole', name: role }
    if (subjects.length > 0) await bindings.apply({ metadata, roleRef, subjects }, { force: true })
    else await bindings.delete({ metadata }, { ignoreNotFound: true })
  }
}

/** Never replaces a password that someone may have read already. Returns only the name, as a step's result is not secret. */
export async function createCredential(client: Client, namespace: string, username: string): Promise<string> {
  const secrets = client.resource('v1/secrets')
  const metadata = { name: CREDENTIAL, namespace }
  if (!(await secrets.find({ metadata }, { metadataOnly: true }))) {
    const stringData = { username, password: randomBytes(24).toString('base64url') }
    await secrets.create({ metadata, type: 'kubernetes.io/basic-auth', stringData })
  }
  return CREDENTIAL
}

export async function revokeAccess(client: Client, namespace: string): Promise<void> {
  await applyMembers(client, namespace, [])
  await client.resource('v1/secrets').delete(CREDENTIAL, { namespace, ignoreNotFound: true })
}
