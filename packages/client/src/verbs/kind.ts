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

/** What all the verbs of a client share. */
interface ClientParts {
  readonly transport: Transport
  readonly discovery: Discovery
  readonly clock: Clock
  readonly logger: Logger
  readonly closed: AbortSignal
  readonly fieldManager: string
  readonly announce: (write: OwnWrite) => void
}

export interface Kind extends ClientParts {
  readonly selector: ResourceSelector
}

/** Discovery is shared between calls, so one call's signal and timeout end only its own wait for it. */
async function withinCall<Result>(
  kind: Kind,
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

export function resourceOf(kind: Kind, options: RequestOptions): Promise<ApiResource> {
  const lookup = kind.discovery.find(kind.selector)
  return options.signal || options.timeout !== undefined ? withinCall(kind, options, lookup) : lookup
}

/** As `resourceOf`, when what discovery said earlier may no longer hold. */
export function freshResourceOf(kind: Kind, options: RequestOptions): Promise<ApiResource> {
  return withinCall(
    kind,
    options,
    kind.discovery.refresh().then(() => kind.discovery.find(kind.selector)),
  )
}

/** A 404 for the path itself, not for an object: the kind or the subresource is not served. */
export function isUnserved(error: unknown): boolean {
  return error instanceof ApiError && error.isNotFound && !error.status.details?.name
}

/** Sends a request. If its kind has gone, that is reported as such, and not as a missing object. */
export async function send(kind: Kind, request: ApiRequest): Promise<RawResponse> {
  try {
    return await kind.transport.send(request)
  } catch (error) {
    if (isUnserved(error)) await freshResourceOf(kind, request)
    throw error
  }
}

/** Items of lists have no apiVersion and kind, and metadata-only objects have the wrong ones. */
export function objectOf(resource: ApiResource, value: unknown): KubeObject {
  if (!isJsonObject(value) || !isJsonObject(value.metadata)) throw malformed(`something other than a ${resource.kind}`)
  value.apiVersion = resource.apiVersion
  value.kind = resource.kind
  return value as unknown as KubeObject
}

/** Tells the client's listeners what a write has left of an object. */
export function announceWrite(kind: Kind, resource: ApiResource, object: KubeObject, verb?: 'delete'): void {
  const { namespace, name, uid, deletionTimestamp, deletionGracePeriodSeconds: grace, finalizers } = object.metadata
  // Namespaces and CRDs have no grace period, and go with an update. A Namespace has finalizers in its spec too.
  const spec = object.spec as { finalizers?: unknown[] } | undefined
  const isDue = grace === undefined ? verb !== 'delete' && !spec?.finalizers?.length : grace === 0
  // With nothing left to wait for, the server removes the object, though its answer still shows it.
  const isGone = deletionTimestamp !== undefined && isDue && !finalizers?.length
  kind.announce(isGone ? { type: 'gone', resource, namespace, name, uid } : { type: 'stored', resource, object })
}
