// Resolves a reference to a kind into the API group and plural that an RBAC rule needs. The cluster is contacted only
// for references that cannot be resolved offline.

import {
  type Client,
  ConfigError,
  describeSelector,
  isTypedResource,
  messageOf,
  namedSelectorOf,
  type ResourceRef,
  type ResourceSelector,
} from '@keelson/contracts'
import { chooseKinds } from '@keelson/registry'
import { BUILT_IN_KINDS } from '@keelson/schema'
import type { Need } from './needs.ts'

export interface RbacKind {
  readonly group: string
  readonly plural: string
  readonly isNamespaced: boolean
}

/**
 * Returns the kinds that `ref` refers to. If `isClusterWide` is true, it does not matter whether a kind is namespaced,
 * so a reference with a group and a plural is resolved offline.
 */
export async function resolveKinds(
  ref: Need['resource'],
  isClusterWide: boolean,
  connect: () => Promise<Client>,
): Promise<RbacKind[]> {
  if (isTypedResource(ref)) return [{ group: ref.group, plural: ref.plural, isNamespaced: ref.scope === 'Namespaced' }]
  const choice =
    typeof ref === 'object' && 'selector' in ref
      ? ref
      : { selector: namedSelectorOf(ref as ResourceRef), many: undefined }
  const known = choice.many ? undefined : offline(choice.selector, isClusterWide)
  if (known) return [known]
  try {
    const { discovery } = await connect()
    const found = choice.many
      ? chooseKinds(choice, await discovery.search({}, { allVersions: true }), false)
      : [await discovery.find(choice.selector)]
    return found.map(({ group, plural, namespaced }) => ({ group, plural, isNamespaced: namespaced }))
  } catch (error) {
    throw new ConfigError(
      `Only a cluster can tell what '${describeSelector(choice.selector) || '*'}' is. Name it by a typed resource, such as foreignResource gives, or mend this: ${messageOf(error)}`,
    )
  }
}

function offline(selector: ResourceSelector, isClusterWide: boolean): RbacKind | undefined {
  const { group, plural = selector.name } = selector
  const name = (plural ?? selector.kind ?? selector.singular)?.toLowerCase()
  const builtIn = BUILT_IN_KINDS.find(
    (kind) => kind.group === (group ?? kind.group) && [kind.plural, kind.kind.toLowerCase()].includes(name ?? ''),
  )
  if (builtIn) return { group: builtIn.group, plural: builtIn.plural, isNamespaced: builtIn.scope === 'Namespaced' }
  return isClusterWide && group !== undefined && plural && /^[a-z\d-]+[^s]s$|sses$/.test(plural)
    ? { group, plural, isNamespaced: true }
    : undefined
}
