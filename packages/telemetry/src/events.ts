// Posts Kubernetes Events in the background. Recording an Event never fails or delays the caller.

import { randomBytes } from 'node:crypto'
import { ApiError, type Client, type Clock, type Logger, messageOf } from '@keelson/contracts'
import type { ObjectReference } from '@keelson/patch'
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

const MUTED_MS = 5 * 60_000
const MAX_MUTED = 1000

export function createEventRecorder({ client, clock, logger, component }: RecorderParts): EventRecorder {
  const api = client.resource('v1/events')
  const correlator = createEventCorrelator()
  /** The namespaces that have refused an Event, each with the time until which no more Events are sent there. */
  const muted = new Map<string, number>()
  let sending: Promise<void> | undefined
  let cancelTimer: (() => void) | undefined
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
        // The API server deletes an Event after an hour. In that case, create a new one.
        if (!(error instanceof ApiError && error.isNotFound)) throw error
      }
    }
    const metadata = { name: nameFor(regarding), namespace }
    const origin = {
      source: { component },
      reportingComponent: component,
      firstTimestamp: new Date(first).toISOString(),
    }
    await api.create({ metadata, involvedObject: regarding, type, reason, ...origin, ...latest }, { timeout: '10s' })
    series.name = metadata.name
  }

  async function send(series: Series): Promise<void> {
    const namespace = series.regarding.namespace ?? 'default'
    if ((muted.get(namespace) ?? -Infinity) > clock.now()) return
    try {
      await post(series, namespace)
    } catch (error) {
      const isRefused = error instanceof ApiError && error.isForbidden
      if (muted.size >= MAX_MUTED) muted.clear()
      if (isRefused) muted.set(namespace, clock.now() + MUTED_MS)
      const isTerminating =
        isRefused && error.status.details?.causes?.some(({ reason }) => reason === 'NamespaceTerminating')
      const shouldWarn = !hasWarned && !isTerminating && !isClosed
      hasWarned ||= shouldWarn
      logger[shouldWarn ? 'warn' : 'debug'](`Cannot post an Event, so it is dropped. ${messageOf(error)}`)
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

/** Generates a name for an Event. Some kinds, such as Role, allow object names that are not valid for an Event. */
function nameFor({ name = '' }: ObjectReference): string {
  const stem = name
    .toLowerCase()
    .slice(0, 200)
    .replaceAll(/[^a-z\d]+/g, '-')
    .replaceAll(/^-|-$/g, '')
  return `${stem || 'event'}.${randomBytes(8).toString('hex')}`
}
