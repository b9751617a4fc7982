import { checkOptions, ConfigError, type SpecResult, type TypedResource } from '@keelson/contracts'
import { formatPath } from '@keelson/diff'
import { type Condition, type StoredMetadata, toJson } from '@keelson/patch'
import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec'
import { type Crd, crdOf } from './crd/crd.ts'
import type { Extras } from './crd/extras.ts'
import { knownResource, type MakesManifests } from './known.ts'
import { checkName, LABEL, NAMES, namesOf, type ResourceNames } from './names.ts'

/** A Standard Schema that can also give JSON Schema, as zod's can. */
export type Schema = StandardSchemaV1 & StandardJSONSchemaV1

export interface ResourceDefinition<
  Spec extends Schema,
  Status extends Schema | undefined,
  Ready extends boolean = boolean,
>
  extends ResourceNames, Extras {
  /** Set this if someone else installs the CRD. The operator's generated manifests then leave the CRD out. */
  readonly foreign?: boolean
  /**
   * Has Keelson keep `status.observedGeneration` and the conditions `Ready`, `Reconciling` and `Stalled`, which sum up all
   * the handlers. Helm, Flux and other tools that use kstatus read those. Default: false.
   */
  readonly ready?: Ready
  /** The schema of the spec, such as `z.object({ ... })`. It gives the types, the validation and the CRD. */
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

/** A custom resource with schemas, from which its CRD can be made. */
export interface Resource<Body = unknown, Spec = unknown> extends TypedResource<Body, Spec> {
  readonly apiVersion: string
  /** Returns the CustomResourceDefinition, with a status subresource. Throws if a CRD cannot express the schemas. */
  crd(): Crd
  /**
   * Lists the schema rules that the CRD cannot express, each with its path. The API server does not enforce these
   * rules. Only the operator checks them.
   */
  unchecked(): string[]
  /** Someone else installs the CRD. */
  readonly isForeign: boolean
}

/** What `defineResource` returns. */
export interface DefinedResource<Body = unknown, Spec = unknown> extends Resource<Body, Spec>, MakesManifests<Body> {}

/** A defined resource whose objects always have a namespace. */
export interface NamespacedResource<Body = unknown, Spec = unknown> extends DefinedResource<Body, Spec> {
  readonly scope: 'Namespaced'
}

type Defined<Spec extends Schema, Status, Ready> = ResourceBody<
  StandardSchemaV1.InferInput<Spec>,
  [Ready] extends [true] ? StatusOf<Status> & Summary<Status> : StatusOf<Status>
>

/** What `ready: true` adds to the status. A status with a schema has typed conditions in any case. */
type Summary<Status> = Status extends Schema
  ? { observedGeneration: number }
  : { observedGeneration: number; conditions: Condition[] }

/** Zod infers `Record<string, never>` for an empty object schema. That type would forbid `conditions`, so widen it. */
type UnlessEmpty<Members> = Members extends Record<string, never> ? object : Members
type StatusOf<Status> = Status extends Schema
  ? UnlessEmpty<StandardSchemaV1.InferInput<Status>>
  : Record<string, unknown>

const MAX_ISSUES = 5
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
export function defineResource<
  Spec extends Schema,
  Status extends Schema | undefined = undefined,
  Ready extends boolean = false,
>(
  definition: ResourceDefinition<Spec, Status, Ready> & { readonly scope?: 'Namespaced' },
): NamespacedResource<Defined<Spec, Status, Ready>, StandardSchemaV1.InferOutput<Spec>>
export function defineResource<
  Spec extends Schema,
  Status extends Schema | undefined = undefined,
  Ready extends boolean = false,
>(
  definition: ResourceDefinition<Spec, Status, Ready>,
): DefinedResource<Defined<Spec, Status, Ready>, StandardSchemaV1.InferOutput<Spec>>
export function defineResource(definition: ResourceDefinition<Schema, Schema | undefined>): DefinedResource {
  checkOptions(definition, [...NAMES, ...EXTRAS, 'foreign', 'ready', 'spec', 'status'], 'defineResource')
  const names = namesOf(definition)
  const { kind } = names
  const { spec, status, shortNames = [], categories = [] } = definition
  for (const name of [shortNames, categories].flat()) checkName(name, LABEL, 'short name or category', 'db')
  checkSchema(spec, `The spec of ${kind}`)
  if (status !== undefined) checkSchema(status, `The status of ${kind}`)
  if (typeof (definition.ready ?? false) !== 'boolean')
    throw new ConfigError(`'ready' of ${kind} must be true or false.`)
  if (definition.ready && definition.foreign)
    throw new ConfigError(
      `${kind} cannot have both 'ready' and 'foreign', because its status belongs to whoever defines it. Remove one.`,
    )
  return {
    ...knownResource(names),
    isForeign: definition.foreign === true,
    ...(definition.ready && { keepsReady: true }),
    crd: () => crdOf(names, definition).crd,
    unchecked: () => crdOf(names, definition).unchecked,
    parseSpec(value): SpecResult | Promise<SpecResult> {
      // Validate a copy, since some libraries fill in defaults in place.
      const result = spec['~standard'].validate(toJson(value ?? {}))
      return result instanceof Promise ? result.then(specResultOf) : specResultOf(result)
    },
  }
}

function specResultOf(result: StandardSchemaV1.Result<unknown>): SpecResult {
  return result.issues ? { problem: describeIssues(result.issues) } : { spec: result.value }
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
