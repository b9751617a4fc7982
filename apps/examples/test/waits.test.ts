import { createOperator } from 'keelson'
import { callHandler } from 'keelson/testing'
import { expect, test, vi } from 'vitest'
import { register } from '../src/waits.ts'

test('an upgrade starts nothing before its approval, and promotes the address that it waited for', async () => {
  const operator = createOperator({ name: 'clusters.example.com' })
  const cloud = { startReplica: vi.fn(), promote: vi.fn(), backUp: vi.fn() }
  register(operator, cloud)
  const before = { spec: { version: '16' } }
  const upgrade = (waits) => callHandler(operator, 'upgrade', { spec: { version: '17' } }, { before, waits })

  expect(await upgrade({})).toMatchObject({ outcome: 'waiting', waits: ['go'] })
  expect(cloud.startReplica).not.toHaveBeenCalled()
  expect(await upgrade({ go: true })).toMatchObject({ outcome: 'waiting', waits: ['address'] })
  expect(await upgrade({ go: true, address: '10.0.0.7', soak: true, night: true })).toMatchObject({
    outcome: 'success',
  })
  expect(cloud.promote.mock.calls).toEqual([['10.0.0.7']])
})
