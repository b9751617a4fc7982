import { runInNewContext } from 'node:vm'
import { describe, expect, test } from 'vitest'
import { applyDiff, diff, formatDiff, isEqual, narrowDiff, valueAt } from '../src/index.ts'

const add = (path, after) => ({ op: 'add', path, before: undefined, after })
const remove = (path, before) => ({ op: 'remove', path, before, after: undefined })
const change = (path, before, after) => ({ op: 'change', path, before, after })

describe('diff', () => {
  test('lists each change, removal and addition with its path', () => {
    expect(diff({ spec: { a: 1, b: 2 } }, { spec: { a: 3, c: { d: 4 } } })).toStrictEqual([
      change(['spec', 'a'], 1, 3),
      remove(['spec', 'b'], 2),
      add(['spec', 'c'], { d: 4 }),
    ])
  })

  test('arrays compare whole', () => {
    expect(diff({ a: [1, { b: 2 }] }, { a: [1, { b: 3 }] })).toEqual([change(['a'], [1, { b: 2 }], [1, { b: 3 }])])
  })

  test('Maps are descended, also against plain objects and with keys that are not strings', () => {
    expect(diff(new Map([[1, { a: 1 }]]), new Map([[1, { a: 2 }]]))).toEqual([change([1, 'a'], 1, 2)])
    expect(diff(new Map([['a', 1]]), { a: 1, b: 2 })).toEqual([add(['b'], 2)])
  })

  test.each([
    ['key order', { a: 1, b: [{ c: 1, d: 2 }] }, { b: [{ d: 2, c: 1 }], a: 1 }],
    ['null against absent', { a: null, b: [{ c: null }] }, { b: [{}], d: undefined }],
    ['a null root against no root', null, undefined],
    ['NaN', { a: NaN }, { a: NaN }],
    ['the sign of zero', 0, -0],
    ['equal dates', new Date(5), new Date(5)],
    ['equal buffers', Buffer.from('a'), Buffer.from('a')],
    ['the prototype of a plain object', Object.assign(Object.create(null), { a: 1 }), runInNewContext('({ a: 1 })')],
  ])('%s is no change', (_, before, after) => {
    expect(diff(before, after)).toEqual([])
    expect(isEqual(before, after)).toBe(true)
  })

  test.each([
    [true, 1],
    [false, 0],
    ['1', 1],
    ['', 0],
    [[], {}],
    [[true], [1]],
    [[null], []],
    [new Date(1), new Date(2)],
    [new Date(1), {}],
    [new Set([1]), new Set([2])],
  ])('%o is not %o', (before, after) => {
    expect(diff({ a: before }, { a: after })).toEqual([change(['a'], before, after)])
  })

  test('falsy values are present', () => {
    expect(diff({}, { a: 0, b: '', c: false })).toEqual([add(['a'], 0), add(['b'], ''), add(['c'], false)])
  })

  test('a null root against a value is one item at the empty path', () => {
    expect(diff(null, { a: 1 })).toStrictEqual([add([], { a: 1 })])
    expect(diff({ a: 1 }, null)).toStrictEqual([remove([], { a: 1 })])
  })

  test('a scope ignores the keys that only the other side has, at every depth', () => {
    const before = { in: { old: 1, both: 1, wasNull: null } }
    const after = { in: { both: 2, wasNull: 1 } }
    const both = change(['in', 'both'], 1, 2)
    expect(diff(before, after, { scope: 'left' })).toEqual([remove(['in', 'old'], 1), both])
    expect(diff(before, after, { scope: 'right' })).toEqual([both, add(['in', 'wasNull'], 1)])
  })

  test('a wrong scope or option is refused', () => {
    expect(() => diff(1, 2, { scope: 'both' })).toThrow("Use 'full', 'left' or 'right'")
    expect(() => diff(1, 2, { scop: 'left' })).toThrow("Unknown option 'scop'")
  })
})

describe('narrowDiff', () => {
  test('strips the field from items at or below it and drops the rest', () => {
    const items = diff({ spec: { a: { b: 1 }, ab: 1 } }, { spec: { a: { b: 2 }, ab: 2 } })
    expect(narrowDiff(items, 'spec.a')).toEqual([change(['b'], 1, 2)])
    expect(narrowDiff(items, 'spec.a.b')).toEqual([change([], 1, 2)])
  })

  test('opens up a change that lies above the field', () => {
    expect(narrowDiff(diff(null, { spec: { a: 1 } }), 'spec.a')).toEqual([add([], 1)])
    expect(narrowDiff(diff({ spec: { a: 1 } }, { spec: 'text' }), 'spec.a')).toEqual([remove([], 1)])
    expect(narrowDiff(diff({}, { spec: { b: 1 } }), 'spec.a')).toEqual([])
  })
})

describe('applyDiff', () => {
  test('creates missing parents for a value, but not for a removal', () => {
    expect(applyDiff({}, [add(['a', 'b'], 1), remove(['c', 'd'], 1)])).toStrictEqual({ a: { b: 1 } })
  })

  test('keeps a Map a Map', () => {
    expect(applyDiff(new Map([[1, 'a']]), [change([1], 'a', 'b')])).toEqual(new Map([[1, 'b']]))
  })

  test('refuses to overwrite a scalar on the way to a path', () => {
    expect(() => applyDiff({ a: 5 }, [add(['a', 'b'], 1)])).toThrow('Cannot add a.b: a is not an object or a Map')
  })
})

test('formatDiff prints one unambiguous line an item', () => {
  const items = diff({ size: 1, gone: [1], labels: {} }, { size: '1', labels: { 'a.b/c': 'x\ny' } })
  expect(formatDiff(items).split('\n')).toEqual(["~ size: 1 -> '1'", '- gone: [ 1 ]', "+ labels['a.b/c']: 'x\\ny'"])
  expect(formatDiff(diff(null, 1))).toBe('+ (root): 1')
})

test.each(['__proto__', 'constructor', 'toString', 'a/b', 'a~1', 'a.b', ''])('the key %j is ordinary data', (key) => {
  const after = { [key]: { polluted: 1 } }
  const items = diff({}, after)
  expect(items).toEqual([add([key], { polluted: 1 })])
  expect(JSON.stringify(applyDiff({}, items))).toBe(JSON.stringify(after))
  expect(JSON.stringify(applyDiff({}, [add([key, 'polluted'], 1)]))).toBe(JSON.stringify(after))
  expect(narrowDiff(items, [key, 'polluted'])).toEqual([add([], 1)])
  expect(valueAt({}, [key])).toBeUndefined()
  expect({}.polluted).toBeUndefined()
})

describe('endless input', () => {
  const cycle = {}
  cycle.self = cycle
  const list = []
  list.push(list)
  const map = new Map()
  map.set('self', map)
  const nest = (levels) => Array.from({ length: levels }).reduce((inner) => ({ inner }), 1)

  test.each([[cycle], [[list]], [map], [nest(100_000)]])('gets a clear error wherever it appears (%#)', (value) => {
    const calls = [
      () => diff(value, value),
      () => diff({}, { value }),
      () => diff(value, 1),
      () => isEqual(value, value),
      () => applyDiff(value, []),
      () => formatDiff([add([], value)]),
    ]
    for (const call of calls) expect(call).toThrow('cyclic, or nested more than 1000 levels')
  })

  test('a value at the limit, or one that appears twice, is fine', () => {
    const shared = { a: 1 }
    expect(diff(nest(1000), nest(1000))).toEqual([])
    expect(diff({ x: shared, y: shared }, { x: shared })).toEqual([remove(['y'], shared)])
  })
})
