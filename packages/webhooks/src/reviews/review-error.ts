import { brand, KeelsonError } from '@keelson/contracts'

/**
 * The error for a webhook request that no handler can answer. `code` is the HTTP status to respond with.
 *
 * @example
 * if (error instanceof ReviewError) response.writeHead(error.code).end(error.message)
 */
export class ReviewError extends KeelsonError {
  static {
    brand(this, 'ReviewError')
  }

  /** The HTTP status with which your server should answer. */
  readonly code: number

  constructor(code: number, message: string) {
    super(message)
    this.code = code
  }
}
