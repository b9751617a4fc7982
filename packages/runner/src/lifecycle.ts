// One life of an operator, from its first request to its last.

import { setMaxListeners } from 'node:events'
import { type Cache, createCache, type WatchHealth } from '@keelson/cache'
import { createClient } from '@keelson/client'
import {
  type Client,
  ConfigError,
  KeelsonError,
  type Logger,
  type LoginFunction,
  messageOf,
  unlessAborted,
} from '@keelson/contracts'
import type { LoginHandler, Registry } from '@keelson/registry'
import { createDispatcher, type Dispatcher } from './dispatcher.ts'
import { selectKinds } from './kinds.ts'
import type { Settings } from './options.ts'
import { fieldManagerOf } from './pass/subject.ts'

export interface Health {
  /** The operator is running, and every watch is up. */
  readonly ready: boolean
  readonly watches: readonly WatchHealth[]
}

export interface Life {
  /** Rejects if the operator cannot start, having cleaned up. Resolves early if it is stopped first. */
  readonly started: Promise<void>
  /** Resolves to whether all work was finished and stored. */
  stop(): Promise<boolean>
  health(): Health
}

export function beginLife(settings: Settings, registry: Registry): Life {
  const { name, clock, logger } = settings
  const stopping = new AbortController()
  const closing = new AbortController()
  setMaxListeners(0, stopping.signal)
  let client: Client | undefined
  let cache: Cache | undefined
  let dispatcher: Dispatcher | undefined
  let stopped: Promise<boolean> | undefined
  let conflict: WatchHealth | undefined
  let isUp = false

  async function start(): Promise<void> {
    if (registry.handlers.length === 0) {
      throw new ConfigError('The operator has no handlers. Register one with operator.on.create, update or delete.')
    }
    const login = loginThrough(registry.logins, logger)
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
    const active = createDispatcher(
      { name, client, cache, clock, logger, stopping: stopping.signal },
      settings.concurrency,
    )
    dispatcher = active
    const kinds = selectKinds(active.runtime, registry.handlers).map(async ({ objects, served }) => {
      const serving = served.then((kind) => kind && active.serve(kind))
      serving.catch(reportLateConflict)
      await objects.started()
      // A kind whose CRD is missing is served when that appears; the others do not wait for it.
      if (await Promise.race([objects.resolved(), Promise.resolve(undefined)])) await serving
    })
    await Promise.all(kinds)
    isUp = true
    const watching = new Set(
      cache
        .health()
        .filter(({ state }) => state === 'watching')
        .map(({ resource }) => resource),
    )
    logger.info(`Started ${name} on ${client.server}, watching ${[...watching].join(', ') || 'nothing yet'}.`)
  }

  function reportLateConflict(error: unknown): void {
    if (stopping.signal.aborted) return
    conflict = { resource: name, namespace: undefined, state: 'failing', error: messageOf(error) }
    if (isUp) logger.error(messageOf(error))
  }

  async function stop(): Promise<boolean> {
    if (isUp) logger.info('Stopping.')
    stopping.abort(new KeelsonError('The operator is stopping.'))
    const late = Promise.withResolvers<void>()
    const cancel = clock.after(settings.shutdownGrace, late.resolve)
    await Promise.race([dispatcher?.drain(), late.promise])
    cancel()
    const unfinished = dispatcher?.unfinished() ?? []
    dispatcher?.abandon()
    await cache?.close()
    closing.abort()
    await client?.close()
    if (unfinished.length > 0)
      logger.error(`Stopped, but ${unfinished.join('; ')}. That work is repeated at the next start.`)
    else if (isUp) logger.info('Stopped.')
    return unfinished.length === 0
  }

  return {
    started: unlessAborted(start(), stopping.signal).catch(async (error: unknown) => {
      const wasAskedToStop = stopped !== undefined
      await (stopped ??= stop())
      if (!wasAskedToStop) throw error
    }),
    stop: () => (stopped ??= stop()),
    health(): Health {
      const watches = [...(cache?.health() ?? []), ...(conflict ? [conflict] : [])]
      return { ready: isUp && !stopped && watches.every(({ state }) => state === 'watching'), watches }
    },
  }
}

function loginThrough(handlers: readonly LoginHandler[], logger: Logger): LoginFunction | undefined {
  if (handlers.length === 0) return undefined
  return async (context) => {
    for (const { id, run } of handlers) {
      const login = await run({ ...context, logger: logger.child({ handler: id }) })
      if (login) return login
    }
    throw new ConfigError('No login handler returned credentials. Return { token } or { cert, key } from one of them.')
  }
}
