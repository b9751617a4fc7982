import { expect, test } from 'vitest'
import { createLimiter } from '../src/queue/limiter.ts'

function setup() {
  const woken = []
  return { woken, ...createLimiter((holder) => woken.push(holder)) }
}

test('a freed place goes to whoever has waited longest, not to a newcomer', () => {
  const { acquire, woken } = setup()
  const release = acquire('a', 'key', 1)
  expect([acquire('b', 'key', 1), acquire('c', 'key', 1)]).toEqual([undefined, undefined])
  expect(acquire('d', 'other', 1)).toBeDefined()
  release()
  expect([woken, acquire('a', 'key', 1), acquire('c', 'key', 1)]).toEqual([['b'], undefined, undefined])
  acquire('b', 'key', 1)()
  expect(woken).toEqual(['b', 'c'])
})

test.each([
  ['withdraws', ({ withdraw }) => withdraw('b')],
  ['asks for another key', ({ acquire }) => acquire('b', 'other', 1)],
])('the turn of one who %s passes on', (_, leave) => {
  const limiter = setup()
  const release = limiter.acquire('a', 'key', 1)
  for (const holder of ['b', 'c']) limiter.acquire(holder, 'key', 1)
  release()
  leave(limiter)
  expect(limiter.woken).toEqual(['b', 'c'])
})
