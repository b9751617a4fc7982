import { createHash } from 'node:crypto'

/** The server takes at most 128 bytes. */
export function fieldManagerOf(text: string): string {
  if (Buffer.byteLength(text) <= 128) return text
  return `${text.slice(0, 28).toWellFormed()}-${createHash('sha256').update(text).digest('hex').slice(0, 16)}`
}
