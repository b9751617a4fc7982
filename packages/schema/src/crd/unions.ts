// A CRD has one shape for each place, and alternatives only for the checks on it.

import { isEqual } from '@keelson/diff'
import { isJsonObject, type Json, type JsonObject } from '@keelson/patch'

export const ANYTHING = { 'x-kubernetes-preserve-unknown-fields': true } as const

/** The keywords that test a value, and may stand in an alternative. */
export const CHECKS =
  `format enum pattern minLength maxLength minimum maximum exclusiveMinimum exclusiveMaximum multipleOf
  minItems maxItems minProperties maxProperties`.split(/\s+/)

export interface Site {
  readonly path: readonly string[]
  readonly note: (path: readonly string[], what: string) => void
}

const membersOf = (schema: JsonObject): Record<string, JsonObject> =>
  (schema.properties ?? {}) as Record<string, JsonObject>
const distinct = <Item>(items: readonly Item[]): Item[] =>
  items.filter((item, index) => items.findIndex((other) => isEqual(other, item)) === index)

/** The branches are structural already. */
export function unite(branches: readonly JsonObject[], site: Site): JsonObject {
  const real = distinct(branches.filter(({ type }) => type !== 'null'))
  const shape = real.length === 1 ? (real[0] as JsonObject) : shapeOf(real, site)
  if (!branches.some(({ type, nullable }) => type === 'null' || nullable)) return shape
  // The server refuses a null beside an enum, even one that lists it. It does not look into alternatives for a null.
  const { enum: values, ...rest } = shape
  return { ...rest, nullable: true, ...(values && { allOf: [{ enum: values }, ...((rest.allOf ?? []) as Json[])] }) }
}

function shapeOf(branches: readonly JsonObject[], site: Site): JsonObject {
  const types = new Set(branches.map(({ type }) => type))
  const isLiterals = branches.every((branch) => Array.isArray(branch.enum))
  if (types.has('number')) types.delete('integer')
  const [type] = types
  if (
    types.size === 2 &&
    types.has('integer') &&
    types.has('string') &&
    branches.length === 2 &&
    !branches.some((branch) => branch.enum)
  ) {
    // Bounds and patterns apply only to values of their own type, so they can stand side by side.
    const { type: _either, ...checks } = Object.assign({}, ...branches) as JsonObject
    return { ...checks, 'x-kubernetes-int-or-string': true }
  }
  if (types.size !== 1 || type === undefined || branches.some(({ additionalProperties }) => additionalProperties)) {
    site.note(site.path, 'a union of different types')
    return { ...ANYTHING }
  }
  if (isLiterals) return { type, enum: distinct(branches.flatMap((branch) => branch.enum as Json[])) }

  const at = (key: string): Site => ({ ...site, path: [...site.path, key] })
  const shape: JsonObject = { type }
  if (type === 'array')
    shape.items = unite(
      branches.map(({ items }) => items as JsonObject),
      at('items'),
    )
  const keys = [...new Set(branches.flatMap((branch) => Object.keys(membersOf(branch))))]
  if (keys.length > 0) shape.properties = Object.fromEntries(keys.map((key) => [key, memberOf(branches, key, at(key))]))
  if (branches.some((branch) => branch['x-kubernetes-preserve-unknown-fields'])) Object.assign(shape, ANYTHING)
  if (
    branches.some((branch) => Object.keys(branch).some((key) => key.startsWith('x-kubernetes-') && !(key in ANYTHING)))
  )
    site.note(site.path, 'an x-kubernetes keyword on one branch of a union')
  const alternatives = distinct(branches.map((branch) => checksOf(branch, shape)))
  return alternatives.some((checks) => Object.keys(checks).length === 0) ? shape : { ...shape, anyOf: alternatives }
}

/** A default that not all branches share would be filled in for the others too. */
function memberOf(branches: readonly JsonObject[], key: string, site: Site): JsonObject {
  const holders = branches.map((branch) => membersOf(branch)[key]).filter((member) => member !== undefined)
  // A loose branch takes anything under another's key.
  if (branches.some((branch) => branch['x-kubernetes-preserve-unknown-fields'] && !(key in membersOf(branch)))) {
    site.note(site.path, 'a member beside a loose branch of a union')
    return { ...ANYTHING, nullable: true }
  }
  if (holders.length === branches.length && distinct(holders).length === 1) return holders[0] as JsonObject
  if (holders.some((holder) => 'default' in holder)) site.note(site.path, 'a default on one branch of a union')
  return unite(
    holders.map(({ default: _default, ...holder }) => holder),
    site,
  )
}

/** An alternative may name only the members that `shape` declares. */
function checksOf(branch: JsonObject, shape: Json | undefined): JsonObject {
  const outer = isJsonObject(shape) ? shape : {}
  const checks = Object.fromEntries(
    Object.entries(branch).filter(([key]) => CHECKS.includes(key) || key === 'required' || key === 'allOf'),
  )
  const members = Object.entries(membersOf(branch))
    .filter(([key]) => key in membersOf(outer))
    .map(([key, member]): [string, JsonObject] => [key, checksOf(member, membersOf(outer)[key])])
    .filter(([, inner]) => Object.keys(inner).length > 0)
  return {
    ...checks,
    ...(Array.isArray(branch.anyOf) &&
      outer.type !== undefined && { anyOf: branch.anyOf.map((inner) => checksOf(inner as JsonObject, outer)) }),
    ...(members.length > 0 && { properties: Object.fromEntries(members) }),
    ...(isJsonObject(branch.items) && outer.items && { items: checksOf(branch.items, outer.items) }),
  }
}
