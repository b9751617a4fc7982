// The one watch state machine: with no place in the history, list; with one, follow; after a failure, recover.

import {
  ApiError,
  backoffDelay,
  ConfigError,
  DiscoveryError,
  isOlderVersion,
  messageOf,
  onAbort,
  sleep,
  type Watch,
  type WatchEvent,
  type WatchOptions,
  type WatchState,
  watchTimesOf,
} from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { malformed } from '../transport/framing.ts'
import { retryAfterOf } from '../transport/retry.ts'
import { type Kind, resourceOf } from '../verbs/kind.ts'
import { list } from '../verbs/read.ts'
import { checkCall } from '../verbs/requests.ts'
import { follow, PATIENCE } from './follow.ts'
import { differences, type Known } from './known.ts'
import { fetchListing } from './listing.ts'
import { recoveryFor } from './recovery.ts'
import type { Watcher } from './state.ts'

type Events = AsyncGenerator<WatchEvent<KubeObject>>

/** A round is aborted to end the watch, or to make it list again. */
interface Control {
  round: AbortController
  isEnded: boolean
}

export function watch(kind: Kind, options: WatchOptions<KubeObject> = {}): Watch<KubeObject> {
  checkCall('watch', options)
  const { idleTimeout, relistInterval, maxBackoff } = watchTimesOf(options)
  const version = options.resourceVersion === '0' ? undefined : options.resourceVersion || undefined
  const control: Control = { round: new AbortController(), isEnded: false }
  const watcher: Watcher = {
    kind,
    options,
    signal: control.round.signal,
    heardAt: undefined,
    idleTimeout,
    relistInterval,
    report: options.onState ?? warnOfFailures(kind),
    known: new Map(),
    canList: version === undefined,
    version,
    relistAt: Infinity,
    suspect: false,
    wasSilent: false,
    isMute: false,
    streaming: options.streamingList === true,
    failures: 0,
  }
  const relistNow = (): void => {
    if (!watcher.canList) throw new ConfigError('A watch from a given resourceVersion cannot list. Start a new one.')
    control.round.abort()
  }
  return Object.defineProperties(run(watcher, control, maxBackoff), {
    relist: { value: relistNow },
    heardAt: { get: () => watcher.heardAt },
  }) as Events & Watch<KubeObject>
}

async function* run(watcher: Watcher, control: Control, maxBackoff: number): Events {
  const { kind, options, canList } = watcher
  const end = (reason: unknown): void => {
    control.isEnded = true
    control.round.abort(reason)
  }
  const undo = [options.signal, kind.closed].map((outer) => onAbort(outer, end))
  try {
    while (!control.isEnded) {
      if (watcher.signal.aborted) {
        control.round = new AbortController()
        watcher.signal = control.round.signal
        watcher.version = undefined
      }
      const { signal } = watcher
      try {
        if (watcher.suspect) await checkForRestore(watcher)
        if (watcher.version === undefined || kind.clock.now() >= watcher.relistAt) yield* relist(watcher)
        yield* follow(watcher)
      } catch (error) {
        if (signal.aborted) continue
        const { relist: lost, routine, lasting } = recoveryFor(error)
        if ((lasting && !options.persistent) || (lost && !canList)) throw error
        if (lost) watcher.version = undefined
        watcher.suspect = !lost
        watcher.failures++
        if (await isKindRemoved(watcher, error)) yield* replaceKnown(watcher, new Map())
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
  if (version === undefined) return
  // Only the list's version is wanted, so the default selector matches nothing.
  const { namespace, fieldSelector = 'metadata.name=.' } = options
  const probe = await list(kind, { namespace, fieldSelector, limit: 1, metadataOnly: true, signal }).catch(
    (error: unknown) => {
      // Watching from a given version needs no right to list.
      if (watcher.canList || !(error instanceof ApiError && error.isForbidden)) throw error
    },
  )
  watcher.suspect = false
  if (!probe || !isOlderVersion(probe.metadata.resourceVersion, version)) return
  const message = `The server's history has gone back to before version ${version}, as after a restore. List again.`
  throw new ApiError(message, { code: 410, reason: 'Expired', message })
}

/** Removing a CRD deletes its objects. Retiring one of its versions does not. */
async function isKindRemoved({ kind, signal }: Watcher, error: unknown): Promise<boolean> {
  if (!(error instanceof DiscoveryError && error.reason === 'unknown')) return false
  const anyVersion = { ...kind, selector: { ...kind.selector, version: undefined } }
  const found: unknown = await resourceOf(anyVersion, { signal }).catch((failure: unknown) => failure)
  return found instanceof DiscoveryError && found.reason === 'unknown'
}

/** Nothing is reported until the listing is whole, so a partial one is never taken for complete. */
async function* relist(watcher: Watcher): Events {
  watcher.report({ phase: 'listing' })
  const listing = await fetchListing(watcher)
  if (!listing.version) throw malformed('a list with no resourceVersion, from which no watch can start')
  watcher.heardAt = watcher.kind.clock.now()
  yield* replaceKnown(watcher, listing.objects)
  watcher.version = listing.version
  watcher.suspect = false
  watcher.relistAt = watcher.kind.clock.now() + watcher.relistInterval * (1 - Math.random() / 10)
  watcher.report({ phase: 'listed', resourceVersion: listing.version })
}

function* replaceKnown(watcher: Watcher, objects: Known): Generator<WatchEvent<KubeObject>> {
  const before = watcher.known
  watcher.known = objects
  yield* differences(before, objects)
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
