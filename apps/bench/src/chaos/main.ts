import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { checkChoice, checkCount, messageOf, parseDuration } from '@keelson/contracts'
import { PLANTS } from './plants.ts'
import { soak, type SoakPlan } from './soak.ts'

const SHOWN = 5

function planOf(): Omit<SoakPlan, 'folder' | 'log'> {
  try {
    const { values } = parseArgs({
      options: {
        seed: { type: 'string', default: '1' },
        duration: { type: 'string', default: '3m' },
        objects: { type: 'string', default: '40' },
        plant: { type: 'string' },
      },
    })
    const [seed, objects] = [Number(values.seed), Number(values.objects)]
    checkCount(seed, 0, '--seed')
    checkCount(objects, 1, '--objects')
    checkChoice(values.plant, Object.keys(PLANTS), '--plant')
    const duration = parseDuration(values.duration, '--duration')
    checkCount(Math.floor(duration / 1000), 2, '--duration, in seconds,')
    return { seed, objects, duration, plant: values.plant }
  } catch (error) {
    console.error(
      `${messageOf(error)}\nUsage: npm run chaos -- [--seed 1] [--duration 3m] [--objects 40] [--plant NAME]`,
    )
    return process.exit(2)
  }
}

const plan = planOf()
const folder = mkdtempSync(join(tmpdir(), 'keelson-chaos-'))
const { faults, edits, calls, heaps, violations } = await soak({ ...plan, folder, log: console.log })

console.log(`\nSeed ${plan.seed}. Faults injected, and the requests or processes that they met:`)
for (const [name, { times, hits }] of faults) console.log(`  ${name}: ${times}, ${hits}`)
console.log(`Edits: ${[...edits].map(([name, count]) => `${count} ${name}`).join(', ')}`)
console.log(`Handler calls: ${[...calls].map(([name, { length }]) => `${length} ${name}`).join(', ')}`)
const trends = heaps.map(({ replica, early, late }) => `${replica} ${early.toFixed(1)} to ${late.toFixed(1)} MB`)
console.log(`Memory: ${trends.join(', ') || 'not judged, as no process lived for a minute'}`)
console.log(`Violations: ${violations.length}`)
for (const [rule, found] of Map.groupBy(violations, (violation) => violation.rule)) {
  console.log(`  ${rule}: ${found.length}`)
  for (const { detail } of found.slice(0, SHOWN)) console.log(`    ${detail}`)
}
if (violations.length === 0) rmSync(folder, { recursive: true })
else console.log(`The ledger and the replicas' logs are in ${folder}`)
process.exitCode = violations.length === 0 ? 0 : 1
