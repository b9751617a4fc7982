// The HTTP server for the kubelet's probes and for Prometheus: /healthz, /readyz and /metrics.

import { once } from 'node:events'
import type { Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import {
  checkAddress,
  checkOptions,
  ConfigError,
  listenFailure,
  type Logger,
  messageOf,
  type Meter,
} from '@keelson/contracts'
import { type Metrics, openMetrics } from './metrics/prometheus.ts'
import type { MetricsRegistry, Readings } from './metrics/types.ts'
import type { ProbeReport } from './probes.ts'

/** Where the operator serves `/healthz`, `/readyz` and `/metrics`. */
export interface MonitoringOptions {
  /**
   * The port on which to serve /healthz, /readyz and /metrics. 0 picks a free port, which `health()` reports. Default:
   * no port is opened.
   */
  readonly port?: number
  /** The address to listen on. Default: all addresses. */
  readonly address?: string
  /**
   * `false` turns metrics off. Pass a prom-client `Registry` to have the operator's metrics added next to your own,
   * which works without `port`. Default: a registry of the operator's own.
   */
  readonly metrics?: boolean | MetricsRegistry
}

export interface Monitored {
  probe(): Promise<ProbeReport>
  /** The reasons why the operator is not ready. Empty if it is ready. */
  problems(): readonly string[]
  /** The subset of `problems` that keeps the operator from answering webhooks. */
  webhookProblems(): readonly string[]
  readings(): Readings
}

export interface Monitoring {
  readonly port: number | undefined
  readonly meter: Meter | undefined
  close(): Promise<void>
}

type Reply = readonly [status: number, body: string, type?: string]

const REQUEST_TIMEOUT_MS = 10_000
const MAX_CONNECTIONS = 1000

export function checkMonitoringOptions(options: MonitoringOptions): void {
  checkOptions(options, ['port', 'address', 'metrics'], 'monitoring')
  checkAddress(options, 'monitoring')
  const { metrics = false } = options
  if (typeof metrics !== 'boolean' && typeof metrics?.registerMetric !== 'function')
    throw new ConfigError('monitoring.metrics must be true, false or a Registry of prom-client.')
}

export async function startMonitoring(
  { port, address: host, metrics: wanted = true }: MonitoringOptions,
  operator: Monitored,
  logger: Logger,
): Promise<Monitoring> {
  const registry = typeof wanted === 'boolean' ? undefined : wanted
  const metrics =
    registry || (wanted && port !== undefined) ? await openMetrics(registry, () => operator.readings()) : undefined
  const server = port === undefined ? undefined : serverFor(routesOf(operator, metrics), logger)
  try {
    if (server) await once(server.listen(port, host), 'listening')
  } catch (error) {
    metrics?.close()
    throw listenFailure(error, { port, host }, 'monitoring')
  }
  return {
    port: (server?.address() as AddressInfo | undefined)?.port,
    meter: metrics?.meter,
    async close(): Promise<void> {
      metrics?.close()
      const closed = new Promise((resolve) => (server ? server.close(resolve) : resolve(undefined)))
      server?.closeAllConnections()
      await closed
    },
  }
}

function routesOf(operator: Monitored, metrics: Metrics | undefined): Map<string, () => Reply | Promise<Reply>> {
  const json = (status: number, body: object): Reply => [status, `${JSON.stringify(body)}\n`, 'application/json']
  const routes = new Map<string, () => Reply | Promise<Reply>>()
  routes.set('/healthz', async () => {
    const { results, errors } = await operator.probe()
    return Object.keys(errors).length === 0 ? json(200, results) : json(500, { results, errors })
  })
  const readiness = (problems: readonly string[]): Reply =>
    json(problems.length === 0 ? 200 : 503, { ready: problems.length === 0, problems })
  routes.set('/readyz', () => readiness(operator.problems()))
  routes.set('/readyz/webhooks', () => readiness(operator.webhookProblems()))
  if (metrics) routes.set('/metrics', async () => [200, await metrics.registry.metrics(), metrics.registry.contentType])
  return routes
}

function serverFor(routes: ReturnType<typeof routesOf>, logger: Logger): Server {
  async function reply(method = '', url = ''): Promise<Reply> {
    const route = routes.get(url.replace(/\/?(\?.*)?$/, ''))
    if (!route) return [404, `There is only ${[...routes.keys()].join(', ')}.\n`]
    if (method !== 'GET' && method !== 'HEAD') return [405, 'Use GET.\n']
    try {
      return await route()
    } catch (error) {
      logger.error(`Cannot answer ${url}: ${messageOf(error)}`, { error })
      return [500, 'It failed. The log says why.\n']
    }
  }

  const timeouts = {
    headersTimeout: REQUEST_TIMEOUT_MS,
    requestTimeout: REQUEST_TIMEOUT_MS,
    connectionsCheckingInterval: 1000,
  }
  // An import of node:http would read all its exports, and one of those loads Node's own copy of undici.
  const server = process.getBuiltinModule('node:http').createServer(timeouts, ({ method, url }, response) => {
    void reply(method, url).then(([status, body, type = 'text/plain']) =>
      response.writeHead(status, { 'content-type': type, ...(status === 405 && { allow: 'GET, HEAD' }) }).end(body),
    )
  })
  server.maxConnections = MAX_CONNECTIONS
  // Running out of file descriptors must not end the process.
  return server.on(
    'error',
    (error) => server.listening && logger.error(`The monitoring port failed: ${messageOf(error)}`),
  )
}
