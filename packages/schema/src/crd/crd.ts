import { ConfigError, messageOf } from '@keelson/contracts'
import { formatPath } from '@keelson/diff'
import type { JsonObject } from '@keelson/patch'
import type { StandardJSONSchemaV1 } from '@standard-schema/spec'
import { columnsOf, type Extras, scaleOf } from './extras.ts'
import { jsonSchemaOf } from './source.ts'
import { toStructural } from './structural.ts'
import { ANYTHING, type Site } from './unions.ts'

export interface Names {
  readonly group: string
  readonly version: string
  readonly kind: string
  readonly plural: string
  readonly scope: 'Namespaced' | 'Cluster'
}

export interface Blueprint extends Extras {
  readonly spec: StandardJSONSchemaV1
  readonly status?: StandardJSONSchemaV1
}

export type Crd = {
  apiVersion: 'apiextensions.k8s.io/v1'
  kind: 'CustomResourceDefinition'
  metadata: { name: string }
  spec: JsonObject
}

/** With it come the rules of the schemas that the server will not check. */
export function crdOf(names: Names, blueprint: Blueprint): { crd: Crd; unchecked: string[] } {
  const unchecked = new Set<string>()
  try {
    const crd = build(names, blueprint, (path, what) => void unchecked.add(`${formatPath(path)}: ${what}`))
    return { crd, unchecked: [...unchecked] }
  } catch (error) {
    throw new ConfigError(`Cannot make the CRD of ${names.kind}: ${messageOf(error)}.`, { cause: error })
  }
}

function build({ group, version, kind, plural, scope }: Names, blueprint: Blueprint, note: Site['note']): Crd {
  const { shortNames = [], categories = [], rules = [], columns = [], scale, deprecated } = blueprint
  const spec = partOf(blueprint.spec, 'spec', note)
  const { required: _filledInLater, ...status } = blueprint.status
    ? withConditions(partOf(blueprint.status, 'status', note))
    : { type: 'object', ...ANYTHING, required: [] }
  // The server applies the defaults inside a spec only if there is one.
  const needsSpec = Boolean(spec.required ?? spec.anyOf ?? spec['x-kubernetes-validations'] ?? spec.minProperties)
  const openAPIV3Schema: JsonObject = {
    type: 'object',
    ...(needsSpec && { required: ['spec'] }),
    properties: { spec: needsSpec ? spec : { default: {}, ...spec }, status },
    ...(rules.length > 0 && { 'x-kubernetes-validations': rules.map((rule) => ({ ...rule })) }),
  }
  const served = {
    name: version,
    served: true,
    storage: true,
    ...(deprecated && { deprecated: true, ...(typeof deprecated === 'string' && { deprecationWarning: deprecated }) }),
    subresources: { status: {}, ...(scale && { scale: scaleOf(scale, openAPIV3Schema) }) },
    ...(columns.length > 0 && { additionalPrinterColumns: columnsOf(columns, openAPIV3Schema) }),
    schema: { openAPIV3Schema },
  }
  const names = {
    kind,
    plural,
    singular: kind.toLowerCase(),
    ...(shortNames.length > 0 && { shortNames: [...shortNames] }),
    ...(categories.length > 0 && { categories: [...categories] }),
  }
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: { group, scope, names, versions: [served] },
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

function partOf(schema: StandardJSONSchemaV1, part: string, note: Site['note']): JsonObject {
  const structural = toStructural(jsonSchemaOf(schema), [part], note)
  if (structural.type !== 'object') throw new Error(`the ${part} must be an object`)
  return structural
}
