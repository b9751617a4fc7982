import {
  type ApiResource,
  type ApplyOptions,
  checkChoice,
  ConfigError,
  type Manifest,
  type PatchOptions,
  type RawResponse,
  stringifyJson,
  type Target,
  type WriteOptions,
} from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { applyBodyOf } from './apply-body.ts'
import { announceWrite, type KindContext, objectOf, resourceOf, send } from './kind.ts'
import { addressOf, checkCall, namespaceOf, type ObjectAddress, routeOf, withType, writeQuery } from './requests.ts'

/** The target of a write: a kind, or one of its subresources. */
export interface Destination extends KindContext {
  readonly subresource?: string
}

export interface Write {
  readonly verb: 'create' | 'update' | 'patch'
  readonly address: ObjectAddress
  readonly body: unknown
  readonly contentType?: string
}

const METHODS = { create: 'POST', update: 'PUT', patch: 'PATCH' } as const
const APPLY = 'application/apply-patch+yaml'
const PATCH_TYPES = {
  merge: 'application/merge-patch+json',
  json: 'application/json-patch+json',
  strategic: 'application/strategic-merge-patch+json',
}

export async function create(kind: KindContext, body: Manifest, options: WriteOptions = {}): Promise<KubeObject> {
  checkCall('create', options)
  const resource = await resourceOf(kind, options)
  const typed = withType(resource, body)
  const address = { namespace: namespaceOf(resource, options.namespace, body) }
  return write(kind, resource, { verb: 'create', address, body: typed }, options)
}

export async function createUnder(
  to: Destination,
  target: Target,
  body: Manifest,
  options: WriteOptions = {},
): Promise<KubeObject> {
  checkCall('create', options)
  const resource = await resourceOf(to, options)
  const address = addressOf(resource, target, options.namespace, to.subresource)
  return write(to, resource, { verb: 'create', address, body }, options)
}

export async function replace(to: Destination, body: Manifest, options: WriteOptions = {}): Promise<KubeObject> {
  checkCall('replace', options)
  const resource = await resourceOf(to, options)
  const address = addressOf(resource, body, options.namespace, to.subresource)
  return write(
    to,
    resource,
    { verb: 'update', address, body: servesFullObject(address) ? withType(resource, body) : body },
    options,
  )
}

export async function patch(
  to: Destination,
  target: Target,
  body: unknown,
  options: PatchOptions = {},
): Promise<KubeObject> {
  checkCall('patch', options)
  checkChoice(options.type, Object.keys(PATCH_TYPES), 'The patch type')
  const { type = Array.isArray(body) ? 'json' : 'merge' } = options
  if (typeof body !== 'object' || body === null || Array.isArray(body) !== (type === 'json')) {
    throw new ConfigError(`A ${type} patch must be ${type === 'json' ? 'an array of operations' : 'an object'}.`)
  }
  const resource = await resourceOf(to, options)
  const namespace = options.namespace ?? (body as Manifest).metadata?.namespace
  const address = addressOf(resource, target, namespace, to.subresource)
  return write(to, resource, { verb: 'patch', address, body, contentType: PATCH_TYPES[type] }, options)
}

export async function apply(to: Destination, manifest: Manifest, options: ApplyOptions = {}): Promise<KubeObject> {
  checkCall('apply', options)
  const resource = await resourceOf(to, options)
  const address = addressOf(resource, manifest, options.namespace, to.subresource)
  const typed = servesFullObject(address) ? withType(resource, manifest) : manifest
  // The server rejects managedFields in an apply, and any object that was read from the server has them.
  const body = { ...typed, metadata: { ...typed.metadata, managedFields: undefined } }
  return write(to, resource, { verb: 'patch', address, body, contentType: APPLY }, options)
}

export function sendWrite(
  kind: KindContext,
  resource: ApiResource,
  what: Write,
  options: ApplyOptions,
): Promise<RawResponse> {
  const { verb, address, body, contentType = 'application/json' } = what
  const { path, action } = routeOf(resource, verb, address)
  const query = writeQuery(options, kind.fieldManager)
  return send(kind, {
    path,
    action,
    method: METHODS[verb],
    query: options.force ? { ...query, force: true } : query,
    headers: { 'content-type': contentType },
    body: contentType === APPLY ? applyBodyOf(body) : stringifyJson(body),
    signal: options.signal,
    timeout: options.timeout,
  })
}

async function write(
  kind: KindContext,
  resource: ApiResource,
  what: Write,
  options: ApplyOptions,
): Promise<KubeObject> {
  const { body } = await sendWrite(kind, resource, what, options)
  if (!servesFullObject(what.address)) return body as KubeObject
  const object = objectOf(resource, body)
  if (!options.dryRun) announceWrite(kind, resource, object)
  return object
}

/** Whether the endpoint accepts and returns the full object. The `status` subresource does, and `scale` does not. */
function servesFullObject({ subresource }: ObjectAddress): boolean {
  return subresource === undefined || subresource === 'status'
}
