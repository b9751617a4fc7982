import { createHash } from 'node:crypto'

/** Makes a field manager name that fits the API server's limit of 128 bytes. A longer text is cut and gets a hash. */
export function fieldManagerOf(text: string): string {
  if (Buffer.byteLength(text) <= 128) return text
  return `${text.slice(0, 28).toWellFormed()}-${createHash('sha256').update(text).digest('hex').slice(0, 16)}`
}

/** The field manager of `keelson migrate-version`, by which an operator's webhooks recognise its writes. */
export const MIGRATION_MANAGER = 'keelson-migrate-version'
