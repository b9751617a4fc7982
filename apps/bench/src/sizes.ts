// Measures how the cost of an object grows with its size, on each path that it takes, under a heap of 256 MB.

import { setTimeout } from 'node:timers/promises'
import { compare, type Figures } from './report.ts'
import type { Rig } from './rig.ts'

/** The larger size of each workload. Status and children also fill `managedFields`, so etcd takes fewer of their members. */
const CASES = [
  { workload: 'cache', members: 100_000, objects: 1 },
  { workload: 'changes', members: 100_000, objects: 1 },
  { workload: 'changes', members: 100_000, objects: 6 },
  { workload: 'status', members: 50_000, objects: 1 },
  { workload: 'child map', members: 50_000, objects: 1 },
  { workload: 'child list', members: 15_000, objects: 1 },
  { workload: 'admission', members: 100_000, objects: 1 },
] as const
const EDITS = 4

export async function sizes(rig: Rig, runs: number): Promise<void> {
  for (const { workload, members, objects } of CASES) {
    const at = (count: number): [string, () => Promise<Figures>] => [
      `${count} members`,
      () => measure(rig, workload, count, objects),
    ]
    const title = objects > 1 ? `${workload}, ${objects} objects at once` : workload
    await compare(title, runs, Object.fromEntries([at(members / 10), at(members)]))
  }
}

/** Creates the objects, and then changes every member of each, again and again. */
async function measure(rig: Rig, workload: string, count: number, objects: number): Promise<Figures> {
  const namespace = await rig.addNamespace()
  const operator = rig.launch('sized', namespace, workload, { NODE_OPTIONS: '--max-old-space-size=256' })
  const things = rig.client.resource('things')
  const names = Array.from({ length: objects }, (_, index) => `large-${index}`)
  const isInSpec = ['cache', 'changes', 'admission'].includes(workload)
  await operator.ready
  // The API server takes a moment to notice a new webhook.
  await setTimeout(1000)
  const before = operator.usage().cpu
  for (let edit = 1; edit <= EDITS; edit++) {
    const keys = Array.from({ length: isInSpec ? count : 0 }, (_, index) => `member${index.toString(36)}`)
    const spec = { edit, count, members: Object.fromEntries(keys.map((key) => [key, edit])) }
    await Promise.all(
      names.map((name) =>
        edit === 1
          ? things.create({ metadata: { name, namespace }, spec })
          : things.patch(name, { spec }, { namespace }),
      ),
    )
    while ((await operator.ask()).calls < edit * objects) await setTimeout(100)
    // The call's result is still being stored, until the process has gone idle.
    for (let last = -1; last < operator.usage().cpu - 0.15; await setTimeout(1500)) last = operator.usage().cpu
  }
  const [{ cpu, rss }, { stall = NaN, health }] = [operator.usage(), await operator.ask()]
  if (!health.ready || health.peering?.shards.length !== 1)
    throw new Error(`The operator has lost its Lease, or is not ready.`)
  await operator.stop()
  for (const name of names) await things.delete(name, { namespace })
  return { 'CPU s for each edit': (cpu - before) / EDITS / objects, 'Longest stall, s': stall, 'Peak RSS, MB': rss }
}
