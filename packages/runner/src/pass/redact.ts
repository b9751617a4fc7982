import { isSecret } from '@keelson/causation'
import { isJsonObject } from '@keelson/patch'
import type { Body } from './subject.ts'

/** Shorter values would match ordinary words. */
const MIN_LENGTH = 4

/** Takes a Secret's own values out of a handler's error, before that is logged and stored in an annotation. */
export function redact(message: string, body: Body): string {
  if (!isSecret(body) || !isJsonObject(body.data)) return message
  const forms = Object.values(body.data).flatMap((encoded) =>
    typeof encoded === 'string' ? [encoded, Buffer.from(encoded, 'base64').toString().trim()] : [],
  )
  return forms
    .filter((form) => form.length >= MIN_LENGTH)
    .toSorted((left, right) => right.length - left.length)
    .reduce((text, form) => text.replaceAll(form, '[redacted]'), message)
}
