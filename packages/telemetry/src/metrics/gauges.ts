// The gauges, whose values are read from the operator at each scrape.

import type { QueuedRun, Readings } from './types.ts'

type Sample = readonly [labels: Readonly<Record<string, string>>, value: number]

export interface GaugeSpec {
  readonly name: string
  readonly help: string
  readonly labels: readonly string[]
  readonly read: (readings: Readings) => readonly Sample[]
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0)
const max = (values: readonly number[]): number => values.reduce((most, value) => Math.max(most, value), 0)
const secondsOf = (runs: readonly QueuedRun[]): number[] => runs.map(({ ms }) => ms / 1000)

function perQueue(name: string, help: string, isRunning: boolean, valueOf: (seconds: number[]) => number): GaugeSpec {
  const read: GaugeSpec['read'] = ({ queues, runs }) =>
    queues.map((queue) => [
      { ...queue },
      valueOf(secondsOf(runs.filter((run) => run.name === queue.name && run.isRunning === isRunning))),
    ])
  return { name, help, read, labels: ['name', 'controller'] }
}

function perKind(
  name: string,
  help: string,
  valueOf: (kind: Readings['kinds'][number], readings: Readings) => number,
): GaugeSpec {
  const read: GaugeSpec['read'] = (readings) =>
    readings.kinds.map((kind) => [{ controller: kind.controller }, valueOf(kind, readings)])
  return { name, help, read, labels: ['controller'] }
}

/** Makes a gauge that aggregates all watches of a kind, because a namespace label would have unbounded cardinality. */
function perResource<Item extends { readonly resource: string }>(
  name: string,
  help: string,
  itemsOf: (readings: Readings) => readonly Item[],
  valueOf: (items: Item[]) => number,
): GaugeSpec {
  const read: GaugeSpec['read'] = (readings) =>
    [...Map.groupBy(itemsOf(readings), ({ resource }) => resource)].map(([resource, items]) => [
      { resource },
      valueOf(items),
    ])
  return { name, help, read, labels: ['resource'] }
}

function perPeering(name: string, help: string, valueOf: (readings: Readings) => number | boolean): GaugeSpec {
  return {
    name,
    help,
    labels: ['name'],
    read: (readings) => [[{ name: readings.peering.name }, Number(valueOf(readings))]],
  }
}

export const GAUGES: readonly GaugeSpec[] = [
  perQueue('workqueue_depth', 'Objects waiting for a worker.', false, ({ length }) => length),
  perQueue('keelson_queue_age_seconds', 'How long the oldest of those has waited.', false, max),
  perQueue('workqueue_unfinished_work_seconds', 'How long the running syncs have taken so far, in all.', true, sum),
  perQueue('workqueue_longest_running_processor_seconds', 'How long the oldest running sync has taken.', true, max),
  perKind(
    'controller_runtime_active_workers',
    'Workers that are busy with this kind.',
    ({ controller }, { runs }) => runs.filter((run) => run.isRunning && run.name === controller).length,
  ),
  perKind(
    'controller_runtime_max_concurrent_reconciles',
    'Workers, which all kinds share.',
    (_, { concurrency }) => concurrency,
  ),
  perKind(
    'keelson_failing_objects',
    'Objects with a handler that is failing, or that cannot be handled.',
    ({ failing }) => failing,
  ),
  perKind(
    'keelson_stuck_calls',
    'Calls that are still running after their timeout, and abandoned daemons.',
    ({ stuck }) => stuck,
  ),
  perResource(
    'keelson_watch_up',
    '1 unless a watch on the kind is failing.',
    ({ watches }) => watches,
    (watches) => Number(watches.every(({ isUp }) => isUp)),
  ),
  perResource(
    'keelson_watch_age_seconds',
    'Time since the server last sent anything on the quietest watch of the kind.',
    ({ caches }) => caches,
    (caches) => max(caches.map(({ silence }) => silence / 1000)),
  ),
  perResource(
    'keelson_cached_objects',
    'Bodies in memory.',
    ({ caches }) => caches,
    (caches) => sum(caches.map(({ objects }) => objects)),
  ),
  {
    name: 'keelson_unsigned_objects',
    help: 'States and children that are not signed with the first key, and parents whose children are not known yet.',
    labels: ['resource', 'part'],
    read: ({ unsigned }) => unsigned.map(({ resource, part, count }) => [{ resource, part }, count]),
  },
  {
    name: 'keelson_objects',
    help: 'Objects by each condition that the operator keeps.',
    labels: ['resource', 'condition', 'status', 'reason'],
    read: ({ conditions }) => conditions.map(({ count, ...labels }) => [labels, count]),
  },
  perPeering('keelson_ready', '1 while /readyz says so.', ({ isReady }) => isReady),
  perPeering(
    'leader_election_master_status',
    '1 while this replica is in charge of any shard.',
    ({ peering }) => peering.held > 0,
  ),
  perPeering('keelson_shards_held', 'Shards that this replica is in charge of.', ({ peering }) => peering.held),
  perPeering('keelson_shards', 'Shards in all.', ({ peering }) => peering.shards),
  perPeering('keelson_frozen', '1 during a freeze.', ({ peering }) => peering.isFrozen),
]
