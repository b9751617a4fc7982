// Makes values that fit a CRD's schema. The API server has the last word, since only it runs rules in CEL. No I/O.

import type { Json } from '@keelson/patch'
import * as fc from 'fast-check'

export interface Schema {
  readonly type?: string
  readonly format?: string
  readonly pattern?: string
  readonly enum?: readonly Json[]
  readonly default?: Json
  readonly minimum?: number
  readonly maximum?: number
  readonly exclusiveMinimum?: boolean
  readonly exclusiveMaximum?: boolean
  readonly multipleOf?: number
  readonly minLength?: number
  readonly maxLength?: number
  readonly items?: Schema
  readonly minItems?: number
  readonly maxItems?: number
  readonly properties?: Readonly<Record<string, Schema>>
  readonly required?: readonly string[]
  readonly additionalProperties?: Schema | boolean
  readonly 'x-kubernetes-int-or-string'?: boolean
}

const FORMATS: Readonly<Record<string, readonly string[]>> = {
  'date-time': ['2030-01-01T00:00:00Z', '1999-12-31T23:59:59Z'],
  date: ['2030-01-01', '2028-02-29'],
  duration: ['1h', '0s'],
  email: ['one@example.com', 'a+b@example.org'],
  uri: ['https://one.invalid/', 'https://two.invalid/a%20b?c'],
  hostname: ['one.invalid', 'two.invalid'],
  ipv4: ['192.0.2.1', '192.0.2.2'],
  ipv6: ['2001:db8::1', '2001:db8::2'],
  cidr: ['192.0.2.0/24', '192.0.2.1/32'],
  uuid: ['11111111-1111-4111-8111-111111111111', '22222222-2222-4222-8222-222222222222'],
  byte: ['b25l', 'dHdv'],
}
const WORDS = ['one', 'two']

const mapProperties = <Value>(
  { properties = {} }: Schema,
  map: (schema: Schema, name: string) => Value,
): Record<string, Value> =>
  Object.fromEntries(Object.entries(properties).map(([name, schema]) => [name, map(schema, name)]))

function boundsOf({ type, format, minimum, maximum, exclusiveMinimum, exclusiveMaximum }: Schema): [number, number] {
  const [step, most] = [type === 'integer' ? 1 : 0.001, format === 'int32' ? 2 ** 31 - 1 : Number.MAX_SAFE_INTEGER]
  return [(minimum ?? -most) + (exclusiveMinimum ? step : 0), (maximum ?? most) - (exclusiveMaximum ? step : 0)]
}

/** Returns undefined for a pattern that fast-check cannot make strings for. */
function matching(pattern: string): fc.Arbitrary<string> | undefined {
  try {
    return fc.stringMatching(new RegExp(pattern), { size: 'xsmall' })
  } catch {
    return undefined
  }
}

/** All fields at once at their least, or at their most. Chance alone would need many objects to get there. */
export type Edge = 'least' | 'most'

function stringsOf(
  { pattern, minLength = 0, maxLength = Math.max(300, minLength) }: Schema,
  edge: Edge | undefined,
): fc.Arbitrary<string> {
  const fitted = (text: string): string => text.padEnd(minLength, 'x').slice(0, maxLength)
  const [least, most] = [fitted(''), fitted('x'.repeat(Math.min(maxLength, 2000)))]
  const odd = fc.constantFrom(least, most, ...[...WORDS, 'Two Words', 'é/ü'].map(fitted))
  const free = edge
    ? fc.constant({ least, most }[edge])
    : fc.oneof({ arbitrary: odd, weight: 3 }, fc.string({ minLength, maxLength, size: 'xsmall' }))
  return (pattern === undefined ? undefined : matching(pattern)) ?? free
}

/** Returns valid values, many of them at the edges: absent optional fields, bounds, empty lists and long strings. */
export function anyOf(schema: Schema, edge?: Edge): fc.Arbitrary<Json> {
  const { type, format = '', items = {}, additionalProperties: values } = schema
  const choices = schema.enum ?? FORMATS[format]
  if (choices) return fc.constantFrom(...choices)
  if (schema['x-kubernetes-int-or-string']) return fc.constantFrom<Json>(0, 1, '1', '50%', '100m')
  if (type === 'boolean') return fc.boolean()
  if (type === 'string') return stringsOf(schema, edge)
  if (type === 'integer' || type === 'number') {
    const [least, most] = boundsOf(schema)
    const usual = [0, 1, -1, 2, 10, ...(type === 'number' ? [0.5] : [])].map(
      (value) => value * (schema.multipleOf ?? 1),
    )
    if (edge && !schema.multipleOf) return fc.constant({ least, most }[edge])
    return fc.constantFrom(least, most, ...usual.filter((value) => value >= least && value <= most))
  }
  if (type === 'array') {
    const { minItems: least = 0, maxItems = Infinity } = schema
    const most = Math.min(maxItems, least + 3)
    const minLength = edge === 'most' ? Math.min(most, least + 1) : least
    return fc.array(anyOf(items, edge), { minLength, maxLength: edge === 'least' ? least : most })
  }
  if (typeof values === 'object') {
    const keys = fc.constantFrom(...WORDS, 'a.b/c', 'Two Words')
    return fc.dictionary(keys, anyOf(values, edge), { maxKeys: edge === 'least' ? 0 : 2, noNullPrototype: true })
  }
  const members = mapProperties(schema, (member, name) =>
    (edge ?? schema.required?.includes(name))
      ? anyOf(member, edge)
      : fc.option(anyOf(member), { nil: undefined, freq: 2 }),
  )
  return fc.record(members).map((record) => JSON.parse(JSON.stringify(record)) as Json)
}

/** Returns an ordinary value. The two variants differ wherever they can. Optional fields are set down to this `depth`. */
export async function plainOf(schema: Schema, variant: 0 | 1, depth: number): Promise<Json> {
  const { type, format = '', pattern, items = {}, additionalProperties: values } = schema
  const choices = schema.enum ?? FORMATS[format]
  if (choices) return choices[variant] ?? choices[0] ?? null
  if (schema['x-kubernetes-int-or-string']) return variant + 1
  if (type === 'boolean') return variant === 1
  if (type === 'integer' || type === 'number') {
    const [low, high] = boundsOf(schema)
    return Math.min(high, Math.max(low, schema.multipleOf ?? 1) + variant * (schema.multipleOf ?? 1))
  }
  if (type === 'string') {
    const word = (WORDS[variant] ?? '').padEnd(schema.minLength ?? 0, 'x').slice(0, schema.maxLength)
    const fitting = [word, String(variant + 1)].find((text) => RegExp(pattern ?? '').test(text))
    return fitting ?? (await fc.sample(anyOf(schema), { seed: variant, numRuns: 1 }))[0] ?? word
  }
  if (type === 'array') {
    const length = Math.max(1, schema.minItems ?? 0)
    return Promise.all(Array.from({ length }, (_, index) => plainOf(items, index % 2 === variant ? 0 : 1, depth - 1)))
  }
  if (typeof values === 'object') return { one: await plainOf(values, variant, depth - 1) }
  const members: Record<string, Json> = {}
  for (const [name, member] of Object.entries(schema.properties ?? {}))
    if (depth > 0 || schema.required?.includes(name)) members[name] = await plainOf(member, variant, depth - 1)
  return members
}
