// The names of a resource, checked and with their defaults.

import { checkChoice, ConfigError } from '@keelson/contracts'
import type { Names } from './crd/crd.ts'

export interface ResourceNames {
  /** A domain name, such as `example.com`. */
  readonly group: string
  /** The API version, such as `v1alpha1`. */
  readonly version: string
  /** The kind, such as `Database`. */
  readonly kind: string
  /** Default: the kind in lower case, with the regular English plural ending. */
  readonly plural?: string
  /** Default: `Namespaced`. */
  readonly scope?: 'Namespaced' | 'Cluster'
}

export const LABEL = /^[a-z]([a-z\d-]{0,61}[a-z\d])?$/
export const NAMES = ['group', 'version', 'kind', 'plural', 'scope']

export function namesOf(definition: ResourceNames): Names {
  const { group, version, kind, scope = 'Namespaced' } = definition
  checkName(kind, /^[A-Z][A-Za-z\d]{0,58}$/, 'kind', 'Database')
  checkName(group, /^[a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)+$/, 'group', 'example.com')
  checkName(version, LABEL, 'version', 'v1')
  const { plural = pluralOf(kind.toLowerCase()) } = definition
  checkName(plural, LABEL, 'plural', 'databases')
  checkChoice(scope, ['Namespaced', 'Cluster'], `The scope of ${kind}`)
  return { group, version, kind, plural, scope }
}

export function checkName(value: unknown, pattern: RegExp, what: string, example: string): void {
  if (typeof value === 'string' && pattern.test(value)) return
  throw new ConfigError(`${JSON.stringify(value)} is not a valid ${what} for a resource. Write it like '${example}'.`)
}

function pluralOf(singular: string): string {
  if (/(s|x|z|ch|sh)$/.test(singular)) return `${singular}es`
  return /[^aeiou]y$/.test(singular) ? `${singular.slice(0, -1)}ies` : `${singular}s`
}
