import { expect, test } from 'vitest'
import { EventBackoff } from '../src/event-backoff.ts'

test('pauses double from one second to five minutes, and only the first five keep their Events', () => {
  const backoff = new EventBackoff()
  const pauses = Array.from({ length: 11 }, () => backoff.failed('a', 0))
  expect(pauses.map(({ until }) => until / 1000)).toEqual([1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300])
  expect(pauses.findIndex(({ keepsEvents }) => !keepsEvents)).toBe(5)
})

test('a pause holds for one namespace until its end, and a success starts the series again', () => {
  const backoff = new EventBackoff()
  expect(backoff.failed('a', 0, { isLasting: true })).toMatchObject({ until: 300_000, keepsEvents: false })
  expect(backoff.pauseOf('a', 299_999)).toBeDefined()
  expect([backoff.pauseOf('a', 300_000), backoff.pauseOf('b', 0)]).toEqual([undefined, undefined])
  backoff.succeeded('a')
  expect(backoff.failed('a', 0).until).toBe(1000)
})
