// Follows changes from the watcher's resourceVersion over one watch request, and updates the watcher's health.

import { keyOf, messageOf, type WatchEvent } from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { ConnectionError } from '../connection-error.ts'
import { open, passesFilter, transformed, type Watcher } from './state.ts'

/** A connection that stays open this long is stable. One that ends sooner is a failure, even if it ends cleanly. */
const STABLE_MS = 1000
/** Routine failures are reported once there are this many in a row. */
export const FAILURES_BEFORE_REPORT = 3
const MIN_TIMEOUT_SECONDS = 2

export async function* follow(watcher: Watcher): AsyncGenerator<WatchEvent<KubeObject>> {
  const { clock, logger } = watcher.kind
  const timeoutSeconds = timeoutSecondsFor(watcher)
  const from = watcher.version
  // After repeated failures, report `watching` only once the connection is stable, or health would flap at each retry.
  const wasFailing = watcher.failures >= FAILURES_BEFORE_REPORT
  let isStable = false
  let hasDelivered = false
  let cancel: (() => void) | undefined

  function markStable(): void {
    isStable = true
    watcher.failures = 0
    try {
      if (wasFailing && !watcher.isStalled) watcher.report({ phase: 'watching' })
    } catch (error) {
      logger.error(`A watch's onState failed: ${messageOf(error)}`, { error })
    }
  }

  try {
    for await (const frames of await open(watcher, { resourceVersion: watcher.version, timeoutSeconds })) {
      for (const frame of frames) {
        if (frame.type === 'OPEN') {
          if (!wasFailing && !watcher.isStalled) watcher.report({ phase: 'watching' })
          cancel = clock.after(Math.min(STABLE_MS, watcher.idleTimeout / 2), markStable)
          continue
        }
        if (frame.type === 'IDLE') return noteIdle(watcher, timeoutSeconds * 1000 < watcher.idleTimeout)
        noteActivity(watcher)
        watcher.version = frame.object.metadata.resourceVersion || watcher.version
        if (frame.type === 'BOOKMARK') continue
        hasDelivered = true
        const event = recordEvent(watcher, frame)
        if (event) yield event
      }
    }
  } finally {
    cancel?.()
  }
  // A busy server ends a watch that falls too far behind. That is not a failure if each connection makes progress.
  if (!isStable && hasDelivered && watcher.version !== from) markStable()
  if (!isStable) throw new ConnectionError('broken', 'The server keeps closing the watch as soon as it opens.')
  noteActivity(watcher)
}

/** Updates the known objects, and returns the event as the consumer sees it after the filter and the transform. */
function recordEvent(watcher: Watcher, received: WatchEvent<KubeObject>): WatchEvent<KubeObject> | undefined {
  const key = keyOf(received.object.metadata)
  const last = watcher.known.get(key)
  const type = passesFilter(watcher, received.object) ? received.type : last && 'DELETED'
  if (!type) return undefined
  const object = transformed(watcher, received.object)
  if (type === 'DELETED') watcher.known.delete(key)
  else watcher.known.set(key, object)
  return { type: type === 'MODIFIED' && !last && watcher.canList ? 'ADDED' : type, object }
}

/** Returns the `timeoutSeconds` after which the server should end the watch request. */
function timeoutSecondsFor({ kind, relistAt, wasIdle, idleTimeout }: Watcher): number {
  // A random timeout spreads out the reconnects of many watches. After an idle timeout, the server is asked to end the
  // watch early, because a clean end proves that data still gets through.
  const wanted = wasIdle ? idleTimeout / 2 : 300_000 * (1 + Math.random())
  return Math.max(MIN_TIMEOUT_SECONDS, Math.ceil(Math.min(wanted, relistAt - kind.clock.now()) / 1000))
}

/**
 * Handles an idle timeout. Usually that only means that no object has changed. But if the server should have ended the
 * watch by now (`wasEndDue`), then something between us and the server is holding back the response.
 */
function noteIdle(watcher: Watcher, wasEndDue: boolean): void {
  watcher.needsRestoreCheck = true
  watcher.wasIdle = true
  if (!wasEndDue) return
  watcher.isStalled = true
  if (watcher.canList) watcher.version = undefined
  const message = 'Watches open, but nothing comes through them. Check for a proxy that buffers responses.'
  watcher.report({ phase: 'failing', error: new ConnectionError('timeout', message) })
}

function noteActivity(watcher: Watcher): void {
  const { isStalled } = watcher
  watcher.heardAt = watcher.kind.clock.now()
  watcher.wasIdle = false
  watcher.isStalled = false
  if (isStalled) watcher.report({ phase: 'watching' })
}
