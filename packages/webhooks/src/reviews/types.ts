import type { ApiResource, Client, Clock, Logger, Meter } from '@keelson/contracts'
import type { DeepReadonly, JsonObject, KubeObject } from '@keelson/patch'
import type { AdmissionHandler, AnyMemo, CacheReader, Operation, TlsPeer, UserInfo } from '@keelson/registry'

export type Body = DeepReadonly<KubeObject>

/** What the HTTP server knows about a request, apart from its body. */
export interface Caller {
  /** The HTTP headers of the request, which handlers get as `headers`. */
  readonly headers?: Readonly<Record<string, string | string[] | undefined>>
  /** The caller's TLS certificate, which handlers get as `peer`. */
  readonly peer?: TlsPeer
}

/** The `response` of an admission or conversion review. Which members are set depends on the kind of review. */
export interface ReviewResponse {
  readonly allowed?: boolean
  readonly status?: { readonly code: number; readonly message: string }
  readonly warnings?: readonly string[]
  readonly patchType?: 'JSONPatch'
  /** A JSON Patch in base64. */
  readonly patch?: string
  readonly result?: { readonly status: 'Success' | 'Failure'; readonly message?: string }
  readonly convertedObjects?: readonly object[]
}

/** An AdmissionReview or a ConversionReview that carries a response. */
export interface Review {
  readonly apiVersion: string
  readonly kind: string
  /** The answer, in the form that the API server expects. */
  readonly response: ReviewResponse & { readonly uid: string }
}

/**
 * Answers an admission or conversion review. `url` is the request's path, with the query if there is one. Rejects with
 * a `ReviewError` for a request that is not understood.
 */
export type Reviewer = (url: string, review: unknown, caller?: Caller) => Promise<Review>

export interface AdmissionRequest {
  readonly operation: Operation
  readonly group: string
  readonly version: string
  readonly plural: string
  /** The kind of `before` and `after`. For a subresource, this may differ from the resource's own kind. */
  readonly kind: string
  readonly subresource: string | undefined
  readonly name: string
  readonly namespace: string | undefined
  readonly userInfo: UserInfo
  readonly dryRun: boolean
  readonly fieldManager?: unknown
  readonly before: Body | undefined
  readonly after: Body | undefined
}

/** What a reviewer needs from the operator. Some members are undefined while the operator is stopped. */
export interface ReviewParts {
  readonly clock: Clock
  readonly logger: Logger
  readonly meter?: Pick<Meter, 'reviewed'> | undefined
  /** The username under which the API server knows the operator. */
  readonly username?: string | undefined
  /** Resolves once the indexes can be read. Undefined if there is nothing to wait for. */
  readonly filling?: Promise<unknown> | undefined
  readonly client: Client | undefined
  readonly finalizers: readonly string[]
  /** The merge patches that remove the operator's state from a body. */
  stateRemovals(body: Body, resource: ApiResource): readonly JsonObject[]
  serves(namespace: string): boolean
  memoOf(uid: string): AnyMemo
  cacheFor(handler: AdmissionHandler): CacheReader
}
