import { expect, test } from 'vitest'
import { objectionTo } from '../layers.ts'

test.each([
  ['client', '@keelson/cache', 'only to earlier'],
  ['runner', 'keelson/diff', 'only to earlier'],
  ['patch', '@keelson/diff', 'install alone'],
  ['causation', 'node:fs', 'no I/O'],
  ['tenant-operator', '@keelson/client', 'only the facade'],
  ['newcomer', './file.ts', 'no place in the order'],
])('%s may not import %s', (importer, specifier, reason) => {
  expect(objectionTo(importer, specifier)).toContain(reason)
})

test('a package may import an earlier one', () => {
  expect(objectionTo('cache', '@keelson/contracts')).toBeUndefined()
})
