// Checks a value that a handler or a step has returned, before it is stored where every reader of the object can see it.

import { ConfigError, stringifyJson } from '@keelson/contracts'
import { isJsonObject, type Json, type Patch, toJson } from '@keelson/patch'
import { quotesSecret } from './redact.ts'
import type { Body } from './watched.ts'

export function copyOfResult(result: unknown): Json | undefined {
  return result === undefined ? undefined : toJson(result)
}

/** Returns the value as JSON, or throws if it must not be stored. `who` begins the error, as in "The step 'dns'". */
export function storable(value: unknown, who: string, body: Body, maxBytes = Infinity): Json | undefined {
  const result = copyOfResult(value)
  if (result === undefined) return undefined
  const text = stringifyJson(result)
  const isTooLarge = Buffer.byteLength(text) > maxBytes
  if (holdsSecret(result) || (!isTooLarge && quotesSecret(text, body)))
    throw new ConfigError(
      `${who} returns a Secret or its data, which would be stored on the object. Return only its name.`,
    )
  if (isTooLarge)
    throw new ConfigError(`${who} returns more than ${maxBytes} bytes. Return only what later steps need.`)
  return result
}

function holdsSecret(value: Json): boolean {
  if (typeof value !== 'object' || value === null) return false
  const isSecret = isJsonObject(value) && value.kind === 'Secret' && (value.data ?? value.stringData) !== undefined
  return isSecret || Object.values(value).some(holdsSecret)
}

/** Replaces `status[id]` as a whole with the value. If the value is undefined or null, the old one stays. */
export function putInStatus(patch: Patch, id: string, value: unknown, body: Body): void {
  const result = storable(value, `The handler '${id}'`, body) ?? undefined
  if (result === undefined) return
  patch.merge({ status: { [id]: null } })
  patch.merge({ status: { [id]: result } })
}
