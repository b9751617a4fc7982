// Finds the places where a new structural schema allows less than the old one did. No I/O.

import { formatPath, isEqual } from '@keelson/diff'
import type { Schema } from './crd.ts'

export interface SchemaChange {
  /** As in `spec.ports[*].name`. Empty for the object itself. */
  readonly path: string
  readonly message: string
  /** The change refuses no object, but changes what some objects mean. */
  readonly isHarmless?: true
}

const KEEPS_UNKNOWN = 'x-kubernetes-preserve-unknown-fields'
const ANYTHING: Schema = { [KEEPS_UNKNOWN]: true }
/** The API server or Keelson looks after these, whatever the schema says. */
const MANAGED = new Set(['apiVersion', 'kind', 'metadata'])
const KEPT_BY_KEELSON = new Set(['status.conditions', 'status.observedGeneration'])

const show = (value: unknown): string => JSON.stringify(value)
const memberOf = (path: string, key: string): string => {
  const part = formatPath([key])
  return path && !part.startsWith('[') ? `${path}.${part}` : path + part
}

export function compareSchemas(before: Schema, after: Schema, path = ''): SchemaChange[] {
  const [old, next] = [typesOf(before), typesOf(after)]
  if (next && !old?.every((type) => next.includes(type)))
    return [{ path, message: `The type changes from ${nameOfType(before)} to ${nameOfType(after)}.` }]
  const messages = [narrowedValues, narrowedBounds, newRules, changedMerging].flatMap((find) => find(before, after))
  return [
    ...messages.map((message) => ({ path, message })),
    ...changedDefault(before, after, path),
    ...compareMembers(before, after, path),
    ...(after.items ? compareSchemas(before.items ?? ANYTHING, after.items, `${path}[*]`) : []),
  ]
}

/** Returns undefined if the schema allows any type. */
function typesOf(schema: Schema): string[] | undefined {
  if (schema['x-kubernetes-int-or-string']) return ['integer', 'string']
  if (schema.type === 'number') return ['integer', 'number']
  return schema.type ? [schema.type] : undefined
}

const nameOfType = (schema: Schema): string => schema.type ?? typesOf(schema)?.join(' or ') ?? 'any'

function narrowedValues(before: Schema, after: Schema): string[] {
  const allowed = after.enum
  const lost = allowed && before.enum?.filter((value) => !allowed.some((other) => isEqual(value, other)))
  return [
    before.nullable && !after.nullable ? 'It may no longer be null.' : [],
    allowed && !before.enum ? `It must now be one of ${allowed.map(show).join(', ')}.` : [],
    lost?.length ? `The enum loses ${lost.map(show).join(', ')}.` : [],
  ].flat()
}

/** Each keyword, the direction in which it narrows, and the keyword that makes it exclusive. */
const BOUNDS = [
  ['minimum', 1, 'exclusiveMinimum'],
  ['maximum', -1, 'exclusiveMaximum'],
  ...['Length', 'Items', 'Properties'].flatMap((what) => [[`min${what}`, 1] as const, [`max${what}`, -1] as const]),
] as const

function narrowedBounds(before: Schema, after: Schema): string[] {
  return BOUNDS.flatMap(([keyword, direction, exclusive = '']) => {
    if (after[keyword] === undefined) return []
    const isInside = (value: unknown): boolean => {
      const size = typeof value === 'string' ? Array.from(value).length : (value as number)
      return direction * (size - (after[keyword] as number)) >= (after[exclusive] ? Number.MIN_VALUE : 0)
    }
    if (before.enum?.every(isInside)) return []
    const unbounded = keyword.startsWith('min') && !exclusive ? 0 : -direction * Number.MAX_SAFE_INTEGER
    // For an integer, "above 0" is "at least 1". For any other number it lies just beyond the bound.
    const edgeOf = (schema: Schema): [number, boolean] => {
      const [bound, isOpen] = [(schema[keyword] ?? unbounded) as number, schema[exclusive] === true]
      if (before.type !== 'integer') return [direction * bound, isOpen]
      return [isOpen ? Math.floor(direction * bound) + 1 : Math.ceil(direction * bound), false]
    }
    const [[old, wasOpen], [next, isOpen]] = [edgeOf(before), edgeOf(after)]
    if (next < old || (next === old && (wasOpen || !isOpen))) return []
    const textOf = (schema: Schema): string =>
      schema[keyword] === undefined ? 'none' : `${show(schema[keyword])}${schema[exclusive] ? ', exclusive' : ''}`
    return `The ${keyword} narrows from ${textOf(before)} to ${textOf(after)}.`
  })
}

