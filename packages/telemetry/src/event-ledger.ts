// Decides which Events are sent, and when: repeats become a count, and no object or burst can flood the cluster.

import type { ObjectReference } from '@keelson/patch'

export interface EventNote {
  readonly regarding: ObjectReference
  readonly type: 'Normal' | 'Warning'
  readonly reason: string
  readonly message: string
}

/** One Event on the server, and its repeats. */
export interface Series extends EventNote {
  message: string
  readonly first: number
  last: number
  count: number
  sentAt: number
  /** Set once the Event exists. */
  name?: string
}

export interface EventLedger {
  /** False if the note is dropped. */
  add(note: EventNote, now: number): boolean
  /** The next series with news that may be sent by `until`. */
  take(now: number, until: number): Series | undefined
  nextAt(): number | undefined
}

const MAX_WAITING = 1000
const MAX_TOPICS = 2048
/** After this many different messages for one object and reason, further ones update the last Event. */
const MAX_MESSAGES = 10
/** The same for reasons, for one object and type. */
const MAX_SERIES = 25
const RESEND_MS = 10_000
/** An object that has been quiet for this long starts new Events. */
const FORGET_MS = 10 * 60_000
const MAX_MESSAGE_BYTES = 1024

export function createEventLedger(): EventLedger {
  /** By object and type, the least recently used first. */
  const topics = new Map<string, Series[]>()
  const waiting = new Set<Series>()

  return {
    add(note, now): boolean {
      const { regarding, type } = note
      const [reason, message] = [clip(note.reason, 128), clip(note.message, MAX_MESSAGE_BYTES)]
      const key = JSON.stringify([regarding.uid, regarding.kind, regarding.namespace, regarding.name, type])
      const recent = (topics.get(key) ?? []).filter(({ last }) => now - last < FORGET_MS)
      const alike = recent.filter((series) => series.reason === reason)
      const isFull = alike.length >= MAX_MESSAGES || recent.length >= MAX_SERIES
      const known = alike.find((series) => series.message === message) ?? (isFull ? alike.at(-1) : undefined)
      if ((!known && isFull) || (waiting.size >= MAX_WAITING && !(known && waiting.has(known)))) return false

      const series = known ?? { regarding, type, reason, message, first: now, last: now, count: 0, sentAt: -Infinity }
      Object.assign(series, { message, last: now, count: series.count + 1 })
      waiting.add(series)
      topics.delete(key)
      topics.set(key, known ? recent : [...recent, series])
      if (topics.size > MAX_TOPICS) topics.delete(topics.keys().next().value as string)
      return true
    },
    take(now, until): Series | undefined {
      const next = [...waiting].find(({ sentAt }) => sentAt + RESEND_MS <= until)
      if (!next) return undefined
      waiting.delete(next)
      next.sentAt = now
      return next
    },
    nextAt: () => (waiting.size > 0 ? Math.min(...[...waiting].map(({ sentAt }) => sentAt)) + RESEND_MS : undefined),
  }
}

function clip(text: string, bytes: number): string {
  if (Buffer.byteLength(text) <= bytes) return text.toWellFormed()
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(bytes - 3))
  return `${text.slice(0, read).toWellFormed()}…`
}
