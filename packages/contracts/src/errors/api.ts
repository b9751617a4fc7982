import { brand, KeelsonError } from './base.ts'

/** The Kubernetes `Status` object with which the API server describes a failed request. */
export interface Status {
  readonly code: number
  readonly reason?: string
  readonly message?: string
  readonly details?: {
    readonly name?: string
    readonly kind?: string
    readonly retryAfterSeconds?: number
    readonly causes?: readonly { readonly reason?: string; readonly message?: string; readonly field?: string }[]
  }
}

/**
 * The API server refused a request.
 *
 * @example
 * if (error instanceof ApiError && error.isNotFound) return
 */
export class ApiError extends KeelsonError {
  static {
    brand(this, 'ApiError')
  }

  /** The Status with which the API server has answered. */
  readonly status: Status

  constructor(message: string, status: Status) {
    super(message)
    this.status = status
  }

  /** The HTTP status code. */
  get code(): number {
    return this.status.code
  }
  /** The credentials were refused (401). */
  get isUnauthorized(): boolean {
    return this.code === 401
  }
  /** A right is missing, or an admission rule has refused the request (403). */
  get isForbidden(): boolean {
    return this.code === 403
  }
  /** The object or its kind does not exist (404). */
  get isNotFound(): boolean {
    return this.code === 404
  }
  /** An object with that name exists already (409). */
  get isAlreadyExists(): boolean {
    return this.code === 409 && this.status.reason === 'AlreadyExists'
  }
  /** The object changed since it was read, a precondition failed, or another field manager owns a field. */
  get isConflict(): boolean {
    return this.code === 409 && !this.isAlreadyExists
  }
  /** The resourceVersion or continue token is too old. */
  get isExpired(): boolean {
    return this.code === 410
  }
  /** The request is malformed, too large or fails validation, so sending it again cannot help. */
  get isInvalid(): boolean {
    return this.code === 400 || this.code === 413 || this.code === 422
  }
  /** The API server kept asking the client to wait (429). */
  get isThrottled(): boolean {
    return this.code === 429
  }
}

/**
 * API discovery could not resolve a resource name. The name matches no kind (`unknown`), matches several kinds
 * (`ambiguous`), or may belong to an API group that is not responding (`unavailable`).
 *
 * @example
 * const isNotInstalled = error instanceof DiscoveryError && error.reason === 'unknown'
 */
export class DiscoveryError extends KeelsonError {
  static {
    brand(this, 'DiscoveryError')
  }

  readonly reason: 'unknown' | 'ambiguous' | 'unavailable'

  constructor(reason: DiscoveryError['reason'], message: string) {
    super(message)
    this.reason = reason
  }
}

/** Whether the server could not apply a JSON patch, as when a `test` fails. Unlike an invalid result, that has no causes. */
export function isFailedTest({ code, status }: ApiError): boolean {
  return code === 422 && !status.details?.causes?.length
}
