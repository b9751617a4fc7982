// The watch state machine. Without a resourceVersion, the watch lists. With a resourceVersion, it follows changes.
// After a failure, it backs off and then does one or the other.

import {
  ApiError,
  backoffDelay,
  ConfigError,
  DiscoveryError,
  isOlderVersion,
  messageOf,
  onAbort,
  parseWait,
  selectionQuery,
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
import { type KindContext, resourceOf } from '../verbs/kind.ts'
import { list } from '../verbs/read.ts'
import { checkCall } from '../verbs/requests.ts'
import { FAILURES_BEFORE_REPORT, follow } from './follow.ts'
import { differences, type KnownObjects } from './known.ts'
import { fetchListing } from './listing.ts'
import { recoveryFor } from './recovery.ts'
import type { Watcher } from './state.ts'
import { leavesRetiredVersion, pinVersion } from './versions.ts'

type Events = AsyncGenerator<WatchEvent<KubeObject>>

/** Controls the watch loop from outside. Aborting `attempt` makes the loop relist, or stop if `isEnded` is set. */
interface Control {
  attempt: AbortController
  isEnded: boolean
}

/** The API server watches one object by a field selector. */
function withName({ name, ...options }: WatchOptions<KubeObject>): WatchOptions<KubeObject> {
  if (name === undefined) return options
  if (typeof name !== 'string' || name === '')
    throw new ConfigError("A watch's name is empty. Give one, or leave it out.")
  const terms = [`metadata.name=${name.replaceAll(/[\\,=]/g, '\\$&')}`, selectionQuery(options).fieldSelector]
  return { ...options, fieldSelector: terms.filter(Boolean).join(',') }
}

export function watch(kind: KindContext, given: WatchOptions<KubeObject> = {}): Watch<KubeObject> {
  checkCall('watch', given)
  const options = withName(given)
  const timeout = options.timeout === undefined ? undefined : parseWait(options.timeout, "A watch's timeout")
  const { idleTimeout, relistInterval, maxBackoff } = watchTimesOf(options)
  const version = options.resourceVersion === '0' ? undefined : options.resourceVersion || undefined
  const control: Control = { attempt: new AbortController(), isEnded: false }
  const watcher: Watcher = {
    kind,
    asked: kind,
    options,
    signal: control.attempt.signal,
    heardAt: undefined,
    idleTimeout,
    relistInterval,
    report: options.onState ?? warnOfFailures(kind),
    known: new Map(),
    canList: version === undefined,
    version,
    relistAt: Infinity,
    needsRestoreCheck: false,
    wasIdle: false,
    isStalled: false,
    streaming: options.streamingList === true,
    failures: 0,
  }
  const relistNow = (): void => {
    if (!watcher.canList) throw new ConfigError('A watch from a given resourceVersion cannot list. Start a new one.')
    control.attempt.abort()
  }
  return Object.defineProperties(run(watcher, control, maxBackoff, timeout), {
    relist: { value: relistNow },
    heardAt: { get: () => watcher.heardAt },
  }) as Events & Watch<KubeObject>
}

async function* run(watcher: Watcher, control: Control, maxBackoff: number, timeout: number | undefined): Events {
  const { kind, options, canList } = watcher
  const end = (reason: unknown): void => {
    control.isEnded = true
    control.attempt.abort(reason)
  }
  const undo = [options.signal, kind.closed].map((outer) => onAbort(outer, end))
  if (timeout !== undefined) undo.push(kind.clock.after(timeout, () => end(undefined)))
  try {
    while (!control.isEnded) {
      if (watcher.signal.aborted) {
        control.attempt = new AbortController()
        watcher.signal = control.attempt.signal
        watcher.version = undefined
      }
      const { signal } = watcher
      try {
        if (watcher.needsRestoreCheck) await checkForRestore(watcher)
        if (watcher.version === undefined || kind.clock.now() >= watcher.relistAt) yield* relist(watcher)
        yield* follow(watcher)
      } catch (error) {
        if (signal.aborted || (await leavesRetiredVersion(watcher, error))) continue
        const { relist: lost, routine, permanent } = recoveryFor(error)
        if ((permanent && !options.persistent) || (lost && !canList)) throw error
        if (lost) watcher.version = undefined
        watcher.needsRestoreCheck = !lost
        watcher.failures++
        if (await isKindRemoved(watcher, error)) yield* replaceKnown(watcher, new Map())
        if (!routine || watcher.failures >= FAILURES_BEFORE_REPORT)
          watcher.report({ phase: 'failing', error: error as Error })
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

/**
 * Throws a 410, which causes a relist, if the server's resourceVersion is older than ours, as after an etcd restore. A
 * watch from a resourceVersion that the server has not reached would not fail. It would stay silent, and skip every
 * change up to that version.
 */
async function checkForRestore(watcher: Watcher): Promise<void> {
  const { kind, options, signal, version } = watcher
  if (version === undefined) return
  // Only the list's resourceVersion is needed, so the default field selector matches no object.
  const { namespace, fieldSelector = 'metadata.name=.' } = options
  const probe = await list(kind, { namespace, fieldSelector, limit: 1, metadataOnly: true, signal }).catch(
    (error: unknown) => {
      // A watch from a given resourceVersion must work without the `list` permission, so it ignores a 403 here.
      if (watcher.canList || !(error instanceof ApiError && error.isForbidden)) throw error
    },
  )
  watcher.needsRestoreCheck = false
  if (!probe || !isOlderVersion(probe.metadata.resourceVersion, version)) return
  const message = `The server's history has gone back to before version ${version}, as after a restore. List again.`
  throw new ApiError(message, { code: 410, reason: 'Expired', message })
}

/** Whether the kind is gone in all versions. Removing a CRD deletes its objects, but removing one version does not. */
async function isKindRemoved({ asked: kind, signal }: Watcher, error: unknown): Promise<boolean> {
  if (!(error instanceof DiscoveryError && error.reason === 'unknown')) return false
  const anyVersion = { ...kind, selector: { ...kind.selector, version: undefined } }
  const found: unknown = await resourceOf(anyVersion, { signal }).catch((failure: unknown) => failure)
  return found instanceof DiscoveryError && found.reason === 'unknown'
}

/**
 * Lists all objects and yields the differences. No event is yielded until the last page has arrived, so a partial list
 * is never mistaken for a complete one.
 */
async function* relist(watcher: Watcher): Events {
  const resource = await pinVersion(watcher)
  watcher.report({ phase: 'listing', resource })
  const listing = await fetchListing(watcher)
  if (!listing.version) throw malformed('a list with no resourceVersion, from which no watch can start')
  watcher.heardAt = watcher.kind.clock.now()
  yield* replaceKnown(watcher, listing.objects)
  watcher.version = listing.version
  watcher.needsRestoreCheck = false
  watcher.relistAt = watcher.kind.clock.now() + watcher.relistInterval * (1 - Math.random() / 10)
  watcher.report({ phase: 'listed', resourceVersion: listing.version })
}

function* replaceKnown(watcher: Watcher, objects: KnownObjects): Generator<WatchEvent<KubeObject>> {
  const before = watcher.known
  watcher.known = objects
  yield* differences(before, objects)
}

function warnOfFailures({ logger }: KindContext): (state: WatchState) => void {
  let last: string | undefined
  return (state) => {
    if (state.phase === 'watching') last = undefined
    if (state.phase !== 'failing' || messageOf(state.error) === last) return
    last = messageOf(state.error)
    logger.warn(`A watch is down, and keeps trying. ${last}`)
  }
}
