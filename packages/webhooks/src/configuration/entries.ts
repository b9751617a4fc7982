// Builds each handler's entry in a webhook configuration. Every default is spelt out, so that the entry which the API
// server stores compares equal to ours. No I/O.

import { type ApiResource, describeSelector } from '@keelson/contracts'
import type { JsonObject } from '@keelson/patch'
import { ABSENT, type AdmissionHandler, dnsLabelOf, PRESENT } from '@keelson/registry'
import type { Service } from '../endpoint.ts'

export interface Target {
  readonly url: string
  readonly service: Service | undefined
  /** The CAs that the API server should trust, in PEM. */
  readonly trusted: string | undefined
  /** The namespace that distinguishes this installation of the operator from others. */
  readonly owner: string
  readonly isTemporary: boolean
}

export interface NamespaceScope {
  /** The namespaces that the operator serves. Undefined unless each is given by name rather than by a pattern. */
  readonly namespaces: readonly string[] | undefined
  readonly exempt: readonly string[]
}

export type Entry = JsonObject & { name: string; clientConfig: JsonObject }

const NAMESPACE_NAME = 'kubernetes.io/metadata.name'

/**
 * Builds an entry's `clientConfig`. If we know of no CA, the live `caBundle` is kept, because a tool such as
 * cert-manager may have injected it.
 */
export function clientConfigOf(
  { url, service, trusted }: Target,
  path: string,
  live: JsonObject | undefined,
): JsonObject {
  const caBundle = trusted === undefined ? live?.caBundle : btoa(trusted)
  return { ...(service ? { service: { ...service, path } } : { url: url + path }), ...(caBundle && { caBundle }) }
}

/** Returns the name of each handler's webhook. Users see these names in every denial. */
export function namesOf(handlers: readonly AdmissionHandler[], operator: string): string[] {
  const stems = handlers.map(
    ({ id, selector }) =>
      `${dnsLabelOf(id)}.${dnsLabelOf(describeSelector(selector).split('.')[0]?.toLowerCase() || 'all')}`,
  )
  const suffix = operator.length > 100 ? dnsLabelOf(operator) : operator
  return stems.map((stem, index) => {
    const earlier = stems.slice(0, index).filter((other) => other === stem).length
    return `${stem}${earlier > 0 ? `.${earlier + 1}` : ''}.${suffix}`
  })
}

export function entryOf(
  handler: AdmissionHandler,
  resources: readonly ApiResource[],
  { namespaces, exempt }: NamespaceScope,
): JsonObject {
  const { subresource, operations } = handler
  // The exemptions exist so that Pods can start while the operator is down. No Pod needs a custom resource to start, so
  // they apply only to built-in kinds, and to handlers for many kinds, which may come to cover anything.
  const builtIn = resources.filter(({ group }) => handler.many ?? isBuiltIn(group))
  const namespaceTerms = [
    // For a Namespace, `namespaceSelector` is matched against the object itself. The operator serves all Namespace
    // objects, so they must not be narrowed by name.
    namespaces && !resources.some(isNamespaceKind)
      ? { key: NAMESPACE_NAME, operator: 'In', values: namespaces.toSorted() }
      : [],
    builtIn.length > 0 && exempt.length > 0
      ? { key: NAMESPACE_NAME, operator: 'NotIn', values: exempt.toSorted() }
      : [],
  ].flat()
  const needsSystemExemption =
    exempt.length > 0 && builtIn.some((resource) => !resource.namespaced && !isNamespaceKind(resource))
  return {
    rules: resources.map(({ group, version, plural }) => ({
      apiGroups: [group],
      apiVersions: [version],
      // The API server treats `plural/*` as covering the main resource too.
      resources: [subresource ? `${plural}/${subresource}` : plural],
      operations: [...operations],
      scope: '*',
    })),
    namespaceSelector: selectorOf(namespaceTerms),
    objectSelector: selectorOf(labelTermsOf(handler)),
    ...(needsSystemExemption && {
      matchConditions: [{ name: 'not-a-system-component', expression: systemExemption(exempt) }],
    }),
    failurePolicy: handler.ignoresFailure ? 'Ignore' : 'Fail',
    matchPolicy: 'Equivalent',
    sideEffects: handler.hasSideEffects ? 'NoneOnDryRun' : 'None',
    timeoutSeconds: Math.ceil(handler.timeout / 1000),
    admissionReviewVersions: ['v1'],
    ...(handler.kind === 'mutate' && { reinvocationPolicy: 'Never' }),
  }
}

export function isBuiltIn(group: string): boolean {
  return /^[^.]*$|\.k8s\.io$/.test(group)
}

function isNamespaceKind({ group, plural }: ApiResource): boolean {
  return group === '' && plural === 'namespaces'
}

function selectorOf(matchExpressions: JsonObject[]): JsonObject {
  return matchExpressions.length > 0 ? { matchExpressions } : {}
}

function labelTermsOf({ filters }: AdmissionHandler): JsonObject[] {
  return filters.labels.flatMap(([key, criterion]): JsonObject[] => {
    if (typeof criterion === 'string') return [{ key, operator: 'In', values: [criterion] }]
    return criterion === PRESENT || criterion === ABSENT
      ? [{ key, operator: criterion === PRESENT ? 'Exists' : 'DoesNotExist' }]
      : []
  })
}

/**
 * Returns a CEL match condition for cluster-scoped kinds such as Node, which no namespace exemption can cover. It
 * exempts the writers instead: kubelets, Kubernetes' own controllers, and the service accounts of the exempt
 * namespaces, which by default include the operator's.
 */
function systemExemption(exempt: readonly string[]): string {
  const groups = ['system:nodes', ...exempt.map((namespace) => `system:serviceaccounts:${namespace}`)]
  const isSystem = `request.userInfo.username.matches('^system:(kube-|apiserver$)') || (has(request.userInfo.groups) && request.userInfo.groups.exists(group, group in ${JSON.stringify(groups)}))`
  return `(has(request.namespace) && request.namespace != '') || !(${isSystem})`
}
