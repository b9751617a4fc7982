// One manager of an operator, from its startup handlers to its cleanup handlers.

import { setMaxListeners } from 'node:events'
import { openCache, type OperatorCache } from '@keelson/cache/internal'
import { connect, type Connection, usernameOf } from '@keelson/client/internal'
import { type Client, ConfigError, fieldManagerOf, StopError, unlessAborted, watchTimesOf } from '@keelson/contracts'
import { elect, type Peering, standAlone, type Worker } from '@keelson/peering'
import type { Handler, Registry } from '@keelson/registry'
import {
  createEventRecorder,
  createProber,
  type EventRecorder,
  type Monitoring,
  startMonitoring,
} from '@keelson/telemetry'
import type { Reviewer, Webhooks } from '@keelson/webhooks'
import { checkServed, createAdmission } from '../admission.ts'
import { loginThrough, probesOf, runActivities } from '../invoke/activities.ts'
import type { IndexStore } from '../model/index-store.ts'
import { needsLeases, type Settings } from '../options.ts'
import { serve, type Controllers } from './controllers.ts'
import { within } from './deadline.ts'
import { type Health, healthOf, type Phase, readingsOf, type Vitals, webhookProblemsOf } from './health.ts'

export interface Manager {
  /** Rejects if the operator cannot start, having cleaned up. Resolves early if it is stopped first. */
  readonly started: Promise<void>
  /** Resolves to whether all work was finished and stored. */
  stop(): Promise<boolean>
  health(): Health
  readonly enqueue: Controllers['enqueue']
  readonly review: Reviewer
  /** Undefined until it has connected. */
  insides():
    | { readonly cache: OperatorCache; readonly controllers: Controllers; readonly events: EventRecorder | undefined }
    | undefined
}

/** What Leases, Events and cleanup handlers get, even if a stuck handler has used up the grace period. */
const FLUSH_MS = 1000
const LEAST_CLEANUP_MS = 2000

