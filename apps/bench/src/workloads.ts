// The benchmarks that need a control plane and an operator.

import { setTimeout } from 'node:timers/promises'
import type { Contender, Running } from './contenders.ts'
import { drive, namesFrom } from './driver.ts'
import { type Figures, median } from './report.ts'
import type { Rig } from './rig.ts'

const secondsSince = (start: number): number => (performance.now() - start) / 1000

/** Measures an operator from the start of its process, through the creation, update and deletion of each object. */
export async function lifecycle(
  rig: Rig,
  contender: Contender,
  workload: string,
  count: number,
  options: object = {},
): Promise<Figures> {
  const [namespace, names] = [await rig.addNamespace(), namesFrom(0, count)]
  using driver = drive(rig.client, namespace, workload)
  const [began, requests] = [performance.now(), rig.countRequests()]
  const operator = rig.launch(contender, namespace, workload, { OPTIONS: JSON.stringify(options) })
  await operator.ready
  await Promise.all([driver.create(names), driver.until(names, 1)])
  await Promise.all([driver.resize(names, 2), driver.until(names, 2)])
  // The `children` workload skips the deletion, which would measure the garbage collector rather than the operator.
  if (workload !== 'children') await Promise.all([driver.remove(names), driver.until(names, undefined)])
  const [wall, { cpu, rss }] = [secondsSince(began), operator.usage()]
  await operator.stop()
  return { 'CPU s': cpu, 'Wall s': wall, 'Peak RSS MB': rss, 'Requests per object': (await requests()) / count }
}

/** Measures the time from creating an object to seeing its status, for one object at a time, after a warm-up. */
export async function latency(rig: Rig, contender: Contender, workload: string): Promise<Figures> {
  const namespace = await rig.addNamespace()
  using driver = drive(rig.client, namespace, workload)
  const operator = rig.launch(contender, namespace, workload)
  await operator.ready
  const times: number[] = []
  for (const name of namesFrom(0, 250)) {
    const began = performance.now()
    await Promise.all([driver.create([name]), driver.until([name], 1)])
    times.push(performance.now() - began)
  }
  await operator.stop()
  return { 'Median ms': median(times.slice(50)) }
}

/**
 * Creates objects and lets the contender handle them. Returns a benchmark that measures how long a restarted operator
 * takes to handle one pending change among those objects.
 */
export async function restarts(rig: Rig, contender: Contender, count: number): Promise<() => Promise<Figures>> {
  const [namespace, names] = [await rig.addNamespace(), namesFrom(0, count)]
  const last = names.toSorted().slice(-1)
  let size = 1
  {
    using driver = drive(rig.client, namespace, 'level')
    const first = rig.launch(contender, namespace, 'level')
    await Promise.all([driver.create(names), driver.until(names, size)])
    await first.stop()
  }
  return async () => {
    using driver = drive(rig.client, namespace, 'level')
    await driver.until(last, size)
    await driver.resize(last, ++size)
    const [began, requests] = [performance.now(), rig.countRequests()]
    const operator = rig.launch(contender, namespace, 'level')
    await driver.until(last, size)
    const seconds = secondsSince(began)
    const cpu = await cpuOnceIdle(operator)
    await operator.stop()
    return { 'CPU s': cpu, 'Seconds to the pending change': seconds, 'Other requests': (await requests()) - 1 }
  }
}

async function cpuOnceIdle(operator: Running): Promise<number> {
  for (let before = -1; ; await setTimeout(500)) {
    const { cpu } = operator.usage()
    if (cpu - before < 0.015) return cpu
    before = cpu
  }
}

async function untilCalled(operator: Running, calls: number): Promise<void> {
  while ((await operator.ask()).calls < calls) await setTimeout(200)
}

export async function idle(rig: Rig, workload: 'timers' | 'waits', count: number): Promise<Figures> {
  const namespace = await rig.addNamespace()
  {
    using driver = drive(rig.client, namespace, 'level')
    await driver.create(namesFrom(0, count))
  }
  const operator = rig.launch('keelson', namespace, workload)
  await untilCalled(operator, count)
  await setTimeout(10_000)
  const [began, before] = [performance.now(), operator.usage().cpu]
  await setTimeout(20_000)
  const share = (operator.usage().cpu - before) / secondsSince(began)
  await operator.stop()
  return { 'Percent of a core': share * 100 }
}

/**
 * Measures replicas, one for each shard, while `count` objects are created and get a status.
 * Each figure is that of the busiest replica, less what it had used while the namespace was empty.
 */
export async function backlog(rig: Rig, count: number, shards = 1): Promise<Figures> {
  const [namespace, names] = [await rig.addNamespace(), namesFrom(0, count)]
  const OPTIONS = JSON.stringify({ shards })
  const replicas = Array.from({ length: shards }, () => rig.launch('keelson', namespace, 'status', { OPTIONS }))
  const askAll = (question?: 'heap'): Promise<Awaited<ReturnType<Running['ask']>>[]> =>
    Promise.all(replicas.map((replica) => replica.ask(question)))
  while ((await askAll()).some(({ health }) => health.peering?.shards.length !== 1)) await setTimeout(200)
  const [empty, before] = [await askAll('heap'), replicas.map((replica) => replica.usage())]
  using driver = drive(rig.client, namespace, 'status')
  await Promise.all([driver.create(names), driver.until(names, 1)])
  const [after, full] = [replicas.map((replica) => replica.usage()), await askAll('heap')]
  await Promise.all(replicas.map((replica) => replica.stop()))
  const most = (valueAt: (index: number) => number): number => Math.max(...replicas.map((_, index) => valueAt(index)))
  return {
    'CPU ms per object': most((at) => (1000 * ((after[at]?.cpu ?? 0) - (before[at]?.cpu ?? 0))) / count),
    'Heap KB per object': most((at) => ((full[at]?.heap ?? 0) - (empty[at]?.heap ?? 0)) / 1000 / count),
    'Peak RSS MB': most((at) => after[at]?.rss ?? 0),
  }
}
