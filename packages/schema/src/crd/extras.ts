// The parts of a CRD other than its schema, such as printer columns and the scale subresource.

import { checkOptions } from '@keelson/contracts'
import type { JsonObject } from '@keelson/patch'

export type Column = { readonly name?: string; /** Shown only by `kubectl get -o wide`. */ readonly wide?: boolean } & (
  | { /** A dotted path, such as `spec.size`. */ readonly field: string }
  | { /** The type of a condition, such as `Ready`. */ readonly condition: string }
)

/** A CEL validation rule, as in `x-kubernetes-validations`. */
interface Rule {
  readonly rule: string
  readonly message?: string
  readonly messageExpression?: string
  readonly reason?: string
  readonly fieldPath?: string
  readonly optionalOldSelf?: boolean
}

export interface Extras {
  readonly shortNames?: readonly string[]
  /** The categories under which `kubectl get` lists the resource, such as `all`. */
  readonly categories?: readonly string[]
  /** The columns that `kubectl get` prints. An Age column is added after them. */
  readonly columns?: readonly Column[]
  /**
   * Enables the scale subresource. `spec` and `status` are the dotted paths of the desired and the observed number of
   * replicas. `selector` is the path of a label selector in string form, which autoscalers need.
   */
  readonly scale?: { readonly spec: string; readonly status: string; readonly selector?: string }
  /**
   * CEL rules on the whole object. For a rule on one field, put `x-kubernetes-validations` in that field's schema
   * metadata.
   */
  readonly rules?: readonly Rule[]
  /** Marks this version as deprecated, so that the API server warns its users. A string is the text of the warning. */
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
    const { type, format } = schemaAt(root, column.field, 'a column') ?? {}
    const shown =
      format === 'date-time' ? 'date' : (['integer', 'number', 'boolean'].find((known) => known === type) ?? 'string')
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
