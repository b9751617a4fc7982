import { brand, KeelsonError } from './base.ts'

/** The API server's account of a failure. */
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

  readonly status: Status

  constructor(message: string, status: Status) {
    super(message)
    this.status = status
  }

  get code(): number {
    return this.status.code
  }
  get isUnauthorized(): boolean {
    return this.code === 401
  }
  get isForbidden(): boolean {
    return this.code === 403
  }
  get isNotFound(): boolean {
    return this.code === 404
  }
  get isAlreadyExists(): boolean {
    return this.code === 409 && this.status.reason === 'AlreadyExists'
  }
  /** The object changed since it was read, a precondition failed, or another manager owns a field. */
  get isConflict(): boolean {
    return this.code === 409 && !this.isAlreadyExists
  }
  /** The resourceVersion or continue token is too old. */
  get isExpired(): boolean {
    return this.code === 410
  }
  /** What was sent is malformed, too large or against the rules, so sending it again cannot help. */
  get isInvalid(): boolean {
    return this.code === 400 || this.code === 413 || this.code === 422
  }
  get isThrottled(): boolean {
    return this.code === 429
  }
}

/**
 * A name leads to no kind, to several, or to an API group that is not answering.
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
