// Gets JSON Schema from a validation library such as zod, and marks each place where the conversion loses something.

import { isEqual } from '@keelson/diff'
import { type Json, type JsonObject, toJson } from '@keelson/patch'
import type { StandardJSONSchemaV1 } from '@standard-schema/spec'

/** Marks a type or pattern that a CRD cannot express, such as a Date. Building the CRD then fails. */
export const UNSUPPORTED = 'x-keelson-unfit'
/** Marks a rule that only the validation library can check, so that the API server will not enforce it. */
export const UNCHECKED = 'x-keelson-unchecked'

/** Marks a default that its own schema refuses. */
export const BAD_DEFAULT = 'x-keelson-bad-default'
/** Marks a schema that accepts more than its JSON Schema says: values of any `type`, or any `value` of its type. */
export const LOOSER = 'x-keelson-looser'
/** Holds the `Hints` for a string. */
export const HINTS = 'x-keelson-hints'

interface ZodDefinition {
  readonly coerce?: boolean
  readonly in?: ZodNode
  readonly type: string
  readonly format?: string
  readonly check?: string
  readonly checks?: readonly ZodNode[]
  readonly pattern?: RegExp
  readonly innerType?: ZodNode
  readonly defaultValue?: unknown
  readonly inclusive?: boolean
  readonly discriminator?: string
  readonly tx?: { readonly checksNothing?: boolean }
}

interface ZodNode extends Validator {
  readonly _zod: { readonly def: ZodDefinition }
  meta?(): JsonObject | undefined
}

interface Validator {
  readonly '~standard': { validate(value: unknown): object }
}

interface ValibotNode extends Validator {
  readonly type: string
  readonly wrapped?: ValibotNode
  readonly options?: readonly unknown[]
  readonly entries?: Readonly<Record<string, ValibotNode>>
  readonly item?: ValibotNode
  readonly value?: ValibotNode
  readonly fallback?: unknown
  readonly requirement?: unknown
  readonly default?: unknown
}

interface Visit {
  readonly jsonSchema: JsonObject
  readonly errors?: readonly string[]
}

const NOT_JSON = ['date', 'bigint', 'map', 'set', 'symbol', 'undefined', 'void', 'nan', 'function', 'file']
const RULES = 'x-kubernetes-validations'

function markZod({ zodSchema, jsonSchema }: Visit & { zodSchema: ZodNode }): void {
  const { def } = zodSchema._zod
  const checks = [def, ...(def.checks ?? []).map(({ _zod }) => _zod.def)].filter(({ tx }) => !tx?.checksNothing)
  if (NOT_JSON.includes(def.type)) jsonSchema[UNSUPPORTED] = `the type ${def.type}`
  if (checks.some(({ format, pattern }) => format === 'regex' && /[ims]/.test(pattern?.flags ?? '')))
    jsonSchema[UNSUPPORTED] = 'a pattern with flags'
  if (def.type === 'pipe' || checks.some(({ check }) => check === 'overwrite')) jsonSchema[UNCHECKED] = 'a transform'
  if (def.type === 'custom' || checks.some(({ check }) => check === 'custom')) jsonSchema[UNCHECKED] = 'a refinement'
  if (checks.some((check) => 'protocol' in check || 'hostname' in check)) jsonSchema[UNCHECKED] = 'a rule for a URL'
  if (def.inclusive === false && !def.discriminator) jsonSchema[UNCHECKED] = 'that only one branch of a union fits'
  if (def.coerce || def.type === 'catch' || def.in?._zod.def.type === 'transform') jsonSchema[LOOSER] = 'type'
  // A check that follows `trim` or `toLowerCase` is made on another value than the server has.
  const overwrite = checks.findIndex(({ check }) => check === 'overwrite')
  if (overwrite >= 0 && checks.slice(overwrite).some(({ check }) => check !== 'overwrite' && check !== 'custom'))
    jsonSchema[LOOSER] = 'value'
  if (def.type === 'string') {
    const patterns = checks.filter(({ pattern }) => pattern)
    jsonSchema[HINTS] = {
      isLibraryFormat: !zodSchema.meta?.()?.format && checks.some(({ format }) => format && format !== 'regex'),
      ...(patterns.length > 0 && { isUnicode: patterns.some(({ pattern }) => /[uv]/.test(pattern?.flags ?? '')) }),
    }
  }
  if (def.type === 'default' && 'default' in jsonSchema && refuses(def.innerType, jsonSchema.default))
    jsonSchema[BAD_DEFAULT] = true
  // If the default is a function, zod calls it at each read. Two reads that differ show that it is not a constant.
  if (def.type === 'default' && !isEqual(def.defaultValue, def.defaultValue)) withoutDefault(jsonSchema)
  // Collect the CEL rules of all layers. Otherwise the metadata of a wrapper, such as `optional`, would replace the
  // metadata of the schema inside it.
  const rules: Json[] = []
  for (let node: ZodNode | undefined = zodSchema; node; node = node._zod.def.innerType)
    rules.unshift(node.meta?.()?.[RULES] ?? [])
  if (rules.flat().length > 0) jsonSchema[RULES] = rules.flat()
}

