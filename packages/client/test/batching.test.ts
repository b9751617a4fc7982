import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { Batching } from '../src/transport/batching.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

/** A client whose requests have all taken `latency`, and which now has `count` in flight. */
function withRequests(count, latency = 20) {
  const batching = new Batching()
  for (let index = 0; index < 100; index++) {
    batching.begin()
    void batching.end(latency)
  }
  for (let index = 0; index < count; index++) batching.begin()
  return batching
}

async function hasEndedAfter(ms, batch) {
  const ended = vi.fn()
  void batch.then(ended)
  await vi.advanceTimersByTimeAsync(ms)
  return ended.mock.calls.length > 0
}

test('a client with few requests in flight delays nothing', () => {
  const batching = withRequests(3)
  expect([batching.next(), batching.end(20)]).toEqual([undefined, undefined])
})

test('a busy client hands on together what arrives close together, and nothing overtakes a batch', async () => {
  const batching = withRequests(4)
  const batch = batching.end(20)
  expect(batching.next()).toBe(batch)
  expect(await hasEndedAfter(20, batch)).toBe(true)
  expect(batching.next()).toBeUndefined()
})

test('a batch ends at once when three quarters of the requests have been answered', async () => {
  const batching = withRequests(16)
  const [batch] = Array.from({ length: 11 }, () => batching.end(20))
  expect(await hasEndedAfter(0, batch)).toBe(false)
  void batching.end(20)
  expect([await hasEndedAfter(0, batch), vi.getTimerCount()]).toEqual([true, 0])
})

test.each([
  [3, 3],
  [25, 25],
  [5000, 40],
])('when requests take %i ms, a batch waits for %i ms at most', async (latency, wait) => {
  const batch = withRequests(16, latency).next()
  expect([await hasEndedAfter(wait - 1, batch), await hasEndedAfter(1, batch)]).toEqual([false, true])
})
