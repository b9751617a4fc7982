// Follows the server's history over one connection, and judges from it how the watch is doing.

import { keyOf, messageOf, type WatchEvent } from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { ConnectionError } from '../connection-error.ts'
import { isWanted, open, trimmed, type Watcher } from './state.ts'

/** A connection that lasts this long has held. One that ends sooner counts as a failure, even if it ends cleanly. */
const STEADY_MS = 1000
/** Routine failures are reported once there are this many in a row. */
export const PATIENCE = 3
const MIN_LIFETIME_S = 2

export async function* follow(watcher: Watcher): AsyncGenerator<WatchEvent<KubeObject>> {
  const { clock, logger } = watcher.kind
  const timeoutSeconds = lifetimeOf(watcher)
  const from = watcher.version
  // After repeated failures the watch must first prove itself, or health would flap with each attempt.
  const isDoubted = watcher.failures >= PATIENCE
  let isSteady = false
  let hasDelivered = false
  let cancel: (() => void) | undefined

  function becomeSteady(): void {
    isSteady = true
    watcher.failures = 0
    try {
      if (isDoubted && !watcher.isMute) watcher.report({ phase: 'watching' })
    } catch (error) {
      logger.error(`A watch's onState failed: ${messageOf(error)}`, { error })
    }
  }

  try {
    for await (const frame of await open(watcher, { resourceVersion: watcher.version, timeoutSeconds })) {
      if (frame.type === 'OPEN') {
        if (!isDoubted && !watcher.isMute) watcher.report({ phase: 'watching' })
        cancel = clock.after(Math.min(STEADY_MS, watcher.idleTimeout / 2), becomeSteady)
        continue
      }
      if (frame.type === 'IDLE') return noteSilence(watcher, timeoutSeconds * 1000 < watcher.idleTimeout)
      noteLife(watcher)
      watcher.version = frame.object.metadata.resourceVersion || watcher.version
      if (frame.type === 'BOOKMARK') continue
      hasDelivered = true
      const key = keyOf(frame.object.metadata)
      const last = watcher.known.get(key)
      const type = isWanted(watcher, frame.object) ? frame.type : last && 'DELETED'
      if (!type) continue
      const object = trimmed(watcher, frame.object)
      if (type === 'DELETED') watcher.known.delete(key)
      else watcher.known.set(key, object)
      yield { type: type === 'MODIFIED' && !last && watcher.canList ? 'ADDED' : type, object }
    }
  } finally {
    cancel?.()
  }
  // A busy server ends a watch that it cannot feed fast enough. That is no failure while each gets further.
  if (!isSteady && hasDelivered && watcher.version !== from) becomeSteady()
  if (!isSteady) throw new ConnectionError('broken', 'The server keeps closing the watch as soon as it opens.')
  noteLife(watcher)
}

/** How many seconds the server should let the connection live. */
function lifetimeOf({ kind, relistAt, wasSilent, idleTimeout }: Watcher): number {
  // A random life spreads reconnects. After a silence it is short: the server's goodbye proves that bytes get through.
  const wanted = wasSilent ? idleTimeout / 2 : 300_000 * (1 + Math.random())
  return Math.max(MIN_LIFETIME_S, Math.ceil(Math.min(wanted, relistAt - kind.clock.now()) / 1000))
}

/** Silence alone may be a quiet kind. Silence where the server was due to end the watch is something in between. */
function noteSilence(watcher: Watcher, wasEndDue: boolean): void {
  watcher.suspect = true
  watcher.wasSilent = true
  if (!wasEndDue) return
  watcher.isMute = true
  if (watcher.canList) watcher.version = undefined
  const message = 'Watches open, but nothing comes through them. Check for a proxy that buffers responses.'
  watcher.report({ phase: 'failing', error: new ConnectionError('timeout', message) })
}

function noteLife(watcher: Watcher): void {
  const { isMute } = watcher
  watcher.heardAt = watcher.kind.clock.now()
  watcher.wasSilent = false
  watcher.isMute = false
  if (isMute) watcher.report({ phase: 'watching' })
}
