import { ConfigError, describeResource, type TypedResource } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import type { JsonObject } from '@keelson/patch'
import type { Crd } from './crd/crd.ts'
import type { Resource } from './define.ts'

/** Until the operator has named itself, a conversion fails. With no webhook, the server would relabel objects and prune their fields. */
const NOT_YET = { url: 'https://127.0.0.1:0/the-operator-has-not-registered-its-conversion-webhook' }

/** Whether the operator installs its CRD. */
export function isOwn(resource: TypedResource): resource is Resource {
  return 'crd' in resource && !(resource as Resource).isForeign
}

/**
 * One CRD for each kind among the resources. Of several versions the first is stored, and a webhook converts them.
 * `clientConfigOf` says where that is, by the CRD's name. It should be what the operator will register.
 *
 * @example
 * await client.batch('apply', crdsOf(operator.resources))
 */
export function crdsOf(
  resources: readonly TypedResource[],
  clientConfigOf: (name: string) => JsonObject = () => NOT_YET,
): Crd[] {
  return [...Map.groupBy(resources.filter(isOwn), describeResource)].map(([name, same]) => {
    const distinct = [...Map.groupBy(same, ({ version }) => version).values()].map(([resource, ...twins]) => {
      const crd = (resource as Resource).crd()
      if (twins.every((twin) => isEqual(twin.crd(), crd))) return crd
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
    return { ...stored, spec: { ...stored.spec, versions, conversion } }
  })
}
