// The alerts of the PrometheusRule. In an expression, `{}` stands for the labels that select one operator's replicas.

export interface Alert {
  readonly alert: string
  readonly expr: string
  readonly for?: string
  readonly severity: 'critical' | 'warning'
  readonly description: string
}

export const ALERTS: readonly Alert[] = [
  {
    alert: 'OperatorHasNoLeader',
    expr: 'sum(keelson_shards_held{}) < max(keelson_shards{}) and max(keelson_frozen{}) == 0',
    for: '2m',
    severity: 'critical',
    description: 'No deployed replica is in charge of some objects. A laptop may have taken them over.',
  },
  {
    alert: 'OperatorNotReady',
    expr: 'absent(keelson_ready{}) or min(keelson_ready{}) == 0',
    for: '5m',
    severity: 'critical',
    description: 'No replica runs, or a replica is not ready. Its /readyz says why.',
  },
  {
    alert: 'OperatorHandlersFailing',
    expr: 'sum(keelson_failing_objects{}) > 0',
    for: '15m',
    severity: 'warning',
    description: 'Handlers keep failing. Run keelson status -A.',
  },
  {
    alert: 'OperatorObjectsNotReady',
    expr: 'sum by (resource, reason) (keelson_objects{condition="Ready", status="False"}) > 0',
    for: '30m',
    severity: 'warning',
    description: 'Objects are not ready. Run keelson status -A.',
  },
  {
    alert: 'OperatorCallStuck',
    expr: 'sum(keelson_stuck_calls{}) > 0',
    for: '5m',
    severity: 'warning',
    description: 'A handler has outlived its timeout, and blocks its object. The log names it.',
  },
  {
    alert: 'OperatorQueueSlow',
    expr: 'max(keelson_queue_age_seconds{}) > 60',
    for: '10m',
    severity: 'warning',
    description: 'Objects wait for a worker for over a minute. Raise concurrency, or add shards.',
  },
  {
    alert: 'OperatorHeapFull',
    expr: 'max(nodejs_heap_size_used_bytes{} / nodejs_heap_size_limit_bytes{}) > 0.9',
    for: '10m',
    severity: 'warning',
    description: 'A replica is about to run out of heap. Raise its memory limit.',
  },
  {
    alert: 'OperatorEventLoopBusy',
    expr: 'max(rate(nodejs_eventloop_active_seconds_total{}[5m])) > 0.9',
    for: '10m',
    severity: 'warning',
    description: 'A replica has no CPU to spare. Add shards.',
  },
  {
    alert: 'OperatorLosingLeases',
    expr: 'increase(keelson_leases_lost_total{}[1h]) > 1',
    severity: 'warning',
    description: 'A replica keeps losing its Lease. The API server is slow, or the process is short of CPU.',
  },
]
