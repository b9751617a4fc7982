// Converts unions. A structural schema has one type and one set of properties at each path, and `anyOf` may only add
// validations to those. So the branches of a union are merged into one shape, and their validations go into `anyOf`.

import { isEqual } from '@keelson/diff'
import { isJsonObject, type Json, type JsonObject } from '@keelson/patch'

export const PRESERVE_UNKNOWN = { 'x-kubernetes-preserve-unknown-fields': true } as const

/** The keywords that only validate a value, and so are allowed inside a branch of `anyOf`. */
export const VALIDATIONS =
  `format enum pattern minLength maxLength minimum maximum exclusiveMinimum exclusiveMaximum multipleOf
  minItems maxItems minProperties maxProperties`.split(/\s+/)

export interface SchemaContext {
  readonly path: readonly string[]
  readonly onUnchecked: (path: readonly string[], what: string) => void
}

const membersOf = (schema: JsonObject): Record<string, JsonObject> =>
  (schema.properties ?? {}) as Record<string, JsonObject>
const distinct = <Item>(items: readonly Item[]): Item[] =>
  items.filter((item, index) => items.findIndex((other) => isEqual(other, item)) === index)

/** Merges the branches of a union into one structural schema. Each branch must be structural already. */
export function mergeUnion(branches: readonly JsonObject[], context: SchemaContext): JsonObject {
  const real = distinct(branches.filter(({ type }) => type !== 'null'))
  const shape = real.length === 1 ? (real[0] as JsonObject) : shapeOf(real, context)
  if (!branches.some(({ type, nullable }) => type === 'null' || nullable)) return shape
  // The server rejects null for a field with an `enum`, even if the enum lists null. It does not check a null against
  // `allOf`, so the enum moves there.
  const { enum: values, ...rest } = shape
  return { ...rest, nullable: true, ...(values && { allOf: [{ enum: values }, ...((rest.allOf ?? []) as Json[])] }) }
}

function shapeOf(branches: readonly JsonObject[], context: SchemaContext): JsonObject {
  const types = new Set(branches.map(({ type }) => type))
  const isLiterals = branches.every((branch) => Array.isArray(branch.enum))
  if (types.has('number')) types.delete('integer')
  const [type] = types
  if (
    types.size === 2 &&
    types.has('integer') &&
    types.has('string') &&
    branches.length === 2 &&
    !branches.some(
      (branch) => branch.enum ?? branch.anyOf ?? (branch.allOf as JsonObject[] | undefined)?.some((part) => part.enum),
    )
  ) {
    // Numeric bounds apply only to integers and patterns only to strings, so one schema can hold both.
    const { type: _either, ...checks } = Object.assign({}, ...branches) as JsonObject
    return { ...checks, 'x-kubernetes-int-or-string': true }
  }
  if (types.size !== 1 || type === undefined || branches.some(({ additionalProperties }) => additionalProperties)) {
    context.onUnchecked(context.path, 'a union of different types')
    return { ...PRESERVE_UNKNOWN }
  }
  if (isLiterals) return { type, enum: distinct(branches.flatMap((branch) => branch.enum as Json[])) }

  const at = (key: string): SchemaContext => ({ ...context, path: [...context.path, key] })
  const shape: JsonObject = { type }
  if (type === 'array')
    shape.items = mergeUnion(
      branches.map(({ items }) => items as JsonObject),
      at('items'),
    )
  const keys = [...new Set(branches.flatMap((branch) => Object.keys(membersOf(branch))))]
  if (keys.length > 0) shape.properties = Object.fromEntries(keys.map((key) => [key, memberOf(branches, key, at(key))]))
  if (branches.some((branch) => branch['x-kubernetes-preserve-unknown-fields'])) Object.assign(shape, PRESERVE_UNKNOWN)
  if (
    branches.some((branch) =>
      Object.keys(branch).some((key) => key.startsWith('x-kubernetes-') && !(key in PRESERVE_UNKNOWN)),
    )
  )
    context.onUnchecked(context.path, 'an x-kubernetes keyword on one branch of a union')
  const alternatives = distinct(branches.map((branch) => validationsOf(branch, shape)))
  return alternatives.some((checks) => Object.keys(checks).length === 0) ? shape : { ...shape, anyOf: alternatives }
}

/**
 * Merges the schemas that the branches have for one property. A default is kept only if all branches have the same
 * schema for the property, because the server would fill in the default for every branch.
 */
function memberOf(branches: readonly JsonObject[], key: string, context: SchemaContext): JsonObject {
  const holders = branches.map((branch) => membersOf(branch)[key]).filter((member) => member !== undefined)
  // A branch that preserves unknown fields accepts any value for a property that only other branches declare.
  if (branches.some((branch) => branch['x-kubernetes-preserve-unknown-fields'] && !(key in membersOf(branch)))) {
    context.onUnchecked(context.path, 'a member beside a loose branch of a union')
    return { ...PRESERVE_UNKNOWN, nullable: true }
  }
  if (holders.length === branches.length && distinct(holders).length === 1) return holders[0] as JsonObject
  if (holders.some((holder) => 'default' in holder))
    context.onUnchecked(context.path, 'a default on one branch of a union')
  return mergeUnion(
    holders.map(({ default: _default, ...holder }) => holder),
    context,
  )
}

/** Extracts a branch's validations, for use in `anyOf`. They may mention only properties that `shape` declares. */
function validationsOf(branch: JsonObject, shape: Json | undefined): JsonObject {
  const outer = isJsonObject(shape) ? shape : {}
  const checks = Object.fromEntries(
    Object.entries(branch).filter(([key]) => VALIDATIONS.includes(key) || key === 'required' || key === 'allOf'),
  )
  const members = Object.entries(membersOf(branch))
    .filter(([key]) => key in membersOf(outer))
    .map(([key, member]): [string, JsonObject] => [key, validationsOf(member, membersOf(outer)[key])])
    .filter(([, inner]) => Object.keys(inner).length > 0)
  return {
    ...checks,
    ...(Array.isArray(branch.anyOf) &&
      outer.type !== undefined && { anyOf: branch.anyOf.map((inner) => validationsOf(inner as JsonObject, outer)) }),
    ...(members.length > 0 && { properties: Object.fromEntries(members) }),
    ...(isJsonObject(branch.items) && outer.items && { items: validationsOf(branch.items, outer.items) }),
  }
}
