import { type Duration, parseWait } from '../util/duration.ts'
import { brand, ConfigError, KeelsonError } from './base.ts'

interface HandlerErrorOptions {
  /**
   * The `reason` to put in the condition of a reconcile, status or generate handler: one CamelCase word. Default: a word
   * for the kind of failure. The conditions of other handlers have fixed reasons, and show only the error's message.
   */
  readonly reason?: string
  /** The error that has led to this one. Default: none. */
  readonly cause?: unknown
}

/**
 * Throw this from a handler to have the handler retried after `delay`. Without a `delay`, the usual backoff applies.
 *
 * @example
 * throw new TemporaryError('the server is still starting', { delay: '30s' })
 */
export class TemporaryError extends KeelsonError {
  static {
    brand(this, 'TemporaryError')
  }

  /** The time until the retry, in milliseconds. */
  readonly delay: number | undefined
  readonly reason: string | undefined

  constructor(message: string, options: HandlerErrorOptions & { readonly delay?: Duration } = {}) {
    super(message, options)
    this.reason = options.reason
    this.delay = options.delay === undefined ? undefined : parseWait(options.delay, 'The delay of a TemporaryError')
  }
}

/**
 * Throw this from a handler to stop its retries. The handler runs again when the data that it watches changes.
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
 * Throw this from a validate or mutate handler to deny the admission request. The requester sees the message.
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

/** Why the `signal` of a handler has aborted. */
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
 * The abort reason of a handler's `signal`. Its `reason` says why Keelson asks the handler to stop.
 *
 * @example
 * if (signal.reason instanceof StopError && signal.reason.reason === 'deleted') await flush()
 */
export class StopError extends KeelsonError {
  static {
    brand(this, 'StopError')
  }

  /** Why the call should stop. */
  readonly reason: StopReason

  constructor(reason: StopReason, message = STOP_MESSAGES[reason]) {
    super(message)
    this.reason = reason
  }
}
