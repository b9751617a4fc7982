import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { play } from './simulation.ts'

const happening = (weight, type, details = {}) => ({
  weight,
  arbitrary: fc.record({ type: fc.constant(type), ...details }),
})

const history = fc.array(
  fc.oneof(
    happening(14, 'effects', {
      count: fc.integer({ min: 1, max: 12 }),
      ending: fc.constantFrom('success', 'success', 'success', 'success', 'error', 'error', 'permanent'),
      step: fc.boolean(),
      stamp: fc.boolean(),
      which: fc.nat(2),
    }),
    happening(5, 'watch'),
    happening(4, 'edit', { spec: fc.record({ a: fc.nat(2), b: fc.nat(2) }, { requiredKeys: [] }) }),
    happening(2, 'revert'),
    happening(2, 'crash'),
    happening(2, 'wait'),
    happening(1, 'bookkeeping'),
    happening(1, 'delete'),
  ),
  { size: 'max', maxLength: 50 },
)

test('no history loses an edit or a cleanup, repeats a stored success, makes a needless call or fails to go quiet', async () => {
  const numRuns = Number(process.env.KEELSON_HISTORIES ?? 2000)
  let played = 0
  await fc.assert(
    fc.property(history, (happenings) => {
      play(happenings)
      played++
    }),
    { seed: 8, numRuns },
  )
  expect(played).toBe(numRuns)
})
