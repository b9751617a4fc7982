// The objects that each tenant gets. Keelson applies them, repairs them when they drift, and prunes them.

import { randomBytes } from 'node:crypto'
import { type Child, child, type DeepReadonly, PermanentError } from 'keelson'
import { ROLES, type TenantSpec } from './tenant.ts'

const RBAC = 'rbac.authorization.k8s.io'
export const CREDENTIAL = 'tenant-credential'
export const LABELS = { 'app.kubernetes.io/managed-by': 'tenants.example.com' }

export function namespaceOf(tenant: string): string {
  const name = `tenant-${tenant}`
  if (name.length <= 63 && !name.includes('.')) return name
  throw new PermanentError(
    `'${name}' cannot name a namespace. Use a Tenant name of up to 56 characters, without dots.`,
    { reason: 'InvalidName' },
  )
}

export function contentsOf(tenant: string, { quota, members }: DeepReadonly<TenantSpec>): Child[] {
  const named = (name: string): { name: string; namespace: string; labels: typeof LABELS } => ({
    name,
    namespace: namespaceOf(tenant),
    labels: LABELS,
  })
  const hard = { 'requests.cpu': quota.cpu, 'requests.memory': quota.memory, pods: String(quota.pods) }
  const stringData = { username: tenant, password: randomBytes(24).toString('base64url') }

  // Each of Kubernetes' standard roles gets a RoleBinding, if any member has that role.
  const bindings = ROLES.map((role): Child => {
    const subjects = members
      .filter((member) => member.role === role)
      .map(({ kind, name }) => ({ apiGroup: RBAC, kind, name }))
    const roleRef = { apiGroup: RBAC, kind: 'ClusterRole', name: role }
    return (
      subjects.length > 0 && {
        apiVersion: `${RBAC}/v1`,
        kind: 'RoleBinding',
        metadata: named(`tenant-${role}`),
        roleRef,
        subjects,
      }
    )
  })
  return [
    { apiVersion: 'v1', kind: 'ResourceQuota', metadata: named('tenant'), spec: { hard } },
    // `createOnly` keeps the first password from being overwritten, because someone may already be using it.
    child(
      { apiVersion: 'v1', kind: 'Secret', metadata: named(CREDENTIAL), type: 'kubernetes.io/basic-auth', stringData },
      { createOnly: true },
    ),
    ...bindings,
  ]
}