/** Nobody can tell whether one pattern or CEL rule implies another, so any new one counts as narrower. */
function newRules(before: Schema, after: Schema): string[] {
  const celOf = (schema: Schema): string[] =>
    ((schema['x-kubernetes-validations'] ?? []) as { rule: string }[]).map(({ rule }) =>
      rule.replaceAll(/\s+/g, ' ').trim(),
    )
  const isWider = (keyword: string): boolean =>
    (keyword === 'format' && ['int64', 'double'].includes(after.format as string)) ||
    (keyword === 'multipleOf' && (before.multipleOf as number) % (after.multipleOf as number) === 0) ||
    (keyword === 'anyOf' && (after['x-kubernetes-int-or-string'] === true || isSubset(before.anyOf, after.anyOf))) ||
    (keyword === 'allOf' && isSubset(after.allOf, before.allOf))
  return [
    ...['pattern', 'format', 'multipleOf', 'anyOf', 'oneOf', 'allOf', 'not']
      .filter(
        (keyword) => after[keyword] !== undefined && !isEqual(before[keyword], after[keyword]) && !isWider(keyword),
      )
      .map((keyword) => `The new ${keyword} ${show(after[keyword])} may refuse values that were allowed.`),
    ...celOf(after)
      .filter((rule) => !celOf(before).includes(rule))
      .map((rule) => `The new rule ${show(rule)} may refuse values that were allowed.`),
  ]
}

function isSubset(part: unknown, whole: unknown): boolean {
  return Array.isArray(part) && Array.isArray(whole) && part.every((one) => whole.some((other) => isEqual(one, other)))
}

function changedMerging(before: Schema, after: Schema): string[] {
  const mergingOf = (schema: Schema): string => {
    const keys = (schema['x-kubernetes-list-map-keys'] as string[] | undefined)?.toSorted().join(', ')
    const type =
      schema.type === 'array' ? (schema['x-kubernetes-list-type'] ?? 'atomic') : schema['x-kubernetes-map-type']
    return `${(type ?? 'granular') as string}${keys ? ` by ${keys}` : ''}`
  }
  return before.type !== after.type || mergingOf(before) === mergingOf(after)
    ? []
    : [`Server-side apply merged it as ${mergingOf(before)}, and now as ${mergingOf(after)}.`]
}

function changedDefault(before: Schema, after: Schema, path: string): SchemaChange[] {
  if (isEqual(before.default, after.default) || path === 'spec' || path === 'status' || KEPT_BY_KEELSON.has(path))
    return []
  const [old, next] = [before, after].map((schema) => show(schema.default) ?? 'none')
  return [{ path, message: `The default changes from ${old} to ${next}.`, isHarmless: true }]
}

/** Returns the schema of the members that have no name of their own, or undefined if the server prunes them. */
function othersOf(schema: Schema): Schema | undefined {
  const { additionalProperties: others } = schema
  return typeof others === 'object' ? others : others || schema[KEEPS_UNKNOWN] ? ANYTHING : undefined
}

function compareMembers(before: Schema, after: Schema, path: string): SchemaChange[] {
  const [oldOthers, others] = [othersOf(before), othersOf(after)]
  const [oldNamed, named] = [before, after].map(({ properties = {} }) => new Map(Object.entries(properties))) as [
    Map<string, Schema>,
    Map<string, Schema>,
  ]
  const members = [...new Set([...oldNamed.keys(), ...named.keys()])].flatMap((key): SchemaChange[] => {
    const at = memberOf(path, key)
    const [old, next] = [oldNamed.get(key) ?? oldOthers, named.get(key) ?? others]
    if (MANAGED.has(at) || (KEPT_BY_KEELSON.has(at) && !oldNamed.has(key))) return []
    if (!next) return [{ path: at, message: 'The field is removed, and the API server would drop its values.' }]
    if (old) return compareSchemas(old, next, at)
    if (next.default === undefined || path === '') return []
    const note = `Stored objects get this new field's default, ${show(next.default)}, which update handlers see as an edit.`
    return at.startsWith('spec') ? [{ path: at, message: note, isHarmless: true }] : []
  })
  const isOptional = (schema: Schema, key: string): boolean =>
    !schema.required?.includes(key) || schema.properties?.[key]?.default !== undefined
  const message = 'The field is now required, and has no default.'
  const required = (after.required ?? [])
    .filter((key) => !isOptional(after, key) && isOptional(before, key))
    .map((key) => ({ path: memberOf(path, key), message }))
    // A spec becomes required along with its first required member, and that member is what the author must hear about.
    .filter(
      (change) =>
        change.path !== 'spec' ||
        !members.some((member) => member.path.startsWith('spec') && member.message === message),
    )
  const unnamed =
    !oldOthers || others === ANYTHING || (after.type ?? 'object') !== 'object'
      ? []
      : others
        ? compareSchemas(oldOthers, others, `${path}[*]`)
        : [{ path, message: 'Members that the schema does not name were kept, and would now be dropped.' }]
  return [...members, ...required, ...unnamed]
}
