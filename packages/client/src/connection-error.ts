import { brand, KeelsonError } from '@keelson/contracts'

/**
 * A request got no usable response. Unless the reason is `unreachable`, a write may still have taken effect.
 *
 * @example
 * if (error instanceof ConnectionError && error.reason === 'timeout') logger.warn('The server is slow.')
 */
export class ConnectionError extends KeelsonError {
  static {
    brand(this, 'ConnectionError')
  }

  readonly reason: 'unreachable' | 'broken' | 'timeout' | 'too-large' | 'malformed'

  constructor(reason: ConnectionError['reason'], message: string, options?: ErrorOptions) {
    super(message, options)
    this.reason = reason
  }
}
