// Decides which Kubernetes Events are sent, and when, like client-go's event correlator. Repeats of an Event only raise
// its count, and limits keep a single object or a burst from flooding the cluster.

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
  /** The series is not sent before this time, even by a flush. */
  notBefore: number
  /** Set once the Event may exist. */
  name?: string
}

export interface EventCorrelator {
  /** Queues an Event, or counts it as a repeat. Returns false if a limit causes it to be dropped. */
  add(note: EventNote, now: number): boolean
  /** Dequeues the next series that has unsent changes, and whose resend interval is over by `until`. */
  take(now: number, until: number): Series | undefined
  /** Queues a series again that was taken but has not been stored. */
  putBack(series: Series, notBefore: number): void
  nextAt(): number | undefined
}

const MAX_WAITING = 1000
const MAX_KEYS = 2048
/** After this many different messages for one object and reason, further ones update the last Event. */
const MAX_MESSAGES = 10
/**
 * The most Events for one object and type. Beyond this, a known reason updates its last Event, and a new reason is
 * dropped.
 */
const MAX_SERIES = 25
const RESEND_MS = 10_000
/** An Event that has not been repeated for this long is forgotten, so that its next occurrence starts a new Event. */
const FORGET_MS = 10 * 60_000
const MAX_MESSAGE_BYTES = 1024
const UNSENT = { sentAt: -Infinity, notBefore: -Infinity }

export function createEventCorrelator(): EventCorrelator {
  /** The recent series of each object and Event type. The least recently used key comes first. */
  const seriesByKey = new Map<string, Series[]>()
  const waiting = new Set<Series>()

  return {
    add(note, now): boolean {
      const { regarding, type } = note
      const [reason, message] = [truncate(note.reason, 128), truncate(note.message, MAX_MESSAGE_BYTES)]
      const key = JSON.stringify([regarding.uid, regarding.kind, regarding.namespace, regarding.name, type])
      const recent = (seriesByKey.get(key) ?? []).filter(({ last }) => now - last < FORGET_MS)
      const sameReason = recent.filter((series) => series.reason === reason)
      const isFull = sameReason.length >= MAX_MESSAGES || recent.length >= MAX_SERIES
      const known = sameReason.find((series) => series.message === message) ?? (isFull ? sameReason.at(-1) : undefined)
      if ((!known && isFull) || (waiting.size >= MAX_WAITING && !(known && waiting.has(known)))) return false

      const series = known ?? { regarding, type, reason, message, first: now, last: now, count: 0, ...UNSENT }
      Object.assign(series, { message, last: now, count: series.count + 1 })
      waiting.add(series)
      seriesByKey.delete(key)
      seriesByKey.set(key, known ? recent : [...recent, series])
      if (seriesByKey.size > MAX_KEYS) seriesByKey.delete(seriesByKey.keys().next().value as string)
      return true
    },
    take(now, until): Series | undefined {
      const next = [...waiting].find(({ sentAt, notBefore }) => sentAt + RESEND_MS <= until && notBefore <= now)
      if (!next) return undefined
      waiting.delete(next)
      next.sentAt = now
      return next
    },
    putBack(series, notBefore): void {
      waiting.add(Object.assign(series, UNSENT, { notBefore }))
    },
    nextAt(): number | undefined {
      const times = [...waiting].map(({ sentAt, notBefore }) => Math.max(sentAt + RESEND_MS, notBefore))
      return times.length > 0 ? Math.min(...times) : undefined
    },
  }
}

function truncate(text: string, bytes: number): string {
  if (Buffer.byteLength(text) <= bytes) return text.toWellFormed()
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(bytes - 3))
  return `${text.slice(0, read).toWellFormed()}…`
}
