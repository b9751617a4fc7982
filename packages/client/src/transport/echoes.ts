// The result of a write arrives twice, in either order: as the response, and as a watch event. Both have the same text,
// so the second need not be parsed. The two readers then share one object, and so neither may change it.

import { decode } from './framing.ts'

export interface Decoders {
  readonly response: (text: string) => unknown
  readonly event: (line: string) => unknown
}

export const PLAIN: Decoders = { response: decode, event: decode }

/** These bound the memory of the objects whose second copy never comes, such as other writers' changes. */
const SLOTS = 64
const MAX_LENGTH = 32_768
const VERSION = '"resourceVersion":"'
const EVENT = /^\{"type":"(ADDED|MODIFIED|DELETED)","object":(?=\{)/

export function sharingDecoders(): Decoders {
  // This is an array because a Map would keep each deleted entry in memory until the next full garbage collection.
  const waiting = Array.from<{ readonly text: string; readonly value: unknown } | undefined>({ length: SLOTS })

  function decodeOnce(text: string): unknown {
    const at = text.length > MAX_LENGTH ? -1 : text.indexOf(VERSION)
    if (at < 0) return decode(text)
    // The slot only finds a candidate. The comparison of the whole text is what makes the sharing right.
    const slot = Number.parseInt(text.slice(at + VERSION.length, at + VERSION.length + 15)) & (SLOTS - 1)
    const first = waiting[slot]
    const isEcho = first?.text === text
    const value = isEcho ? first.value : decode(text)
    waiting[slot] = isEcho ? undefined : { text, value }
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
