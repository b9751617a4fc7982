// Rewrites JSON Schema into the structural schema that CRDs require, and reports where that cannot be done.

import { formatPath, valueAt } from '@keelson/diff'
import { isJsonObject, type Json, type JsonObject } from '@keelson/patch'
import { UNCHECKED, UNSUPPORTED } from './source.ts'
import { PRESERVE_UNKNOWN, VALIDATIONS, type SchemaContext, mergeUnion } from './unions.ts'

const KEPT = new Set([...VALIDATIONS, 'type', 'title', 'description', 'default', 'example', 'nullable'])
/** Keywords that do not affect which values are valid, and so can be dropped silently. */
const ANNOTATIONS = new Set(
  '$schema $id id $comment definitions $defs examples readOnly writeOnly deprecated contentEncoding contentMediaType'.split(
    ' ',
  ),
)

/** The formats that the API server validates. */
const FORMATS = new Set(
  'uri email hostname ipv4 ipv6 cidr mac uuid byte date date-time duration int32 int64 float double'.split(' '),
)

interface Walk extends SchemaContext {
  readonly root: JsonObject
  /** The `$ref`s that are being inlined at this point. Meeting one of them again means that the type is recursive. */
  readonly openRefs: readonly string[]
}

/**
 * Converts JSON Schema to a structural schema. Calls `onUnchecked` for each rule that the API server will not enforce.
 * Throws for a type that a CRD cannot express.
 */
export function toStructural(
  root: JsonObject,
  path: readonly string[],
  onUnchecked: SchemaContext['onUnchecked'],
): JsonObject {
  return convert(root, { root, path, onUnchecked, openRefs: [] })
}

function refuse({ path }: Walk, what: string, advice: string): Error {
  return new Error(`${formatPath(path)} uses ${what}, which a CRD cannot express. ${advice}`)
}

function convert(schema: Json | undefined, walk: Walk): JsonObject {
  if (schema === true || schema === undefined) return { ...PRESERVE_UNKNOWN, nullable: true }
  if (!isJsonObject(schema) || Array.isArray(schema.items))
    throw refuse(walk, 'a tuple', 'Use an array of one type, or an object')
  const { $ref, anyOf, oneOf, allOf, [UNSUPPORTED]: unsupported, [UNCHECKED]: unchecked, ...rest } = schema
  if (typeof unsupported === 'string')
    throw refuse(
      walk,
      unsupported,
      unsupported.includes('pattern') ? 'Spell it out in one plain pattern' : 'Use what JSON has, such as a string',
    )
  if (typeof unchecked === 'string') walk.onUnchecked(walk.path, unchecked)

  if (typeof $ref === 'string') {
    if (walk.openRefs.includes($ref))
      throw refuse(walk, 'a type that contains itself', 'Spell out the levels, or allow any value there')
    const target = valueAt(
      walk.root,
      $ref
        .split('/')
        .slice(1)
        .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~')),
    )
    if (!isJsonObject(target)) throw refuse(walk, `the reference ${$ref}`, 'Spell the type out')
    return convert({ ...target, ...rest }, { ...walk, openRefs: [...walk.openRefs, $ref] })
  }
  if (Array.isArray(allOf)) return intersect(rest, allOf, walk)
  const { type, ...untyped } = rest
  const branches = anyOf ?? oneOf ?? (Array.isArray(type) ? type.map((one) => ({ type: one })) : undefined)
  if (!Array.isArray(branches)) return plain(rest, walk)
  if (anyOf && branches.filter((branch) => isJsonObject(branch) && branch.additionalProperties === false).length > 1)
    walk.onUnchecked(walk.path, "that an object has no member of a union's other branch")
  const parts = branches.map((branch) =>
    convert(isJsonObject(branch) && typeof type === 'string' ? { type, ...branch } : branch, walk),
  )
  return { ...mergeUnion(parts, walk), ...keywordsOf(untyped, walk) }
}

function intersect(rest: JsonObject, parts: readonly Json[], walk: Walk): JsonObject {
  const [only, ...others] = parts
  if (others.length === 0 && isJsonObject(only)) return convert({ ...only, ...rest }, walk)
  const isPattern = (part: Json): boolean =>
    isJsonObject(part) && Object.keys(part).every((key) => key === 'pattern' || key === 'type')
  if (!parts.every(isPattern)) throw refuse(walk, 'an intersection', 'Write it as one type')
  return { ...convert(rest, walk), allOf: parts.map((part) => ({ pattern: convert(part, walk).pattern ?? '' })) }
}

