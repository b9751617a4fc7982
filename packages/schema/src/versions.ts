import { ConfigError, describeResource, type TypedResource } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import type { JsonObject } from '@keelson/patch'
import type { Crd } from './crd/crd.ts'
import type { Resource } from './define.ts'

/**
 * An unreachable webhook, which makes conversions fail until the operator registers its own address. Failing is safer
 * than having no webhook: the server would then only change each object's apiVersion, and prune its fields.
 */
const PLACEHOLDER_WEBHOOK = { url: 'https://127.0.0.1:0/the-operator-has-not-registered-its-conversion-webhook' }

/** Whether the operator installs this resource's CRD. */
export function isOwn(resource: TypedResource): resource is Resource {
  return 'crd' in resource && !(resource as Resource).isForeign
}

/**
 * Returns one CRD for each kind that the operator defines among `resources`. If a kind has several versions, the first
 * is the storage version, and a conversion webhook converts between them.
 *
 * `clientConfigOf` takes a CRD's name and returns the `clientConfig` of its webhook. The result should equal the
 * `clientConfig` that the operator will register.
 *
 * @example
 * await client.batch('apply', crdsOf(operator.resources))
 */
export function crdsOf(
  resources: readonly TypedResource[],
  clientConfigOf: (name: string) => JsonObject = () => PLACEHOLDER_WEBHOOK,
): Crd[] {
  return [...Map.groupBy(resources.filter(isOwn), describeResource)].map(([name, same]) => {
    const distinct = [...Map.groupBy(same, ({ version }) => version).values()].map(([resource, ...duplicates]) => {
      const crd = (resource as Resource).crd()
      if (duplicates.every((duplicate) => isEqual(duplicate.crd(), crd))) return crd
      throw new ConfigError(
        `The version ${resource?.version} of ${name} is defined twice, with different schemas. Define it once.`,
      )
    })
    const [stored, ...others] = distinct as [Crd, ...Crd[]]
    if (others.length === 0) return stored
    if (others.some(({ spec }) => spec.scope !== stored.spec.scope))
      throw new ConfigError(`The versions of ${name} differ in their scope. Give them the same.`)
    const versions = distinct.map(({ spec }, index) => ({
      ...(spec.versions as JsonObject[])[0],
      storage: index === 0,
    }))
    const conversion = {
      strategy: 'Webhook',
      webhook: { clientConfig: clientConfigOf(name), conversionReviewVersions: ['v1'] },
    }
    // Where the versions disagree on a label or an annotation, the storage version wins.
    const merged = (part: 'labels' | 'annotations'): object | false =>
      distinct.some(({ metadata }) => metadata[part]) && {
        [part]: Object.assign({}, ...distinct.toReversed().map(({ metadata }) => metadata[part])) as object,
      }
    return {
      ...stored,
      metadata: { ...stored.metadata, ...merged('labels'), ...merged('annotations') },
      spec: { ...stored.spec, versions, conversion },
    }
  })
}
