import { expect, test } from 'vitest'
import { createEventLedger } from '../src/event-ledger.ts'

const note = (changes) => ({ regarding: { uid: 'u' }, type: 'Warning', reason: 'Failed', message: 'no', ...changes })

function takeAll(ledger, now) {
  const taken = []
  for (let series; (series = ledger.take(now, now));) taken.push({ ...series })
  return taken
}

test('a repeat is sent as a count, at most every ten seconds, until the object has been quiet for ten minutes', () => {
  const ledger = createEventLedger()
  ledger.add(note(), 0)
  expect(takeAll(ledger, 0)).toMatchObject([{ count: 1 }])
  for (const now of [1, 2]) ledger.add(note(), now)
  expect([takeAll(ledger, 9999), ledger.nextAt()]).toEqual([[], 10_000])
  expect(takeAll(ledger, 10_000)).toMatchObject([{ count: 3, first: 0, last: 2 }])
  ledger.add(note(), 700_000)
  expect(takeAll(ledger, 700_000)).toMatchObject([{ count: 1, first: 700_000 }])
})

test.each([
  ['messages', (index) => ({ message: `no ${index}` }), 10],
  ['reasons', (index) => ({ reason: `R${index}` }), 25],
  ['objects', (index) => ({ regarding: { uid: `u${index}` } }), 1000],
])('a flood of different %s is bounded', (_, vary, most) => {
  const ledger = createEventLedger()
  for (let index = 0; index < 5000; index++) ledger.add(note(vary(index)), 0)
  expect(takeAll(ledger, 0)).toHaveLength(most)
})

test('Normal Events cannot crowd out a Warning about the same object', () => {
  const ledger = createEventLedger()
  for (let index = 0; index < 50; index++) ledger.add(note({ type: 'Normal', reason: `R${index}` }), 0)
  expect(ledger.add(note(), 0)).toBe(true)
})
