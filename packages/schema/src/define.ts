import { checkChoice, checkOptions, ConfigError, type SpecResult, type TypedResource } from '@keelson/contracts'
import { formatPath } from '@keelson/diff'
import { type Condition, type StoredMetadata, toJson } from '@keelson/patch'
import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec'
import { type Crd, crdOf, type Names } from './crd/crd.ts'
import type { Extras } from './crd/extras.ts'

/** A Standard Schema that can also give JSON Schema, as zod's can. */
export type Schema = StandardSchemaV1 & StandardJSONSchemaV1

export interface ResourceNames {
  /** A domain name, such as `example.com`. */
  readonly group: string
  readonly version: string
  readonly kind: string
  /** Default: the kind in lower case, with the regular English plural ending. */
  readonly plural?: string
  /** Default: `Namespaced`. */
  readonly scope?: 'Namespaced' | 'Cluster'
}

export interface ResourceDefinition<Spec extends Schema, Status extends Schema | undefined>
  extends ResourceNames, Extras {
  /** Set this if someone else installs the CRD. The operator's generated manifests then leave the CRD out. */
  readonly foreign?: boolean
  readonly spec: Spec
  /**
   * The schema of the status. Its top-level fields all become optional, because handlers fill them in one by one. A
   * `conditions` field is added. Default: the status may hold anything.
   */
  readonly status?: Status
}

/** An object of a defined resource, as the API server sends it. */
export type ResourceBody<Spec, Status> = {
  apiVersion: string
  kind: string
  metadata: StoredMetadata
  spec: Spec
  status?: Partial<'conditions' extends keyof Status ? Status : Status & { conditions: Condition[] }>
}

export interface Resource<Body = unknown, Spec = unknown> extends TypedResource<Body, Spec> {
  readonly apiVersion: string
  /** Returns the CustomResourceDefinition, with a status subresource. Throws if a CRD cannot express the schemas. */
  crd(): Crd
  /**
   * Lists the schema rules that the CRD cannot express, each with its path. The API server does not enforce these
   * rules. Only the operator checks them.
   */
  unchecked(): string[]
  readonly isForeign: boolean
}

/** Zod infers `Record<string, never>` for an empty object schema. That type would forbid `conditions`, so widen it. */
type UnlessEmpty<Members> = Members extends Record<string, never> ? object : Members
type StatusOf<Status> = Status extends Schema
  ? UnlessEmpty<StandardSchemaV1.InferInput<Status>>
  : Record<string, unknown>

const LABEL = /^[a-z]([a-z\d-]{0,61}[a-z\d])?$/
const MAX_ISSUES = 5
const NAMES = ['group', 'version', 'kind', 'plural', 'scope']
const EXTRAS = [
  'shortNames',
  'categories',
  'columns',
  'scale',
  'rules',
  'deprecated',
  'selectableFields',
  'labels',
  'annotations',
]

/**
 * Defines a custom resource. Its TypeScript types, its validation and its CRD are all derived from its schemas.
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
  checkOptions(definition, [...NAMES, ...EXTRAS, 'foreign', 'spec', 'status'], 'defineResource')
  const names = namesOf(definition)
  const { group, version, kind } = names
  const { spec, status, shortNames = [], categories = [] } = definition
  for (const name of [shortNames, categories].flat()) checkName(name, LABEL, 'short name or category', 'db')
  checkSchema(spec, `The spec of ${kind}`)
  if (status !== undefined) checkSchema(status, `The status of ${kind}`)
  return {
    ...names,
    isForeign: definition.foreign === true,
    apiVersion: `${group}/${version}`,
    crd: () => crdOf(names, definition).crd,
    unchecked: () => crdOf(names, definition).unchecked,
    parseSpec(value): SpecResult | Promise<SpecResult> {
      // Validate a copy, since some libraries fill in defaults in place.
      const result = spec['~standard'].validate(toJson(value ?? {}))
      return result instanceof Promise ? result.then(specResultOf) : specResultOf(result)
    },
  }
}

/** An object of a kind whose type is `Shape`, as it comes from the server. */
type Stored<Shape> = {
  [Key in keyof Shape as Key extends 'apiVersion' | 'kind' | 'metadata' ? never : Key]: Shape[Key]
} & {
  apiVersion: string
  kind: string
  metadata: StoredMetadata
}

/** A kind that has TypeScript types but no schema, so that nothing is validated at run time. */
export interface KnownResource<Shape> extends TypedResource<
  Stored<Shape>,
  'spec' extends keyof Shape ? NonNullable<Shape['spec']> : Record<string, never>
> {
  readonly apiVersion: string
}

export function knownResource<Shape>(names: Names): KnownResource<Shape> {
  const apiVersion = names.group ? `${names.group}/${names.version}` : names.version
  return { ...names, apiVersion, parseSpec: (spec) => ({ spec: spec as never }) }
}

/**
 * Gives TypeScript types to a custom resource that someone else defines. Keelson trusts the type that you pass, and
 * checks no object against it at run time.
 *
 * @example
 * const Certificate = foreignResource<{ spec: { secretName: string } }>({
 *   group: 'cert-manager.io', version: 'v1', kind: 'Certificate',
 * })
 */
export function foreignResource<Shape>(names: ResourceNames): KnownResource<Shape> {
  checkOptions(names, NAMES, 'foreignResource')
  return knownResource(namesOf(names))
}

function specResultOf(result: StandardSchemaV1.Result<unknown>): SpecResult {
  return result.issues ? { problem: describeIssues(result.issues) } : { spec: result.value }
}

function namesOf(definition: ResourceNames): Names {
  const { group, version, kind, scope = 'Namespaced' } = definition
  checkName(kind, /^[A-Z][A-Za-z\d]{0,58}$/, 'kind', 'Database')
  checkName(group, /^[a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)+$/, 'group', 'example.com')
  checkName(version, LABEL, 'version', 'v1')
  const { plural = pluralOf(kind.toLowerCase()) } = definition
  checkName(plural, LABEL, 'plural', 'databases')
  checkChoice(scope, ['Namespaced', 'Cluster'], `The scope of ${kind}`)
  return { group, version, kind, plural, scope }
}

function checkName(value: unknown, pattern: RegExp, what: string, example: string): void {
  if (typeof value === 'string' && pattern.test(value)) return
  throw new ConfigError(`${JSON.stringify(value)} is not a valid ${what} for a resource. Write it like '${example}'.`)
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
