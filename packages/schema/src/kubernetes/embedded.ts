// Kubernetes' own types, as schemas that a custom resource can embed.

import { checkChoice } from '@keelson/contracts'
import { isJsonObject, type Json, type JsonObject } from '@keelson/patch'
import { DEFINITIONS, type Embeddable, EMBEDDABLE } from './schemas.generated.ts'

export type { Embeddable }

const INT_OR_STRING = { anyOf: [{ type: 'integer' }, { type: 'string' }] }
const NUMBER = String.raw`[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)`
const QUANTITY: JsonObject = {
  anyOf: [{ type: 'integer' }, { type: 'string', pattern: `^${NUMBER}([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$` }],
}
const TEXTS = { type: 'object', additionalProperties: { type: 'string' } }

/** The types whose OpenAPI schema a CRD cannot use as it is. */
const SPECIAL: Readonly<Record<string, JsonObject>> = {
  IntOrString: INT_OR_STRING,
  Quantity: QUANTITY,
  // Kubernetes checks a selector's operator in code, so its own schema allows any string.
  LabelSelectorRequirement: {
    ...DEFINITIONS.LabelSelectorRequirement,
    properties: {
      ...(DEFINITIONS.LabelSelectorRequirement?.properties as JsonObject),
      operator: { type: 'string', enum: ['In', 'NotIn', 'Exists', 'DoesNotExist'] },
    },
  },
  // The rest of the metadata is the server's, and has no meaning in a template.
  ObjectMeta: {
    type: 'object',
    properties: {
      name: { type: 'string' },
      namespace: { type: 'string' },
      labels: TEXTS,
      annotations: TEXTS,
      finalizers: { type: 'array', items: { type: 'string' } },
    },
  },
}

function inlined(schema: Json): Json {
  if (!isJsonObject(schema)) return schema
  const { $ref, ...rest } = schema
  const own = Object.fromEntries(Object.entries(rest).map(([key, part]) => [key, inlined(part)]))
  return typeof $ref === 'string'
    ? { ...(inlined(SPECIAL[$ref] ?? DEFINITIONS[$ref] ?? {}) as JsonObject), ...own }
    : own
}

/**
 * Returns the JSON Schema of one of Kubernetes' own types. Give it to your schema library as metadata, so that the API
 * server validates that part of a spec. With zod, import the finished schemas from `keelson/zod` instead.
 *
 * @example
 * v.pipe(v.custom<Toleration>((value) => typeof value === 'object'), v.metadata(embeddedSchemaOf('Toleration')))
 */
export function embeddedSchemaOf(name: Embeddable): JsonObject {
  checkChoice(name, EMBEDDABLE, 'The type to embed')
  return { ...(inlined({ $ref: name }) as JsonObject), additionalProperties: false }
}

/** People write `cpu: 1`, but Kubernetes' types have a quantity as a string. Returns the value with those converted. */
export function withTextQuantities<Value>(name: Embeddable, value: Value): Value {
  return converted({ $ref: name }, value as Json) as Value
}

function converted(given: Json | undefined, value: Json): Json {
  if (!isJsonObject(given)) return value
  if (given.$ref === 'Quantity') return typeof value === 'number' ? String(value) : value
  const {
    items,
    properties = {},
    additionalProperties,
  } = (typeof given.$ref === 'string' ? DEFINITIONS[given.$ref] : given) ?? {}
  if (Array.isArray(value)) return value.map((item) => converted(items, item))
  if (!isJsonObject(value)) return value
  return Object.fromEntries(
    Object.entries(value).map(([key, part]) => [
      key,
      converted((properties as JsonObject)[key] ?? additionalProperties, part),
    ]),
  )
}
