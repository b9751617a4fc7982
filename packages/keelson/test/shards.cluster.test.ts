import * as fc from 'fast-check'
import { WIDGETS } from 'test-support'
import { expect, test } from 'vitest'
import { BRIEF, fleet, overlapsIn } from './fleet.ts'

const seed = Number(process.env.KEELSON_SEED ?? 1)
const OBJECTS = 300

test('the ledger check sees two replicas on one object', () => {
  const entries = (...lines) =>
    lines.map((line) => line.split(' ')).map(([replica, what, name]) => ({ replica, what, name }))
  expect(overlapsIn(entries('a begins w', 'b ticks w'))).toHaveLength(1)
  expect(overlapsIn(entries('a begins w', 'a begins w', 'a ends w', 'b begins w'))).toHaveLength(1)
  expect(overlapsIn(entries('a begins w', 'a died', 'b begins w', 'b ends w', 'c begins w'))).toEqual([])
})

test('three sharded replicas, killed and restarted at random, handle every object and never share one', async () => {
  const { spawn, createMany, edit, note, entries, widgets, namespace } = await fleet(
    `const noted = (work) => async (context) => {
      note(me + ' begins ' + context.name)
      await work(context)
      note(me + ' ends ' + context.name)
    }
    const copy = noted(({ spec, patch }) => (patch.merge({ status: { count: spec.count ?? 0 } }), pause(20)))
    operator.on.create('${WIDGETS}', 'make', copy)
    operator.on.update('${WIDGETS}', 'change', copy)
    operator.on.timer('${WIDGETS}', { id: 'tick', interval: '2s' }, noted(() => pause(5)))
    operator.on.daemon('${WIDGETS}', 'guard', noted(({ sleep }) => sleep('1h').then(() => pause(100))))`,
    { shards: 6, peering: BRIEF },
  )
  const replicas = ['a', 'b', 'c'].map((id) => spawn(id))
  await createMany(OBJECTS)
  const blows = await fc.sample(fc.tuple(fc.nat(2), fc.nat(OBJECTS - 60), fc.integer({ min: 5, max: 60 })), {
    seed,
    numRuns: 6,
  })
  for (const [round, [index, from, edits]] of blows.entries()) {
    const victim = replicas[index]
    await victim.logs('Took the shards')
    for (let next = from; next < from + edits; next++) await edit(`w${next}`, { count: round + 1 })
    victim.kill(round % 3 === 2 ? 'SIGTERM' : 'SIGKILL')
    await victim.ended
    note(`${victim.id} died`)
    replicas[index] = spawn(`${victim.id}${round}`)
  }

  const unhandled = async () =>
    (await widgets.list({ namespace })).items.filter(({ spec, status }) => status?.count !== (spec.count ?? 0))
  await expect.poll(unhandled, { interval: 500, timeout: 60_000 }).toEqual([])
  /** Between ticks, the calls that a replica has open are its daemons. */
  const daemons = () =>
    replicas.map(({ id }) =>
      entries().reduce((open, { replica, what }) => open + (replica === id ? (what === 'begins' ? 1 : -1) : 0), 0),
    )
  const isShared = (counts) =>
    counts.reduce((sum, count) => sum + count) === OBJECTS && counts.every((count) => count > 60)
  await expect.poll(daemons, { interval: 200 }).toSatisfy(isShared)
  expect(overlapsIn(entries())).toEqual([])
})
