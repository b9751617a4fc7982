import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { applyJsonPatch, applyMergePatch, createJsonPatch, createMergePatch, deepFreeze } from '../src/index.ts'

/** Compares as text with sorted keys, because `toEqual` is itself misled by `constructor` and `__proto__`. */
const text = (root) =>
  JSON.stringify(root, (_, node) => {
    if (typeof node === 'bigint') return { bigint: String(node) }
    if (typeof node !== 'object' || node === null || Array.isArray(node)) return node
    return Object.fromEntries(Object.entries(node).toSorted(([a], [b]) => (a < b ? -1 : 1)))
  })

describe('merge patches', () => {
  test.each([
    ['objects merge', { a: { b: 1 } }, { a: { c: 2 } }, { a: { b: 1, c: 2 } }],
    ['null removes', { a: 1, b: 1 }, { a: null, z: null }, { b: 1 }],
    ['undefined is ignored', { a: 1 }, { a: undefined }, { a: 1 }],
    ['falsy values stay', {}, { a: 0, b: '', c: false, d: [] }, { a: 0, b: '', c: false, d: [] }],
    ['arrays are replaced, nulls and all', { a: [1, 2] }, { a: [{ b: null }] }, { a: [{ b: null }] }],
    ['a new object loses its nulls', { a: 7 }, { a: { b: null } }, { a: {} }],
    ['a patch that is no object replaces the document', { a: 1 }, 'text', 'text'],
  ])('%s', (_, doc, patch, expected) => {
    expect(applyMergePatch(doc, patch)).toStrictEqual(expected)
  })

  test('a created patch holds only what differs', () => {
    const from = { same: { list: [1] }, gone: 1, nulled: 1, in: { a: 1, b: 1 } }
    const to = { same: { list: [1] }, nulled: null, in: { a: 1, b: 2 } }
    expect(createMergePatch(from, to)).toStrictEqual({ gone: null, nulled: null, in: { b: 2 } })
  })

  test.each([new Map(), new Set(), NaN, Promise.resolve()])('%o is refused, not sent as {} or null', (value) => {
    expect(() => applyMergePatch({}, { value })).toThrow('cannot be written as JSON')
  })
})

describe('JSON patches', () => {
  test('each operation sees the result of the one before', () => {
    const result = applyJsonPatch({ list: ['a', 'b', 'c'], x: { y: 1 } }, [
      { op: 'move', from: '/list/0', path: '/list/2' },
      { op: 'add', path: '/list/-', value: 'd' },
      { op: 'copy', from: '/x', path: '/z' },
      { op: 'replace', path: '/z/y', value: null },
      { op: 'test', path: '/x', value: { y: 1 } },
      { op: 'remove', path: '/list/0' },
    ])
    expect(result).toStrictEqual({ list: ['c', 'a', 'd'], x: { y: 1 }, z: { y: null } })
  })

  test.each([
    ['an index with a leading zero', { op: 'test', path: '/list/01', value: 2 }, 'does not exist'],
    ['an insert at such an index', { op: 'add', path: '/list/00', value: 2 }, 'position in an array'],
    ['an insert past the end', { op: 'add', path: '/list/3', value: 2 }, 'position in an array'],
    ['a move past the shortened end', { op: 'move', from: '/list/0', path: '/list/2' }, 'position in an array'],
    ['the length of an array', { op: 'replace', path: '/list/length', value: 0 }, 'does not exist'],
    ['a character of a string', { op: 'test', path: '/text/0', value: 'h' }, 'does not exist'],
    ['an inherited member', { op: 'remove', path: '/toString' }, 'does not exist'],
    ['a path through the prototype', { op: 'add', path: '/__proto__/x', value: 1 }, 'does not exist'],
    ['a move into itself', { op: 'move', from: '/list', path: '/list/0' }, 'into itself'],
    ['a pointer with no slash', { op: 'remove', path: 'text' }, 'JSON pointer'],
    ['a bad escape', { op: 'add', path: '/~2', value: 1 }, 'JSON pointer'],
    ['a missing value', { op: 'add', path: '/a' }, "'value' is missing"],
    ["the library's private operation", { op: '_get', path: '/text' }, "'op' must be"],
    ['null', null, 'not an object'],
  ])('%s is refused', (_, operation, message) => {
    expect(() => applyJsonPatch({ list: [1, 2], text: 'hi' }, [operation])).toThrow(message)
  })

  test('a failure names the operation and quotes no value', () => {
    const operations = [
      { op: 'add', path: '/a', value: 1 },
      { op: 'test', path: '/password', value: 'guess' },
    ]
    expect(() => applyJsonPatch({ password: 'secret' }, operations)).toThrow(
      /^The JSON patch fails at operation 1: '\/password' does not hold the tested value\.$/,
    )
  })

  test('roots of different types are replaced whole', () => {
    expect(createJsonPatch({ a: 1 }, [1])).toEqual([{ op: 'replace', path: '', value: [1] }])
    expect(createJsonPatch(1, 1)).toEqual([])
  })

  test('values are compared as the JSON that they become', () => {
    expect(createJsonPatch({ at: {}, list: [] }, { at: new Date(0), list: [undefined], run() {} })).toEqual([
      { op: 'add', path: '/list/0', value: null },
      { op: 'replace', path: '/at', value: '1970-01-01T00:00:00.000Z' },
    ])
  })
})

