// Adjusts the checks on one string or number, so that the API server refuses nothing that the schema accepts. A check that
// the server would judge otherwise is loosened, and is then listed as one that only the operator makes.

import type { Json, JsonObject } from '@keelson/patch'
import { translate, Untranslatable } from './patterns.ts'
import type { SchemaContext } from './unions.ts'

/** What the validation library does that its JSON Schema does not show. `source.ts` finds these out. */
export interface Hints {
  /** The format and the pattern are the library's own, as for `z.url()`, and not the author's wish for the server. */
  readonly isLibraryFormat?: boolean
  /** The pattern has the flag `u`. */
  readonly isUnicode?: boolean
  /** A length is counted in UTF-16 code units, and not in characters as the server does. */
  readonly countsCodeUnits?: boolean
}

export interface Judged extends SchemaContext {
  /** A CEL rule may depend on this field's type and format. */
  readonly isInRule: boolean
}

/** The formats that the API server validates. */
const FORMATS = new Set(
  'uri email hostname ipv4 ipv6 cidr mac uuid byte date date-time duration int32 int64 float double'.split(' '),
)
/** The formats that the server understands at least as widely as the libraries do. */
const SAFE_FORMATS = new Set(['uuid', 'mac'])
/** The formats that give a field another type in CEL. */
const CEL_FORMATS = new Set(['date', 'date-time', 'duration', 'byte'])
const BEYOND_FFFF = String.raw`[\x{10000}-\x{10ffff}]`

export function agreeOnText(schema: JsonObject, hints: Hints, context: Judged): JsonObject {
  const { format, pattern: source, ...result } = schema
  const unchecked = (what: string): void => context.onUnchecked(context.path, what)
  // zod publishes a pattern for IPv6 that is narrower than the check that it makes.
  if (typeof source === 'string' && !(hints.isLibraryFormat && (format === 'ipv6' || format === 'cidrv6'))) {
    try {
      const { pattern, countsCharacters } = translate(source, hints.isUnicode ?? /\\(p\{|P\{|u\{)/.test(source))
      result.pattern = countsCharacters ? `${pattern}|${BEYOND_FFFF}` : pattern
      if (countsCharacters) unchecked('the pattern on text with characters beyond U+FFFF')
    } catch (error) {
      if (!(error instanceof Untranslatable && hints.isLibraryFormat)) throw error
    }
  }
  if (typeof format === 'string') {
    const isNeeded = context.isInRule && CEL_FORMATS.has(format)
    const isKept = !hints.isLibraryFormat || SAFE_FORMATS.has(format) || isNeeded
    if (isKept) result.format = format
    if (hints.isLibraryFormat && isNeeded)
      unchecked(`the format ${format}, where the server keeps its own stricter one for a CEL rule`)
    else if (
      hints.isLibraryFormat ? !result.pattern || !isExactByPattern(format) : !FORMATS.has(format) && !result.pattern
    )
      unchecked(`the format ${format}`)
  }
  const { minLength = 0, maxLength } = result as { minLength?: number; maxLength?: number }
  if (hints.countsCodeUnits && (minLength > 1 || maxLength !== undefined))
    unchecked('the length of text with characters beyond U+FFFF')
  if (!hints.countsCodeUnits || minLength <= 1) return result
  const allOf: Json[] = [...((result.allOf ?? []) as Json[]), { anyOf: [{ minLength }, { pattern: BEYOND_FFFF }] }]
  return { ...result, minLength: Math.ceil(minLength / 2), allOf }
}

/** For these formats a library runs code besides the pattern that it publishes. */
function isExactByPattern(format: string): boolean {
  return !['base64', 'base64url', 'uri', 'jwt', 'credit_card', 'iban'].includes(format)
}

/** The server holds a whole number as an int64, and converts a bound to that type before it compares them. */
const INT64 = 2 ** 63

export function agreeOnNumber(schema: JsonObject, context: SchemaContext): JsonObject {
  const result = { ...schema }
  const unchecked = (what: string): void => context.onUnchecked(context.path, what)
  for (const [bound, exclusive, sign] of [
    ['minimum', 'exclusiveMinimum', -1],
    ['maximum', 'exclusiveMaximum', 1],
  ] as const) {
    // JSON Schema has two bounds on each side, and OpenAPI one bound with a flag.
    const [closed, open] = [result[bound], result[exclusive]].map((limit) =>
      typeof limit === 'number' ? limit * sign : Infinity,
    ) as [number, number]
    const limit = Math.min(closed, open)
    const isOpen = open <= closed || result[exclusive] === true
    delete result[bound]
    delete result[exclusive]
    if (Math.abs(limit) >= INT64) {
      if (limit < Number.MAX_VALUE) unchecked(`the ${bound} ${limit * sign}`)
    } else if (Number.isInteger(limit))
      Object.assign(result, { [bound]: limit * sign || 0 }, isOpen && { [exclusive]: true })
    else if (result.type === 'integer') result[bound] = Math.floor(limit) * sign || 0
    else {
      // The server cuts the fraction off this bound when it checks a whole number.
      const isOpenKept = isOpen && limit < 0
      Object.assign(result, { [bound]: limit * sign }, isOpenKept && { [exclusive]: true })
      if (isOpen ? !isOpenKept : limit < 0)
        unchecked(`the ${bound} ${limit * sign}, which the server judges less strictly`)
    }
  }
  const { multipleOf } = result
  if (typeof multipleOf === 'number' && !(result.type === 'integer' && Number.isInteger(multipleOf))) {
    delete result.multipleOf
    unchecked(`that it is a multiple of ${multipleOf}`)
  }
  return result
}
