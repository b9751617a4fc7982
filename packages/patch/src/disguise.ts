// fast-json-patch takes inherited members for data, refuses `__proto__` and cannot copy a bigint.
// It is therefore only shown documents in which those keys and values go by other names.

import { isJsonObject, type Json } from './json.ts'

const MARK = '\u0000'
const BIGINT = `${MARK}n`

export function disguiseKey(key: string): string {
  return key in Object.prototype || key === 'prototype' || key.startsWith(MARK) ? MARK + key : key
}

export function revealKey(key: string): string {
  return key.startsWith(MARK) ? key.slice(1) : key
}

export function disguise(value: Json): Json {
  if (typeof value === 'bigint') return `${BIGINT}${value}`
  if (typeof value === 'string') return value.startsWith(MARK) ? MARK + value : value
  return mapMembers(value, disguiseKey, disguise)
}

export function reveal(value: Json): Json {
  if (typeof value !== 'string') return mapMembers(value, revealKey, reveal)
  return value.startsWith(BIGINT) ? BigInt(value.slice(BIGINT.length)) : revealKey(value)
}

function mapMembers(value: Json, mapKey: (key: string) => string, mapValue: (member: Json) => Json): Json {
  if (Array.isArray(value)) return value.map((item) => mapValue(item))
  if (!isJsonObject(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [mapKey(key), mapValue(member)]))
}
