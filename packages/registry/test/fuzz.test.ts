import { ConfigError } from '@keelson/contracts'
import * as fc from 'fast-check'
import { FUZZ, outcomeOf, textsOf } from 'test-support'
import { expect, test } from 'vitest'
import { createRegistry } from '../src/index.ts'

test('any field is a path of exactly the keys that were given, or is refused by name', async () => {
  const texts = textsOf('spec', 'metadata', '.', '.', 'size', '__proto__', '[0]', '*', ' ', 'a.b')
  const property = fc.property(fc.oneof(texts, fc.array(texts), fc.jsonValue()), (field) => {
    const { on, handlers } = createRegistry()
    const { refusal } = outcomeOf(() => on.field('widgets', { id: 'a', field }, () => {}), ConfigError)
    const keys = refusal ? undefined : typeof field === 'string' ? field.split('.') : field
    expect(handlers[0]?.field).toEqual(keys)
    expect(refusal ?? 'field').toContain('field')
  })
  await fc.assert(property, FUZZ)
})
