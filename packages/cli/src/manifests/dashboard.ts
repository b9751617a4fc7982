// The Grafana dashboard. In a query, `{}` stands for the labels that select one operator's replicas.

import type { JsonObject } from '@keelson/patch'

interface Panel {
  readonly title: string
  readonly unit: string
  /** The queries, by their legends. */
  readonly queries: Readonly<Record<string, string>>
}

const rate = (metric: string, by: string): string => `sum by (${by}) (rate(${metric}[5m]))`
const p99 = (histogram: string, by: string): string =>
  `histogram_quantile(0.99, ${rate(`${histogram}_bucket{}`, `le, ${by}`)})`

const PANELS: readonly Panel[] = [
  {
    title: 'Objects by condition',
    unit: 'short',
    queries: {
      '{{resource}} {{condition}}={{status}}': 'sum by (resource, condition, status) (keelson_objects{})',
    },
  },
  {
    title: 'Objects in trouble',
    unit: 'short',
    queries: {
      '{{controller}} failing': 'sum by (controller) (keelson_failing_objects{})',
      '{{controller}} stuck': 'sum by (controller) (keelson_stuck_calls{})',
    },
  },
  {
    title: 'Replicas and shards',
    unit: 'short',
    queries: {
      'ready replicas': 'sum(keelson_ready{})',
      'shards held': 'sum(keelson_shards_held{})',
      'shards in all': 'max(keelson_shards{})',
    },
  },
  {
    title: 'Handler calls',
    unit: 'ops',
    queries: { '{{handler}} {{result}}': rate('controller_runtime_reconcile_total{}', 'handler, result') },
  },
  {
    title: 'Handler errors',
    unit: 'ops',
    queries: { '{{handler}}': rate('controller_runtime_reconcile_errors_total{}', 'handler') },
  },
  {
    title: 'Handler duration, 99th percentile',
    unit: 's',
    queries: { '{{handler}}': p99('controller_runtime_reconcile_time_seconds', 'handler') },
  },
  { title: 'Queue depth', unit: 'short', queries: { '{{name}}': 'sum by (name) (workqueue_depth{})' } },
  {
    title: 'Time in the queue, 99th percentile',
    unit: 's',
    queries: { '{{name}}': p99('workqueue_queue_duration_seconds', 'name') },
  },
  {
    title: 'Cached objects',
    unit: 'short',
    queries: { '{{resource}}': 'max by (resource) (keelson_cached_objects{})' },
  },
  {
    title: 'API requests',
    unit: 'reqps',
    queries: { '{{method}} {{code}}': rate('rest_client_requests_total{}', 'method, code') },
  },
  {
    title: 'API latency, 99th percentile',
    unit: 's',
    queries: { '{{verb}}': p99('rest_client_request_duration_seconds', 'verb') },
  },
  {
    title: 'Watches that are up',
    unit: 'short',
    queries: { '{{resource}}': 'min by (resource) (keelson_watch_up{})' },
  },
  { title: 'CPU', unit: 'percentunit', queries: { '{{pod}}': rate('process_cpu_seconds_total{}', 'pod') } },
  {
    title: 'Event loop use',
    unit: 'percentunit',
    queries: { '{{pod}}': rate('nodejs_eventloop_active_seconds_total{}', 'pod') },
  },
  {
    title: 'Memory',
    unit: 'bytes',
    queries: {
      '{{pod}} resident': 'sum by (pod) (process_resident_memory_bytes{})',
      '{{pod}} heap': 'sum by (pod) (nodejs_heap_size_used_bytes{})',
    },
  },
]

const WEBHOOK_PANELS: readonly Panel[] = [
  {
    title: 'Webhook reviews',
    unit: 'reqps',
    queries: { '{{webhook}} {{result}}': rate('controller_runtime_webhook_requests_total{}', 'webhook, result') },
  },
  {
    title: 'Webhook latency, 99th percentile',
    unit: 's',
    queries: { '{{webhook}}': p99('controller_runtime_webhook_latency_seconds', 'webhook') },
  },
]

const COLUMNS = 3
/** Grafana's grid is 24 units wide. */
const SIZE = 24 / COLUMNS

export function dashboardOf(title: string, hasWebhooks: boolean, scoped: (query: string) => string): JsonObject {
  const datasource = { type: 'prometheus', uid: '${datasource}' }
  return {
    title,
    tags: ['operator'],
    schemaVersion: 39,
    refresh: '1m',
    time: { from: 'now-6h', to: 'now' },
    templating: { list: [{ name: 'datasource', label: 'Data source', type: 'datasource', query: 'prometheus' }] },
    panels: [...PANELS, ...(hasWebhooks ? WEBHOOK_PANELS : [])].map((panel, index) => ({
      id: index + 1,
      type: 'timeseries',
      title: panel.title,
      datasource,
      gridPos: { x: (index % COLUMNS) * SIZE, y: Math.floor(index / COLUMNS) * SIZE, w: SIZE, h: SIZE },
      fieldConfig: { defaults: { unit: panel.unit, min: 0 }, overrides: [] },
      targets: Object.entries(panel.queries).map(([legendFormat, query], at) => ({
        refId: String.fromCodePoint(65 + at),
        datasource,
        expr: scoped(query),
        legendFormat,
      })),
    })),
  }
}
