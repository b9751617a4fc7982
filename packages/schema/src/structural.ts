// Rewrites JSON Schema into the subset that CRDs allow, and says where that cannot be done.

import { formatPath } from '@keelson/diff'
import { isJsonObject, type Json, type JsonObject } from '@keelson/patch'

export const ANYTHING = { 'x-kubernetes-preserve-unknown-fields': true } as const

const KEPT = new Set(
  `type format title description default example enum nullable pattern minLength maxLength minimum maximum
   exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems minProperties maxProperties`.split(/\s+/),
)
/** These say nothing about which values are valid. */
const REMARKS = new Set([
  '$schema',
  '$id',
  'id',
  '$comment',
  'examples',
  'readOnly',
  'writeOnly',
  'deprecated',
  'contentEncoding',
])

const ADVICE: Readonly<Record<string, string>> = {
  $ref: 'Spell the type out; it cannot refer to itself',
  anyOf: 'Use one object with optional members',
  oneOf: 'Use one object with optional members',
  propertyNames: 'Use plain string keys, or an object with named members',
  uniqueItems: 'Check it in a refinement',
}

export function toStructural(schema: Json | undefined, path: readonly string[]): JsonObject {
  const refuse = (what: string, advice = 'Leave it out, and check it in a refinement'): Error =>
    new Error(`${formatPath(path)} uses ${what}, which a CRD cannot express. ${advice}`)
  if (schema === true || schema === undefined) return { ...ANYTHING }
  if (!isJsonObject(schema)) throw refuse('a tuple or a type with no values', 'Use an array of one type, or an object')

  const {
    properties,
    additionalProperties,
    required,
    items,
    definitions: _reachedByRef,
    ...rest
  } = flattenUnion(schema)
  const result: JsonObject = {}
  for (const [keyword, value] of Object.entries(rest)) {
    if (keyword === 'pattern' && /\(\?<?[=!]|\\[1-9]/.test(value as string))
      throw refuse('a pattern with lookaround or a back-reference')
    if (KEPT.has(keyword) || keyword.startsWith('x-kubernetes-')) result[keyword] = value
    else if (keyword === 'const') result.enum = [value]
    else if (keyword === 'allOf' && Array.isArray(value) && value.every(isPattern))
      result.allOf = value.map((part) => ({ pattern: toStructural(part, path).pattern ?? '' }))
    else if (!REMARKS.has(keyword) && !isVacuous(keyword, value)) throw refuse(`'${keyword}'`, ADVICE[keyword])
  }

  if (result.type === 'array') result.items = toStructural(items, [...path, 'items'])
  const members = Object.entries(isJsonObject(properties) ? properties : {})
  if (members.length > 0) {
    result.properties = Object.fromEntries(members.map(([key, member]) => [key, toStructural(member, [...path, key])]))
  }
  if (Array.isArray(required) && required.length > 0) result.required = required
  // `false` needs nothing: the server drops unknown members by itself.
  if (additionalProperties !== undefined && additionalProperties !== false) {
    const values = toStructural(additionalProperties, [...path, '*'])
    if (Object.keys(values).every((keyword) => keyword in ANYTHING)) Object.assign(result, ANYTHING)
    else if (members.length === 0) result.additionalProperties = values
    else throw refuse('named members beside typed other members', 'Move the others into a record of their own')
  }
  return result.type === undefined && !result['x-kubernetes-int-or-string'] ? { ...result, ...ANYTHING } : result
}

/** The unions that a CRD has words for: literals of one type, and an integer or a string. */
function flattenUnion(schema: JsonObject): JsonObject {
  const { anyOf, oneOf, ...rest } = schema
  const branches = anyOf ?? oneOf
  if (!Array.isArray(branches) || !branches.every(isJsonObject)) return schema
  const types = [...new Set(branches.map(({ type }) => type))]
  if (branches.length === 1) return { ...flattenUnion(branches[0] ?? {}), ...rest }
  if (types.length === 1 && branches.every((branch) => Array.isArray(branch.enum))) {
    return { ...rest, type: types[0] ?? null, enum: branches.flatMap((branch) => branch.enum ?? []) }
  }
  const isIntOrString = branches.length === 2 && types.includes('integer') && types.includes('string')
  // Bounds and patterns apply only to values of their own type, so they can stand side by side.
  const { type: _either, ...constraints } = Object.assign({}, ...branches) as JsonObject
  return isIntOrString && !constraints.enum ? { ...constraints, ...rest, 'x-kubernetes-int-or-string': true } : schema
}

function isPattern(schema: Json): boolean {
  return isJsonObject(schema) && Object.keys(schema).every((keyword) => keyword === 'pattern' || keyword === 'type')
}

function isVacuous(keyword: string, value: Json): boolean {
  if (keyword === 'uniqueItems') return value === false
  return keyword === 'propertyNames' && isJsonObject(value) && Object.keys(value).join() === 'type'
}
