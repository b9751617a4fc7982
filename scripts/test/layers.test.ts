import { expect, test } from 'vitest'
import { objectionTo, violationsInRunner } from '../layers.ts'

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

test.each([
  ['write/patch.ts', "import { call } from '../invoke/task.ts'", 'only to earlier folders'],
  ['handlers/task/call.ts', "import type { Sync } from '../../sync/flush.ts'", 'only to earlier folders'],
  ['sync/sync.ts', "import { startManager } from '../index.ts'", 'only to earlier folders'],
  [
    'manager/manager.ts',
    "import type { A } from './a.ts'\nimport { elect, type Term } from '@keelson/peering'",
    'the facade wires',
  ],
  ['sync/sync.ts', 'const jitter = Math.random()', 'randomness'],
  ['tools/preview.ts', 'await handler.run(context)', 'only invoke/'],
  ['extra/file.ts', '', 'no known folder'],
])("the runner's %s may not contain %j", (file, source, reason) => {
  expect(violationsInRunner(file, source)).toEqual([expect.stringContaining(reason)])
})

test('a file of the runner may import its own folder, earlier folders, and the types of what the facade wires', () => {
  const source = [
    "import type {\n  Term,\n} from '@keelson/peering'",
    "import { retry } from '../write/retry.ts'",
    "import { attempt } from './attempt.ts'",
    'handler.run(context)',
  ]
  expect(violationsInRunner('invoke/task.ts', source.join('\n'))).toEqual([])
})
