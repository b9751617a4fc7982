// Sends one request on a connection, and reads the response either whole or as a stream of JSON lines.

import { gunzip } from 'node:zlib'
import type { RawResponse } from '@keelson/contracts'
import type { Batching } from './batching.ts'
import type { Call } from './call.ts'
import type { Decoders } from './echoes.ts'
import type { Connections, HttpRequest, RequestHandle, ResponseHandler, Send } from './exchange.ts'
import { type Limits, malformed, splitLines, tooLarge } from './framing.ts'

/** The parsed lines of a response, in batches. A line is parsed only when the iteration of its batch reaches it. */
export type JsonStream = AsyncIterable<Iterable<unknown>>

export interface HttpResponse extends Omit<RawResponse, 'body'> {
  readonly text: string
  /** The body of a streaming response that the server has accepted. `text` is then empty. */
  readonly values?: JsonStream
}

export type Fetch = (
  connections: Connections,
  request: HttpRequest,
  call: Call,
  limits: Limits,
) => Promise<HttpResponse>

const MAX_UNREAD_BYTES = 64 * 1024

export const fetchWhole: Fetch = (connections, request, call, limits) =>
  new Promise(
    (resolve, reject) => void start(connections.request, request, call, bufferingHandler(limits, resolve, reject)),
  )

export const fetchLines =
  (decode: Decoders['event'], batching: Batching): Fetch =>
  (connections, request, call, limits) =>
    new Promise((resolve, reject) => {
      let reader = bufferingHandler(limits, resolve, reject)
      const inFlight = start(connections.stream, request, call, {
        head(status, headers): void {
          if (status >= 300) return reader.head(status, headers)
          const stream = streamingHandler(limits, decode, batching, () => inFlight.resume(), call.explain)
          reader = stream
          resolve({ status, headers, text: '', values: stream.values })
        },
        data: (chunk) => reader.data(chunk),
        end: () => reader.end(),
        fail: (error) => reader.fail(error),
      })
    })

function start(send: Send, request: HttpRequest, call: Call, handler: ResponseHandler): RequestHandle {
  const inFlight = send(request, handler)
  // V8 puts a function that is written straight into a property in the old generation, where it would keep the response.
  function interrupt(reason: unknown): void {
    handler.fail(reason)
    inFlight.abort(reason)
  }
  call.interrupt = interrupt
  return inFlight
}

function bufferingHandler(
  limits: Limits,
  resolve: (response: HttpResponse) => void,
  fail: (error: unknown) => void,
): ResponseHandler {
  const parts: Buffer[] = []
  let [size, status] = [0, 0]
  let headers: HttpResponse['headers'] = {}
  return {
    fail,
    head(code, given): void {
      status = code
      headers = given
    },
    data(chunk): boolean {
      size += chunk.length
      if (size > limits.responseBytes) throw tooLarge('A response', limits.responseBytes, 'responseBytes')
      parts.push(chunk)
      return true
    },
    end(): void {
      const bytes = parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts, size)
      if (headers['content-encoding'] !== 'gzip') return resolve({ status, headers, text: String(bytes) })
      gunzip(bytes, { maxOutputLength: limits.responseBytes }, (error, plain) => {
        if (!error) resolve({ status, headers, text: String(plain) })
        else if (error instanceof RangeError) fail(tooLarge('A response', limits.responseBytes, 'responseBytes'))
        else fail(malformed('something that is not gzip'))
      })
    },
  }
}

/**
 * Turns a response body into a `JsonStream`. The response is paused while the consumer is behind.
 * Lines that arrived before a failure are yielded before the error is thrown.
 */
function streamingHandler(
  limits: Limits,
  decode: Decoders['event'],
  batching: Batching,
  resume: () => void,
  explain: Call['explain'],
): ResponseHandler & Required<Pick<HttpResponse, 'values'>> {
  let lines: string[] = []
  let ending: { readonly error?: unknown } | undefined
  let wake: (() => void) | undefined
  let isPaused = false
  let unread = 0
  const splitter = splitLines(limits.eventBytes, (line) => lines.push(line))
  const conclude = (how: typeof ending): void => {
    ending ??= how
    wake?.()
  }

  async function* read(): JsonStream {
    while (lines.length > 0 || !ending) {
      await batching.next()
      const batch = lines
      lines = []
      unread = 0
      if (batch.length > 0) yield batch.values().map(decode)
      if (lines.length > 0 || ending) continue
      if (isPaused) {
        isPaused = false
        resume()
      } else await new Promise<void>((resolve) => (wake = resolve))
    }
    if ('error' in ending) throw explain(ending.error)
    splitter.end()
  }

  return {
    values: read(),
    head(): void {},
    data(chunk): boolean {
      if (ending) return true
      isPaused = lines.length > 0 && unread > MAX_UNREAD_BYTES
      unread += chunk.length
      splitter.push(chunk)
      if (lines.length > 0) wake?.()
      return !isPaused
    },
    end: () => conclude({}),
    fail: (error) => conclude({ error }),
  }
}
