// The interface that the HTTP/2 and undici connections both implement. It uses callbacks, because Node streams and
// AbortSignals would cost more than all the rest of a small request.

import type { ConnectionOptions } from 'node:tls'
import type { RawResponse } from '@keelson/contracts'

export interface HttpRequest {
  readonly method: string
  readonly path: string
  readonly headers: Readonly<Record<string, string | string[] | undefined>>
  readonly body: string | Uint8Array | undefined
}

/** Receives one response. Only the first call of `end` or `fail` counts. */
export interface ResponseHandler {
  head(status: number, headers: RawResponse['headers']): void
  /** Takes a chunk of the body. Returning false pauses the response until `resume`. Throwing fails the request. */
  data(chunk: Buffer): boolean
  end(): void
  fail(error: unknown): void
}

export interface RequestHandle {
  resume(): void
  abort(): void
}

export interface HttpConnection {
  /** False while the connection cannot take another request without queueing it. */
  readonly hasCapacity: boolean
  send(request: HttpRequest, handler: ResponseHandler): RequestHandle
  /** Stops taking requests, and closes the connection once the requests in flight have finished. */
  close(): void
  destroy(): Promise<void> | void
}

export interface ConnectionSettings {
  readonly origin: string
  readonly tls: ConnectionOptions
  readonly pingInterval: number
  readonly onClose: (connection: HttpConnection) => void
}

export const CONNECT_TIMEOUT_MS = 10_000
/** The server sends a header for each warning, and a write can cause hundreds of them. */
export const MAX_HEADER_BYTES = 2 ** 20

/** Marks an error as one after which the server has certainly not acted, so that even a write can be retried. */
export function notSent(error: Error): Error {
  return Object.assign(error, { syscall: 'connect' })
}
