// Builds the roles of the operator's ServiceAccount, and the roles for the people who use its resources.

import { type Client, describeResource } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import { type Grant, grantsFor, isName, needsOf, resolveKinds, rolesOf } from '@keelson/operator'
import type { JsonObject } from '@keelson/patch'
import { ofKind } from '@keelson/registry'
import { isOwn } from '@keelson/schema'
import { warn } from '../output.ts'
import { labelsOf, type Workload } from './workload.ts'

const RBAC = 'rbac.authorization.k8s.io'

export function serviceAccountOf({ name, namespace }: Workload): JsonObject {
  return { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, namespace } }
}

/** `connect` is called only for a kind that cannot be resolved without a cluster. */
export function grantsOf(workload: Workload, connect: () => Promise<Client>): Promise<Grant[]> {
  const { namespaces } = workload.settings.cache
  const served = namespaces?.every(isName) ? namespaces : undefined
  return grantsFor(needsOf(workload), served, (resource) => resolveKinds(resource, !served, connect))
}

/** Returns the roles and their bindings, and warns of the rights that they probably lack. */
export async function operatorRolesOf(workload: Workload, connect: () => Promise<Client>): Promise<JsonObject[]> {
  const { name, namespace, registry } = workload
  for (const { id, kinds } of ofKind(registry.handlers, 'generate'))
    if (!kinds) warn(`The generate handler '${id}' gets no rights on its children. List them in its option 'kinds'.`)
  const grants = await grantsOf(workload, connect)
  const has = (...verbs: string[]): boolean => grants.some(({ group, verb }) => group === RBAC && verbs.includes(verb))
  if (has('create') && !has('bind', 'escalate', '*'))
    warn(
      "The operator makes roles or bindings, and may grant only what it has. Add those rights to 'permissions', or bind or escalate.",
    )
  return rolesOf(grants, { name, namespace })
}

/**
 * Returns the ClusterRoles that add the operator's resources to the built-in roles `view`, `edit` and `admin`. Neither
 * lets anyone write a status.
 */
export function userRolesOf(workload: Workload): JsonObject[] {
  const kinds = [...Map.groupBy(workload.operator.resources.filter(isOwn), describeResource).values()].flatMap(
    ([hub]) => hub ?? [],
  )
  const read = ['get', 'list', 'watch']
  const roleOf = (role: string, builtIn: readonly string[], verbs: string[], scaleVerbs: string[]): JsonObject => ({
    apiVersion: `${RBAC}/v1`,
    kind: 'ClusterRole',
    metadata: {
      name: `${workload.name}:${workload.namespace}:${role}`,
      labels: {
        ...labelsOf(workload),
        ...Object.fromEntries(builtIn.map((name) => [`${RBAC}/aggregate-to-${name}`, 'true'])),
      },
    },
    rules: kinds.flatMap((resource) => {
      const { group, plural } = resource
      const canScale = (resource.crd().spec.versions as JsonObject[]).some((one) => valueAt(one, 'subresources.scale'))
      return [
        { apiGroups: [group], resources: [plural], verbs },
        { apiGroups: [group], resources: [`${plural}/status`], verbs: ['get'] },
        ...(canScale ? [{ apiGroups: [group], resources: [`${plural}/scale`], verbs: scaleVerbs }] : []),
      ]
    }),
  })
  const write = ['create', 'update', 'patch', 'delete', 'deletecollection']
  return kinds.length === 0
    ? []
    : [
        roleOf('view', ['view'], read, ['get']),
        roleOf('edit', ['edit', 'admin'], [...read, ...write], ['get', 'update', 'patch']),
      ]
}
