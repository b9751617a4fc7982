// Rewrites JSON Schema into the structural schema that CRDs require, and reports where that cannot be done.

import { formatPath, valueAt } from '@keelson/diff'
import { isJsonObject, type Json, type JsonObject } from '@keelson/patch'
import { agreeOnNumber, agreeOnText, type Hints } from './agreement.ts'
import { Untranslatable } from './patterns.ts'
import { checkNode } from './refusals.ts'
import { BAD_DEFAULT, HINTS, LOOSER, UNCHECKED, UNSUPPORTED } from './source.ts'
import { mergeUnion, PRESERVE_UNKNOWN, type SchemaContext, VALIDATIONS } from './unions.ts'

const KEPT = new Set([...VALIDATIONS, 'type', 'title', 'description', 'default', 'example', 'nullable'])
/** Keywords that do not affect which values are valid, and so can be dropped silently. */
const ANNOTATIONS = new Set(
  '$schema $id id $comment definitions $defs examples readOnly writeOnly deprecated contentEncoding contentMediaType'.split(
    ' ',
  ),
)

interface Walk extends SchemaContext {
  readonly root: JsonObject
  /** The texts of all CEL rules of the resource. */
  readonly rules: readonly string[]
  readonly hasOwnRule?: boolean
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
  outerRules: readonly string[],
): JsonObject {
  return convert(root, { root, path, onUnchecked, openRefs: [], rules: [...outerRules, ...rulesIn(root)] })
}

function rulesIn(schema: Json): string[] {
  if (typeof schema !== 'object' || schema === null) return []
  return Object.entries(schema).flatMap(([key, part]) =>
    key === 'rule' && typeof part === 'string' ? part : rulesIn(part),
  )
}

function refuse({ path }: Walk, what: string, advice: string): Error {
  return new Error(`${formatPath(path)} uses ${what}, which a CRD cannot express. ${advice}`)
}

function convert(schema: Json | undefined, outer: Walk): JsonObject {
  if (!isJsonObject(schema)) return convertNode(schema, outer)
  const { [LOOSER]: looser, [BAD_DEFAULT]: hasBadDefault, ...rest } = schema
  const walk = 'x-kubernetes-validations' in schema ? { ...outer, hasOwnRule: true } : outer
  if (hasBadDefault && 'default' in schema && !looser)
    throw new Error(`${formatPath(walk.path)} has a default that its own schema refuses. Change one of the two`)
  return checkNode(convertNode(looser ? loosened(rest, looser, walk) : rest, walk), walk.path)
}

function convertNode(schema: Json | undefined, walk: Walk): JsonObject {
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
  const { pattern: _none, ...whole } = convert({ ...rest, pattern: '' }, walk)
  const patterns = parts.flatMap((part) => {
    const { pattern } = convert({ ...(part as JsonObject), [HINTS]: rest[HINTS] ?? {} }, walk)
    if (pattern === undefined) walk.onUnchecked(walk.path, 'one of its patterns')
    return pattern === undefined ? [] : { pattern }
  })
  return { ...whole, allOf: [...((whole.allOf ?? []) as Json[]), ...patterns] }
}

function keywordsOf(schema: JsonObject, walk: Walk): JsonObject {
  const result: JsonObject = {}
  for (const [keyword, value] of Object.entries(schema)) {
    if (keyword === 'const') result.enum = [value]
    else if (KEPT.has(keyword) || keyword.startsWith('x-kubernetes-')) result[keyword] = value
    else if (!ANNOTATIONS.has(keyword) && keyword !== HINTS && value !== false)
      walk.onUnchecked(walk.path, `the keyword ${keyword}`)
  }
  try {
    return agreeOnNumber(
      agreeOnText(result, (schema[HINTS] ?? {}) as Hints, { ...walk, isInRule: isInRule(walk) }),
      walk,
    )
  } catch (error) {
    if (!(error instanceof Untranslatable)) throw error
    throw refuse(walk, error.message, 'Use a length limit, or check it in a refinement')
  }
}

/** Whether a CEL rule is on the field, or names it. For the items of a list or a map, that goes by the name of the whole. */
function isInRule({ path, rules, hasOwnRule }: Walk): boolean {
  const name = path.findLast((key) => key !== 'items' && key !== '*')
  return hasOwnRule === true || rules.some((rule) => rule.split(/\W+/).includes(name ?? ''))
}

/** Drops what the server would check more strictly than a schema that converts or replaces values. */
function loosened(schema: JsonObject, looser: Json, walk: Walk): JsonObject {
  const kept = (keyword: string): boolean =>
    looser === 'type'
      ? ['title', 'description', 'default'].includes(keyword)
      : !VALIDATIONS.includes(keyword) && keyword !== 'allOf'
  const needsType = looser === 'type' && isInRule(walk)
  walk.onUnchecked(
    walk.path,
    needsType ? 'a conversion, where the server keeps the type for a CEL rule' : 'a transform',
  )
  return needsType ? schema : Object.fromEntries(Object.entries(schema).filter(([keyword]) => kept(keyword)))
}

function plain(
  { properties, additionalProperties, propertyNames, required, items, ...rest }: JsonObject,
  walk: Walk,
): JsonObject {
  const at = (key: string): Walk => ({
    ...walk,
    path: [...walk.path, key],
    hasOwnRule: walk.hasOwnRule && (key === 'items' || key === '*'),
  })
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
  if (!named && Object.keys(keys).some((keyword) => keyword !== 'type' && keyword !== HINTS))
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
