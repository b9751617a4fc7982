import type { Field } from './types.ts'

/** The values that a diff descends into: plain objects and Maps. Every other value is compared as a whole. */
export type Container = Record<string, unknown> | Map<unknown, unknown>

export function isContainer(value: unknown): value is Container {
  if (typeof value !== 'object' || value === null) return false
  const prototype: unknown = Object.getPrototypeOf(value)
  if (prototype === Object.prototype || prototype === null || value instanceof Map) return true
  // Also accept a plain object from another realm, such as a `vm` context, which has its own Object.prototype.
  return Object.getPrototypeOf(prototype) === null
}

export function keysOf(container: Container): Iterable<unknown> {
  return container instanceof Map ? container.keys() : Object.keys(container)
}

/**
 * Reads an own property or a Map entry, so that a key such as `constructor` is ordinary data. Null becomes undefined.
 */
export function memberOf(container: Container, key: unknown): unknown {
  if (container instanceof Map) return container.get(key) ?? undefined
  return typeof key === 'string' && Object.hasOwn(container, key) ? (container[key] ?? undefined) : undefined
}

/** Returns the container with `key` set to `value`, or without `key` if `value` is undefined. It is copied unless `inPlace`. */
export function withMember(container: Container, key: unknown, value: unknown, inPlace: boolean): Container {
  if (!(container instanceof Map) && typeof key === 'string') {
    const copy = inPlace ? container : { ...container }
    if (value === undefined) delete copy[key]
    // Assigning to `__proto__` would set the prototype.
    else Object.defineProperty(copy, key, { value, enumerable: true, writable: true, configurable: true })
    return copy
  }
  const isMap = container instanceof Map
  const copy = isMap && inPlace ? container : new Map<unknown, unknown>(isMap ? container : Object.entries(container))
  if (value === undefined) copy.delete(key)
  else copy.set(key, value)
  return copy
}

export function pathOf<Key>(field: Field<Key>): readonly unknown[] {
  if (typeof field !== 'string') return field
  return field === '' ? [] : field.split('.')
}

/**
 * Returns the value at a path, or `undefined` if that value is null or absent.
 *
 * @example
 * valueAt({ spec: { size: 2 } }, 'spec.size') // 2
 */
export function valueAt<Key = string>(root: unknown, field: Field<Key>): unknown {
  let value: unknown = root ?? undefined
  for (const key of pathOf(field)) {
    if (!isContainer(value)) return undefined
    value = memberOf(value, key)
  }
  return value
}