test.each([
  ['__proto__', '/__proto__'],
  ['constructor', '/constructor'],
  ['a/b', '/a~1b'],
  ['~1', '/~01'],
  ['a.b', '/a.b'],
])('the key %s is ordinary data', (key, path) => {
  const doc = { [key]: { prototype: { polluted: 1 } } }
  expect(createJsonPatch({}, doc)).toEqual([{ op: 'add', path, value: { prototype: { polluted: 1 } } }])
  const operations = [{ op: 'add', path: `${path}/prototype/polluted`, value: 1 }]
  expect(text(applyJsonPatch({ [key]: { prototype: {} } }, operations))).toBe(text(doc))
  expect(text(applyMergePatch({}, doc))).toBe(text(doc))
  expect(text(createMergePatch(doc, {}))).toBe(text({ [key]: null }))
  expect({}.polluted).toBeUndefined()
})

test('cyclic and absurdly deep input gets a clear error', () => {
  const cycle = {}
  cycle.self = [cycle]
  const deep = Array.from({ length: 100_000 }).reduce((inner) => ({ inner }), 1)
  for (const value of [cycle, deep]) {
    const calls = [
      () => applyMergePatch(value, {}),
      () => applyMergePatch({}, value),
      () => createMergePatch({}, value),
      () => applyJsonPatch(value, []),
      () => applyJsonPatch({}, [{ op: 'add', path: '/a', value }]),
      () => createJsonPatch(value, {}),
      () => deepFreeze(value),
    ]
    for (const call of calls) expect(call).toThrow('cyclic, or nested more than 1000 levels')
  }
})

describe('round trips, on frozen input', () => {
  const key = fc.constantFrom('a', '0', '-', '', '__proto__', 'constructor', 'toJSON', 'x/y', '~0', 'p.q', '\0n')
  const documents = (...scalars) =>
    fc
      .letrec((tie) => ({
        value: fc.oneof(
          { maxDepth: 4 },
          fc.constantFrom(true, 0, 1, '', '\0n1', 2n ** 60n, ...scalars),
          fc.array(tie('value'), { maxLength: 3 }),
          { weight: 3, arbitrary: fc.array(fc.tuple(key, tie('value')), { maxLength: 4 }).map(Object.fromEntries) },
        ),
      }))
      .value.map(deepFreeze)

  test.each([
    ['JSON patch', createJsonPatch, applyJsonPatch, documents(null)],
    ['merge patch', createMergePatch, applyMergePatch, documents()],
  ])('a created %s turns one document into the other', async (_, create, apply, targets) => {
    const property = fc.property(documents(null), targets, (from, to) => {
      expect(text(apply(from, deepFreeze(create(from, to))))).toBe(text(to))
    })
    await fc.assert(property, { seed: 2, numRuns: 3000 })
  })
})
