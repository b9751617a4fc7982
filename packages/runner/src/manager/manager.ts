// Starts and stops the parts of an operator in the right order, from its startup handlers to its cleanup handlers.

import { setMaxListeners } from 'node:events'
import { ConfigError, StopError, unlessAborted } from '@keelson/contracts'
import type { Peering, Worker } from '@keelson/peering'
import type { Monitoring } from '@keelson/telemetry'
import type { Webhooks } from '@keelson/webhooks'
import { probesOf, runActivities } from '../invoke/activities.ts'
import { loginThrough } from '../invoke/login.ts'
import { type Controllers, createControllers } from './controllers.ts'
import { within } from './deadline.ts'
import { type Health, type HealthInput, healthOf, type Phase, webhookProblemsOf } from './health.ts'
import type { Cluster, RunnerParts } from './ports.ts'
import { readingsOf } from './readings.ts'

export interface Manager {
  /** Rejects if the operator cannot start, having cleaned up. Resolves early if it is stopped first. */
  readonly started: Promise<void>
  /** Resolves to whether all work was finished and stored. */
  stop(): Promise<boolean>
  health(): Health
  readonly enqueue: Controllers['enqueue']
  /** Returns the running parts, for tests that wait for the operator. They are undefined until it has connected. */
  running(): { readonly cluster: Cluster; readonly controllers: Controllers } | undefined
}

/** The time left for releasing Leases and posting Events, even if a stuck handler has used up the grace period. */
const FLUSH_MS = 1000
/** The time left for the cleanup handlers in that case. */
const LEAST_CLEANUP_MS = 2000

export function startManager(parts: RunnerParts): Manager {
  const { config, settings, registry, indexes } = parts
  const { name, clock, logger } = config
  const { handlers, activities } = registry
  const stopping = new AbortController()
  const closing = new AbortController()
  setMaxListeners(0, stopping.signal)
  const prober = parts.createProber(probesOf(config, registry.probes))
  const conflicts = new Set<string>()
  let monitoring: Monitoring | undefined
  let cluster: Cluster | undefined
  let controllers: Controllers | undefined
  let webhooks: Webhooks | undefined
  let peering: Peering | undefined
  let stopped: Promise<boolean> | undefined
  let phase: Phase = 'starting'
  let hasStartedUp = false

  const healthInput = (): HealthInput => ({
    phase,
    conflicts,
    watches: cluster?.cache.health(),
    peering: peering?.status(),
    webhooks: webhooks?.status(),
    monitoringPort: monitoring?.port,
  })
  const health = (): Health => healthOf(healthInput())

  /** The monitoring server starts first, so that a long startup does not fail the liveness probe. */
  async function openMonitoring(): Promise<void> {
    const monitored = {
      // Probe handlers are skipped during startup and shutdown, when what they check may not exist. A failure would
      // only get the Pod killed.
      probe: () => (hasStartedUp && !stopped ? prober.ask() : Promise.resolve({ results: {}, errors: {} })),
      problems: () => health().problems,
      webhookProblems: () => webhookProblemsOf(healthInput()),
      readings: () => readingsOf(parts, health(), cluster?.cache, controllers?.readings()),
    }
    monitoring = await parts.startMonitoring(monitored)
  }

  async function start(): Promise<void> {
    if ([handlers, activities, registry.admissions, registry.conversions].flat().length === 0)
      throw new ConfigError('The operator has no handlers. Register one, for example with operator.on.create.')
    parts.validate()
    await opened
    stopping.signal.throwIfAborted()
    await runActivities(
      config,
      activities.filter(({ kind }) => kind === 'startup'),
      stopping.signal,
    )
    hasStartedUp = true
    const meter = monitoring?.meter
    cluster = await parts.connect({ login: loginThrough(config, registry.logins), meter, signal: closing.signal })
    const { client, cache } = cluster
    // An unreachable cluster or refused credentials fail the start. Whatever goes wrong later is retried.
    await client.discovery.refresh()
    stopping.signal.throwIfAborted()
    controllers = createControllers({
      config,
      settings,
      indexes,
      handlers,
      cluster,
      meter,
      onConflict,
      stopping: stopping.signal,
    })
    // The webhooks start before the watches, because listing a kind may need a conversion.
    webhooks = await cluster.startWebhooks(controllers)
    if (stopping.signal.aborted) webhooks?.destroy()
    stopping.signal.throwIfAborted()
    // The election comes before the watches too: a listing that begins after a Lease was acquired need not be repeated.
    await joinPeering(cluster, controllers.worker)
    await controllers.start()
    stopping.signal.throwIfAborted()
    phase = 'running'
    const watching = new Set(cache.health().flatMap(({ state, resource }) => (state === 'watching' ? resource : [])))
    logger.info(`Started ${name} on ${client.server}, watching ${[...watching].join(', ') || 'nothing yet'}.`)
  }

  /** Resolves after the first round of the election, and after a leader's first attempt to register its webhooks. */
  async function joinPeering(joined: Cluster, worker: Worker): Promise<void> {
    let registered: Promise<void> | undefined
    peering = joined.joinPeering({
      ...worker,
      begin(terms): void {
        // The replica that holds the first shard also keeps the webhook configurations.
        const first = terms.find(({ shard }) => shard === 0)
        if (first) registered = webhooks?.lead(joined.fenced(first.fence), first.stopping, peering?.status().namespace)
        worker.begin(terms)
      },
    })
    await peering.started
    await registered
  }

  function onConflict({ message }: Error): void {
    if (!conflicts.has(message)) logger.error(message)
    conflicts.add(message)
  }

  /** docs/reference/production.md states this order. */
  async function stop(): Promise<boolean> {
    const deadline = clock.now() + settings.shutdownGrace
    const wasRunning = phase === 'running'
    phase = 'stopping'
    stopping.abort(new StopError('shutdown'))
    prober.close()
    peering?.stop()
    await within(clock, settings.shutdownGrace, () => controllers?.drained())
    const unfinished = controllers?.unfinished() ?? []
    // If a Lease is not released, the standby must wait until it expires. So the release may use some of the grace period.
    const releaseMs = Math.max(FLUSH_MS, Math.min(settings.peering.retryPeriod, deadline - clock.now()))
    await Promise.all([
      within(clock, releaseMs, () => peering?.flush()),
      within(clock, FLUSH_MS, () => cluster?.events?.flush()),
      // The webhooks stop only now, because our own last writes had to pass through them.
      within(clock, Math.max(releaseMs, deadline - clock.now() - LEAST_CLEANUP_MS), () => webhooks?.finish()),
    ])
    webhooks?.destroy()
    peering?.close()
    controllers?.abandon()
    cluster?.events?.close()
    await cluster?.cache.close()
    closing.abort()
    await cluster?.client.close()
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
    running: () => cluster && controllers && { cluster, controllers },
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
