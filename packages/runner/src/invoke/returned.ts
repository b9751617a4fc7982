// What handlers and steps return is stored where anyone who can read the object can read it.

import { quotesSecret } from '@keelson/causation'
import { ConfigError, stringifyJson } from '@keelson/contracts'
import { isJsonObject, type Json, type Patch, toJson } from '@keelson/patch'
import type { Body } from '../model/context.ts'

export function copyOf(result: unknown): Json | undefined {
  return result === undefined ? undefined : toJson(result)
}

/** `who` is like "The step 'dns'". */
export function storable(value: unknown, who: string, body: Body, maxBytes = Infinity): Json | undefined {
  const result = copyOf(value)
  if (result === undefined) return undefined
  const text = stringifyJson(result)
  if (holdsSecret(result) || quotesSecret(text, body))
    throw new ConfigError(
      `${who} returns a Secret or its data, which would be stored on the object. Return only its name.`,
    )
  if (Buffer.byteLength(text) > maxBytes)
    throw new ConfigError(`${who} returns more than ${maxBytes} bytes. Return only what later steps need.`)
  return result
}

function holdsSecret(value: Json): boolean {
  if (typeof value !== 'object' || value === null) return false
  const isOne = isJsonObject(value) && value.kind === 'Secret' && (value.data ?? value.stringData) !== undefined
  return isOne || Object.values(value).some(holdsSecret)
}

/** Replaces the last result whole. Returning nothing leaves it. */
export function putInStatus(patch: Patch, id: string, value: unknown, body: Body): void {
  const result = storable(value, `The handler '${id}'`, body) ?? undefined
  if (result === undefined) return
  patch.merge({ status: { [id]: null } })
  patch.merge({ status: { [id]: result } })
}
