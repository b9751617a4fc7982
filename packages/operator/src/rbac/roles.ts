// Turns the permissions that an operator needs into as few RBAC roles and rules as possible.

import type { JsonObject } from '@keelson/patch'
import type { RbacKind } from './kinds.ts'
import type { Need } from './needs.ts'

export interface Grant {
  /** Undefined for the whole cluster. */
  readonly namespace: string | undefined
  readonly group: string
  readonly resource: string
  readonly names: readonly string[] | undefined
  readonly verb: string
}

const RBAC = 'rbac.authorization.k8s.io'
/** Built-in kinds that have no status subresource. */
const WITHOUT_STATUS = [
  'configmaps',
  'secrets',
  'serviceaccounts',
  'endpoints',
  'limitranges',
  'roles',
  'rolebindings',
  'clusterroles',
  'clusterrolebindings',
]

/**
 * Expands the needs into one grant per verb, resource and namespace, and drops the grants that another grant covers.
 * `served` lists the operator's namespaces, and is undefined if the operator serves the whole cluster.
 */
export async function grantsFor(
  needs: readonly Need[],
  served: readonly string[] | undefined,
  kindsOf: (resource: Need['resource']) => Promise<RbacKind[]>,
): Promise<Grant[]> {
  const grants: Grant[] = []
  for (const { resource, verbs, subresource, names, namespaces = served ?? 'all', ifClusterScoped } of needs) {
    if (ifClusterScoped && (await kindsOf(ifClusterScoped)).every(({ isNamespaced }) => isNamespaced)) continue
    for (const { group, plural, isNamespaced } of await kindsOf(resource)) {
      if (subresource === 'status' && ['', RBAC].includes(group) && WITHOUT_STATUS.includes(plural)) continue
      const path = subresource ? `${plural}/${subresource}` : plural
      for (const namespace of namespaces === 'all' || !isNamespaced ? [undefined] : namespaces)
        grants.push(...verbs.map((verb) => ({ namespace, group, resource: path, names, verb })))
    }
  }
  const covers = (wide: Grant, grant: Grant): boolean =>
    wide.group === grant.group &&
    wide.resource === grant.resource &&
    wide.verb === grant.verb &&
    wide.namespace === (wide.namespace && grant.namespace) &&
    (!wide.names || wide.names.join() === grant.names?.join())
  return grants.filter(
    (grant, index) => !grants.some((other, at) => covers(other, grant) && (at < index || !covers(grant, other))),
  )
}

function rulesOf(grants: readonly Grant[]): JsonObject[] {
  const byResource = Map.groupBy(grants, ({ group, resource, names }) => `${group} ${resource} ${names?.join()}`)
  const rules = [...byResource.values()].map((same) => ({
    ...(same[0] as Grant),
    verbs: same.map(({ verb }) => verb).toSorted(),
  }))
  return [...Map.groupBy(rules, ({ group, verbs, names }) => `${group} ${verbs.join()} ${names?.join()}`).values()].map(
    (same) => {
      const { group, names, verbs } = same[0] as (typeof same)[number]
      return {
        apiGroups: [group],
        resources: same.map(({ resource }) => resource).toSorted(),
        ...(names && { resourceNames: [...names] }),
        verbs,
      }
    },
  )
}

export function rolesOf(
  grants: readonly Grant[],
  account: { readonly name: string; readonly namespace: string },
  roleName?: string,
): JsonObject[] {
  return [...Map.groupBy(grants, ({ namespace }) => namespace)].flatMap(([namespace, own]) => {
    const kind = namespace === undefined ? 'ClusterRole' : 'Role'
    // Outside the operator's own namespace, the role's name includes that namespace, so that two installations do not
    // share a role.
    const name = roleName ?? (namespace === account.namespace ? account.name : `${account.name}:${account.namespace}`)
    const head = (suffix: string): JsonObject => ({
      apiVersion: `${RBAC}/v1`,
      kind: kind + suffix,
      metadata: { name, ...(namespace && { namespace }) },
    })
    return [
      { ...head(''), rules: rulesOf(own) },
      {
        ...head('Binding'),
        roleRef: { apiGroup: RBAC, kind, name },
        subjects: [{ kind: 'ServiceAccount', ...account }],
      },
    ]
  })
}
