// One HTTP request and its response. The interface uses callbacks, because Node streams and AbortSignals would cost
// more than all the rest of a small request.

import type { Fence, RawResponse } from '@keelson/contracts'

export interface HttpRequest {
  readonly method: string
  readonly path: string
  readonly headers: Readonly<Record<string, string | string[] | undefined>>
  readonly body: string | Uint8Array | undefined
  /** Checked when the request has its connection, immediately before it is written. */
  readonly fence: Fence | undefined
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
  abort(reason: unknown): void
}

export type Send = (request: HttpRequest, handler: ResponseHandler) => RequestHandle

/** The connections to the API server that were opened with one client certificate and CA. */
export interface Connections {
  /** Sends a request whose response ends soon. */
  readonly request: Send
  /** Sends a request whose response is a long stream. */
  readonly stream: Send
  /** Closes each connection once the requests on it have finished. */
  close(): void
  /** Closes each connection at once. */
  destroy(): void
}

/** A failure before the request was written. The server has certainly not acted, so even a write can be retried. */
export class NotSentError extends Error {
  override readonly name = 'NotSentError'
}
