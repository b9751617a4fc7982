// Finds what the API server would refuse in a structural schema, so that the error can give the field's path.

import { formatPath, valueAt } from '@keelson/diff'
import type { Json, JsonObject } from '@keelson/patch'

/** Throws for a fault in one node of the schema. */
export function checkNode(schema: JsonObject, path: readonly string[]): JsonObject {
  const problem = listProblem(schema) ?? unknownIn(schema.default, schema, [])
  if (problem) throw new Error(`${formatPath(path)} ${problem}`)
  return schema
}

const isScalar = ({ type, nullable, ...rest }: JsonObject): boolean =>
  type !== 'object' && type !== 'array' && !nullable && !rest['x-kubernetes-preserve-unknown-fields']

function listProblem(schema: JsonObject): string | undefined {
  const { type, 'x-kubernetes-list-type': listType, 'x-kubernetes-list-map-keys': keys } = schema
  const items = (schema.items ?? {}) as JsonObject
  if (listType === undefined && keys === undefined) return undefined
  if (type !== 'array') return 'has a list type, but is no array. Put the metadata on the array'
  if (listType === 'atomic' && !keys) return undefined
  if (items.nullable) return 'is a set or a map, whose items cannot be null. Remove `nullable`'
  if (listType === 'set' && !keys) {
    const isAtomic = items.type !== 'object' || items['x-kubernetes-map-type'] === 'atomic'
    return isAtomic
      ? undefined
      : "is a set of objects. Make it a 'map', or give the items 'x-kubernetes-map-type': 'atomic'"
  }
  if (listType !== 'map' || !Array.isArray(keys) || keys.length === 0)
    return "needs the list type 'atomic' or 'set', or else 'map' together with 'x-kubernetes-list-map-keys'"
  const required = (items.required ?? []) as Json[]
  const bad = keys.find((key) => {
    const member = valueAt(items, ['properties', key as string]) as JsonObject | undefined
    return !member || !isScalar(member) || !(required.includes(key) || 'default' in member)
  })
  return bad === undefined
    ? undefined
    : `has the list key ${JSON.stringify(bad)}. That must be a string, number or boolean member of the items, which is required or has a default`
}

/** The server refuses a default that has a member which it would prune. */
function unknownIn(
  value: Json | undefined,
  schema: JsonObject | undefined,
  path: readonly string[],
): string | undefined {
  if (typeof value !== 'object' || value === null) return undefined
  for (const [key, part] of Object.entries(value)) {
    const below = Array.isArray(value)
      ? schema?.items
      : (valueAt(schema, ['properties', key]) ?? schema?.additionalProperties)
    if (!below && !schema?.['x-kubernetes-preserve-unknown-fields'])
      return `has a default with ${formatPath([...path, key])}, which the schema lacks. Remove that from the default`
    const problem = below ? unknownIn(part, below as JsonObject, [...path, key]) : undefined
    if (problem) return problem
  }
  return undefined
}
