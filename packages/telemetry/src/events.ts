// Posts Kubernetes Events in the background. Recording an Event never fails or delays the caller.

import { randomBytes } from 'node:crypto'
import { ApiError, type Client, type Clock, type Logger, messageOf } from '@keelson/contracts'
import type { ObjectReference } from '@keelson/patch'
import { EventBackoff } from './event-backoff.ts'
import { createEventCorrelator, type EventNote, type Series } from './event-correlator.ts'

export interface EventRecorder {
  record(note: EventNote): void
  /** Sends the queued Events without waiting for their resend interval. This works only while the client is open. */
  flush(): Promise<void>
  close(): void
}

export interface RecorderParts {
  readonly client: Client
  readonly clock: Clock
  readonly logger: Logger
  /** The operator's name. */
  readonly component: string
}

export function createEventRecorder({ client, clock, logger, component }: RecorderParts): EventRecorder {
  const api = client.resource('v1/events')
  const correlator = createEventCorrelator()
  const backoff = new EventBackoff()
  let sending: Promise<void> | undefined
  let cancelTimer: (() => void) | undefined
  let lastStamp = 0
  let hasWarned = false
  let isClosed = false

  async function post(series: Series, namespace: string): Promise<void> {
    const { regarding, type, reason, message, count, first, last } = series
    const latest = { count, message, lastTimestamp: new Date(last).toISOString() }
    if (series.name) {
      try {
        await api.patch(series.name, latest, { namespace, timeout: '10s' })
        return
      } catch (error) {
        // The Event was never stored, or the API server has deleted it after an hour. Create a new one.
        if (!(error instanceof ApiError && error.isNotFound)) throw error
      }
    }
    lastStamp = Math.max(lastStamp + 1, Math.floor(first))
    const metadata = { name: nameFor(regarding, lastStamp), namespace }
    const origin = {
      source: { component },
      reportingComponent: component,
      firstTimestamp: new Date(first).toISOString(),
    }
    // The name is kept first, so that a retry after a lost reply finds the Event and does not post a second one.
    series.name = metadata.name
    await api.create({ metadata, involvedObject: regarding, type, reason, ...origin, ...latest }, { timeout: '10s' })
  }

  async function send(series: Series): Promise<void> {
    const namespace = series.regarding.namespace ?? 'default'
    const pause = backoff.pauseOf(namespace, clock.now())
    if (pause) return pause.keepsEvents ? correlator.putBack(series, pause.until) : undefined
    try {
      await post(series, namespace)
      backoff.succeeded(namespace, series)
    } catch (error) {
      const isLasting = isTerminating(error)
      const shouldWarn = !hasWarned && !isLasting && !isClosed
      hasWarned ||= shouldWarn
      logger[shouldWarn ? 'warn' : 'debug'](`Cannot post an Event. ${messageOf(error)}`)
      if (isBadRequest(error)) return
      const retryAt = backoff.failed(namespace, series, clock.now(), { isLasting })
      if (retryAt !== undefined) correlator.putBack(series, retryAt)
    }
  }

  /** Sends the queued Events one request at a time, so that they never crowd out the operator's other requests. */
  function drain(until = (): number => clock.now()): Promise<void> {
    sending ??= (async () => {
      await Promise.resolve()
      for (let next; !isClosed && (next = correlator.take(clock.now(), until()));) await send(next)
      sending = undefined
      cancelTimer?.()
      const at = isClosed ? undefined : correlator.nextAt()
      if (at !== undefined) cancelTimer = clock.after(at - clock.now(), () => void drain())
    })()
    return sending
  }

  return {
    record(note): void {
      if (!isClosed && correlator.add(note, clock.now())) void drain()
    },
    async flush(): Promise<void> {
      await sending
      await drain(() => Infinity)
    },
    close(): void {
      isClosed = true
      cancelTimer?.()
    },
  }
}

function isTerminating(error: unknown): boolean {
  const causes = error instanceof ApiError ? error.status.details?.causes : undefined
  return causes?.some(({ reason }) => reason === 'NamespaceTerminating') ?? false
}

/** Whether the server has rejected the request itself, so that a retry would fail in the same way. */
function isBadRequest(error: unknown): boolean {
  if (!(error instanceof ApiError)) return false
  return error.code < 500 && !error.isUnauthorized && !error.isForbidden && !error.isThrottled
}

/**
 * Generates a name for an Event. An Event's times are whole seconds, so kubectl orders an object's Events of the same
 * second by name. The `stamp` rises with each Event, which makes that the order in which they were posted.
 */
function nameFor({ name = '' }: ObjectReference, stamp: number): string {
  // Some kinds, such as Role, allow object names that are not valid for an Event.
  const stem = name
    .toLowerCase()
    .slice(0, 200)
    .replaceAll(/[^a-z\d]+/g, '-')
    .replaceAll(/^-|-$/g, '')
  return `${stem || 'event'}.${stamp.toString(16).padStart(12, '0')}${randomBytes(4).toString('hex')}`
}
