// Chooses each CRD's version, and the name under which it is exported.

import { KeelsonError, messageOf, type TypedResource } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import { foreignResource } from '@keelson/schema'

export interface ImportedResource {
  readonly exportedAs: string
  readonly names: Pick<TypedResource, 'group' | 'version' | 'kind' | 'plural' | 'scope'>
  readonly schema: unknown
}

/** Kubernetes prefers stable versions to betas, and those to alphas. Among equals, the higher number wins. */
function rankOf(version: unknown): number {
  const [, major, stage, minor = 0] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(String(valueAt(version, 'name'))) ?? []
  return major ? (stage === 'alpha' ? 1 : stage === 'beta' ? 2 : 3) * 1e12 + Number(major) * 1e6 + Number(minor) : 0
}

function resourceOf(crd: unknown): Omit<ImportedResource, 'exportedAs'> {
  const at = (path: string): never => valueAt(crd, path) as never
  const versions: unknown[] = [at('spec.versions')].flat()
  const [chosen] = versions
    .filter((one) => valueAt(one, 'served'))
    .toSorted((left, right) => rankOf(right) - rankOf(left))
  try {
    if (at('apiVersion') !== 'apiextensions.k8s.io/v1')
      throw new Error('Its apiVersion must be apiextensions.k8s.io/v1.')
    if (!chosen) throw new Error('It serves no version.')
    // This checks each name, so that none can be anything but a name in the code.
    const { group, version, kind, plural, scope } = foreignResource({
      group: at('spec.group'),
      version: valueAt(chosen, 'name') as string,
      kind: at('spec.names.kind'),
      plural: at('spec.names.plural'),
      scope: at('spec.scope'),
    })
    return { names: { group, version, kind, plural, scope }, schema: valueAt(chosen, 'schema.openAPIV3Schema') }
  } catch (error) {
    throw new KeelsonError(`Cannot import the CRD ${String(at('metadata.name'))}. ${messageOf(error)}`)
  }
}

/** A CRD that is given twice counts once. Kinds of the same name in several groups each get their group in front. */
export function resourcesOf(crds: readonly unknown[]): ImportedResource[] {
  const resources = [
    ...new Map(crds.map(resourceOf).map((one) => [`${one.names.group}/${one.names.kind}`, one])).values(),
  ]
  return resources.map((resource) => {
    const { group, kind } = resource.names
    const isShared = resources.some((other) => other !== resource && other.names.kind === kind)
    const prefix = group.replaceAll(/(?:^|[.-]+)(.)/g, (_, first: string) => first.toUpperCase()).replace(/^\d/, '_$&')
    return { ...resource, exportedAs: isShared ? prefix + kind : kind }
  })
}
