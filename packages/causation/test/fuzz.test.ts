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
