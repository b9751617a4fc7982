// One life of an operator, from its startup handlers to its cleanup handlers.

import { setMaxListeners } from 'node:events'
import { type Cache, createCache, type WatchHealth } from '@keelson/cache'
import { createClient } from '@keelson/client'
import {
  type Client,
  type Clock,
  ConfigError,
  StopError,
  unlessAborted,
  watchTimesOf,
  fieldManagerOf,
} from '@keelson/contracts'
import type { Handler, Registry } from '@keelson/registry'
import { createEventRecorder, type EventRecorder } from '@keelson/telemetry'
import { loginThrough, runActivities } from './activities.ts'
import type { IndexStore } from './beside/index-store.ts'
import type { Readable } from './calls/reader.ts'
import type { Settings } from './options.ts'
import { serve, type Serving } from './serving.ts'

export interface Health {
  /** The operator is running, and no watch is down. */
  readonly ready: boolean
  readonly watches: readonly WatchHealth[]
}

export interface Life {
  /** Rejects if the operator cannot start, having cleaned up. Resolves early if it is stopped first. */
  readonly started: Promise<void>
  /** Resolves to whether all work was finished and stored. */
  stop(): Promise<boolean>
  health(): Health
  readonly enqueue: Serving['enqueue']
}

/** What Events and cleanup handlers get, even if a stuck handler has used up the grace period. */
const FLUSH_MS = 1000
const LEAST_CLEANUP_MS = 2000

export function beginLife(settings: Settings, registry: Registry, indexes: ReadonlyMap<Handler, IndexStore>): Life {
  const { conduct, concurrency } = settings
  const { name, clock, logger } = conduct
  const { handlers, activities } = registry
  const stopping = new AbortController()
  const closing = new AbortController()
  setMaxListeners(0, stopping.signal)
  let client: Client | undefined
  let cache: Cache | undefined
  let events: EventRecorder | undefined
  let serving: Serving | undefined
  let stopped: Promise<boolean> | undefined
  const conflicts = new Set<string>()
  let hasStartedUp = false
  let isUp = false

  async function start(): Promise<void> {
    if (handlers.length + activities.length === 0)
      throw new ConfigError('The operator has no handlers. Register one, for example with operator.on.create.')
    await runActivities(
      conduct,
      activities.filter(({ kind }) => kind === 'startup'),
      stopping.signal,
    )
    hasStartedUp = true
    const login = loginThrough(conduct, registry.logins)
    client = await createClient({
      ...settings.client,
      login,
      fieldManager: fieldManagerOf(name),
      signal: closing.signal,
    })
    // No cluster, or credentials that it refuses, is a failure to start. What goes wrong later is retried.
    await client.discovery.refresh()
    stopping.signal.throwIfAborted()

    cache = createCache(client, settings.cache)
    events = settings.postsEvents ? createEventRecorder({ client, clock, logger, component: name }) : undefined
    const discoveryInterval = watchTimesOf(settings.cache.watching ?? {}).maxBackoff
    const readable = new Set<Readable>()
    const isClusterWide = settings.cache.namespaces === undefined
    serving = serve(
      {
        ...conduct,
        client,
        cache,
        events,
        readable,

        isClusterWide,
        stopping: stopping.signal,
      },
      { handlers, indexes, concurrency, discoveryInterval, conflict },
    )
    await serving.started
    isUp = true
    const watching = new Set(cache.health().flatMap(({ state, resource }) => (state === 'watching' ? resource : [])))
    logger.info(`Started ${name} on ${client.server}, watching ${[...watching].join(', ') || 'nothing yet'}.`)
  }

  function conflict({ message }: Error): void {
    if (!conflicts.has(message)) logger.error(message)
    conflicts.add(message)
  }

  async function stop(): Promise<boolean> {
    const deadline = clock.now() + settings.shutdownGrace
    stopping.abort(new StopError('shutdown'))
    await within(clock, settings.shutdownGrace, () => serving?.drain())
    const unfinished = serving?.unfinished() ?? []
    serving?.abandon()
    await within(clock, FLUSH_MS, () => events?.flush())
    events?.close()
    await cache?.close()
    closing.abort()
    await client?.close()
    if (unfinished.length > 0)
      logger.error(`Stopped, but ${unfinished.join('; ')}. That work is repeated at the next start.`)

    const cleanups = hasStartedUp ? activities.filter(({ kind }) => kind === 'cleanup') : []
    const isClean = await within(clock, Math.max(LEAST_CLEANUP_MS, deadline - clock.now()), (signal) =>
      runActivities(conduct, cleanups, signal),
    )
    if (isClean === undefined) logger.error('The cleanup handlers did not end within the grace period.')
    else if (isUp && unfinished.length === 0) logger.info('Stopped.')
    return unfinished.length === 0 && isClean === true
  }

  return {
    started: unlessAborted(start(), stopping.signal).catch(async (error: unknown) => {
      const wasAskedToStop = stopped !== undefined
      await (stopped ??= stop())
      if (!wasAskedToStop) throw error
    }),
    stop(): Promise<boolean> {
      // Handlers may be at work before the start has resolved.
      if (serving && !stopped) logger.info('Stopping.')
      return (stopped ??= stop())
    },
    enqueue: (resource, ref) => serving?.enqueue(resource, ref),
    health(): Health {
      const refused = [...conflicts].map((error): WatchHealth => ({
        resource: name,
        namespace: undefined,
        state: 'failing',
        error,
      }))
      const watches = [...(cache?.health() ?? []), ...refused]
      return { ready: isUp && !stopped && watches.every(({ state }) => state !== 'failing'), watches }
    },
  }
}

/** Undefined if the time runs out first. */
async function within<Result>(
  clock: Clock,
  ms: number,
  work: (signal: AbortSignal) => Promise<Result> | undefined,
): Promise<Result | undefined> {
  const late = new AbortController()
  const cancel = clock.after(ms, () => late.abort(new StopError('timeout')))
  try {
    return await unlessAborted(Promise.resolve(work(late.signal)), late.signal)
  } catch (error) {
    if (late.signal.aborted) return undefined
    throw error
  } finally {
    cancel()
  }
}
