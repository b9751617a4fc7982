// Works out which permissions an operator's handlers and options need. Kinds stay as the user named them, and kinds.ts
// resolves them later. No I/O.

import { describeResource, type ResourceRef } from '@keelson/contracts'
import { type Handler, isLevel, isPlanned } from '@keelson/registry'
import { ConfigMap, CustomResourceDefinition, Lease, Namespace, Secret } from '@keelson/schema/internal'
import { caSecretOf, type Endpoint } from '@keelson/webhooks'
import type { Internals } from '../internals.ts'
import type { Permission } from '../permissions.ts'
import { needsLeases, type Settings } from '../settings.ts'

export interface Need extends Omit<Permission, 'resource'> {
  readonly resource: ResourceRef<unknown> | Pick<Handler, 'selector' | 'many'>
  /** If this is set, the permission is needed only when the kind given here is cluster-scoped. */
  readonly ifClusterScoped?: Need['resource']
}

export interface Install {
  readonly settings: Settings
  readonly registry: Internals['registry']
  readonly namespace: string
  /** Undefined if no webhook is served. */
  readonly endpoint: Endpoint | undefined
}

const READ = ['list', 'watch']
const OWN = ['get', 'list', 'watch', 'create', 'patch', 'delete']
const EVENTS = { ...ConfigMap, kind: 'Event', plural: 'events' }

export const ADMISSION_KINDS = {
  validate: 'ValidatingWebhookConfiguration',
  mutate: 'MutatingWebhookConfiguration',
} as const

export function configurationNameOf({ webhooks, peering }: Settings): string | undefined {
  if (!webhooks || !webhooks.managed) return undefined
  return webhooks.managed === true ? peering.name : webhooks.managed
}

export function needsOf(install: Install): Need[] {
  const { settings, registry, namespace } = install
  const { peering, permissions, cache } = settings
  const hasPatterns = cache.namespaces?.some((entry) => !isName(entry))
  return [
    registry.handlers.flatMap((handler) => handlerNeeds(handler, settings)),
    hasPatterns ? { resource: Namespace, verbs: READ } : [],
    needsLeases(settings, registry)
      ? {
          resource: Lease,
          verbs: ['get', 'list', 'create', 'patch', 'delete'],
          namespaces: [peering.namespace ?? namespace],
        }
      : [],
    kopfNeeds(settings),
    webhookNeeds(install),
    permissions,
  ].flat()
}

export function isName(entry: string | RegExp): entry is string {
  return typeof entry === 'string' && /^[a-z\d-]+$/.test(entry)
}

function handlerNeeds(handler: Handler, { postsEvents }: Settings): Need[] {
  const resource = handler.typed ?? handler
  const needs: Need[] = [{ resource, verbs: READ }]
  if (handler.kind === 'index') return needs
  if (isPlanned(handler) || handler.storesResult)
    needs.push({ resource, verbs: ['get', 'patch'] }, { resource, verbs: ['patch'], subresource: 'status' })
  if (postsEvents && isPlanned(handler)) {
    const events = { resource: EVENTS, verbs: ['create', 'patch'] }
    needs.push(events, { ...events, namespaces: ['default'], ifClusterScoped: resource })
  }
  for (const watch of isLevel(handler) ? handler.watches : []) {
    const namespaces =
      watch.namespaces === 'all' || !watch.namespaces
        ? watch.namespaces
        : watch.namespaces.every(isName)
          ? watch.namespaces
          : 'all'
    needs.push({ resource: watch.resource, verbs: READ, namespaces })
    if (namespaces === 'all' && watch.namespaces !== 'all') needs.push({ resource: Namespace, verbs: READ })
  }
  if (handler.kind !== 'generate')
    return [...needs, ...(handler.kinds ?? []).map((awaited) => ({ resource: awaited, verbs: READ }))]
  // Clusters that enable OwnerReferencesPermissionEnforcement require this permission to set `blockOwnerDeletion`.
  needs.push({ resource, verbs: ['update'], subresource: 'finalizers' })
  for (const child of handler.kinds ?? []) {
    needs.push({ resource: child, verbs: OWN, namespaces: handler.applying.otherNamespaces ? 'all' : undefined })
    if (handler.applying.otherNamespaces === undefined)
      needs.push({ resource: child, verbs: OWN, namespaces: 'all', ifClusterScoped: resource })
  }
  return needs
}

function kindOf(group: string, kind: string, scope: 'Cluster' | 'Namespaced' = 'Cluster'): ResourceRef<unknown> {
  return { ...ConfigMap, group, kind, scope, plural: `${kind.toLowerCase()}s` }
}

function kopfNeeds({ config: { migrate }, cache }: Settings): Need[] {
  if (!migrate?.peering) return []
  const { name, namespaces = cache.namespaces?.filter(isName) ?? 'all' } = migrate.peering
  return ['kopf.dev', 'zalando.org'].map((group) => ({
    resource: namespaces === 'all' ? kindOf(group, 'ClusterKopfPeering') : kindOf(group, 'KopfPeering', 'Namespaced'),
    verbs: ['get', 'patch'],
    names: [name],
    namespaces,
  }))
}

function webhookNeeds({ settings, registry, namespace, endpoint }: Install): Need[] {
  const { webhooks, config } = settings
  if (!webhooks || !endpoint) return []
  const needs: Need[] = []
  const secret = caSecretOf(webhooks, endpoint, config.name)
  if (secret) {
    const namespaces = [
      (webhooks.certificate as { namespace?: string } | undefined)?.namespace ?? endpoint.namespace ?? namespace,
    ]
    needs.push(
      { resource: Secret, verbs: ['create'], namespaces },
      { resource: Secret, verbs: ['get', 'patch'], names: [secret], namespaces },
    )
  }
  const name = configurationNameOf(settings)
  if (name === undefined) return needs
  // The operator gets no `create` permission on webhook configurations, because RBAC cannot limit that verb to one
  // name. The manifests create the configurations instead.
  for (const [kind, configuration] of Object.entries(ADMISSION_KINDS)) {
    const isUsed = registry.admissions.some((handler) => handler.kind === kind)
    needs.push({
      resource: kindOf('admissionregistration.k8s.io', configuration),
      verbs: ['get', 'delete', ...(isUsed ? ['patch'] : [])],
      names: [name],
    })
  }
  const converted = registry.conversions.map(({ hub }) => describeResource(hub))
  return converted.length > 0
    ? [...needs, { resource: CustomResourceDefinition, verbs: ['get', 'patch'], names: converted }]
    : needs
}
