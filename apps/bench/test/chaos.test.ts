import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { heapTrends, unsettledIn } from '../src/chaos/end-state.ts'
import { replay } from '../src/chaos/history.ts'
import { childrenOf } from '../src/chaos/model.ts'
import { PLANTS } from '../src/chaos/plants.ts'

const of = (call) => ({ call, replica: call[0] })
const begin = (call, more) => ({ what: 'begin', ...of(call), uid: 'u', handler: 'resize', version: 5, ...more })
const end = (call) => ({ what: 'end', ...of(call), hasSucceeded: true })
const step = (call, token) => ({ what: 'step', ...of(call), key: 'k', token })
const stored = (more) => ({ what: 'stored', uid: 'u', tokens: [], done: [], ...more })
const recolor = (call, before, after) => [begin(call, { handler: 'recolor', before, after }), end(call)]
const to = (what) => ({ what, replica: 'a' })

test.each([
  ['two actors', [begin('a1'), begin('b1')]],
  ['two actors', [to('suspended'), begin('b1'), to('resumed'), begin('a1', { uid: 'other' }), begin('a2')]],
  ['two actors', [to('suspended'), begin('b1'), to('resumed'), to('awake'), begin('a1')]],
  ['stale read', [begin('a1'), end('a1'), begin('a2', { version: 4 })]],
  ['repeat after stored success', [begin('a1'), step('a1', 't'), stored({ tokens: ['t'] }), step('a1', 'again')]],
  ['repeat after stored success', [stored({ done: ['provision'] }), begin('a1', { handler: 'provision' })]],
  ['repeat after stored success', [stored({ color: 2 }), ...recolor('a1', 1, 2)]],
  ...[5, 6].map((version) => [
    version === 6 ? 'repeat after stored success' : undefined,
    [
      begin('a1'),
      step('a1', 't'),
      to('suspended'),
      to('resumed'),
      end('a1'),
      stored({ tokens: ['t'], version: 6 }),
      begin('b1', { version }),
      step('b1', 'again'),
    ],
  ]),
  ['lost edit', [...recolor('a1', 1, 2), ...recolor('a2', 3, 4)]],
  ['wrongly deleted child', [{ what: 'child gone', uid: 'c', name: 'x-far', parent: 'u' }]],
  [undefined, [begin('a1'), to('died'), begin('b1')]],
  [undefined, [begin('a1'), to('suspended'), begin('b1'), to('resumed'), end('a1')]],
  [undefined, [begin('a1'), step('a1', 't'), step('a1', 'again'), stored({ tokens: ['again'] })]],
  [undefined, [...recolor('a1', 1, 2), ...recolor('a2', 1, 3), ...recolor('a3', 3, 4)]],
])('a ledger shows the violation that it holds, and no other: %s (%#)', (rule, entries) => {
  expect(replay(entries).violations.map((violation) => violation.rule)).toEqual(rule ? [rule] : [])
})

const spec = { size: 1, color: 2, extra: false }
const thing = { metadata: { name: 'x', uid: 'u' }, spec, status: { size: 1, conditions: [{ status: 'True' }] } }
const settled = { things: [thing], configMaps: childrenOf('x', spec, false), canOwn: false }

test.each([
  [undefined, {}, spec],
  ['lost edit', {}, { ...spec, color: 1 }],
  ['skipped cleanup', { things: [], configMaps: [] }, spec],
  ['stuck finalizer', { things: [{ ...thing, metadata: { ...thing.metadata, deletionTimestamp: 'now' } }] }, spec],
  ['leaked child', { configMaps: childrenOf('x', { ...spec, extra: true }, false) }, spec],
  ['unrepaired child', { configMaps: [] }, spec],
])('an end state shows the violation that it holds, and no other: %s', (rule, server, made) => {
  const found = unsettledIn({ ...settled, ...server }, new Map([['u', made]]))
  expect(found.map((violation) => violation.rule)).toEqual(rule ? [rule] : [])
})

test('memory grows if it goes on rising, and not if it only warms up', () => {
  const samples = (replica, megabytesAt) =>
    Array.from({ length: 40 }, (_, at) => ({ what: 'heap', replica, bytes: megabytesAt(at) * 2 ** 20 }))
  const trends = heapTrends([...samples('leaks', (at) => at), ...samples('warms', (at) => Math.min(at, 9))])
  expect(trends.filter(({ isGrowing }) => isGrowing).map(({ replica }) => replica)).toEqual(['leaks'])
})

test.each(Object.entries(PLANTS))('the fault %s still has its place in the source', (_name, [file, find]) => {
  expect(readFileSync(new URL(`../../../packages/${file}`, import.meta.url), 'utf8').split(find)).toHaveLength(2)
})
