// Decides which kinds a handler applies to: a single named kind, or every kind that matches a wildcard or a predicate.

import {
  type ApiResource,
  ConfigError,
  matchesSelector,
  namedSelectorOf,
  type ResourceRef,
  type ResourceSelector,
  selectorOf,
} from '@keelson/contracts'

type KindPredicate = (resource: ApiResource) => unknown

/**
 * The kind or kinds that a handler is registered on. Name a single kind in any form that the client accepts, such as
 * `'v1/configmaps'` or a typed resource. To select several kinds, use a wildcard such as `'example.com/v1/*'`, a
 * category such as `{ category: 'all' }`, a predicate, or a selector with a predicate in `where`.
 */
export type HandlerResource =
  | ResourceRef<unknown>
  | KindPredicate
  | (ResourceSelector & { readonly where: KindPredicate })

export interface KindChoice {
  readonly selector: ResourceSelector
  /** Set if the handler applies to every kind that matches, rather than to a single kind. */
  readonly many?: { readonly where?: KindPredicate }
}

export function kindChoiceOf(resource: HandlerResource): KindChoice {
  if (typeof resource === 'function') return { selector: {}, many: { where: resource } }
  if (typeof resource === 'string') {
    const wildcard = /^\*(?=$|\.)|(?<=\/)\*$/
    if (!wildcard.test(resource)) return { selector: namedSelectorOf(resource) }
    return { selector: { ...selectorOf(resource.replace(wildcard, 'all')), name: undefined }, many: {} }
  }
  const { where, name, ...rest } = (resource ?? {}) as ResourceSelector & { where?: KindPredicate }
  if (where === undefined && name !== '*' && rest.category === undefined) return { selector: namedSelectorOf(resource) }
  if (where !== undefined && typeof where !== 'function')
    throw new ConfigError("A selector's where must be a function.")
  return { selector: selectorOf({ ...rest, name: name === '*' ? undefined : name }), many: { where } }
}

/**
 * Returns the kinds that a handler for several kinds applies to, in one version each. `served` lists all versions of
 * the API server's kinds. If `writes` is true, kinds that cannot be patched are left out.
 */
export function chooseKinds(
  { selector, many }: KindChoice,
  served: readonly ApiResource[],
  writes: boolean,
): ApiResource[] {
  const verbs = writes ? ['list', 'watch', 'patch'] : ['list', 'watch']
  const where = many?.where
  const fitting = served.filter((resource) => {
    // Events are left out. A handler's failure posts an Event, which would trigger the handler again, without end.
    const isEvent = resource.plural === 'events' && ['', 'events.k8s.io'].includes(resource.group)
    if (isEvent || !verbs.every((verb) => resource.verbs.includes(verb))) return false
    const version = selector.version ?? (where ? resource.version : undefined)
    return matchesSelector(resource, { ...selector, version }) && (!where || where(resource))
  })
  const versions = Map.groupBy(fitting, ({ group, plural }) => `${group}/${plural}`).values()
  return [...versions].flatMap((all) => all.find(({ preferred }) => preferred) ?? all.slice(0, 1))
}
