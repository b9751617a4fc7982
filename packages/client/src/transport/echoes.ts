// The result of a write arrives twice, in either order: as the response, and as a watch event. Both have the same text,
// so the second need not be parsed. The two readers then share one object, and so neither may change it.

import { decode } from './framing.ts'

export interface Decoders {
  readonly response: (text: string) => unknown
  readonly event: (line: string) => unknown
}

export const PLAIN: Decoders = { response: decode, event: decode }

/** These bound the memory of the objects whose second copy never comes, such as other writers' changes. */
const MAX_WAITING = 64
const MAX_LENGTH = 32_768
const VERSION = '"resourceVersion":"'
const EVENT = /^\{"type":"(ADDED|MODIFIED|DELETED)","object":(?=\{)/

export function sharingDecoders(): Decoders {
  const waiting = new Map<string, { readonly text: string; readonly value: unknown }>()

  function decodeOnce(text: string): unknown {
    const at = text.length > MAX_LENGTH ? -1 : text.indexOf(VERSION)
    if (at < 0) return decode(text)
    // The key only finds a candidate. The comparison of the whole text is what makes the sharing right.
    const key = text.slice(at + VERSION.length, at + VERSION.length + 12)
    const first = waiting.get(key)
    if (waiting.delete(key) && first?.text === text) return first.value
    if (waiting.size === MAX_WAITING) waiting.delete(waiting.keys().next().value as string)
    const value = decode(text)
    waiting.set(key, { text, value })
    return value
  }

  return {
    response: (text) => decodeOnce(text.trimEnd()),
    event(line): unknown {
      const [head, type] = EVENT.exec(line) ?? []
      if (!head || !line.endsWith('}}')) return decode(line)
      try {
        return { type, object: decodeOnce(line.slice(head.length, -1)) }
      } catch {
        // A proxy may have added a member after the object.
        return decode(line)
      }
    },
  }
}
