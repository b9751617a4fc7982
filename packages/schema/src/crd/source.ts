// Gets JSON Schema out of a library, with a mark wherever that leaves something out.

import type { JsonObject } from '@keelson/patch'
import type { StandardJSONSchemaV1 } from '@standard-schema/spec'

/** On a type that JSON cannot hold. */
export const UNFIT = 'x-keelson-unfit'
/** On a rule that only the schema's own code can check. */
export const UNCHECKED = 'x-keelson-unchecked'

interface ZodNode {
  readonly _zod: {
    readonly def: { type: string; format?: string; check?: string; checks?: readonly ZodNode[]; pattern?: RegExp }
  }
}

interface Visit {
  readonly jsonSchema: JsonObject
  readonly errors?: readonly string[]
}

const NOT_JSON = ['date', 'bigint', 'map', 'set', 'symbol', 'undefined', 'void', 'nan', 'function', 'file']

/** By vendor. With any other library, what it throws is reported for the schema as a whole. */
const LIBRARY_OPTIONS: Readonly<Record<string, Record<string, unknown>>> = {
  zod: {
    unrepresentable: 'any',
    override({
      zodSchema: {
        _zod: { def },
      },
      jsonSchema,
    }: Visit & { zodSchema: ZodNode }): void {
      const checks = (def.checks ?? []).map(({ _zod }) => _zod.def)
      if (NOT_JSON.includes(def.type)) jsonSchema[UNFIT] = `the type ${def.type}`
      if (checks.some(({ format, pattern }) => format === 'regex' && /[ims]/.test(pattern?.flags ?? '')))
        jsonSchema[UNFIT] = 'a pattern with flags'
      if (def.type === 'custom' || def.type === 'pipe' || checks.some(({ check }) => check === 'custom'))
        jsonSchema[UNCHECKED] = def.type === 'pipe' ? 'a transform' : 'a refinement'
    },
  },
  valibot: {
    overrideAction: ({ jsonSchema, errors, valibotAction: { type } }: Visit & { valibotAction: { type: string } }) =>
      errors &&
      (type === 'regex'
        ? { ...jsonSchema, [UNFIT]: 'a pattern with flags, or two' }
        : { ...jsonSchema, [UNCHECKED]: `the action ${type}` }),
    overrideSchema: ({ jsonSchema, errors, valibotSchema: { type } }: Visit & { valibotSchema: { type: string } }) =>
      errors && {
        ...jsonSchema,
        ...(type === 'record'
          ? { [UNCHECKED]: 'a rule for its keys' }
          : { [type === 'custom' ? UNCHECKED : UNFIT]: `the type ${type}` }),
      },
  },
}

/** The input side, as that is what users write and the server stores. */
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
