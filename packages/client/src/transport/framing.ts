// Splits response bytes into lines and parses them as JSON, within size limits.

import { parseJson } from '@keelson/contracts'
import { ConnectionError } from '../connection-error.ts'

export interface Limits {
  /**
   * The maximum size of one watch event. Default: 16 MiB. For comparison, the API server takes requests up to 3 MiB.
   */
  readonly eventBytes: number
  /**
   * The maximum size of one response. Default: 128 MiB. If a page of a list is larger, the client continues with
   * smaller pages.
   */
  readonly responseBytes: number
}

export const DEFAULT_LIMITS: Limits = { eventBytes: 16 * 2 ** 20, responseBytes: 128 * 2 ** 20 }

export interface Splitter {
  /** Adds a chunk, and reports each line that the chunk completes. Blank lines are dropped. */
  push(chunk: Buffer): void
  /** Ends the input. Throws if the last line is incomplete. */
  end(): void
}

/** Splits a byte stream into lines. Decoding comes after splitting, since a chunk can end inside a UTF-8 character. */
export function splitLines(limit: number, onLine: (line: string) => void): Splitter {
  let parts: Buffer[] = []
  let size = 0
  return {
    push(chunk): void {
      for (let start = 0; start < chunk.length;) {
        const newline = chunk.indexOf(0x0a, start)
        const end = newline === -1 ? chunk.length : newline
        size += end - start
        if (size > limit) throw tooLarge('A watch event', limit, 'eventBytes')
        if (newline === -1) return void parts.push(chunk.subarray(start))
        const line =
          parts.length === 0
            ? chunk.toString('utf8', start, end)
            : Buffer.concat([...parts, chunk.subarray(start, end)]).toString()
        start = end + 1
        parts = []
        size = 0
        if (line.trim() !== '') onLine(line)
      }
    },
    end(): void {
      if (size > 0) throw new ConnectionError('broken', 'The watch ended in the middle of an event.')
    },
  }
}

export function decode(text: string): unknown {
  try {
    return parseJson(text)
  } catch {
    // The parser's message quotes the text, which may be part of a Secret.
    throw malformed('something that is not JSON')
  }
}

export function malformed(what: string): ConnectionError {
  return new ConnectionError('malformed', `The API server sent ${what}. Check any proxy between it and this process.`)
}

export function tooLarge(what: string, limit: number, option: keyof Limits): ConnectionError {
  return new ConnectionError(
    'too-large',
    `${what} is larger than ${limit} bytes. Ask for less, or raise limits.${option}.`,
  )
}
