import {
  type ApiResource,
  describeResource,
  describeSelector,
  DiscoveryError,
  matchesSelector,
  nearest,
  type ResourceSelector,
} from '@keelson/contracts'
import { apiVersionOf, type GroupVersion } from './documents.ts'

/**
 * Lists all kinds in the catalog, and marks the preferred version of each. The preferred version is chosen per kind and
 * not per API group, so that a kind which only an alpha version serves is still found.
 */
export function resourcesIn(catalog: readonly GroupVersion[]): ApiResource[] {
  const seen = new Set<string>()
  return catalog
    .flatMap(({ kinds }) => kinds ?? [])
    .map((kind) => {
      const preferred = !seen.has(describeResource(kind))
      seen.add(describeResource(kind))
      return { ...kind, preferred }
    })
}

/** Returns the single kind that a selector matches, or an error that says why there is no single match. */
export function choose(catalog: readonly GroupVersion[], selector: ResourceSelector): ApiResource | DiscoveryError {
  const resources = resourcesIn(catalog)
  const matches = resources.filter((resource) => matchesSelector(resource, selector))
  // As in kubectl, 'pods' and 'events' mean the core kinds, though other groups use those names too.
  const core = matches.filter(({ group }) => group === '')
  const [only, ...others] = core.length > 0 && !selector.category ? core : matches
  if (only && others.length === 0) return only

  const name = describeSelector(selector)
  if (only) {
    const candidates = matches.map(({ apiVersion, plural }) => `'${apiVersion}/${plural}'`).join(', ')
    return new DiscoveryError('ambiguous', `'${name}' could mean several kinds. Use one of: ${candidates}.`)
  }
  const unavailable = catalog.filter(
    ({ group, version, kinds }) =>
      !kinds && group === (selector.group ?? group) && version === (selector.version ?? version),
  )
  if (unavailable.length > 0) {
    const problem = `Cannot tell whether '${name}' exists: ${unavailable.map(apiVersionOf).join(', ')} is not answering.`
    return new DiscoveryError('unavailable', `${problem} Check it with \`kubectl get apiservices\`.`)
  }
  return new DiscoveryError('unknown', `The cluster does not serve '${name}'. ${adviceFor(selector, resources)}`)
}

function adviceFor(selector: ResourceSelector, resources: readonly ApiResource[]): string {
  const other = resources.find((resource) => matchesSelector(resource, { ...selector, version: undefined }))
  if (other) return `It serves the kind as ${other.apiVersion}. Use that version, or update the CRD.`
  const near = nearest(
    selector.name ?? selector.plural ?? '',
    resources.map(({ plural }) => plural),
  )
  const hint = near && near !== selector.name && near.length > 3 ? ` Or did you mean '${near}'?` : ''
  return `Install its CustomResourceDefinition.${hint}`
}
