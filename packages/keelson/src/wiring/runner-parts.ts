// Builds the client, the cache, the election, the webhooks and the telemetry, and hands them to the runner as interfaces.

import { randomUUID } from 'node:crypto'
import { openCache } from '@keelson/cache/internal'
import { connect, type Connection, usernameOf } from '@keelson/client/internal'
import { fieldManagerOf, type Meter, watchTimesOf } from '@keelson/contracts'
import { checkKeyed, checkServed, needsLeases, type Settings } from '@keelson/operator'
import { elect, type Peering, shardOf, standAlone, type Worker } from '@keelson/peering'
import type { Registry } from '@keelson/registry'
import type { Cluster, RunnerParts } from '@keelson/runner'
import { createEventRecorder, createProber, type Monitoring, startMonitoring } from '@keelson/telemetry'
import type { Admission } from './admission.ts'

export function wire(
  settings: Settings,
  registry: Registry,
  indexes: RunnerParts['indexes'],
  admission: Admission,
): RunnerParts {
  const { concurrency, shutdownGrace, peering } = settings
  const { name, logger, migrate } = settings.config
  const clock = settings.config.clock.real ?? settings.config.clock
  const elects = needsLeases(settings, registry)
  const shards = elects ? peering.shards : 1
  let logging: Promise<void> | undefined
  const loadLogging = (): Promise<void> => (logging ??= settings.loadLogging())

  function joinElection(connection: Connection, worker: Worker, meter: Meter | undefined): Peering {
    const request = connection.apart()
    const parts = {
      clock,
      logger,
      meter,
      request,
      username: (timeout: number) => usernameOf(request, timeout),
      home: connection.client.defaultNamespace,
      isDeployed: connection.isInCluster,
      scope: settings.cache.namespaces?.map((entry) => String(entry).replaceAll(' ', '')),
      kopf: migrate?.peering,
    }
    return elect(parts, peering, worker)
  }

  return {
    registry,
    indexes,
    config: { ...settings.config, random: Math.random, newRunId: () => randomUUID().slice(0, 13) },
    settings: {
      concurrency,
      shutdownGrace,
      peering,
      shards,
      shardOf: (object) => shardOf(object, shards),
      discoveryInterval: watchTimesOf(settings.cache.watching ?? {}).maxBackoff,
      isClusterWide: settings.cache.namespaces === undefined,
    },
    validate(): void {
      checkServed(settings, registry)
      checkKeyed(settings)
    },
    createProber: (probes) => createProber(probes, clock, logger),
    async startMonitoring(monitored): Promise<Monitoring> {
      await loadLogging()
      return startMonitoring(settings.monitoring, monitored, logger)
    },
    async connect({ login, meter, signal }): Promise<Cluster> {
      await loadLogging()
      const connection = await connect({ ...settings.client, login, signal, fieldManager: fieldManagerOf(name) }, meter)
      const { client, fenced, sharing } = connection
      const events = settings.postsEvents ? createEventRecorder({ client, clock, logger, component: name }) : undefined
      return {
        client,
        fenced,
        sharing,
        cache: openCache(sharing(), settings.cache, meter),
        events,
        startWebhooks: (objects) =>
          admission.open({ client, events, isDeployed: connection.isInCluster }, objects, meter),
        joinPeering: (worker) => (elects ? joinElection(connection, worker, meter) : standAlone(worker)),
      }
    },
  }
}
