import {
  ApiError,
  type ApiResource,
  type Clock,
  type Discovery,
  type Logger,
  type OwnWrite,
  type RawResponse,
  type ResourceSelector,
} from '@keelson/contracts'
import { isJsonObject, type KubeObject } from '@keelson/patch'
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

/** A 404 for the path itself, not for an object: the kind or the subresource is not served. */
export function isUnserved(error: unknown): boolean {
  return error instanceof ApiError && error.isNotFound && !error.status.details?.name
}

/** Sends a request. If its kind has gone, that is reported as such, and not as a missing object. */
export async function send(kind: Kind, request: ApiRequest): Promise<RawResponse> {
  try {
    return await kind.transport.send(request)
  } catch (error) {
    if (isUnserved(error)) await kind.discovery.refresh().then(() => kind.discovery.find(kind.selector))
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
