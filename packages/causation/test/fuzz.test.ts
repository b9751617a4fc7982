import { readFileSync } from 'node:fs'
import { readState, writeState } from '@keelson/progress'
import * as fc from 'fast-check'
import { damaged, FUZZ } from 'test-support'
import { expect, test } from 'vitest'
import { ERROR, createWorld } from './world.ts'

const golden = JSON.parse(readFileSync(new URL('../../progress/test/golden/format-1.json', import.meta.url), 'utf8'))
const HANDLERS = [
  ['update', 'audit'],
  ['update', { id: 'resize', field: 'spec.sizeGb' }],
  ['field', { id: 'dns', field: 'spec.host' }],
  ['resume', 'connect'],
  ['timer', { id: 'backup', interval: '1h', durable: true }],
  ['generate', 'access'],
  ['delete', 'drop'],
]

test('damaged state is refused, or else can be planned on, stored again, and settled', async () => {
  const stored = { ...golden, object: { apiVersion: 'example.com/v1', name: 'w', uid: 'u' } }
  let opened = 0
  const property = fc.property(damaged(stored), (state) => {
    const world = createWorld(HANDLERS, { spec: { sizeGb: 30, host: 'a' } })
    const reading = readState(JSON.stringify(state), world.body)
    if (reading.problem) return
    opened++
    world.state = reading.state
    for (const task of world.next().tasks) world.finish(task, ERROR)
    world.now = Date.parse('2100-01-01')
    world.settle()
    expect(world.settle()).toEqual([])
    expect(readState(writeState(world.state), world.body).problem).toBeUndefined()
  })
  await fc.assert(property, FUZZ)
  expect(opened).toBeGreaterThan(FUZZ.numRuns / 20)
})

test('a state that is built to be costly is refused, or stands for little more than its text', async () => {
  const body = createWorld(HANDLERS).body
  const pointer = fc.constantFrom('', '/a', '/a/a', '/b', '/0', '/-', '/__proto__')
  const op = fc.constantFrom('add', 'add', 'add', 'replace', 'remove', 'copy', 'move', 'test')
  const operation = fc.record({ op, path: pointer, from: pointer, value: fc.jsonValue({ maxDepth: 1 }) })
  const repeated = (item, most) =>
    fc.tuple(item, fc.nat(most)).map(([one, length]) => Array.from({ length }, () => one))
  const record = fc.record(
    {
      field: repeated(fc.constant('a'), 40),
      differs: repeated(fc.array(operation, { maxLength: 2 }), 30).map((list) => list.flat()),
    },
    { requiredKeys: [] },
  )
  const costly = fc.record({
    baseline: repeated(fc.constant(0), 20_000).map((list) => ({ a: { a: list } })),
    update: repeated(record, 300).map((records) => Object.fromEntries(records.entries())),
    generate: repeated(fc.constant({ apiVersion: 'v1', kind: 'Secret' }), 2500).map((kinds) => ({
      gone: { children: { kinds } },
    })),
  })
  const outcomes = new Set()
  const property = fc.property(costly, (members) => {
    const text = JSON.stringify({ v: 1, object: { apiVersion: 'example.com/v1', name: 'w', uid: 'u' }, ...members })
    const { state, detail = 'opened' } = readState(text, body)
    outcomes.add(detail)
    if (!state) return
    const seen = Object.values(state.update).map((progress) => JSON.stringify(progress.seen ?? null).length)
    expect(Math.max(0, ...seen)).toBeLessThanOrEqual(text.length)
    expect(seen.length * text.length).toBeLessThanOrEqual(16 * 2 ** 20)
    expect(state.generate.gone.children.kinds.length).toBeLessThanOrEqual(2000)
    expect({}.a).toBeUndefined()
  })
  await fc.assert(property, { ...FUZZ, numRuns: 100 })
  expect([...outcomes].join()).toMatch(/^(?=.*opened)(?=.*not valid)(?=.*places)(?=.*too many records)/)
})
