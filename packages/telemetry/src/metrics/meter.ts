// The counters and histograms. A metric that means the same as one of controller-runtime's has its name and labels.

import type { CallResult, Meter } from '@keelson/contracts'

export interface Instruments {
  counter(name: string, help: string, labels: readonly string[]): (labels: object, by?: number) => void
  /** The returned function takes milliseconds, and the histogram reports seconds. */
  histogram(name: string, help: string, labels: readonly string[]): (labels: object, ms: number) => void
}

const RESULTS: Readonly<Record<CallResult, string>> = {
  success: 'success',
  requeue: 'requeue_after',
  error: 'error',
  permanent: 'error',
  timeout: 'error',
  interrupted: 'interrupted',
}

/** Fields and managers come from objects in the cluster, so only this many pairs of them get a series of their own. */
const MAX_CONTESTANTS = 100

export function createMeter(make: Instruments): Meter {
  const [call, queue] = [
    ['controller', 'handler'],
    ['name', 'controller'],
  ]
  const calls = make.counter('controller_runtime_reconcile_total', 'Calls of handlers.', [...call, 'result'])
  const errors = make.counter('controller_runtime_reconcile_errors_total', 'Calls that failed.', call)
  const terminal = make.counter(
    'controller_runtime_terminal_reconcile_errors_total',
    'Calls that failed for good.',
    call,
  )
  const timeouts = make.counter('controller_runtime_reconcile_timeouts_total', 'Calls that timed out.', call)
  const callTime = make.histogram('controller_runtime_reconcile_time_seconds', 'How long calls took.', call)
  const problems = make.counter(
    'keelson_object_problems_total',
    'Problems outside handlers, such as a write that fails.',
    ['controller'],
  )
  const contests = make.counter(
    'keelson_contested_fields_total',
    'Times that another writer undid a contested field.',
    ['controller', 'field', 'manager'],
  )
  const skips = make.counter('keelson_cleanups_skipped_total', 'Cleanups that did not run, or left children behind.', [
    'controller',
    'reason',
  ])
  const contestants = new Set<string>()
  const adds = make.counter('workqueue_adds_total', 'Objects queued for a sync.', queue)
  const waitTime = make.histogram('workqueue_queue_duration_seconds', 'How long objects waited for a worker.', queue)
  const workTime = make.histogram('workqueue_work_duration_seconds', 'How long syncs took.', queue)
  const requests = make.counter('rest_client_requests_total', 'Requests to the API server.', ['code', 'method', 'host'])
  const requestTime = make.histogram('rest_client_request_duration_seconds', 'How long their answers took.', [
    'verb',
    'host',
  ])
  const lists = make.counter('keelson_watch_lists_total', 'Full listings, the first of each watch included.', [
    'resource',
  ])
  const losses = make.counter('keelson_leases_lost_total', 'Leases lost, rather than handed over.', [])
  const reviews = make.counter('controller_runtime_webhook_requests_total', 'Reviews answered.', [
    'webhook',
    'code',
    'result',
  ])
  const reviewTime = make.histogram('controller_runtime_webhook_latency_seconds', 'How long they took.', ['webhook'])

  return {
    request(host, method, code, ms): void {
      requests({ code: code ?? '<error>', method, host })
      requestTime({ verb: method, host }, ms)
    },
    listed: (resource) => lists({ resource }),
    queued: (name) => adds(name),
    worked(name, waitedMs, ms): void {
      waitTime(name, waitedMs)
      workTime(name, ms)
    },
    called(controller, handler, result, ms): void {
      const labels = { controller, handler }
      calls({ ...labels, result: RESULTS[result] })
      // Adding 0 creates the series before the first failure, which PromQL's `increase` would otherwise miss.
      errors(labels, Number(RESULTS[result] === 'error'))
      terminal(labels, Number(result === 'permanent'))
      timeouts(labels, Number(result === 'timeout'))
      // Daemons are left out, because their lifetimes would swamp the durations of other handlers.
      if (!handler.startsWith('daemon/')) callTime(labels, ms)
    },
    problem: (controller) => problems({ controller }),
    contested(controller, { field = '<object>', manager = '<unknown>' }): void {
      const pair = JSON.stringify([field, manager])
      if (contestants.size < MAX_CONTESTANTS) contestants.add(pair)
      contests(
        contestants.has(pair) ? { controller, field, manager } : { controller, field: '<other>', manager: '<other>' },
      )
    },
    cleanupSkipped: (controller, reason) => skips({ controller, reason }),
    leaseLost: () => losses({}),
    reviewed(webhook, result, ms): void {
      // Even a denial is sent with the HTTP status 200.
      reviews({ webhook, code: 200, result })
      reviewTime({ webhook }, ms)
    },
  }
}
