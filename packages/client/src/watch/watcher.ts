// The one watch state machine: with no place in the history, list; with one, follow; after a failure, recover.

import {
  backoffDelay,
  ConnectionError,
  DiscoveryError,
  isOlderVersion,
  messageOf,
  onAbort,
  parseDuration,
  sleep,
  type WatchEvent,
  type WatchOptions,
  type WatchState,
} from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { malformed } from '../transport/framing.ts'
import { retryAfterOf } from '../transport/retry.ts'
import type { Kind } from '../verbs/kind.ts'
import { list } from '../verbs/read.ts'
import { checkCall } from '../verbs/requests.ts'
import { differences, keyOf, type Known } from './known.ts'
import { fetchListing } from './listing.ts'
import { recoveryFor } from './recovery.ts'
import { open, trimmed, type Watcher } from './state.ts'

type Events = AsyncGenerator<WatchEvent<KubeObject>>

/** A connection that lasts this long has held. One that ends sooner counts as a failure, even if it ends cleanly. */
const STEADY_MS = 1000
/** Routine failures are reported once there are this many in a row. */
const PATIENCE = 3

export function watch(kind: Kind, options: WatchOptions<KubeObject> = {}): Events {
  checkCall('watch', options)
  const idleTimeout = parseDuration(options.idleTimeout ?? '75s', 'idleTimeout')
  const relistInterval = parseDuration(options.relistInterval ?? '1h', 'relistInterval')
  const maxBackoff = parseDuration(options.maxBackoff ?? '30s', 'maxBackoff')
  const ended = new AbortController()
  const watcher: Watcher = {
    kind,
    options,
    signal: ended.signal,
    idleTimeout,
    relistInterval,
    report: options.onState ?? warnOfFailures(kind),
    known: new Map(),
    version: options.resourceVersion === '0' ? undefined : options.resourceVersion || undefined,
    relistAt: Infinity,
    suspect: false,
    streaming: options.streamingList === true,
    failures: 0,
  }
  return run(watcher, ended, maxBackoff)
}

async function* run(watcher: Watcher, ended: AbortController, maxBackoff: number): Events {
  const { kind, options, signal } = watcher
  const canList = watcher.version === undefined
  const undo = [options.signal, kind.closed].map((outer) => onAbort(outer, (reason) => ended.abort(reason)))
  try {
    while (!signal.aborted) {
      try {
        if (watcher.suspect) await checkForRestore(watcher)
        if (watcher.version === undefined || kind.clock.now() >= watcher.relistAt) yield* relist(watcher)
        yield* follow(watcher)
      } catch (error) {
        if (signal.aborted) return
        const { relist: lost, routine, lasting } = recoveryFor(error)
        if ((lasting && !options.persistent) || (lost && !canList)) throw error
        if (lost) watcher.version = undefined
        watcher.suspect = !lost && !lasting
        watcher.failures++
        if (error instanceof DiscoveryError && error.reason === 'unknown') yield* replaceKnown(watcher, new Map())
        if (!routine || watcher.failures >= PATIENCE) watcher.report({ phase: 'failing', error: error as Error })
        const delay = backoffDelay(
          { initial: Math.min(200, maxBackoff), max: maxBackoff },
          watcher.failures,
          Math.random(),
        )
        await sleep(kind.clock, Math.max(delay, Math.min(retryAfterOf(error), maxBackoff)), signal).catch(() => {})
      }
    }
  } finally {
    for (const step of undo) step()
  }
}

/** A watch from a version that the server has not reached stays silent, and then skips all that led up to it. */
async function checkForRestore(watcher: Watcher): Promise<void> {
  const { kind, options, signal, version } = watcher
  if (version !== undefined && watcher.relistAt !== Infinity) {
    // The name matches nothing, since only the list's version is wanted.
    const probe = {
      namespace: options.namespace,
      fieldSelector: 'metadata.name=.',
      limit: 1,
      metadataOnly: true,
      signal,
    }
    const { metadata } = await list(
      kind,
      options.fieldSelector ? { ...probe, fieldSelector: options.fieldSelector } : probe,
    )
    if (isOlderVersion(metadata.resourceVersion, version)) watcher.version = undefined
  }
  watcher.suspect = false
}

/** Nothing is reported until the listing is whole, so a partial one is never taken for complete. */
async function* relist(watcher: Watcher): Events {
  watcher.report({ phase: 'listing' })
  const listing = await fetchListing(watcher)
  if (!listing.version) throw malformed('a list with no resourceVersion, from which no watch can start')
  yield* replaceKnown(watcher, listing.objects)
  watcher.version = listing.version
  watcher.relistAt = watcher.kind.clock.now() + watcher.relistInterval * (1 - Math.random() / 10)
  watcher.report({ phase: 'listed', resourceVersion: listing.version })
}

function* replaceKnown(watcher: Watcher, objects: Known): Generator<WatchEvent<KubeObject>> {
  const before = watcher.known
  watcher.known = objects
  yield* differences(before, objects)
}

async function* follow(watcher: Watcher): Events {
  const { clock } = watcher.kind
  // Ending the watch ourselves, at a random time, spreads reconnects and lets the periodic listing happen.
  const lifetime = Math.min(300_000 * (1 + Math.random()), watcher.relistAt - clock.now())
  const query = { resourceVersion: watcher.version, timeoutSeconds: Math.max(2, Math.ceil(lifetime / 1000)) }
  let isSteady = false
  let cancel: (() => void) | undefined
  try {
    for await (const frame of await open(watcher, query)) {
      if (frame.type === 'OPEN') {
        // After repeated failures the watch must first prove itself, or health would flap with each attempt.
        const isDoubted = watcher.failures >= PATIENCE
        if (!isDoubted) watcher.report({ phase: 'watching' })
        cancel = clock.after(Math.min(STEADY_MS, watcher.idleTimeout / 2), () => {
          isSteady = true
          watcher.failures = 0
          if (isDoubted) watcher.report({ phase: 'watching' })
        })
      } else if (frame.type === 'IDLE') {
        watcher.suspect = true
      } else if (frame.type === 'BOOKMARK') {
        watcher.version = frame.object.metadata.resourceVersion || watcher.version
      } else {
        const object = trimmed(watcher, frame.object)
        if (frame.type === 'DELETED') watcher.known.delete(keyOf(object))
        else watcher.known.set(keyOf(object), object)
        watcher.version = frame.object.metadata.resourceVersion
        yield { type: frame.type, object }
      }
    }
  } finally {
    cancel?.()
  }
  if (!isSteady) throw new ConnectionError('broken', 'The server keeps closing the watch as soon as it opens.')
}

function warnOfFailures({ logger }: Kind): (state: WatchState) => void {
  let last: string | undefined
  return (state) => {
    if (state.phase === 'watching') last = undefined
    if (state.phase !== 'failing' || messageOf(state.error) === last) return
    last = messageOf(state.error)
    logger.warn(`A watch is down, and keeps trying. ${last}`)
  }
}
