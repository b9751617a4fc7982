// Gets JSON Schema from a validation library such as zod, and marks each place where the conversion loses something.

import { isEqual } from '@keelson/diff'
import type { Json, JsonObject } from '@keelson/patch'
import type { StandardJSONSchemaV1 } from '@standard-schema/spec'

/** Marks a type or pattern that a CRD cannot express, such as a Date. Building the CRD then fails. */
export const UNSUPPORTED = 'x-keelson-unfit'
/** Marks a rule that only the validation library can check, so that the API server will not enforce it. */
export const UNCHECKED = 'x-keelson-unchecked'

interface ZodDefinition {
  readonly type: string
  readonly format?: string
  readonly check?: string
  readonly checks?: readonly ZodNode[]
  readonly pattern?: RegExp
  readonly innerType?: ZodNode
  readonly defaultValue?: unknown
  readonly inclusive?: boolean
  readonly discriminator?: string
}

interface ZodNode {
  readonly _zod: { readonly def: ZodDefinition }
  meta?(): JsonObject | undefined
}

interface ValibotNode {
  readonly type: string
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
  const checks = [def, ...(def.checks ?? []).map(({ _zod }) => _zod.def)]
  if (NOT_JSON.includes(def.type)) jsonSchema[UNSUPPORTED] = `the type ${def.type}`
  if (checks.some(({ format, pattern }) => format === 'regex' && /[ims]/.test(pattern?.flags ?? '')))
    jsonSchema[UNSUPPORTED] = 'a pattern with flags'
  if (def.type === 'pipe' || checks.some(({ check }) => check === 'overwrite')) jsonSchema[UNCHECKED] = 'a transform'
  if (def.type === 'custom' || checks.some(({ check }) => check === 'custom')) jsonSchema[UNCHECKED] = 'a refinement'
  if (checks.some((check) => 'protocol' in check || 'hostname' in check)) jsonSchema[UNCHECKED] = 'a rule for a URL'
  if (def.inclusive === false && !def.discriminator) jsonSchema[UNCHECKED] = 'that only one branch of a union fits'
  // If the default is a function, zod calls it at each read. Two reads that differ show that it is not a constant.
  if (def.type === 'default' && !isEqual(def.defaultValue, def.defaultValue)) withoutDefault(jsonSchema)
  // Collect the CEL rules of all layers. Otherwise the metadata of a wrapper, such as `optional`, would replace the
  // metadata of the schema inside it.
  const rules: Json[] = []
  for (let node: ZodNode | undefined = zodSchema; node; node = node._zod.def.innerType)
    rules.unshift(node.meta?.()?.[RULES] ?? [])
  if (rules.flat().length > 0) jsonSchema[RULES] = rules.flat()
}

function withoutDefault(jsonSchema: JsonObject): JsonObject {
  delete jsonSchema.default
  return Object.assign(jsonSchema, { [UNCHECKED]: 'a default that a function makes' })
}

function markValibotAction({
  jsonSchema,
  errors,
  valibotAction: { type },
}: Visit & { valibotAction: ValibotNode }): JsonObject | undefined {
  if (errors && type === 'regex') return { ...jsonSchema, [UNSUPPORTED]: 'a pattern with flags, or two' }
  // Drop the format of these two actions, because they accept values that the server's format of that name rejects.
  const { format: _format, ...formless } = jsonSchema
  if (['iso_date_time', 'iso_time'].includes(type)) return { ...formless, [UNCHECKED]: `the action ${type}` }
  return (errors ?? type === 'base64') ? { ...jsonSchema, [UNCHECKED]: `the action ${type}` } : undefined
}

function markValibotSchema({
  jsonSchema,
  errors,
  valibotSchema,
}: Visit & { valibotSchema: ValibotNode }): JsonObject | undefined {
  const { type } = valibotSchema
  if (errors && type === 'record') return { ...jsonSchema, [UNCHECKED]: 'a rule for its keys' }
  if (errors) return { ...jsonSchema, [type === 'custom' ? UNCHECKED : UNSUPPORTED]: `the type ${type}` }
  if (typeof valibotSchema.default === 'function') return withoutDefault({ ...jsonSchema })
  return type === 'loose_object' ? { ...jsonSchema, additionalProperties: true } : undefined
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
