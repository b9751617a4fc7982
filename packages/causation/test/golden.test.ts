import { writeState } from '@keelson/progress'
import { expect, test } from 'vitest'
import { recordInventory, recordStep } from '../src/index.ts'
import { ERROR, operator, createWorld } from './world.ts'

// Objects in users' clusters hold what this file does. Their idempotency keys and digests must never come out differently.
test('the state that is written through a life, and the keys that are given out, are those of format 1', async () => {
  const world = createWorld(
    [
      ['create', 'make'],
      ['update', 'audit'],
      ['update', { id: 'rotate', field: 'data.password' }],
      ['field', { id: 'tier', field: ['metadata', 'labels', 'example.com/tier'] }],
      ['timer', { id: 'backup', interval: '1h', durable: true }],
      ['generate', 'access'],
      ['delete', 'drop'],
    ],
    { apiVersion: 'v1', kind: 'Secret', type: 'Opaque', data: { password: 'b25l' } },
  )
  const life = []
  const keep = (when, key) => life.push({ when, key, state: JSON.parse(writeState(world.state)) })
  const halfway = (when, changes) => {
    const [task] = world.next(changes).tasks
    world.state = recordStep(world, task, 'first', { id: 7 })
    world.finish(task, ERROR)
    keep(when, task.identify().key)
    world.now += 60_000
  }

  halfway('creating')
  world.settle()
  world.state = recordInventory(world.state, 'access', { kinds: [{ apiVersion: 'v1', kind: 'ConfigMap' }] })
  keep('created')
  const metadata = { labels: { 'example.com/tier': 'gold' }, annotations: { [`${operator}/retry`]: 'now' } }
  halfway('updating', { data: { password: 'dHdv' }, metadata })
  world.settle({ metadata })
  keep('updated')
  halfway('deleting', {
    metadata: { deletionTimestamp: '1970-01-01T01:00:00Z', finalizers: [`${operator}/finalizer`] },
  })
  await expect(`${JSON.stringify(life, undefined, 2)}\n`).toMatchFileSnapshot('golden/life-1.json')
})
