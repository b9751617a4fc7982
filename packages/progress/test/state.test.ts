import { readFileSync } from 'node:fs'
import { diff } from '@keelson/diff'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import {
  annotationStorage,
  conceal,
  freshState,
  isBehind,
  isStateAnnotation,
  readState,
  recall,
  writeState,
} from '../src/index.ts'

const body = { apiVersion: 'example.com/v1', metadata: { namespace: 'shop', name: 'orders', uid: 'u1' } }
const golden = JSON.parse(readFileSync(new URL('golden/format-1.json', import.meta.url), 'utf8'))
const read = (stored, metadata = {}) =>
  readState(JSON.stringify(stored), { ...body, metadata: { ...body.metadata, ...metadata } })
const roundTrip = (update, limit) => readState(writeState({ ...freshState(body), update }, limit), body).state.update
const ROOT = { salt: 'u1', path: [] }

describe('format 1', () => {
  test('opens, digests included, and is written back the same', () => {
    const { state } = read(golden)
    expect(state.update.resize).toMatchObject({ seen: 10, owed: true, work: { attempts: 2 } })
    const current = { spec: { sizeGb: 20, schema: 'create table' } }
    expect(recall(state.update.audit.seen, current, ROOT)).toEqual(current)
    expect(JSON.parse(writeState(state))).toEqual(golden)
  })

  test('keeps members that a later release added', () => {
    const later = { ...golden, future: { a: 1 }, delete: { drop: { extra: 1, work: { target: 'x', extra: 2 } } } }
    expect(JSON.parse(writeState(read(later).state))).toEqual(later)
  })

  test('has a key that depends on the operator, group and kind', () => {
    const keyOf = (kind) =>
      Object.keys(
        annotationStorage('db.example.com', { group: 'apps', kind }).patchFor('', body).metadata.annotations,
      )[0]
    expect(keyOf('Deployment')).toBe('db.example.com/keelson-state.7e484e73')
    expect(keyOf('ReplicaSet')).not.toBe(keyOf('Deployment'))
    expect([keyOf('Deployment'), 'example.com/state'].map(isStateAnnotation)).toEqual([true, false])
  })
})

test("a clone's state is ignored, and a restored object's only marks it as restored", () => {
  expect(writeState(read(golden, { name: 'copy', uid: 'u2' }).state)).toBeUndefined()
  expect(writeState(read(golden, { namespace: 'other', uid: 'u2' }).state)).toBeUndefined()
  expect(read(golden, { uid: 'u2' }).state).toMatchObject({ restored: true, update: {}, object: { uid: 'u2' } })
})

test.each([
  [{ v: 2, anything: 'else' }, 'newer'],
  [[], 'corrupt'],
  [{ ...golden, v: '1' }, 'corrupt'],
  [{ ...golden, object: undefined }, 'corrupt'],
  [{ ...golden, create: { a: null } }, 'corrupt'],
  [{ ...golden, create: { a: { work: { target: 'x', retryAt: 'soon' } } } }, 'corrupt'],
  [{ ...golden, update: { a: { differs: [{ op: 'remove', path: '/none' }] } } }, 'corrupt'],
])('state that cannot be trusted is reported (%#)', (stored, problem) => {
  expect(read(stored).problem).toBe(problem)
})

const key = fc.constantFrom('a', 'b', '__proto__', 'constructor', '$digest')
const { value } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 4 }, fc.constantFrom(null, 1, 2n ** 60n, 'text', 'x'.repeat(300), ['y'.repeat(300)]), {
    weight: 3,
    arbitrary: fc.array(fc.tuple(key, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
  }),
}))

test('whatever each handler has seen, on whichever fields, comes back from the shared baseline', async () => {
  const property = fc.property(
    fc.array(fc.record({ field: fc.array(key, { maxLength: 2 }), seen: value }), { minLength: 1 }),
    (records) => {
      const back = roundTrip(Object.fromEntries(records.entries()))
      expect(records.flatMap(({ seen }, id) => diff(seen, back[id].seen))).toEqual([])
    },
  )
  await fc.assert(property, { seed: 6, numRuns: 1000 })
})

test('digests hide no change and invent none, however little room there is', async () => {
  const property = fc.property(
    value,
    value,
    fc.integer({ min: 200, max: 900 }),
    fc.boolean(),
    (old, current, limit, isSecret) => {
      const seen = conceal(old, ROOT, (path) => isSecret && path.length === 2)
      const stored = roundTrip({ a: { seen } }, limit).a.seen
      expect(diff(recall(stored, old, ROOT), old)).toEqual([])
      expect(diff(recall(stored, current, ROOT), current).length > 0).toBe(diff(old, current).length > 0)
    },
  )
  await fc.assert(property, { seed: 7, numRuns: 2000 })
})

test('equal secrets have different digests under other keys and on other objects', () => {
  const hide = (salt) => Object.values(conceal({ a: 'same', b: 'same' }, { salt, path: [] }, (path) => path.length > 0))
  expect(new Set([...hide('u1'), ...hide('u2')].map(({ $digest }) => $digest)).size).toBe(4)
})

test('fields that a handler names are the last to be digested', () => {
  const spec = { named: 'n'.repeat(40_000), other: 'o'.repeat(30_000), small: 1 }
  const back = roundTrip({ whole: { seen: { spec } }, named: { field: ['spec', 'named'], seen: spec.named } })
  expect(back.named.seen).toBe(spec.named)
  expect(back.whole.seen.spec).toMatchObject({ other: { $digest: expect.any(String) }, small: 1 })
})

test("the state leaves room for the object's other annotations, and says so when there is none", () => {
  const storage = annotationStorage('a.example.com', { group: '', kind: 'Pod' })
  const capacity = (bytes) => storage.capacity({ metadata: { annotations: { big: 'x'.repeat(bytes) } } })
  expect(capacity(0)).toBe(65_536)
  expect(capacity(260_000)).toBeLessThan(2144)
  expect(() => writeState(read(golden).state, capacity(262_100))).toThrow("Shorten the object's annotations")
})

test('a state is behind only if it lacks progress, so two writers cannot keep undoing each other', () => {
  const at = (progress) => ({ ...freshState(body), delete: progress ? { a: progress } : {} })
  const history = [
    undefined,
    { work: {} },
    { work: { steps: { s: {} } } },
    { serial: 1 },
    { serial: 1, done: true },
  ].map(at)
  for (const [index, state] of history.entries()) {
    expect(history.map((known) => isBehind(state, known))).toEqual(history.map((_, other) => other > index))
  }
})
