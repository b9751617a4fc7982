// The API server reads the body of an apply as YAML. JSON is YAML too, but for two things.

import { stringifyJson } from '@keelson/contracts'

/** YAML refuses these characters, or takes them for line breaks, unless they are escaped. */
const UNSAFE = /[\u007F-\u009F\u2028\u2029\uFEFF\uFFFE\uFFFF]/g
/** YAML needs a question mark before a key of more than 1,024 characters. An escape makes one character six. */
const LONG_KEY = 160

export function applyBodyOf(manifest: unknown): string {
  const json = stringifyJson(manifest).replaceAll(
    UNSAFE,
    (unsafe) => `\\u${unsafe.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
  if (!hasLongKey(manifest)) return json
  // Text that begins with a brace could be taken for JSON, which it no longer is.
  return `---\n${json.replaceAll(/("[^"\\]*(?:\\.[^"\\]*)*")(:?)/gs, (token, text: string, colon) => (colon ? `? ${text} : ` : token))}`
}

function hasLongKey(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false
  if (Array.isArray(value)) return value.some(hasLongKey)
  for (const key in value) if (key.length > LONG_KEY || hasLongKey((value as Record<string, unknown>)[key])) return true
  return false
}
