import { callHandler } from 'keelson/testing'
import { expect, test, vi } from 'vitest'
import { bucketOperator } from '../src/provision.ts'
import things from '../src/things.ts'

function storageWith(isAvailable) {
  const create = vi.fn(async () => 'https://bucket.example.com')
  return { create, isAvailable, usedGb: async () => 5, setQuota: vi.fn(), delete: vi.fn() }
}

test('a bucket that is slow to become available is created only once', async () => {
  const storage = storageWith(vi.fn().mockResolvedValueOnce(false).mockResolvedValue(true))
  const operator = bucketOperator(storage)
  const bucket = { spec: { quotaGb: 10 } }
  const first = await callHandler(operator, 'provision', bucket)
  const second = await callHandler(operator, 'provision', bucket, { steps: first.steps })
  expect([first.outcome, second.outcome]).toEqual(['retry', 'success'])
  expect(storage.create).toHaveBeenCalledOnce()
  expect(second.body.status.url).toBe('https://bucket.example.com')
})

test('a quota cannot go below what the bucket holds, and a deletion removes the bucket', async () => {
  const storage = storageWith()
  const operator = bucketOperator(storage)
  const resize = async (quotaGb) =>
    (await callHandler(operator, 'resize', { spec: { quotaGb } }, { before: { spec: { quotaGb: 10 } } })).outcome
  expect([await resize(4), await resize(6)]).toEqual(['failed', 'success'])
  await callHandler(operator, 'remove', { metadata: { uid: 'u' }, spec: { quotaGb: 6 } })
  expect([storage.setQuota.mock.calls.map(([, gb]) => gb), storage.delete.mock.calls]).toEqual([[6], [['u']]])
})

test('a Thing gets its ConfigMap and its status', async () => {
  expect(await callHandler(things, 'config', { spec: { size: 2 } })).toMatchObject({
    children: [{ kind: 'ConfigMap', data: { size: '2' } }],
    status: { size: 2 },
  })
})
