import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { applyDiff, diff, isEqual, narrowDiff, valueAt } from '../src/index.ts'

// Few keys and scalars, so that two random values overlap.
const key = fc.constantFrom('a', 'b', '__proto__', 'constructor', 'x/y', '~', 'p.q')
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(null, true, false, 0, 1, '', '1'),
    fc.array(tie('value'), { maxLength: 2 }),
    { weight: 4, arbitrary: fc.array(fc.tuple(key, tie('value')), { maxLength: 4 }).map(Object.fromEntries) },
  ),
}))
const forAll = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 2000 })

/** An independent definition of "the same": JSON with sorted keys and no null members. */
const canonical = (root) =>
  JSON.stringify(root ?? null, (_, node) => {
    if (typeof node !== 'object' || node === null || Array.isArray(node)) return node
    const members = Object.entries(node).filter(([, member]) => member !== null)
    return Object.fromEntries(members.toSorted(([a], [b]) => (a < b ? -1 : 1)))
  })

test('applying a diff to the old value gives the new one, and changes neither', async () => {
  await forAll(value, value, (before, after) => {
    const original = JSON.stringify([before, after])
    expect(canonical(applyDiff(before, diff(before, after)))).toBe(canonical(after))
    expect(JSON.stringify([before, after])).toBe(original)
  })
})

test('a diff is empty exactly when the values are the same', async () => {
  await forAll(value, value, (before, after) => {
    const same = canonical(before) === canonical(after)
    expect([diff(before, after).length === 0, isEqual(before, after)]).toEqual([same, same])
    expect(diff(before, JSON.parse(canonical(before)))).toEqual([])
  })
})

test('narrowing a diff equals the diff of the narrowed values', async () => {
  await forAll(value, value, fc.array(key, { maxLength: 3 }), (before, after, field) => {
    expect(narrowDiff(diff(before, after), field)).toEqual(diff(valueAt(before, field), valueAt(after, field)))
  })
})

test('a scope is the full diff without its additions or removals below the root', async () => {
  await forAll(value, value, (before, after) => {
    const without = (op) => diff(before, after).filter((item) => item.op !== op || item.path.length === 0)
    expect(diff(before, after, { scope: 'left' })).toEqual(without('add'))
    expect(diff(before, after, { scope: 'right' })).toEqual(without('remove'))
  })
})
