// Owns the contents of one index.

import { ConfigError, stringifyJson, TemporaryError } from '@keelson/contracts'
import type { Index } from '@keelson/registry'

export interface IndexStore {
  readonly view: Index<unknown, unknown>
  /** Replaces an object's entries with those that an index function returned. If it returned undefined, the entries stay. */
  put(uid: string, returned: unknown): void
  remove(uid: string): void
  clear(): void
  /** Says whether handlers run before the index is full. Reading then throws, as a missing entry would look like a missing object. */
  setIncomplete(isIncomplete: boolean): void
}

interface Bucket {
  readonly key: unknown
  readonly byUid: Map<string, unknown>
  values?: readonly unknown[]
}

const NONE = Object.freeze([])

export function createIndexStore(id: string): IndexStore {
  const buckets = new Map<string, Bucket>()
  const keysByUid = new Map<string, string[]>()
  let isIncomplete = false

  function readable(): Map<string, Bucket> {
    if (!isIncomplete) return buckets
    throw new TemporaryError(`The index '${id}' is not full yet. The log says which watch is down, if one is.`)
  }

  function remove(uid: string): void {
    for (const text of keysByUid.get(uid) ?? []) {
      const bucket = buckets.get(text)
      if (!bucket) continue
      bucket.byUid.delete(uid)
      bucket.values = undefined
      if (bucket.byUid.size === 0) buckets.delete(text)
    }
    keysByUid.delete(uid)
  }

  const valuesIn = (bucket: Bucket | undefined): readonly unknown[] =>
    bucket ? (bucket.values ??= Object.freeze([...bucket.byUid.values()])) : NONE

  return {
    setIncomplete: (value) => void (isIncomplete = value),
    remove,
    put(uid, returned): void {
      if (returned === undefined || returned === null) return
      const entries = entriesOf(returned).map(([key, value]) => ({ text: textOf(key), key, value }))
      remove(uid)
      for (const { text, key, value } of entries) {
        const bucket: Bucket = buckets.get(text) ?? { key, byUid: new Map() }
        buckets.set(text, bucket)
        bucket.byUid.set(uid, value)
        bucket.values = undefined
      }
      if (entries.length > 0)
        keysByUid.set(
          uid,
          entries.map(({ text }) => text),
        )
    },
    clear(): void {
      buckets.clear()
      keysByUid.clear()
      isIncomplete = false
    },
    view: Object.freeze({
      get size(): number {
        return readable().size
      },
      get: (key: unknown) => valuesIn(readable().get(textOf(key))),
      has: (key: unknown) => readable().has(textOf(key)),
      keys: () => [...readable().values()].map(({ key }) => key),
      values: () => [...readable().values()].flatMap(valuesIn),
      [Symbol.iterator]: () =>
        [...readable().values()]
          .map((bucket): [unknown, readonly unknown[]] => [bucket.key, valuesIn(bucket)])
          .values(),
    }),
  }
}

function entriesOf(returned: unknown): [unknown, unknown][] {
  const isPlain = [Object.prototype, null].includes(Object.getPrototypeOf(returned) as object | null)
  if (!isPlain && !(returned instanceof Map)) return [[undefined, returned]]
  const entries: [unknown, unknown][] = returned instanceof Map ? [...returned] : Object.entries(returned as object)
  return entries.filter(([, value]) => value !== undefined)
}

function textOf(key: unknown): string {
  if (Array.isArray(key)) return `[${key.map(textOf).join(',')}]`
  if (key === undefined) return 'undefined'
  if (key === null || ['string', 'number', 'boolean', 'bigint'].includes(typeof key)) return stringifyJson(key)
  throw new ConfigError(
    "An index key must be a string, a number, a boolean, or an array of those, such as [namespace, 'web'].",
  )
}
