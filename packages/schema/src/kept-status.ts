import type { TypedResource } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import type { JsonObject } from '@keelson/patch'
import type { Crd } from './crd/crd.ts'
import { PRESERVE_UNKNOWN } from './crd/unions.ts'
import { isOwn } from './versions.ts'

/** Returns the resource with a CRD that does not prune these members of the status, such as those with Kopf's state. */
export function keepingInStatus(resource: TypedResource, members: readonly string[]): TypedResource {
  if (members.length === 0 || !isOwn(resource)) return resource
  const crd = (): Crd => {
    const made = resource.crd()
    const [version] = made.spec.versions as JsonObject[]
    const status = valueAt(version, 'schema.openAPIV3Schema.properties.status') as JsonObject
    if (!status['x-kubernetes-preserve-unknown-fields'] && !status.additionalProperties)
      status.properties = {
        ...Object.fromEntries(members.map((name) => [name, { ...PRESERVE_UNKNOWN }])),
        ...(status.properties as JsonObject),
      }
    return made
  }
  return { ...resource, crd } as TypedResource
}
