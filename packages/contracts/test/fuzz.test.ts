import * as fc from 'fast-check'
import { FUZZ, outcomeOf, textsOf } from 'test-support'
import { expect, test } from 'vitest'
import { ConfigError, describeSelector, matchesLabels, parseDuration, selectorOf } from '../src/index.ts'

test('any text is a duration that a date can bear, or is refused', async () => {
  const property = fc.property(textsOf('1', '0', '99999', '.', 'ms', 's', 'm', 'h', 'd', '-', 'e', ' '), (text) => {
    const { value = 0 } = outcomeOf(() => parseDuration(text), ConfigError)
    expect(new Date(value).getTime()).toBeGreaterThanOrEqual(0)
  })
  await fc.assert(property, FUZZ)
})

test('a duration is the sum of its parts', async () => {
  const units = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 }
  const parts = fc.array(fc.tuple(fc.nat(999), fc.constantFrom(...Object.keys(units))), { minLength: 1 })
  const property = fc.property(parts, (given) => {
    expect(parseDuration(given.flat().join(''))).toBe(
      given.reduce((sum, [count, unit]) => sum + count * units[unit], 0),
    )
  })
  await fc.assert(property, FUZZ)
})

test('any text names a resource in parts that are safe in a path, or is refused', async () => {
  const property = fc.property(textsOf('v1', 'v2beta1', 'pods', 'example', '.', '/', '..', '-', '%', '*'), (text) => {
    const { value } = outcomeOf(() => selectorOf(text), ConfigError)
    expect(value ? describeSelector(value) : 'refused').toMatch(/^[\w-]+(\.[\w-]+)*$/)
  })
  await fc.assert(property, FUZZ)
})

const word = fc.constantFrom('a', 'b', 'in', 'constructor', 'x.io/y')
const labels = fc.dictionary(word, fc.constantFrom('a', 'b', ''))

test('any text is a label selector for all labels, or is refused for all', async () => {
  const texts = textsOf('a', 'b', '=', '==', '!=', '!', ' in ', ' notin ', '(', ')', ',', ' ', '<', '1')
  const property = fc.property(texts, labels, (text, held) => {
    const refusalFor = (given) => outcomeOf(() => matchesLabels(text, given), ConfigError).refusal
    expect(refusalFor(held)).toBe(refusalFor({}))
  })
  await fc.assert(property, FUZZ)
})

test('a label selector means as text what it means as requirements', async () => {
  const requirement = fc.record({
    key: word,
    operator: fc.constantFrom('In', 'NotIn', 'Exists', 'DoesNotExist'),
    values: fc.array(fc.constantFrom('a', 'b'), { minLength: 1, maxLength: 3 }),
  })
  const textOf = ({ key, operator, values }) =>
    ({ Exists: key, DoesNotExist: `!${key}` })[operator] ?? `${key} ${operator.toLowerCase()} (${values.join(', ')})`
  const property = fc.property(fc.array(requirement, { maxLength: 3 }), labels, (matchExpressions, held) => {
    expect(matchesLabels(matchExpressions.map(textOf).join(), held)).toBe(matchesLabels({ matchExpressions }, held))
  })
  await fc.assert(property, FUZZ)
})
