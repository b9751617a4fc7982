// The parts of a CRD other than its schema, such as printer columns and the scale subresource.

import { checkOptions } from '@keelson/contracts'
import type { JsonObject } from '@keelson/patch'

export type Column = { readonly name?: string; /** Shown only by `kubectl get -o wide`. */ readonly wide?: boolean } & (
  | { /** A dotted path, such as `spec.size`. */ readonly field: string }
  | { /** The type of a condition, such as `Ready`. */ readonly condition: string }
)

/** A CEL validation rule, as in `x-kubernetes-validations`. */
interface Rule {
  /** A CEL expression that must be true, such as `self.spec.min <= self.spec.max`. */
  readonly rule: string
  /** What the API server tells whoever breaks the rule. Default: the rule itself. */
  readonly message?: string
  readonly messageExpression?: string
  readonly reason?: string
  readonly fieldPath?: string
  readonly optionalOldSelf?: boolean
}

export interface Extras {
  /** Other names for kubectl, such as `db`. Default: none. */
  readonly shortNames?: readonly string[]
  /** The categories under which `kubectl get` lists the resource, such as `all`. Default: none. */
  readonly categories?: readonly string[]
  /** The columns that `kubectl get` prints. An Age column is added after them. Default: none. */
  readonly columns?: readonly Column[]
  /**
   * Enables the scale subresource. `spec` and `status` are the dotted paths of the desired and the observed number of
   * replicas. `selector` is the path of a label selector in string form, which autoscalers need. Default: off.
   */
  readonly scale?: { readonly spec: string; readonly status: string; readonly selector?: string }
  /**
   * CEL rules on the whole object. For a rule on one field, put `x-kubernetes-validations` in that field's schema
   * metadata. Default: none.
   */
  readonly rules?: readonly Rule[]
  /**
   * The dotted paths of up to 8 strings, integers or booleans that a field selector may name, such as `spec.tier`.
   * Default: none.
   */
  readonly selectableFields?: readonly string[]
  /** The labels of the CRD itself. Default: none. */
  readonly labels?: Readonly<Record<string, string>>
  /** The annotations of the CRD itself, such as `helm.sh/resource-policy`. Default: none. */
  readonly annotations?: Readonly<Record<string, string>>
  /**
   * Marks this version as deprecated, so that the API server warns its users. A string is the text of the warning.
   * Default: false.
   */
  readonly deprecated?: boolean | string
}

/**
 * Returns the schema of a field, or undefined if the field is inside a part that has no schema. Throws if the field
 * cannot exist.
 */
function schemaAt(root: JsonObject, field: string, what: string): JsonObject | undefined {
  if (typeof field !== 'string') throw new Error(`${what} needs a path such as 'spec.size'`)
  let schema = root
  for (const key of field.split('.')) {
    const next = (schema.properties as JsonObject | undefined)?.[key] ?? schema.additionalProperties
    if (!next && (schema['x-kubernetes-preserve-unknown-fields'] ?? (schema === root && key === 'metadata')))
      return undefined
    if (!next) throw new Error(`${what} names ${field}, which the schema does not have. Check the path`)
    schema = next as JsonObject
  }
  return schema
}

export function columnsOf(columns: readonly Column[], root: JsonObject): JsonObject[] {
  const own = columns.map((column): JsonObject => {
    checkOptions(column, ['name', 'wide', 'field', 'condition'], 'a column')
    const common = column.wide ? { priority: 1 } : undefined
    if ('condition' in column) {
      const jsonPath = `.status.conditions[?(@.type=="${column.condition}")].status`
      return { name: column.name ?? column.condition, type: 'string', jsonPath, ...common }
    }
    const { type } = schemaAt(root, column.field, 'a column') ?? {}
    // A time is shown as it is. The column type `date` shows an age, and `<invalid>` for a time in the future.
    const shown = ['integer', 'number', 'boolean'].find((known) => known === type) ?? 'string'
    return {
      name: column.name ?? column.field.split('.').at(-1) ?? '',
      type: shown,
      jsonPath: `.${column.field}`,
      ...common,
    }
  })
  return [...own, { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' }]
}

export function scaleOf(scale: NonNullable<Extras['scale']>, root: JsonObject): JsonObject {
  checkOptions(scale, ['spec', 'status', 'selector'], 'scale')
  const pathOf = (member: keyof typeof scale, type: string): string => {
    const field = scale[member] as string
    if ((schemaAt(root, field, `scale.${member}`)?.type ?? type) !== type)
      throw new Error(`scale.${member} names ${field}, which must be of type ${type}`)
    return `.${field}`
  }
  return {
    specReplicasPath: pathOf('spec', 'integer'),
    statusReplicasPath: pathOf('status', 'integer'),
    ...(scale.selector !== undefined && { labelSelectorPath: pathOf('selector', 'string') }),
  }
}

const MAX_SELECTABLE = 8

export function selectableOf(fields: readonly string[], root: JsonObject): JsonObject[] {
  if (!Array.isArray(fields as unknown) || fields.length > MAX_SELECTABLE || new Set(fields).size < fields.length)
    throw new Error(`selectableFields must be a list of at most ${MAX_SELECTABLE} different paths`)
  return fields.map((field) => {
    const { type } = schemaAt(root, field, 'selectableFields') ?? {}
    if (type === 'string' || type === 'integer' || type === 'boolean') return { jsonPath: `.${field}` }
    throw new Error(
      `selectableFields names ${field}, which must be a string, an integer or a boolean in the spec or the status`,
    )
  })
}

const NAME_PART = String.raw`[a-zA-Z\d]([\w.-]{0,61}[a-zA-Z\d])?`
const KEY = new RegExp(String.raw`^([a-z\d]([a-z\d.-]{0,251}[a-z\d])?/)?${NAME_PART}$`)
const LABEL_VALUE = new RegExp(`^(${NAME_PART})?$`)

export function metadataOf({
  labels,
  annotations,
}: Pick<Extras, 'labels' | 'annotations'>): Partial<Record<'labels' | 'annotations', Record<string, string>>> {
  for (const [what, entries] of Object.entries({ label: labels, annotation: annotations }))
    for (const [key, value] of Object.entries(entries ?? {}))
      if (!KEY.test(key) || typeof value !== 'string' || (what === 'label' && !LABEL_VALUE.test(value)))
        throw new Error(
          `the ${what} ${JSON.stringify(key)}: ${JSON.stringify(value)} is not valid. Write it like 'example.com/team': 'data'`,
        )
  return { ...(labels && { labels: { ...labels } }), ...(annotations && { annotations: { ...annotations } }) }
}
