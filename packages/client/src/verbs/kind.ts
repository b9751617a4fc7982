import {
  ApiError,
  type ApiResource,
  type Clock,
  describeSelector,
  type Discovery,
  formatDuration,
  type Logger,
  type OwnWrite,
  parseDuration,
  type RawResponse,
  type RequestOptions,
  type ResourceSelector,
  unlessAborted,
} from '@keelson/contracts'
import { isJsonObject, type KubeObject } from '@keelson/patch'
import { ConnectionError } from '../connection-error.ts'
import { malformed } from '../transport/framing.ts'
import type { ApiRequest, Transport } from '../transport/transport.ts'

/** The dependencies that all verbs of a client share. */
interface ClientParts {
  readonly transport: Transport
  readonly discovery: Discovery
  readonly clock: Clock
  readonly logger: Logger
  readonly closed: AbortSignal
  readonly fieldManager: string
  readonly announce: (write: OwnWrite) => void
}

/** What a verb needs to act on one kind: the client's dependencies, and the selector that names the kind. */
export interface KindContext extends ClientParts {
  readonly selector: ResourceSelector
}

/**
 * Waits for a discovery lookup under one call's signal and timeout. Other calls share the lookup, so an abort or a
 * timeout ends only this call's wait and not the lookup.
 */
async function withinCall<Result>(
  kind: KindContext,
  { signal, timeout }: RequestOptions,
  lookup: Promise<Result>,
): Promise<Result> {
  const waiting = unlessAborted(lookup, signal)
  if (timeout === undefined) return waiting
  const { promise, resolve, reject } = Promise.withResolvers<Result>()
  waiting.then(resolve, reject)
  const ms = parseDuration(timeout, 'The timeout')
  const late = `Cannot look up '${describeSelector(kind.selector)}': discovery gave no answer within ${formatDuration(ms)}.`
  return promise.finally(kind.clock.after(ms, () => reject(new ConnectionError('timeout', late))))
}

export function resourceOf(kind: KindContext, options: RequestOptions): Promise<ApiResource> {
  const lookup = kind.discovery.find(kind.selector)
  return options.signal || options.timeout !== undefined ? withinCall(kind, options, lookup) : lookup
}

/** Like `resourceOf`, but refreshes discovery first. Use it when the cached discovery data may be out of date. */
export function freshResourceOf(kind: KindContext, options: RequestOptions): Promise<ApiResource> {
  return withinCall(
    kind,
    options,
    kind.discovery.refresh().then(() => kind.discovery.find(kind.selector)),
  )
}

/** Whether an error is a 404 because the kind or subresource is not served, and not because an object is missing. */
export function isUnserved(error: unknown): boolean {
  return error instanceof ApiError && error.isNotFound && !error.status.details?.name
}

/** Sends a request. If the kind is no longer served, throws a `DiscoveryError` in place of the 404. */
export async function send(kind: KindContext, request: ApiRequest): Promise<RawResponse> {
  try {
    return await kind.transport.send(request)
  } catch (error) {
    if (isUnserved(error)) await freshResourceOf(kind, request)
    throw error
  }
}

/**
 * Checks that a value is an object, and sets its `apiVersion` and `kind`. The items of a list can lack both fields, and
 * a metadata-only object has those of PartialObjectMetadata.
 */
export function objectOf(resource: ApiResource, value: unknown): KubeObject {
  if (!isJsonObject(value) || !isJsonObject(value.metadata)) throw malformed(`something other than a ${resource.kind}`)
  value.apiVersion = resource.apiVersion
  value.kind = resource.kind
  return value as unknown as KubeObject
}

/** Tells the client's `onWrite` listeners the result of a write: the stored object, or that the object is gone. */
export function announceWrite(kind: KindContext, resource: ApiResource, object: KubeObject, verb?: 'delete'): void {
  const { namespace, name, uid, deletionTimestamp, deletionGracePeriodSeconds: grace, finalizers } = object.metadata
  // Namespaces and CRDs have no grace period. They are removed by a later update, and not by the delete request itself.
  // A Namespace also has finalizers in its spec.
  const spec = object.spec as { finalizers?: unknown[] } | undefined
  const isDue = grace === undefined ? verb !== 'delete' && !spec?.finalizers?.length : grace === 0
  // With no finalizer or grace period left, the server removes the object, although the response still shows it.
  const isGone = deletionTimestamp !== undefined && isDue && !finalizers?.length
  kind.announce(isGone ? { type: 'gone', resource, namespace, name, uid } : { type: 'stored', resource, object })
}
