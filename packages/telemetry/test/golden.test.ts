import { Registry } from 'prom-client'
import { expect, test } from 'vitest'
import { openMetrics } from '../src/metrics/prometheus.ts'

// Users' dashboards and alerts are written against these.
test('metrics keep their names, types and labels', async () => {
  const registry = new Registry()
  await openMetrics(registry, () => expect.unreachable())
  const lines = registry
    .getMetricsAsArray()
    .map(({ name, type, labelNames }) => `${name}{${labelNames.join(',')}} ${type}\n`)
  await expect(lines.toSorted((left, right) => (left < right ? -1 : 1)).join('')).toMatchFileSnapshot(
    'golden/metrics.txt',
  )
})
