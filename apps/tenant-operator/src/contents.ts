// The objects that each tenant gets. Keelson applies them, repairs them when they drift, and prunes them.

import { randomBytes } from 'node:crypto'
import { type Child, child, type DeepReadonly, PermanentError } from 'keelson'
import { Namespace, ResourceQuota, RoleBinding, Secret } from 'keelson/kinds'
import type { TenantSpec } from './tenant.ts'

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
  const namespace = namespaceOf(tenant)
  const home = Namespace.manifest({ metadata: { name: namespace, labels: LABELS } })
  const inside = { namespace, labels: LABELS }
  // A namespace of this name may belong to someone else, so nothing goes into it until it is our child. When the Tenant
  // is deleted, access ends before the namespace goes.
  const dependsOn = [home]

  const hard = { 'requests.cpu': quota.cpu, 'requests.memory': quota.memory, pods: String(quota.pods) }
  const stringData = { username: tenant, password: randomBytes(24).toString('base64url') }
  const secret = Secret.manifest({
    metadata: { name: CREDENTIAL, ...inside },
    type: 'kubernetes.io/basic-auth',
    stringData,
  })
  // Each of Kubernetes' standard roles gets a RoleBinding, if any member has that role.
  const bindings = [...Map.groupBy(members, ({ role }) => role)].map(([role, holders]) =>
    RoleBinding.manifest({
      metadata: { name: `tenant-${role}`, ...inside },
      roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: role },
      subjects: holders.map(({ kind, name }) => ({ apiGroup: RBAC, kind, name })),
    }),
  )
  return [
    home,
    child(ResourceQuota.manifest({ metadata: { name: 'tenant', ...inside }, spec: { hard } }), { dependsOn }),
    // `createOnly` keeps the first password from being overwritten, because someone may already be using it.
    child(secret, { dependsOn, createOnly: true }),
    ...bindings.map((binding) => child(binding, { dependsOn })),
  ]
}
