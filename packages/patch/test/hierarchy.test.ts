import { expect, test, vi } from 'vitest'
import { adopt, deepFreeze, withLabels, withName, withoutOwner, withOwner } from '../src/index.ts'

const owner = deepFreeze({
  apiVersion: 'x.io/v1',
  kind: 'App',
  metadata: { name: 'shop', namespace: 'live', uid: 'u', labels: { app: 'shop' } },
})
const reference = {
  apiVersion: 'x.io/v1',
  kind: 'App',
  name: 'shop',
  uid: 'u',
  controller: true,
  blockOwnerDeletion: true,
}

test('adopt fills in a copy, and doing it again changes nothing', () => {
  const child = adopt(deepFreeze({ spec: { template: {} } }), owner, { nested: ['spec.template', 'spec.missing'] })
  const { labels } = owner.metadata
  expect(child).toEqual({
    metadata: { generateName: 'shop-', namespace: 'live', labels, ownerReferences: [reference] },
    spec: { template: { metadata: { labels } } },
  })
  expect(adopt(child, owner)).toEqual(child)
  expect(withoutOwner(child, owner).metadata.ownerReferences).toEqual([])
})

test("a manifest's own name and labels win, unless force", () => {
  const own = { metadata: { generateName: 'own-', labels: { app: 'own' } } }
  expect(withName(withLabels(own, { app: 'shop' }), 'shop')).toEqual(own)
  expect(adopt(own, owner, { force: true, strict: true }).metadata).toEqual({
    ...owner.metadata,
    uid: undefined,
    ownerReferences: [reference],
  })
})

test.each([
  [{ metadata: { namespace: 'other' } }, owner, 'the garbage collector would delete'],
  [{ metadata: { ownerReferences: [{ ...reference, uid: 'rival' }] } }, owner, 'controls this object already'],
  [{}, { ...owner, metadata: { name: 'unsaved' } }, 'Pass a stored object'],
  [[{}], owner, 'Pass one manifest'],
])('an owner reference that cannot work is refused (%#)', (child, parent, message) => {
  expect(() => withOwner(child, parent)).toThrow(message)
})

test('an unknown option causes one warning, which says what to write', () => {
  const emit = vi.spyOn(process, 'emitWarning').mockImplementation(() => {})
  const parent = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'p', uid: 'u' } }
  for (const options of [{ force: true }, { forced: true }, { forced: true }]) adopt({}, parent, options)
  expect(emit.mock.calls).toEqual([[expect.stringMatching(/'forced'.*Write 'force'/), 'KeelsonWarning']])
  emit.mockRestore()
})
