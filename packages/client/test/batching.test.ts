import { expect, test } from 'vitest'
import { Batching } from '../src/transport/batching.ts'

function withRequests(count) {
  const batching = new Batching()
  for (let index = 0; index < count; index++) batching.begin()
  return batching
}

test('a client with few requests in flight delays nothing', () => {
  expect(withRequests(3).next()).toBeUndefined()
})

test('a busy client hands on together what arrives close together, and nothing overtakes a batch', async () => {
  const batching = withRequests(4)
  const batch = batching.next()
  expect(batch).toBeInstanceOf(Promise)
  batching.end()
  expect(batching.next()).toBe(batch)
  await batch
  expect(batching.next()).toBeUndefined()
})
