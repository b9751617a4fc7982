// What the API server is told about each handler. Every default is spelt out, so that what it stores compares equal. No I/O.

import { type ApiResource, describeSelector } from '@keelson/contracts'
import type { JsonObject } from '@keelson/patch'
import { ABSENT, type AdmissionHandler, dnsLabelOf, PRESENT } from '@keelson/registry'
import type { Service } from '../endpoint.ts'

export interface Target {
  readonly url: string
  readonly service: Service | undefined
  /** In PEM. */
  readonly trusted: string | undefined
  /** The namespace that tells this installation of the operator from others. */
  readonly owner: string
  readonly isTemporary: boolean
}

export interface Reach {
  /** Those that the operator serves, if it names them all. */
  readonly namespaces: readonly string[] | undefined
  readonly exempt: readonly string[]
}

export type Entry = JsonObject & { name: string; clientConfig: JsonObject }

const NAMESPACE_NAME = 'kubernetes.io/metadata.name'

/** With no CA of our own to name, the one that is there stays: something like cert-manager may have put it there. */
export function clientConfigOf(
  { url, service, trusted }: Target,
  path: string,
  live: JsonObject | undefined,
): JsonObject {
  const caBundle = trusted === undefined ? live?.caBundle : btoa(trusted)
  return { ...(service ? { service: { ...service, path } } : { url: url + path }), ...(caBundle && { caBundle }) }
}

/** Users see these in every denial. */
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
  { namespaces, exempt }: Reach,
): JsonObject {
  const { subresource, operations } = handler
  // No Pod needs a custom resource to start, but a handler for many kinds may come to cover anything.
  const builtIn = resources.filter(({ group }) => handler.many ?? isBuiltIn(group))
  const namespaceTerms = [
    // For a Namespace the selector looks at the object itself, and the operator serves all of those.
    namespaces && !resources.some(isNamespaceKind)
      ? { key: NAMESPACE_NAME, operator: 'In', values: namespaces.toSorted() }
      : [],
    builtIn.length > 0 && exempt.length > 0
      ? { key: NAMESPACE_NAME, operator: 'NotIn', values: exempt.toSorted() }
      : [],
  ].flat()
  const needsSparing =
    exempt.length > 0 && builtIn.some((resource) => !resource.namespaced && !isNamespaceKind(resource))
  return {
    rules: resources.map(({ group, version, plural }) => ({
      apiGroups: [group],
      apiVersions: [version],
      // The API server takes `plural/*` to cover the object too.
      resources: [subresource ? `${plural}/${subresource}` : plural],
      operations: [...operations],
      scope: '*',
    })),
    namespaceSelector: selectorOf(namespaceTerms),
    objectSelector: selectorOf(labelTermsOf(handler)),
    ...(needsSparing && { matchConditions: [{ name: 'not-a-system-component', expression: sparing(exempt) }] }),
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

/** No namespace covers a Node, so for such kinds it is the writers that are exempt: kubelets, controllers and the operator. */
function sparing(exempt: readonly string[]): string {
  const groups = ['system:nodes', ...exempt.map((namespace) => `system:serviceaccounts:${namespace}`)]
  const isSystem = `request.userInfo.username.matches('^system:(kube-|apiserver$)') || (has(request.userInfo.groups) && request.userInfo.groups.exists(group, group in ${JSON.stringify(groups)}))`
  return `(has(request.namespace) && request.namespace != '') || !(${isSystem})`
}
