// Registers the metrics with prom-client. This is the only module that loads that package.

import { performance } from 'node:perf_hooks'
import { getHeapStatistics } from 'node:v8'
import { ConfigError, type Meter } from '@keelson/contracts'
import { GAUGES } from './gauges.ts'
import { createMeter } from './meter.ts'
import type { MetricsRegistry, Readings } from './types.ts'

export interface Metrics {
  readonly registry: MetricsRegistry
  readonly meter: Meter
  /** Removes our metrics from the registry. */
  close(): void
}

const BUCKETS = [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300]

export async function openMetrics(given: MetricsRegistry | undefined, read: () => Readings): Promise<Metrics> {
  const { Counter, Gauge, Histogram, Registry } = await import('prom-client')
  const registry = given ?? new Registry()
  const all = new Map<string, unknown>()
  const add = <Metric>(name: string, metric: Metric): Metric => (all.set(name, metric), metric)

  const meter = createMeter({
    counter(name, help, labelNames): (labels: object, by?: number) => void {
      const counter = add(name, new Counter({ name, help, labelNames, registers: [] }))
      return (labels, by) => counter.inc(labels, by)
    },
    histogram(name, help, labelNames): (labels: object, ms: number) => void {
      const histogram = add(name, new Histogram({ name, help, labelNames, buckets: BUCKETS, registers: [] }))
      return (labels, ms) => histogram.observe(labels, Math.max(0, ms) / 1000)
    },
  })

  // A scrape collects all gauges synchronously. The readings are cached until the next microtask, so that the gauges
  // share one walk over the objects.
  let readings: Readings | undefined
  const current = (): Readings => (readings ??= (queueMicrotask(() => (readings = undefined)), read()))
  for (const { name, help, labels: labelNames, read: samplesOf } of GAUGES) {
    const collect = (): void => {
      gauge.reset()
      for (const [labels, value] of samplesOf(current())) gauge.set(labels, value)
    }
    const gauge = add(name, new Gauge({ name, help, labelNames, collect, registers: [] }))
  }

  // We define the process metrics ourselves, because prom-client's default metrics start observers that cannot be
  // stopped. A user's registry may have these metrics already.
  for (const [name, Type, help, valueOf] of [
    ['process_cpu_seconds_total', Counter, 'User and system CPU time.', cpuSeconds],
    ['process_resident_memory_bytes', Gauge, 'Resident memory.', () => process.memoryUsage.rss()],
    ['process_start_time_seconds', Gauge, 'When the process began.', () => Math.round(performance.timeOrigin / 1000)],
    ['nodejs_heap_size_used_bytes', Gauge, 'The heap that is in use.', () => getHeapStatistics().used_heap_size],
    [
      'nodejs_heap_size_limit_bytes',
      Gauge,
      'The heap at which the process ends.',
      () => getHeapStatistics().heap_size_limit,
    ],
    [
      'nodejs_eventloop_active_seconds_total',
      Counter,
      'Time in which the event loop was busy.',
      () => performance.eventLoopUtilization().active / 1000,
    ],
  ] as const) {
    if (registry.getSingleMetric(name)) continue
    const collect = (): void => (metric.reset(), metric.inc(valueOf()))
    const metric = add(name, new Type({ name, help, collect, registers: [] }))
  }

  const taken = [...all.keys()].find((name) => registry.getSingleMetric(name))
  if (taken)
    throw new ConfigError(`The registry has a metric named ${taken} already. Give each operator a registry of its own.`)
  for (const metric of all.values()) registry.registerMetric(metric as never)
  return { registry, meter, close: () => all.forEach((_, name) => registry.removeSingleMetric(name)) }
}

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage()
  return (user + system) / 1e6
}
