// What carries requests. It works by callbacks, since streams and signals cost more than the rest of a small request.

import type { ConnectionOptions } from 'node:tls'
import type { RawResponse } from '@keelson/contracts'

export interface Outgoing {
  readonly method: string
  readonly path: string
  readonly headers: Readonly<Record<string, string | string[] | undefined>>
  readonly body: string | Uint8Array | undefined
}

/** Only the first call of `end` or `fail` counts. */
export interface Receiver {
  head(status: number, headers: RawResponse['headers']): void
  /** False asks for a pause, until `resume`. Throwing fails the exchange. */
  data(chunk: Buffer): boolean
  end(): void
  fail(error: unknown): void
}

export interface Exchange {
  resume(): void
  abort(): void
}

export interface Line {
  /** False while it cannot take another request at once. */
  readonly hasRoom: boolean
  send(request: Outgoing, receiver: Receiver): Exchange
  /** Lets its requests run to their end. */
  close(): void
  destroy(): Promise<void> | void
}

export interface LineSettings {
  readonly origin: string
  readonly tls: ConnectionOptions
  readonly pingInterval: number
  readonly onClose: (line: Line) => void
}

export const CONNECT_TIMEOUT_MS = 10_000

/** Marks a failure after which the server has certainly done nothing. */
export function notSent(error: Error): Error {
  return Object.assign(error, { syscall: 'connect' })
}
