import { expect, test } from 'vitest'
import { prepare } from '../src/desired.ts'
import { child } from '../src/index.ts'

// With another proof a release would disown its predecessor's children, and with another digest apply them all again.
test('children are marked as in format 1', async () => {
  const set = {
    id: 'access',
    name: 'op.example.com',
    namespace: 'shop',
    owner: { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { namespace: 'shop', name: 'w', uid: 'u' } },
    ownerPath: 'example.com/Widget/shop/w',
    parent: 'u',
    client: { resource: () => ({ describe: async () => ({ namespaced: true }) }) },
  }
  const map = (name) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { b: '2', a: '1' } })
  const wanted = await prepare(set, [map('plain'), child(map('kept'), { keep: true, createOnly: true })])
  const manifests = wanted.map(({ manifest }) => manifest)
  await expect(`${JSON.stringify(manifests, undefined, 2)}\n`).toMatchFileSnapshot('golden/children-1.json')
})
