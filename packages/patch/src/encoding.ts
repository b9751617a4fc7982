// fast-json-patch treats inherited properties as data, rejects `__proto__`, and cannot copy a bigint. So we encode such
// keys and values as harmless strings before the library sees a document, and decode them in its result.

import { isJsonObject, type Json } from './json.ts'

const PREFIX = '\u0000'
const BIGINT = `${PREFIX}n`

export function encodeKey(key: string): string {
  return key in Object.prototype || key === 'prototype' || key.startsWith(PREFIX) ? PREFIX + key : key
}

export function decodeKey(key: string): string {
  return key.startsWith(PREFIX) ? key.slice(1) : key
}

export function encodeValue(value: Json): Json {
  if (typeof value === 'bigint') return `${BIGINT}${value}`
  if (typeof value === 'string') return value.startsWith(PREFIX) ? PREFIX + value : value
  return mapMembers(value, encodeKey, encodeValue)
}

export function decodeValue(value: Json): Json {
  if (typeof value !== 'string') return mapMembers(value, decodeKey, decodeValue)
  return value.startsWith(BIGINT) ? BigInt(value.slice(BIGINT.length)) : decodeKey(value)
}

function mapMembers(value: Json, mapKey: (key: string) => string, mapValue: (member: Json) => Json): Json {
  if (Array.isArray(value)) return value.map((item) => mapValue(item))
  if (!isJsonObject(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [mapKey(key), mapValue(member)]))
}
