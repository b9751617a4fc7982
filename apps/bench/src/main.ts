import { cpus } from 'node:os'
import { parseArgs } from 'node:util'
import { admission } from './admission.ts'
import { commandOf, COMPARED, type Contender } from './contenders.ts'
import { diffs } from './diffs.ts'
import { compare, type Figures } from './report.ts'
import { openRig, type Rig } from './rig.ts'
import { sizes } from './sizes.ts'
import { backlog, idle, latency, lifecycle, restarts } from './workloads.ts'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: 'string', default: '3' },
    objects: { type: 'string', default: '2000' },
    with: { type: 'string', default: 'controller-runtime,keelson' },
  },
})
const [runs, count] = [Number(values.runs), Number(values.objects)]
const contenders = values.with.split(',') as Contender[]

function each(measure: (contender: Contender) => Promise<Figures>): Record<string, () => Promise<Figures>> {
  return Object.fromEntries(contenders.map((contender) => [contender, () => measure(contender)]))
}

const MEASURES: Readonly<Record<string, (rig: Rig) => Promise<void>>> = {
  level: (rig) =>
    compare(
      'level',
      runs,
      each((contender) => lifecycle(rig, contender, 'level', count)),
    ),
  changes: (rig) =>
    compare(
      'changes',
      runs,
      each((contender) => lifecycle(rig, contender, 'changes', count)),
    ),
  'changes-in-status': (rig) =>
    compare('changes, with the state in the status', runs, {
      keelson: () => lifecycle(rig, 'keelson', 'changes', count, { storage: 'status' }),
    }),
  children: (rig) =>
    compare(
      'children',
      runs,
      each((contender) => lifecycle(rig, contender, 'children', count)),
    ),
  latency: (rig) =>
    compare(
      'Creation to child and status',
      runs,
      each((contender) => latency(rig, contender, 'children')),
    ),
  async restart(rig): Promise<void> {
    const measures: Record<string, () => Promise<Figures>> = {}
    for (const contender of contenders) measures[contender] = await restarts(rig, contender, count)
    await compare('Restart', runs, measures)
  },
  scale: (rig) =>
    compare('Scale', runs, {
      ...Object.fromEntries([1, 5, 25].map((times) => [`${times * count} objects`, () => backlog(rig, times * count)])),
      [`${25 * count} objects, in four shards`]: () => backlog(rig, 25 * count, 4),
    }),
  timers: (rig) => compare('Idle', runs, { [`${5 * count} hourly timers`]: () => idle(rig, 'timers', 5 * count) }),
  waits: (rig) => compare('Idle', runs, { [`${5 * count} waiting objects`]: () => idle(rig, 'waits', 5 * count) }),
  sizes: (rig) => sizes(rig, runs),
  diff: async (rig) => compare('Microseconds a diff', runs, await diffs(rig.client, await rig.addNamespace())),
  admission: (rig) =>
    compare('Admission', runs, { echo: () => admission(rig, 'echo'), keelson: () => admission(rig, 'keelson') }),
}

const isSound =
  positionals.every((name) => Object.hasOwn(MEASURES, name)) &&
  contenders.every((name) => COMPARED.some((known) => known === name)) &&
  [runs, count].every((number) => Number.isInteger(number) && number > 0)
if (!isSound || process.platform !== 'linux') {
  console.error(
    `Usage, on Linux: npm run bench -- [${Object.keys(MEASURES).join('|')}]... [--runs 3] [--objects 2000] [--with ${COMPARED.join(',')}]`,
  )
  process.exit(2)
}

for (const contender of contenders) commandOf(contender)
console.log(
  `${cpus().length} cores of ${cpus()[0]?.model}, Node.js ${process.versions.node}. Medians of ${runs} runs, with ${count} objects.`,
)
for (const name of positionals.length > 0 ? positionals : Object.keys(MEASURES)) {
  // Each benchmark gets its own control plane, so that it sees no objects from an earlier benchmark.
  await using rig = await openRig()
  await MEASURES[name]?.(rig)
}
