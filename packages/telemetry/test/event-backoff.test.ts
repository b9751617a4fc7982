import { expect, test } from 'vitest'
import { EventBackoff } from '../src/event-backoff.ts'

test('pauses double from one second to five minutes, and only the first five keep their Events', () => {
  const backoff = new EventBackoff()
  const pauses = Array.from({ length: 11 }, () => ({ retryAt: backoff.failed('a', {}, 0), ...backoff.pauseOf('a', 0) }))
  expect(pauses.map(({ until }) => until / 1000)).toEqual([1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300])
  expect(pauses.findIndex(({ keepsEvents }) => !keepsEvents)).toBe(5)
  expect(pauses.findIndex(({ retryAt }) => retryAt === undefined)).toBe(5)
})

test('a pause holds for one namespace until its end, and after a success the next pause is short again', () => {
  const backoff = new EventBackoff()
  expect(backoff.failed('a', {}, 0, { isLasting: true })).toBeUndefined()
  expect(backoff.pauseOf('a', 299_999)).toMatchObject({ keepsEvents: false })
  expect([backoff.pauseOf('a', 300_000), backoff.pauseOf('b', 0)]).toEqual([undefined, undefined])
  backoff.succeeded('a', {})
  expect(backoff.failed('a', {}, 0)).toBe(1000)
})

test('an Event that keeps failing is dropped after five retries, although others in its namespace succeed', () => {
  const [backoff, refused] = [new EventBackoff(), {}]
  const retries = Array.from({ length: 6 }, () => (backoff.succeeded('a', {}), backoff.failed('a', refused, 0)))
  expect(retries).toEqual([1000, 1000, 1000, 1000, 1000, undefined])
})
