import { internalsOf } from '@keelson/operator'
import { createOperator } from 'keelson'
import { WIDGETS } from 'test-support'
import { expect, test } from 'vitest'
import { previewChildren } from '../src/index.ts'
import { NAME, rig } from './rig.ts'

const map = (name) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } })

async function planOf({ proxy, namespace }, register) {
  const operator = createOperator({
    name: NAME,
    kubeconfig: proxy.kubeconfig,
    namespaces: [namespace],
    logging: { level: 'silent' },
  })
  register(operator.on)
  const [{ results }] = await previewChildren(internalsOf(operator).wire())
  return results?.map(({ action, name }) => `${action} ${name}`)
}

test('plan tells a generate handler of pending changes, as a pass does', async () => {
  const world = await rig()
  await world.create('w')
  const planned = await planOf(world, (on) => {
    on.create(WIDGETS, 'make', () => {})
    on.generate(WIDGETS, 'parts', ({ pending }) => ({ children: [map(`pending-${pending.length}`)] }))
  })
  expect([planned, world.writes('w')]).toEqual([['created pending-1'], 0])
})

test('plan finds the state in a storage that is no longer used', async () => {
  const world = await rig()
  const { start, create, admin, namespace, state } = world
  const operator = await start((on) => on.generate(WIDGETS, 'parts', () => ({ children: [map('old')] })), {
    storage: 'status',
  })
  await create('w')
  await admin.resource('v1/configmaps').waitFor('old', (body) => body, { namespace })
  await operator.stop()
  expect(await state('w')).toBeUndefined()
  expect(await planOf(world, (on) => on.generate(WIDGETS, 'parts', () => ({ children: [] })))).toEqual(['pruned old'])
})
