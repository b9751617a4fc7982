import { ConfigError } from '../errors/base.ts'
import { checkOptions } from '../util/options.ts'
import type { ApiResource, ResourceRef, ResourceSelector, TypedResource } from './resources.ts'

const VERSION = /^v\d+((alpha|beta)\d+)?$/
const NAMING = ['kind', 'plural', 'singular', 'shortName', 'category', 'name'] as const
const FORMS = "Write it like 'v1/configmaps', 'example.com/v1/widgets', 'widgets.example.com' or 'widgets'."

export function isTypedResource(ref: unknown): ref is TypedResource {
  return typeof ref === 'object' && ref !== null && 'parseSpec' in ref
}

/** Converts any reference to a kind into a selector. An `apiVersion` is split into `group` and `version`. */
export function selectorOf(ref: ResourceRef<unknown>): ResourceSelector {
  if (typeof ref === 'string') return parseSelector(ref)
  if (isTypedResource(ref)) return { group: ref.group, version: ref.version, kind: ref.kind }
  if (typeof ref !== 'object' || ref === null) throw new ConfigError(`The resource is ${String(ref)}. ${FORMS}`)
  checkOptions(ref, ['group', 'version', 'apiVersion', ...NAMING], 'a resource selector')
  for (const [key, value] of Object.entries(ref)) {
    if (value !== undefined && typeof value !== 'string') throw new ConfigError(`A selector's ${key} must be a string.`)
  }
  const { apiVersion, ...rest } = ref
  if (apiVersion === undefined) return rest
  const cut = apiVersion.lastIndexOf('/')
  return { ...rest, group: apiVersion.slice(0, Math.max(cut, 0)), version: apiVersion.slice(cut + 1) }
}

/** Like `selectorOf`, but throws if the selector names no kind, as when it gives only an API group. */
export function namedSelectorOf(ref: ResourceRef<unknown>): ResourceSelector {
  const selector = selectorOf(ref)
  if (NAMING.some((key) => selector[key])) return selector
  throw new ConfigError(`The resource selector names no kind. Give it one of: ${NAMING.join(', ')}.`)
}

function parseSelector(text: string): ResourceSelector {
  if (!/^[\w-]+([./][\w-]+)*$/.test(text) || text.split('/').length > 3) {
    throw new ConfigError(`'${text}' does not name a resource. ${FORMS}`)
  }
  const [first = '', second, third] = text.split('/')
  if (third !== undefined) return { group: first, version: second, name: third }
  if (second !== undefined) {
    return VERSION.test(first) ? { group: '', version: first, name: second } : { group: first, name: second }
  }
  const [name, ...rest] = text.split('.')
  const version = VERSION.test(rest[0] ?? '') ? rest.shift() : undefined
  return { group: rest.join('.') || undefined, version, name }
}

export function matchesSelector(resource: ApiResource, selector: ResourceSelector): boolean {
  const { kind, plural, singular, shortNames, categories } = resource
  const allows = (wanted: string | undefined, ...actual: string[]): boolean =>
    wanted === undefined || actual.includes(wanted)
  return (
    allows(selector.group, resource.group) &&
    (selector.version === undefined ? resource.preferred : selector.version === resource.version) &&
    allows(selector.kind, kind) &&
    allows(selector.plural, plural) &&
    allows(selector.singular, singular) &&
    allows(selector.shortName, ...shortNames) &&
    allows(selector.category, ...categories) &&
    allows(selector.name?.toLowerCase(), kind.toLowerCase(), plural, singular, ...shortNames)
  )
}

/** Formats a selector as kubectl does: `widgets.v1.example.com`. */
export function describeSelector(selector: ResourceSelector): string {
  const name = NAMING.map((key) => selector[key]).find(Boolean)
  return [name, selector.version, selector.group].filter(Boolean).join('.')
}

/** Formats a kind as RBAC and CRDs name it: `widgets.example.com`. */
export function describeResource({ plural, group }: Pick<ApiResource, 'plural' | 'group'>): string {
  return group ? `${plural}.${group}` : plural
}
