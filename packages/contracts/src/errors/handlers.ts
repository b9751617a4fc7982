import { type Duration, parseDuration } from '../util/duration.ts'
import { brand, ConfigError, KeelsonError } from './base.ts'

interface HandlerErrorOptions {
  /** One CamelCase word, for the handler's condition. */
  readonly reason?: string
  readonly cause?: unknown
}

/**
 * Thrown by a handler to be tried again after `delay`, or after the usual backoff.
 *
 * @example
 * throw new TemporaryError('the server is still starting', { delay: '30s' })
 */
export class TemporaryError extends KeelsonError {
  static {
    brand(this, 'TemporaryError')
  }

  /** In milliseconds. */
  readonly delay: number | undefined
  readonly reason: string | undefined

  constructor(message: string, options: HandlerErrorOptions & { readonly delay?: Duration } = {}) {
    super(message, options)
    this.reason = options.reason
    this.delay = options.delay === undefined ? undefined : parseDuration(options.delay, 'The delay of a TemporaryError')
  }
}

/**
 * Thrown by a handler to stop retrying until what it watches changes.
 *
 * @example
 * throw new PermanentError('a database cannot shrink')
 */
export class PermanentError extends KeelsonError {
  static {
    brand(this, 'PermanentError')
  }

  readonly reason: string | undefined

  constructor(message: string, options: HandlerErrorOptions = {}) {
    super(message, options)
    this.reason = options.reason
  }
}

/**
 * Thrown by a validate or mutate handler to deny the request. Whoever made it sees the message.
 *
 * @example
 * throw new AdmissionError('a database cannot shrink', { code: 422 })
 */
export class AdmissionError extends KeelsonError {
  static {
    brand(this, 'AdmissionError')
  }

  /** The HTTP status that the API server answers with. Default: 403. */
  readonly code: number

  constructor(message: string, options: { readonly code?: number; readonly cause?: unknown } = {}) {
    super(message, options)
    const { code = 403 } = options
    if (!Number.isInteger(code) || code < 400 || code > 599)
      throw new ConfigError(`The code of an AdmissionError is ${String(code)}. Use an HTTP status from 400 to 599.`)
    this.code = code
  }
}

export type StopReason = 'deleted' | 'edited' | 'mismatch' | 'paused' | 'handover' | 'shutdown' | 'timeout'

const STOP_MESSAGES: Readonly<Record<StopReason, string>> = {
  deleted: 'The object is being deleted.',
  edited: 'The object was edited, so its cleanup goes on from a new call.',
  mismatch: 'The object no longer matches the filters.',
  paused: 'The object is paused.',
  handover: 'This replica is no longer in charge of the object.',
  shutdown: 'The operator is stopping.',
  timeout: 'The call has timed out.',
}

/**
 * What a handler's signal aborts with.
 *
 * @example
 * if (signal.reason instanceof StopError && signal.reason.reason === 'deleted') await flush()
 */
export class StopError extends KeelsonError {
  static {
    brand(this, 'StopError')
  }

  readonly reason: StopReason

  constructor(reason: StopReason, message = STOP_MESSAGES[reason]) {
    super(message)
    this.reason = reason
  }
}
