// Escapes log text, so that text from an object cannot forge a log line or send control sequences to a terminal.

import { inspect } from 'node:util'
import type { LogFields } from '@keelson/contracts'

/** Control characters, line separators, and the Unicode marks that change the direction of the text after them. */
const UNSAFE = /[\p{Cc}\u2028-\u202E\u2066-\u2069]/gu

/** Escapes unsafe characters. The escape sequences are those of JSON, so a line of JSON keeps its meaning. */
export function escape(text: unknown): string {
  return plain(text).replaceAll(UNSAFE, (character) =>
    character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

export function escapeValues(fields: LogFields): LogFields {
  return Object.fromEntries(
    Object.entries(fields).map(([key, value]) => [escape(key), typeof value === 'string' ? escape(value) : value]),
  )
}

export function plain(value: unknown): string {
  return typeof value === 'string' ? value : show(value)
}

export function show(value: unknown): string {
  return inspect(value, { breakLength: Infinity, compact: true, depth: 4 })
}

/** Returns an error's message and stack frames. Its other members are left out, as they often hold a whole request. */
export function partsOf(error: unknown): { readonly message: string; readonly frames: readonly string[] } {
  if (!(error instanceof Error)) return { message: plain(error), frames: [] }
  const { message, stack = '' } = error
  // Skip the message at the start of the stack, because its lines could be mistaken for frames.
  const trace = stack.includes(message) ? stack.slice(stack.indexOf(message) + message.length) : stack
  return { message, frames: trace.split('\n').filter((line) => line.startsWith('    at ')) }
}
