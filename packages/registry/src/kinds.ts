// Which kinds a handler is for: one by name, or all that fit a description.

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
 * One kind, as the client names it. Or several: `'example.com/v1/*'`, `{ category: 'all' }`, a predicate, or a
 * selector with a predicate as `where`.
 */
export type HandlerResource =
  | ResourceRef<unknown>
  | KindPredicate
  | (ResourceSelector & { readonly where: KindPredicate })

export interface KindChoice {
  readonly selector: ResourceSelector
  /** Set when every kind that fits is meant. */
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

/** Of the kinds that a server has, in all their versions, those that a choice of many means: one version of each. */
export function chooseKinds(
  { selector, many }: KindChoice,
  served: readonly ApiResource[],
  writes: boolean,
): ApiResource[] {
  const verbs = writes ? ['list', 'watch', 'patch'] : ['list', 'watch']
  const where = many?.where
  const fitting = served.filter((resource) => {
    // A handler's failure posts an Event, so handling Events unasked could go on for ever.
    const isEvent = resource.plural === 'events' && ['', 'events.k8s.io'].includes(resource.group)
    if (isEvent || !verbs.every((verb) => resource.verbs.includes(verb))) return false
    const version = selector.version ?? (where ? resource.version : undefined)
    return matchesSelector(resource, { ...selector, version }) && (!where || where(resource))
  })
  const versions = Map.groupBy(fitting, ({ group, plural }) => `${group}/${plural}`).values()
  return [...versions].flatMap((all) => all.find(({ preferred }) => preferred) ?? all.slice(0, 1))
}