export function startManager(
  settings: Settings,
  registry: Registry,
  indexes: ReadonlyMap<Handler, IndexStore>,
): Manager {
  const { config, concurrency } = settings
  const { name, clock, logger } = config
  const { handlers, activities } = registry
  const stopping = new AbortController()
  const closing = new AbortController()
  setMaxListeners(0, stopping.signal)
  const prober = createProber(probesOf(config, registry.probes), clock, logger)
  const conflicts = new Set<string>()
  const admission = createAdmission(settings, registry, { willOpen: true })
  const elects = needsLeases(settings, registry)
  let monitoring: Monitoring | undefined
  let client: Client | undefined
  let cache: OperatorCache | undefined
  let events: EventRecorder | undefined
  let controllers: Controllers | undefined
  let webhooks: Webhooks | undefined
  let peering: Peering | undefined
  let stopped: Promise<boolean> | undefined
  let phase: Phase = 'starting'
  let hasStartedUp = false

  const vitals = (): Vitals => ({
    phase,
    conflicts,
    watches: cache?.health(),
    peering: peering?.status(),
    webhooks: webhooks?.status(),
    monitoringPort: monitoring?.port,
  })
  const health = (): Health => healthOf(vitals())

  /** First of all, so that a long startup does not fail the liveness probe. */
  async function openMonitoring(): Promise<void> {
    await settings.loadLogging()
    const monitored = {
      // What a probe looks at may not be there yet, or any more. Failing then would only bring a SIGKILL.
      probe: () => (hasStartedUp && !stopped ? prober.ask() : Promise.resolve({ results: {}, errors: {} })),
      problems: () => health().problems,
      webhookProblems: () => webhookProblemsOf(vitals()),
      readings: () => readingsOf(settings, health(), cache, controllers),
    }
    monitoring = await startMonitoring(settings.monitoring, monitored, logger)
  }

  async function start(): Promise<void> {
    if ([handlers, activities, registry.admissions, registry.conversions].flat().length === 0)
      throw new ConfigError('The operator has no handlers. Register one, for example with operator.on.create.')
    checkServed(settings, registry)
    await opened
    stopping.signal.throwIfAborted()
    await runActivities(
      config,
      activities.filter(({ kind }) => kind === 'startup'),
      stopping.signal,
    )
    hasStartedUp = true
    const meter = monitoring?.meter
    const login = loginThrough(config, registry.logins)
    const connection = await connect(
      { ...settings.client, login, fieldManager: fieldManagerOf(name), signal: closing.signal },
      meter,
    )
    client = connection.client
    // No cluster, or credentials that it refuses, is a failure to start. What goes wrong later is retried.
    await client.discovery.refresh()
    stopping.signal.throwIfAborted()

    cache = openCache(client, settings.cache, meter)
    events = settings.postsEvents ? createEventRecorder({ client, clock, logger, component: name }) : undefined
    const isClusterWide = settings.cache.namespaces === undefined
    const discoveryInterval = watchTimesOf(settings.cache.watching ?? {}).maxBackoff
    const shards = elects ? settings.peering.shards : 1
    controllers = serve(
      { ...config, client, cache, events, meter, isClusterWide, stopping: stopping.signal },
      { handlers, indexes, concurrency, discoveryInterval, conflict, shards, fenced: connection.fenced },
    )
    // Before the watches, which may need a conversion.
    webhooks = await admission.open(connection, controllers, meter)
    if (stopping.signal.aborted) webhooks?.destroy()
    stopping.signal.throwIfAborted()
    const worker = admission.around(controllers.worker, () => peering?.status().namespace)
    peering = elects ? join(connection, worker) : standAlone(worker)
    // A listing that begins after the Lease was taken need not be made again.
    await peering.started
    await admission.registered()
    await controllers.start()
    stopping.signal.throwIfAborted()
    phase = 'running'
    const watching = new Set(cache.health().flatMap(({ state, resource }) => (state === 'watching' ? resource : [])))
    logger.info(`Started ${name} on ${client.server}, watching ${[...watching].join(', ') || 'nothing yet'}.`)
  }

  function join(connection: Connection, worker: Worker): Peering {
    const request = connection.apart(Math.max(1000, settings.peering.retryPeriod))
    const parts = {
      clock,
      logger,
      request,
      username: (timeout: number) => usernameOf(request, timeout),
      meter: monitoring?.meter,
      home: connection.client.defaultNamespace,
      isDeployed: settings.isDeployed,
      scope: settings.cache.namespaces?.map((entry) => String(entry).replaceAll(' ', '')),
      kopf: config.migrate?.peering,
    }
    return elect(parts, settings.peering, worker)
  }

  function conflict({ message }: Error): void {
    if (!conflicts.has(message)) logger.error(message)
    conflicts.add(message)
  }

  /** docs/production.md states this order. */
  async function stop(): Promise<boolean> {
    const deadline = clock.now() + settings.shutdownGrace
    const wasRunning = phase === 'running'
    phase = 'stopping'
    stopping.abort(new StopError('shutdown'))
    prober.close()
    peering?.stop()
    await within(clock, settings.shutdownGrace, () => controllers?.drained())
    const unfinished = controllers?.unfinished() ?? []
    // A release that is cut short costs the standby a whole lease, so it may use some of the grace that is left.
    const releaseMs = Math.max(FLUSH_MS, Math.min(settings.peering.retryPeriod, deadline - clock.now()))
    await Promise.all([
      within(clock, releaseMs, () => peering?.flush()),
      within(clock, FLUSH_MS, () => events?.flush()),
      // Only now, as our own last writes go through them.
      within(clock, Math.max(releaseMs, deadline - clock.now() - LEAST_CLEANUP_MS), () => webhooks?.finish()),
    ])
    webhooks?.destroy()
    peering?.close()
    controllers?.abandon()
    events?.close()
    await cache?.close()
    closing.abort()
    await client?.close()
    if (unfinished.length > 0)
      logger.error(`Stopped, but ${unfinished.join('; ')}. That work is repeated at the next start.`)

    const cleanups = hasStartedUp ? activities.filter(({ kind }) => kind === 'cleanup') : []
    const isClean = await within(clock, Math.max(LEAST_CLEANUP_MS, deadline - clock.now()), (signal) =>
      runActivities(config, cleanups, signal),
    )
    await opened.catch(() => {})
    await monitoring?.close()
    if (isClean === undefined) logger.error('The cleanup handlers did not end within the grace period.')
    else if (wasRunning && unfinished.length === 0) logger.info('Stopped.')
    return unfinished.length === 0 && isClean === true
  }

  const opened = openMonitoring()
  return {
    health,
    review: admission.review,
    insides: () => cache && controllers && { cache, controllers, events },
    started: unlessAborted(start(), stopping.signal).catch(async (error: unknown) => {
      const wasAskedToStop = stopped !== undefined
      await (stopped ??= stop())
      if (!wasAskedToStop) throw error
    }),
    stop(): Promise<boolean> {
      // Handlers may be at work before the start has resolved.
      if (controllers && !stopped) logger.info('Stopping.')
      return (stopped ??= stop())
    },
    enqueue: (resource, ref) => controllers?.enqueue(resource, ref),
  }
}
