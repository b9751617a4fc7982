import { checkChoice, checkOptions, ConfigError, namedSelectorOf, type ResourceRef } from '@keelson/contracts'

/** A right that handlers use through `client`, and that cannot be told from their declarations. */
export interface Permission {
  /** The kind, such as `Secret` from `keelson/kinds`, or `'v1/secrets'`. */
  readonly resource: ResourceRef<unknown>
  /** The RBAC verbs, such as `['get', 'list']`. */
  readonly verbs: readonly string[]
  /** A subresource such as `status`. Default: the objects themselves. */
  readonly subresource?: string
  /** Limits the right to the objects with these names. Default: all objects. */
  readonly names?: readonly string[]
  /** The namespaces in which the right applies. Default: the namespaces that the operator serves. */
  readonly namespaces?: readonly string[] | 'all'
}

const VERBS =
  'get list watch create update patch delete deletecollection bind escalate impersonate approve sign use *'.split(' ')

export function checkPermissions(permissions: readonly Permission[]): void {
  const isList = (value: unknown): boolean =>
    Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === 'string')
  if (!Array.isArray(permissions as unknown))
    throw new ConfigError("'permissions' must be a list, such as [{ resource: 'v1/secrets', verbs: ['get'] }].")
  for (const permission of permissions) {
    checkOptions(permission, ['resource', 'verbs', 'subresource', 'names', 'namespaces'], 'a permission')
    const { resource, verbs, names, namespaces = 'all' } = permission
    namedSelectorOf(resource)
    if (!isList(verbs) || (names !== undefined && !isList(names)) || (namespaces !== 'all' && !isList(namespaces)))
      throw new ConfigError("A permission's verbs, names and namespaces must be lists of at least one string.")
    for (const verb of verbs) checkChoice(verb, VERBS, "A permission's verb")
  }
}