function keywordsOf(schema: JsonObject, walk: Walk): JsonObject {
  const result: JsonObject = {}
  for (const [keyword, value] of Object.entries(schema)) {
    if (keyword === 'pattern' && /\(\?<?[=!]|\\[1-9u]/.test((value as string).replaceAll('\\\\', '')))
      throw refuse(walk, 'a pattern with lookaround, a back-reference or a \\u escape', 'Check it in a refinement')
    if (keyword === 'pattern' && /\[\^\]|\{(\d+,)?(\d{5}|[2-9]\d{3}|1(?!000)\d{3})/.test(value as string))
      throw refuse(walk, 'a pattern with [^] or over 1,000 repeats', 'Use a length limit')
    if (keyword === 'format' && !FORMATS.has(value as string) && schema.pattern === undefined)
      walk.onUnchecked(walk.path, `the format ${value as string}`)
    if (keyword === 'const') result.enum = [value]
    else if (KEPT.has(keyword) || keyword.startsWith('x-kubernetes-')) result[keyword] = value
    else if (!ANNOTATIONS.has(keyword) && value !== false) walk.onUnchecked(walk.path, `the keyword ${keyword}`)
  }
  for (const [bound, exclusive, stricter] of [
    ['minimum', 'exclusiveMinimum', Math.max],
    ['maximum', 'exclusiveMaximum', Math.min],
  ] as const) {
    const [limit, other] = [result[exclusive], result[bound]]
    if (typeof limit !== 'number') continue
    result[bound] = typeof other === 'number' ? stricter(limit, other) : limit
    if (result[bound] === limit) result[exclusive] = true
    else delete result[exclusive]
  }
  return result
}

function plain(
  { properties, additionalProperties, propertyNames, required, items, ...rest }: JsonObject,
  walk: Walk,
): JsonObject {
  const at = (key: string): Walk => ({ ...walk, path: [...walk.path, key] })
  const result = keywordsOf(rest, walk)
  const { enum: values, ...untested } = result
  if (result.type === undefined && Array.isArray(values))
    return {
      ...untested,
      ...mergeUnion(
        values.map((value) => ({ type: typeOf(value), enum: [value] })),
        walk,
      ),
    }
  if (result.type === 'array') result.items = convert(items, at('items'))

  const keys = isJsonObject(propertyNames) ? propertyNames : {}
  const named = Array.isArray(keys.enum)
    ? keys.enum.map((key): [string, Json | undefined] => [key as string, additionalProperties])
    : undefined
  if (!named && Object.keys(keys).some((keyword) => keyword !== 'type'))
    walk.onUnchecked(walk.path, 'a rule for its keys')
  const members = named ?? Object.entries(isJsonObject(properties) ? properties : {})
  if (members.length > 0)
    result.properties = Object.fromEntries(
      members.map(([key, member]) => [key, storable(convert(member, at(key)), at(key))]),
    )
  if (Array.isArray(required) && required.length > 0) result.required = required
  // `additionalProperties: false` needs no translation, because the server prunes unknown fields by itself.
  if (!named && additionalProperties !== undefined && additionalProperties !== false) {
    const others = convert(additionalProperties, at('*'))
    if (Object.keys(others).every((keyword) => keyword in PRESERVE_UNKNOWN || keyword === 'nullable'))
      Object.assign(result, PRESERVE_UNKNOWN)
    else if (members.length === 0) result.additionalProperties = others
    else throw refuse(walk, 'named members beside typed other members', 'Move the others into a record of their own')
  }
  if (rest.patternProperties && !result.additionalProperties) Object.assign(result, PRESERVE_UNKNOWN)
  return result.type === undefined && !result['x-kubernetes-int-or-string']
    ? { ...result, ...PRESERVE_UNKNOWN, nullable: true }
    : result
}

function storable(member: JsonObject, walk: Walk): JsonObject {
  if (member.type === 'null') throw refuse(walk, 'the type null', 'Make another type nullable')
  return member
}

function typeOf(value: Json): string {
  if (value === null) return 'null'
  return Number.isInteger(value) ? 'integer' : typeof value
}
