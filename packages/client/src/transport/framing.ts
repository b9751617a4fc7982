// From bytes to values, within limits.

import type { Readable } from 'node:stream'
import { ConnectionError, parseJson } from '@keelson/contracts'

export interface Limits {
  /** One watch event. Default: 16 MiB. The API server takes requests of up to 3 MiB. */
  readonly eventBytes: number
  /** One response. Default: 128 MiB. A list whose page is larger goes on with smaller pages. */
  readonly responseBytes: number
}

export const DEFAULT_LIMITS: Limits = { eventBytes: 16 * 2 ** 20, responseBytes: 128 * 2 ** 20 }

/** By events, since iterating over a stream costs more than the rest of a small request. */
export function readAll(body: Readable, limit: number): Promise<string> {
  return new Promise((resolve, reject) => {
    const parts: Buffer[] = []
    let size = 0
    if (body.destroyed) return reject(body.errored ?? new ConnectionError('broken', 'The response was broken off.'))
    body.on('error', reject).on('end', () => resolve(Buffer.concat(parts, size).toString()))
    body.on('data', (chunk: Buffer) => {
      size += chunk.length
      if (size > limit) body.destroy(tooLarge('A response', limit, 'responseBytes'))
      else parts.push(chunk)
    })
  })
}

/** Splits on bytes, not text, since a chunk can end inside a character. Blank lines are dropped. */
export async function* readLines(chunks: AsyncIterable<Buffer>, limit: number): AsyncGenerator<string> {
  let parts: Buffer[] = []
  let size = 0
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(0x0a, start)
      const end = newline === -1 ? chunk.length : newline
      size += end - start
      if (size > limit) throw tooLarge('A watch event', limit, 'eventBytes')
      const part = chunk.subarray(start, end)
      start = end + 1
      if (newline === -1) {
        parts.push(part)
        break
      }
      const line = (parts.length > 0 ? Buffer.concat([...parts, part]) : part).toString()
      parts = []
      size = 0
      if (line.trim() !== '') yield line
    }
  }
  if (size > 0) throw new ConnectionError('broken', 'The watch ended in the middle of an event.')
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

function tooLarge(what: string, limit: number, option: keyof Limits): ConnectionError {
  return new ConnectionError(
    'too-large',
    `${what} is larger than ${limit} bytes. Ask for less, or raise limits.${option}.`,
  )
}
