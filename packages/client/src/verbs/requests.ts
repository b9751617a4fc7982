// Builds the parts of a request from the arguments of a call. This module does no I/O.

import {
  type ApiResource,
  checkChoice,
  checkOptions,
  ConfigError,
  describeResource,
  type Manifest,
  type Query,
  type Target,
  WATCH_TUNING,
  type WriteOptions,
} from '@keelson/contracts'
import { isJsonObject } from '@keelson/patch'
import { pathOf } from '../discovery/documents.ts'
import type { Action } from '../transport/failures.ts'

const SCOPED = ['namespace', 'signal', 'timeout']
const SELECTION = ['labelSelector', 'fieldSelector']
const GET = [...SCOPED, 'resourceVersion', 'metadataOnly']
const ITERATE = [...GET, ...SELECTION, 'continue', 'resourceVersionMatch', 'pageSize']
const WRITE = [...SCOPED, 'dryRun', 'fieldManager', 'fieldValidation']
const DELETION = [...SCOPED, 'dryRun', 'propagationPolicy', 'gracePeriodSeconds']

const OPTIONS = {
  get: GET,
  'subresource get': [...SCOPED, 'query'],
  list: [...ITERATE, 'limit'],
  iterate: ITERATE,
  create: WRITE,
  replace: WRITE,
  update: WRITE,
  patch: [...WRITE, 'type'],
  apply: [...WRITE, 'force'],
  delete: [...DELETION, 'preconditions', 'ignoreNotFound'],
  deleteCollection: [...DELETION, ...SELECTION, 'all'],
  validate: SCOPED,
  waitFor: SCOPED,
  watch: [
    ...SCOPED,
    'name',
    ...SELECTION,
    ...WATCH_TUNING,
    'resourceVersion',
    'metadataOnly',
    'transform',
    'filter',
    'persistent',
    'onState',
  ],
}

export function checkCall(verb: keyof typeof OPTIONS, options: object): void {
  checkOptions(options, OPTIONS[verb], verb)
}

export interface ObjectAddress {
  readonly namespace: string | undefined
  readonly name?: string
  readonly subresource?: string
}

/**
 * Returns the namespace for a call on one object. If both the option and the body give a namespace, they must agree.
 */
export function namespaceOf(
  resource: ApiResource,
  option: string | undefined,
  target: Target | undefined,
): string | undefined {
  if (!resource.namespaced) return undefined
  const own = typeof target === 'object' ? target?.metadata?.namespace : undefined
  if (option && own && option !== own) {
    throw new ConfigError(`The body's namespace is '${own}', but the option says '${option}'. Give only one.`)
  }
  const namespace = option || own
  if (namespace) return namespace
  throw new ConfigError(
    `${describeResource(resource)} live in namespaces. Pass { namespace }, or set metadata.namespace.`,
  )
}

export function addressOf(
  resource: ApiResource,
  target: Target,
  option: string | undefined,
  subresource?: string,
): ObjectAddress & { name: string } {
  const name = typeof target === 'string' ? target : target?.metadata?.name
  if (!name) throw new ConfigError(`The ${resource.kind} has no name. Pass a name, or set metadata.name.`)
  return { name, namespace: namespaceOf(resource, option, target), subresource }
}

export function routeOf(resource: ApiResource, verb: string, address: ObjectAddress): { path: string; action: Action } {
  const { name, subresource } = address
  const namespace = resource.namespaced ? address.namespace : undefined
  let path = pathOf(resource)
  if (namespace !== undefined) path += `/namespaces/${segment(namespace, 'namespace')}`
  path += `/${resource.plural}`
  if (name !== undefined) path += `/${segment(name, 'name')}`
  if (subresource !== undefined) path += `/${segment(subresource, 'subresource')}`
  const plural = subresource ? `${resource.plural}/${subresource}` : resource.plural
  return { path, action: { verb, resource: plural, group: resource.group, namespace, name } }
}

/**
 * Validates and escapes one segment of a URL path. Escaping alone is not enough, because the server decodes `%2F`
 * before it routes a request. No valid Kubernetes name contains what is rejected here.
 */
function segment(text: string, what: string): string {
  if (typeof text === 'string' && !/^\.{0,2}$|[/%]/.test(text) && text.isWellFormed()) return encodeURIComponent(text)
  throw new ConfigError(
    `${JSON.stringify(text)} is not a valid ${what}: it cannot be empty, '.' or '..', or hold '/' or '%'.`,
  )
}

export function writeQuery(options: WriteOptions, defaultManager: string): Query {
  checkChoice(options.fieldValidation, ['Ignore', 'Warn', 'Strict'], 'fieldValidation')
  const { dryRun, fieldManager = defaultManager, fieldValidation } = options
  return { dryRun: dryRun ? 'All' : undefined, fieldManager, fieldValidation }
}

export function withType(resource: ApiResource, body: Manifest): Manifest {
  if (!isJsonObject(body as unknown)) throw new ConfigError(`The body of a ${resource.kind} must be an object.`)
  return { ...body, apiVersion: body.apiVersion ?? resource.apiVersion, kind: body.kind ?? resource.kind }
}

export function acceptHeader(metadataOnly: boolean | undefined, form: '' | 'List'): Record<string, string> {
  return metadataOnly
    ? { accept: `application/json;as=PartialObjectMetadata${form};g=meta.k8s.io;v=v1,application/json` }
    : {}
}
