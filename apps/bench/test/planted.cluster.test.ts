// `npm run planted` tries every operator under every fault. These are a few of its cases.

import { expect, test } from 'vitest'
import { tryPlanted } from '../src/planted/trial.ts'

test.each([
  ['no-key', 'kill-before-record:1:1', [{ problem: 'duplicated', handlers: ['create make'] }]],
  ['keyed', 'kill-before-record:1:1', []],
  ['patient', 'kill-after-write:1:2', []],
])('verify judges the operator %s in the case %s', async (name, only, findings) => {
  expect(await tryPlanted(name, { only })).toMatchObject({ findings, faults: 1 })
})
