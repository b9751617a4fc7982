// Checks the options of validate, mutate and convert handlers, and fills in their defaults.

import { createHash } from 'node:crypto'
import {
  checkChoice,
  checkOptions,
  ConfigError,
  describeResource,
  isTypedResource,
  type TypedResource,
} from '@keelson/contracts'
import { type FilterSet, filtersOf } from './filters.ts'
import { type HandlerResource, type KindChoice, kindChoiceOf } from './kinds.ts'
import { durationOf, fieldOf, flagOf, type Options } from './options.ts'
import type { Operation } from './webhook-types.ts'

export interface AdmissionHandler extends KindChoice {
  readonly kind: 'validate' | 'mutate'
  readonly id: string
  /** The URL path at which the handler is served. Handlers of different resources can share a path. */
  readonly path: string
  readonly typed: TypedResource | undefined
  readonly field: readonly string[]
  readonly filters: FilterSet
  readonly operations: readonly Operation[]
  readonly subresource: string | undefined
  readonly hasSideEffects: boolean
  readonly ignoresFailure: boolean
  readonly timeout: number
  readonly run: (context: object) => unknown
}

export interface Conversion {
  readonly path: string
  readonly hub: TypedResource
  readonly spokes: readonly {
    readonly resource: TypedResource
    readonly toHub: (body: object) => unknown
    readonly fromHub: (body: object) => unknown
  }[]
}

export const ADMISSION_OPTIONS = [
  'id',
  'labels',
  'annotations',
  'field',
  'value',
  'when',
  'operations',
  'subresource',
  'sideEffects',
  'failurePolicy',
  'timeout',
]

export function admissionOf(
  kind: AdmissionHandler['kind'],
  resource: HandlerResource,
  options: Options,
  run: AdmissionHandler['run'],
): AdmissionHandler {
  const { id, subresource, failurePolicy } = options
  const where = `the ${kind} handler '${id}'`
  const timeout = durationOf(options, 'timeout', where) ?? 10_000
  if (timeout < 1000 || timeout > 30_000)
    throw new ConfigError(`'timeout' of ${where} must be from '1s' to '30s', as the API server allows no other.`)
  if (subresource !== undefined && (typeof subresource !== 'string' || !/^(\*|[a-z][\w-]*)$/.test(subresource)))
    throw new ConfigError(`'subresource' of ${where} must be a name such as 'status', or '*'.`)
  checkChoice(failurePolicy, ['fail', 'ignore'], `'failurePolicy' of ${where}`)
  return {
    ...kindChoiceOf(resource),
    kind,
    id,
    path: `/${kind}/${dnsLabelOf(id)}`,
    typed: isTypedResource(resource) ? resource : undefined,
    field: fieldOf(options.field, where),
    filters: filtersOf(options, where),
    operations: operationsOf(options, where),
    subresource,
    hasSideEffects: flagOf(options, 'sideEffects', where),
    ignoresFailure: failurePolicy === 'ignore',
    timeout,
    run,
  }
}

function operationsOf({ operations = ['CREATE', 'UPDATE'] }: Options, where: string): Operation[] {
  if (!Array.isArray(operations) || operations.length === 0)
    throw new ConfigError(`'operations' of ${where} must list at least one, such as ['UPDATE'].`)
  const known = ['CREATE', 'UPDATE', 'DELETE', 'CONNECT']
  for (const operation of operations) checkChoice(operation ?? null, known, `An operation of ${where}`)
  return [...new Set(operations as Operation[])]
}

/**
 * Converts a text to a DNS label, as the API server requires in a webhook's name and in a Service's path. A text that
 * has to be changed gets a hash appended, so that different texts yield different labels.
 */
export function dnsLabelOf(text: string): string {
  if (/^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/.test(text)) return text
  const plain = text
    .toLowerCase()
    .replaceAll(/[^a-z\d]+/g, '-')
    .slice(0, 50)
    .replaceAll(/^-|-$/g, '')
  return [plain, createHash('sha256').update(text).digest('hex').slice(0, 8)].filter(Boolean).join('-')
}

export function conversionOf(hub: unknown, spokes: unknown): Conversion {
  if (!isTypedResource(hub) || !Array.isArray(spokes) || spokes.length === 0)
    throw new ConfigError(
      'on.convert takes the hub version, made with defineResource, and a list of { resource, toHub, fromHub }.',
    )
  const name = describeResource(hub)
  const versions = new Set([hub.version])
  for (const spoke of spokes as Partial<Conversion['spokes'][number]>[]) {
    checkOptions(spoke, ['resource', 'toHub', 'fromHub'], `a version of ${name}`)
    const { resource, toHub, fromHub } = spoke
    if (!isTypedResource(resource) || describeResource(resource) !== name || resource.kind !== hub.kind)
      throw new ConfigError(
        `Each 'resource' of on.convert must be another version of ${name}, made with defineResource.`,
      )
    if (typeof toHub !== 'function' || typeof fromHub !== 'function')
      throw new ConfigError(`The version ${resource.version} of ${name} needs the functions toHub and fromHub.`)
    if (versions.has(resource.version))
      throw new ConfigError(`on.convert names the version ${resource.version} of ${name} twice. Name each once.`)
    versions.add(resource.version)
  }
  return { hub, spokes: [...(spokes as Conversion['spokes'])], path: `/convert/${name}` }
}
