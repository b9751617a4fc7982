import { ConfigError, messageOf } from '@keelson/contracts'
import type { JsonObject } from '@keelson/patch'
import type { StandardJSONSchemaV1 } from '@standard-schema/spec'
import { ANYTHING, toStructural } from './structural.ts'

export interface Names {
  readonly group: string
  readonly version: string
  readonly kind: string
  readonly plural: string
  readonly shortNames: readonly string[]
  readonly scope: 'Namespaced' | 'Cluster'
}

export type Crd = {
  apiVersion: 'apiextensions.k8s.io/v1'
  kind: 'CustomResourceDefinition'
  metadata: { name: string }
  spec: JsonObject
}

export function crdOf(
  names: Names,
  specSchema: StandardJSONSchemaV1,
  statusSchema: StandardJSONSchemaV1 | undefined,
): Crd {
  const { group, version, kind, plural, shortNames, scope } = names
  const spec = partOf(specSchema, kind, 'spec')
  const { required: _filledInLater, ...status } = statusSchema
    ? withConditions(partOf(statusSchema, kind, 'status'))
    : { type: 'object', ...ANYTHING, required: [] }
  // The server applies the defaults inside a spec only if there is one.
  const openAPIV3Schema: JsonObject = spec.required
    ? { type: 'object', required: ['spec'], properties: { spec, status } }
    : { type: 'object', properties: { spec: { default: {}, ...spec }, status } }
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope,
      names: {
        kind,
        plural,
        singular: kind.toLowerCase(),
        ...(shortNames.length > 0 && { shortNames: [...shortNames] }),
      },
      versions: [
        { name: version, served: true, storage: true, subresources: { status: {} }, schema: { openAPIV3Schema } },
      ],
    },
  }
}

const TEXT = { type: 'string' }
const CONDITIONS = {
  type: 'array',
  'x-kubernetes-list-type': 'map',
  'x-kubernetes-list-map-keys': ['type'],
  items: {
    type: 'object',
    required: ['type', 'status'],
    properties: {
      type: TEXT,
      status: { ...TEXT, enum: ['True', 'False', 'Unknown'] },
      reason: TEXT,
      message: TEXT,
      lastTransitionTime: { ...TEXT, format: 'date-time' },
      observedGeneration: { type: 'integer', format: 'int64' },
    },
  },
}

/** A status that is a map of anything has room for them already, and cannot also have named members. */
function withConditions(status: JsonObject): JsonObject {
  if (status.additionalProperties) return status
  return { ...status, properties: { conditions: CONDITIONS, ...(status.properties as JsonObject | undefined) } }
}

function partOf(schema: StandardJSONSchemaV1, kind: string, part: string): JsonObject {
  try {
    const converter = schema['~standard'].jsonSchema as StandardJSONSchemaV1.Converter | undefined
    if (!converter) throw new Error(`the ${part} schema cannot give JSON Schema. Use a library that can, such as zod 4`)
    // The input side is what users write and the server stores.
    const structural = toStructural(converter.input({ target: 'openapi-3.0' }) as JsonObject, [part])
    if (structural.type !== 'object') throw new Error(`the ${part} must be an object`)
    return structural
  } catch (error) {
    throw new ConfigError(`Cannot make the CRD of ${kind}: ${messageOf(error)}.`, { cause: error })
  }
}
