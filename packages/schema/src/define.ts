import { checkChoice, checkOptions, ConfigError, type SpecResult, type TypedResource } from '@keelson/contracts'
import { formatPath } from '@keelson/diff'
import { type Condition, type StoredMetadata, toJson } from '@keelson/patch'
import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec'
import { type Crd, crdOf, type Names } from './crd.ts'

/** A Standard Schema that can also give JSON Schema, as zod's can. */
export type Schema = StandardSchemaV1 & StandardJSONSchemaV1

export interface ResourceDefinition<Spec extends Schema, Status extends Schema | undefined> {
  /** A domain name, such as `example.com`. */
  readonly group: string
  readonly version: string
  readonly kind: string
  /** Default: the kind in lower case, with the regular English plural ending. */
  readonly plural?: string
  readonly shortNames?: readonly string[]
  /** Default: `Namespaced`. */
  readonly scope?: 'Namespaced' | 'Cluster'
  readonly spec: Spec
  /** Its members are all optional, as handlers fill them in one by one, and `conditions` is added. Default: anything may be stored. */
  readonly status?: Status
}

/** An object of a defined resource, as it is on the wire. */
export type ResourceBody<Spec, Status> = {
  apiVersion: string
  kind: string
  metadata: StoredMetadata
  spec: Spec
  status?: Partial<'conditions' extends keyof Status ? Status : Status & { conditions: Condition[] }>
}

export interface Resource<Body = unknown, Spec = unknown> extends TypedResource<Body, Spec> {
  readonly apiVersion: string
  /** The CustomResourceDefinition, with a status subresource. Throws if a CRD cannot express the schemas. */
  crd(): Crd
}

/** Zod types an object with no members as one that can have none, which would rule out `conditions`. */
type UnlessEmpty<Members> = Members extends Record<string, never> ? object : Members
type StatusOf<Status> = Status extends Schema
  ? UnlessEmpty<StandardSchemaV1.InferInput<Status>>
  : Record<string, unknown>

const LABEL = /^[a-z]([a-z\d-]{0,61}[a-z\d])?$/
const MAX_ISSUES = 5

/**
 * A custom resource with types, validation and a CRD, all from its schemas.
 *
 * @example
 * const Database = defineResource({
 *   group: 'example.com', version: 'v1', kind: 'Database',
 *   spec: z.object({ sizeGb: z.number().int().min(1) }),
 * })
 */
export function defineResource<Spec extends Schema, Status extends Schema | undefined = undefined>(
  definition: ResourceDefinition<Spec, Status>,
): Resource<ResourceBody<StandardSchemaV1.InferInput<Spec>, StatusOf<Status>>, StandardSchemaV1.InferOutput<Spec>> {
  checkOptions(
    definition,
    ['group', 'version', 'kind', 'plural', 'shortNames', 'scope', 'spec', 'status'],
    'defineResource',
  )
  const names = namesOf(definition)
  const { group, version, kind, plural } = names
  const { spec, status } = definition
  checkSchema(spec, `The spec of ${kind}`)
  if (status !== undefined) checkSchema(status, `The status of ${kind}`)
  return {
    group,
    version,
    kind,
    plural,
    apiVersion: `${group}/${version}`,
    crd: () => crdOf(names, spec, status),
    parseSpec(value): SpecResult | Promise<SpecResult> {
      // A copy, since some libraries fill in defaults in place.
      const result = spec['~standard'].validate(toJson(value ?? {}))
      return result instanceof Promise ? result.then(specResultOf) : specResultOf(result)
    },
  }
}

function specResultOf(result: StandardSchemaV1.Result<unknown>): SpecResult {
  return result.issues ? { problem: describeIssues(result.issues) } : { spec: result.value }
}

function namesOf(definition: ResourceDefinition<Schema, Schema | undefined>): Names {
  const { group, version, kind, shortNames = [], scope = 'Namespaced' } = definition
  checkName(kind, /^[A-Z][A-Za-z\d]{0,58}$/, 'kind', 'Database')
  checkName(group, /^[a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)+$/, 'group', 'example.com')
  checkName(version, LABEL, 'version', 'v1')
  const { plural = pluralOf(kind.toLowerCase()) } = definition
  checkName(plural, LABEL, 'plural', 'databases')
  for (const shortName of shortNames) checkName(shortName, LABEL, 'short name', 'db')
  checkChoice(scope, ['Namespaced', 'Cluster'], `The scope of ${kind}`)
  return { group, version, kind, plural, shortNames, scope }
}

function checkName(value: unknown, pattern: RegExp, what: string, example: string): void {
  if (typeof value === 'string' && pattern.test(value)) return
  throw new ConfigError(
    `${JSON.stringify(value)} is not a valid ${what} for defineResource. Write it like '${example}'.`,
  )
}

function pluralOf(singular: string): string {
  if (/(s|x|z|ch|sh)$/.test(singular)) return `${singular}es`
  return /[^aeiou]y$/.test(singular) ? `${singular.slice(0, -1)}ies` : `${singular}s`
}

function checkSchema(schema: Schema | undefined, what: string): void {
  if (typeof schema?.['~standard']?.validate === 'function') return
  throw new ConfigError(`${what} is not a Standard Schema. Pass one such as z.object({ ... }).`)
}

function describeIssues(issues: readonly StandardSchemaV1.Issue[]): string {
  const lines = issues.slice(0, MAX_ISSUES).map(({ path = [], message }) => {
    const keys = path.map((segment) => (typeof segment === 'object' ? segment.key : segment))
    return `${formatPath(['spec', ...keys])}: ${message}`
  })
  return [...lines, ...(issues.length > MAX_ISSUES ? [`and ${issues.length - MAX_ISSUES} more`] : [])].join('; ')
}
