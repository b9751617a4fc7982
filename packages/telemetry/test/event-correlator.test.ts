import { expect, test } from 'vitest'
import { createEventCorrelator } from '../src/event-correlator.ts'

const note = (changes) => ({ regarding: { uid: 'u' }, type: 'Warning', reason: 'Failed', message: 'no', ...changes })

function takeAll(correlator, now) {
  const taken = []
  for (let series; (series = correlator.take(now, now));) taken.push({ ...series })
  return taken
}

test('a repeat is sent as a count, at most every ten seconds, until the object has been quiet for ten minutes', () => {
  const correlator = createEventCorrelator()
  correlator.add(note(), 0)
  expect(takeAll(correlator, 0)).toMatchObject([{ count: 1 }])
  for (const now of [1, 2]) correlator.add(note(), now)
  expect([takeAll(correlator, 9999), correlator.nextAt()]).toEqual([[], 10_000])
  expect(takeAll(correlator, 10_000)).toMatchObject([{ count: 3, first: 0, last: 2 }])
  correlator.add(note(), 700_000)
  expect(takeAll(correlator, 700_000)).toMatchObject([{ count: 1, first: 700_000 }])
})

test.each([
  ['messages', (index) => ({ message: `no ${index}` }), 10],
  ['reasons', (index) => ({ reason: `R${index}` }), 25],
  ['objects', (index) => ({ regarding: { uid: `u${index}` } }), 1000],
])('a flood of different %s is bounded', (_, vary, most) => {
  const correlator = createEventCorrelator()
  for (let index = 0; index < 5000; index++) correlator.add(note(vary(index)), 0)
  expect(takeAll(correlator, 0)).toHaveLength(most)
})

test('Normal Events cannot crowd out a Warning about the same object', () => {
  const correlator = createEventCorrelator()
  for (let index = 0; index < 50; index++) correlator.add(note({ type: 'Normal', reason: `R${index}` }), 0)
  expect(correlator.add(note(), 0)).toBe(true)
})
