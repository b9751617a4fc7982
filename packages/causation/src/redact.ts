// When the object is a Secret, what its handlers throw and return must not carry its values into an annotation or a log.

import { isJsonObject } from '@keelson/patch'
import { type Body, isSecret } from './watched.ts'

/** A Secret's values, in base64 and decoded, longest first. Values shorter than `minLength` would match ordinary words. */
function valuesOf(body: Body, minLength: number): string[] {
  if (!isSecret(body) || !isJsonObject(body.data)) return []
  return Object.values(body.data)
    .flatMap((encoded) =>
      typeof encoded === 'string' ? [encoded, Buffer.from(encoded, 'base64').toString().trim()] : [],
    )
    .filter((value) => value.length >= minLength)
    .toSorted((left, right) => right.length - left.length)
}

export function redact(message: string, body: Body): string {
  return valuesOf(body, 4).reduce((text, value) => text.replaceAll(value, '[redacted]'), message)
}

/** Whether JSON text contains a Secret's value. It ignores more short values than `redact`, as a match fails a handler. */
export function quotesSecret(json: string, body: Body): boolean {
  return valuesOf(body, 8).some((value) => json.includes(JSON.stringify(value).slice(1, -1)))
}
