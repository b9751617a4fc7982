// Sends one request on a line, and reads its answer: whole, or as a stream of lines.

import type { RawResponse } from '@keelson/contracts'
import type { Call } from './call.ts'
import { decode, type Limits, splitLines, tooLarge } from './framing.ts'
import type { Exchange, Line, Outgoing, Receiver } from './line.ts'

export interface Answer extends Omit<RawResponse, 'body'> {
  readonly text: string
  /** In place of the text, for a stream that the server has accepted. */
  readonly values?: AsyncIterable<unknown>
}

export type Fetch = (line: Line, request: Outgoing, call: Call, limits: Limits) => Promise<Answer>

export const fetchWhole: Fetch = (line, request, call, limits) =>
  new Promise((resolve, reject) => void start(line, request, call, collector(limits, resolve, reject)))

export const fetchLines: Fetch = (line, request, call, limits) =>
  new Promise((resolve, reject) => {
    let reader = collector(limits, resolve, reject)
    const exchange = start(line, request, call, {
      head(status, headers): void {
        if (status >= 300) return reader.head(status, headers)
        const stream = streamer(limits, () => exchange.resume(), call.explain)
        reader = stream
        resolve({ status, headers, text: '', values: stream.values })
      },
      data: (chunk) => reader.data(chunk),
      end: () => reader.end(),
      fail: (error) => reader.fail(error),
    })
  })

function start(line: Line, request: Outgoing, call: Call, receiver: Receiver): Exchange {
  const exchange = line.send(request, receiver)
  call.interrupt = (reason) => {
    receiver.fail(reason)
    exchange.abort()
  }
  return exchange
}

function collector(limits: Limits, resolve: (answer: Answer) => void, fail: (error: unknown) => void): Receiver {
  const parts: Buffer[] = []
  let [size, status] = [0, 0]
  let headers: Answer['headers'] = {}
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
    end: () => resolve({ status, headers, text: String(parts.length === 1 ? parts[0] : Buffer.concat(parts, size)) }),
  }
}

/** The server is paused while the reader is behind. Lines that came before a failure are still given. */
function streamer(
  limits: Limits,
  resume: () => void,
  explain: Call['explain'],
): Receiver & Required<Pick<Answer, 'values'>> {
  let lines: string[] = []
  let ending: { readonly error?: unknown } | undefined
  let wake: (() => void) | undefined
  let isPaused = false
  const splitter = splitLines(limits.eventBytes, (line) => lines.push(line))
  const conclude = (how: typeof ending): void => {
    ending ??= how
    wake?.()
  }

  async function* read(): AsyncGenerator {
    while (lines.length > 0 || !ending) {
      const batch = lines
      lines = []
      for (const line of batch) yield decode(line)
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
      isPaused = lines.length > 0
      splitter.push(chunk)
      if (lines.length > 0) wake?.()
      return !isPaused
    },
    end: () => conclude({}),
    fail: (error) => conclude({ error }),
  }
}
