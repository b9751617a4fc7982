import { ConfigError, messageOf } from '@keelson/contracts'
import { formatPath } from '@keelson/diff'
import type { JsonObject } from '@keelson/patch'
import type { StandardJSONSchemaV1 } from '@standard-schema/spec'
import { columnsOf, type Extras, metadataOf, scaleOf, selectableOf } from './extras.ts'
import { jsonSchemaOf } from './source.ts'
import { toStructural } from './structural.ts'
import { PRESERVE_UNKNOWN, type SchemaContext } from './unions.ts'

export interface Names {
  readonly group: string
  readonly version: string
  readonly kind: string
  readonly plural: string
  readonly scope: 'Namespaced' | 'Cluster'
}

export interface CrdDefinition extends Extras {
  readonly spec: StandardJSONSchemaV1
  readonly status?: StandardJSONSchemaV1
  readonly ready?: boolean
}

export type Crd = {
  apiVersion: 'apiextensions.k8s.io/v1'
  kind: 'CustomResourceDefinition'
  metadata: { name: string; labels?: Record<string, string>; annotations?: Record<string, string> }
  spec: JsonObject
}

/** Builds the CRD of a resource. `unchecked` lists the schema rules that the API server will not enforce. */
export function crdOf(names: Names, definition: CrdDefinition): { crd: Crd; unchecked: string[] } {
  const unchecked = new Set<string>()
  try {
    const crd = build(names, definition, (path, what) => void unchecked.add(`${formatPath(path)}: ${what}`))
    return { crd, unchecked: [...unchecked] }
  } catch (error) {
    throw new ConfigError(`Cannot make the CRD of ${names.kind}: ${messageOf(error)}.`, { cause: error })
  }
}

function build(
  { group, version, kind, plural, scope }: Names,
  definition: CrdDefinition,
  onUnchecked: SchemaContext['onUnchecked'],
): Crd {
  const { shortNames = [], categories = [], rules = [], columns = [], scale, deprecated } = definition
  const { selectableFields = [], labels, annotations } = definition
  const texts = rules.map(({ rule }) => rule)
  const spec = partOf(definition.spec, 'spec', onUnchecked, texts)
  const { required: _filledInLater, ...status } = definition.status
    ? withConditions(partOf(definition.status, 'status', onUnchecked, texts))
    : { type: 'object', ...PRESERVE_UNKNOWN, required: [] }
  // The server applies the defaults inside `spec` only if `spec` exists, so an optional `spec` defaults to `{}`.
  const needsSpec = Boolean(spec.required ?? spec.anyOf ?? spec['x-kubernetes-validations'] ?? spec.minProperties)
  const openAPIV3Schema: JsonObject = {
    type: 'object',
    ...(needsSpec && { required: ['spec'] }),
    properties: {
      spec: needsSpec ? spec : { default: {}, ...spec },
      status: definition.ready ? withSummary(status) : status,
    },
    ...(rules.length > 0 && { 'x-kubernetes-validations': rules.map((rule) => ({ ...rule })) }),
  }
  const served = {
    name: version,
    served: true,
    storage: true,
    ...(deprecated && { deprecated: true, ...(typeof deprecated === 'string' && { deprecationWarning: deprecated }) }),
    subresources: { status: {}, ...(scale && { scale: scaleOf(scale, openAPIV3Schema) }) },
    ...(columns.length > 0 && { additionalPrinterColumns: columnsOf(columns, openAPIV3Schema) }),
    ...(selectableFields.length > 0 && { selectableFields: selectableOf(selectableFields, openAPIV3Schema) }),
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
    metadata: { name: `${plural}.${group}`, ...metadataOf({ labels, annotations }) },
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

/**
 * Adds `conditions` to a status schema. A status with `additionalProperties` is left alone, because a CRD does not
 * allow named properties beside those.
 */
function withConditions(status: JsonObject): JsonObject {
  if (status.additionalProperties) return status
  return { ...status, properties: { conditions: CONDITIONS, ...(status.properties as JsonObject | undefined) } }
}

/** The default of -1 makes kstatus take a new object for one in progress, even while no operator is running. */
function withSummary(status: JsonObject): JsonObject {
  if (status.additionalProperties)
    throw new Error("with 'ready', the status needs named members. Move the record into a member of its own")
  const observedGeneration = { type: 'integer', format: 'int64', default: -1 }
  return {
    ...status,
    default: { observedGeneration: -1 },
    properties: { ...(status.properties as JsonObject | undefined), conditions: CONDITIONS, observedGeneration },
  }
}

function partOf(
  schema: StandardJSONSchemaV1,
  part: string,
  onUnchecked: SchemaContext['onUnchecked'],
  rules: readonly string[],
): JsonObject {
  const structural = toStructural(jsonSchemaOf(schema), [part], onUnchecked, rules)
  if (structural.type !== 'object') throw new Error(`the ${part} must be an object`)
  return structural
}