/** The server checks a default, although the libraries do not. A refinement or a transform is beyond it, so only other issues count. */
function refuses(schema: Validator | undefined, value: unknown): boolean {
  try {
    const { issues = [] } = (schema?.['~standard'].validate(toJson(value)) ?? {}) as {
      issues?: { code?: string; type?: string }[]
    }
    return issues.some(
      ({ code, type }) => !['custom', 'check', 'raw_check', 'partial_check'].includes(code ?? type ?? ''),
    )
  } catch {
    return false
  }
}

function withoutDefault(jsonSchema: JsonObject): JsonObject {
  delete jsonSchema.default
  return Object.assign(jsonSchema, { [UNCHECKED]: 'a default that a function makes' })
}

function markValibotAction({
  jsonSchema,
  errors,
  valibotAction: { type, requirement },
}: Visit & { valibotAction: ValibotNode }): JsonObject | undefined {
  if (errors && type === 'regex') return { ...jsonSchema, [UNSUPPORTED]: 'a pattern with flags, or two' }
  const hints = { ...(jsonSchema[HINTS] as JsonObject | undefined) }
  const marked: JsonObject = { ...jsonSchema, [HINTS]: hints }
  if (jsonSchema.type === 'string' && type.endsWith('length')) hints.countsCodeUnits = true
  if (type !== 'regex' && type !== 'metadata' && (jsonSchema.format || requirement instanceof RegExp))
    hints.isLibraryFormat = true
  if (requirement instanceof RegExp && jsonSchema.pattern) hints.isUnicode = requirement.unicode
  if (/^(trim|to_(lower|upper)_case|normalize)/.test(type))
    return { ...marked, [LOOSER]: 'value', [UNCHECKED]: `the action ${type}` }
  return (errors ?? type === 'base64') ? { ...marked, [UNCHECKED]: `the action ${type}` } : marked
}

function hasFallback(node: unknown): boolean {
  const { fallback, wrapped, options = [] } = Object(node) as ValibotNode
  return fallback !== undefined || [wrapped ?? [], options].flat().some(hasFallback)
}

/** The converter does not show a fallback around a pipe to its hooks, so the parts are marked from their parent. */
function withFallbacks(schema: JsonObject, { entries = {}, item, value }: ValibotNode): JsonObject {
  const marked = (part: Json | undefined): JsonObject => ({ ...(part as JsonObject), [LOOSER]: 'type' })
  const keys = Object.keys(entries).filter((key) => hasFallback(entries[key]))
  const members = schema.properties as JsonObject
  return {
    ...schema,
    ...(hasFallback(item) && { items: marked(schema.items) }),
    ...(hasFallback(value) && { additionalProperties: marked(schema.additionalProperties) }),
    ...(keys.length > 0 && {
      properties: { ...members, ...Object.fromEntries(keys.map((key) => [key, marked(members[key])])) },
      required: ((schema.required ?? []) as string[]).filter((key) => !keys.includes(key)),
    }),
  }
}

function markValibotSchema({
  jsonSchema: given,
  errors,
  valibotSchema,
}: Visit & { valibotSchema: ValibotNode }): JsonObject | undefined {
  const { type } = valibotSchema
  const jsonSchema = withFallbacks(given, valibotSchema)
  if (errors && type === 'record') return { ...jsonSchema, [UNCHECKED]: 'a rule for its keys' }
  if (errors) return { ...jsonSchema, [type === 'custom' ? UNCHECKED : UNSUPPORTED]: `the type ${type}` }
  if (typeof valibotSchema.default === 'function') return withoutDefault({ ...jsonSchema })
  if ((jsonSchema.default ?? null) !== null && refuses(valibotSchema.wrapped, jsonSchema.default))
    return { ...jsonSchema, [BAD_DEFAULT]: true }
  return type === 'loose_object' ? { ...jsonSchema, additionalProperties: true } : jsonSchema
}

/**
 * The conversion options of each library that we know. With any other library, a conversion error is reported for the
 * schema as a whole, without a path.
 */
const LIBRARY_OPTIONS: Readonly<Record<string, Record<string, unknown>>> = {
  zod: { unrepresentable: 'any', override: markZod },
  valibot: { overrideAction: markValibotAction, overrideSchema: markValibotSchema },
}

/** Returns the JSON Schema of the schema's input type, because the input is what users write and the server stores. */
export function jsonSchemaOf(schema: StandardJSONSchemaV1): JsonObject {
  const { vendor, jsonSchema } = schema['~standard']
  if (!(jsonSchema as object | undefined)) {
    const fix =
      vendor === 'valibot'
        ? 'Wrap it in toStandardJsonSchema of @valibot/to-json-schema'
        : 'Use a library that can, such as zod 4'
    throw new Error(`a schema cannot give JSON Schema. ${fix}`)
  }
  return jsonSchema.input({ target: 'draft-07', libraryOptions: LIBRARY_OPTIONS[vendor] }) as JsonObject
}
