import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { choresFor } from '../src/cluster/chores.ts'
import { addressOf } from '../src/cluster/writes.ts'
import { caseOf, faultsFor } from '../src/faults.ts'
import { anyOf, plainOf } from '../src/fuzz/specs.ts'
import { differenceIn } from '../src/judge/judge.ts'
import { maskedIn, mismatchesOf } from '../src/judge/pattern.ts'
import { snapshotOf } from '../src/judge/snapshot.ts'
import { stagesOf } from '../src/scenario.ts'

const object = (kind, name, metadata = {}, rest = {}) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name, uid: name, ...metadata },
  ...rest,
})

test.each([
  ['a value that the samples agree on', [{ a: 1 }, { a: 1 }], { a: 2 }, ['different a']],
  ['a masked value', [{ a: 'x' }, { a: 'y' }], { a: 'z' }, []],
  ['a masked value that is absent', [{ a: 'x' }, { a: 'y' }], {}, ['missing a']],
  ['a new key', [{}, {}], { a: 1 }, ['extra a']],
  ['a random key', [{ p: { n: 1 } }, { q: { n: 1 } }], { r: { n: 1 } }, []],
  ['a random key with other content', [{ p: { n: 1 } }, { q: { n: 1 } }], { r: { n: 2 } }, ['different r.n']],
  ['two random keys', [{ p: 1 }, { q: 1 }], { r: 1, s: 1 }, ['duplicated ']],
  [
    'a list in another order',
    [
      ['a', 'p'],
      ['a', 'q'],
    ],
    ['r', 'a'],
    [],
  ],
  ['a repeated item', [['a'], ['a']], ['a', 'a'], ['duplicated ']],
  [
    'an item in the place of another',
    [
      ['a', 'b'],
      ['a', 'b'],
    ],
    ['a', 'a'],
    ['different 1'],
  ],
])('a comparison with samples judges %s', (_, samples, actual, expected) => {
  expect(mismatchesOf(samples, actual).map(({ problem, path }) => `${problem} ${path.join('.')}`)).toEqual(expected)
})

test('a sample always fits the samples that it is one of', async () => {
  const groups = await fc.sample(fc.array(fc.jsonValue({ maxDepth: 3 }), { minLength: 1, maxLength: 3 }), {
    seed: 1,
    numRuns: 500,
  })
  expect(groups.flatMap((samples) => samples.flatMap((sample) => mismatchesOf(samples, sample)))).toEqual([])
})

test('the report names what is masked', () => {
  expect(
    maskedIn([
      { a: [1, 2], b: { p: 1 }, c: 1 },
      { a: [1, 3], b: { q: 1 }, c: 1 },
    ]),
  ).toEqual([
    ['a', 1],
    ['b', '*'],
  ])
})

test("a snapshot holds no time, no bookkeeping and no Secret's value", () => {
  const annotations = { 'x.example.com/keelson-state.12345678': 'state', at: 'since 2026-01-02T03:04:05Z' }
  const { Secret } = snapshotOf([object('Secret', 's', { annotations }, { data: { key: 'canary' } })], undefined)
  expect(Secret.s).toMatchObject({ data: { key: expect.stringMatching(/^sha256:/) } })
  expect(Secret.s.metadata.annotations).toEqual({ at: 'since <time>' })
})

test('a scenario ends with its deletions in reverse order, and each write and step is a point for faults', () => {
  const stages = stagesOf([object('ConfigMap', 'm'), object('Site', 's'), object('Site', 's')])
  expect(stages.map(({ action, manifest }) => `${action} ${manifest.kind}`)).toEqual([
    'create ConfigMap',
    'create Site',
    'edit Site',
    'delete Site',
    'delete ConfigMap',
  ])
  const cases = faultsFor(stages, [
    { writes: 0, works: 0 },
    { writes: 2, works: 1 },
  ]).map(caseOf)
  expect(cases.filter((name) => name.split(':')[1] === '2').join(' ')).toBe(
    'restart:2 kill-before-record:2:1 down:2 down-across:2 late-watches:2 kill-after-write:2:1 kill-after-write:2:2 lose-reply:2:1 lose-reply:2:2 fail-write:2:1 fail-write:2:2',
  )
  expect(cases).toContain('late-object:1')
})

test.each([
  [undefined, ['delete child']],
  ['orphan', ['patch child']],
  ['foregroundDeletion', ['delete child']],
  ['example.com/cleanup', []],
])('the child of an owner that has gone, or is held by %s, is treated as Kubernetes would', (finalizer, expected) => {
  const owners = finalizer ? [object('Site', 'owner', { deletionTimestamp: 'now', finalizers: [finalizer] })] : []
  const objects = [...owners, object('ConfigMap', 'child', { ownerReferences: [{ uid: 'owner' }] })]
  const chores = choresFor(objects, new Set(objects.map(({ metadata }) => metadata.uid)))
  expect(chores.map((chore) => `${chore.type} ${chore.object.metadata.name}`)).toEqual(expected)
})

test.each([
  ['/api/v1/namespaces/shop/status', 'v1 namespaces'],
  ['/api/v1/namespaces/shop/secrets/status', 'v1 secrets'],
  ['/apis/apps/v1/namespaces/shop/deployments', 'apps/v1 deployments'],
  ['/api/v1/namespaces/shop/events', undefined],
])('a request to %s is about %s', (path, expected) => {
  const address = addressOf({ path })
  expect(address && `${address.apiVersion} ${address.plural}`).toBe(expected)
})

test('made-up specs reach the edges of their schema, and stay inside it', async () => {
  const size = { type: 'integer', minimum: 3, maximum: 7 }
  const schema = {
    type: 'object',
    required: ['size'],
    properties: { size, tags: { type: 'array', items: { type: 'string', maxLength: 70 } } },
  }
  const specs = await fc.sample(anyOf(schema), { seed: 1, numRuns: 200 })
  expect(new Set(specs.map((spec) => spec.size))).toEqual(new Set([3, 7]))
  expect(new Set(specs.map(({ tags }) => tags?.length))).toEqual(new Set([undefined, 0, 1, 2, 3]))
  expect(Math.max(...specs.flatMap(({ tags = [] }) => tags.map(({ length }) => length)))).toBe(70)
  expect([await plainOf(schema, 0, 0), await plainOf(schema, 1, 1)]).toEqual([{ size: 3 }, { size: 4, tags: ['two'] }])
})

test('after a deletion that overtook an edit, a leak is a finding, and a kept child that was never made is none', () => {
  const outcome = (...names) => ({
    unfinished: [],
    snapshot: snapshotOf(
      names.map((name) => object('Secret', name)),
      undefined,
    ),
  })
  const deletion = { action: 'delete', manifest: object('Site', 's') }
  const judged = (actual, merged) => differenceIn(actual, [outcome('kept'), outcome('kept')], merged)?.problem
  expect([judged(outcome(), deletion), judged(outcome()), judged(outcome('kept', 'leak'), deletion)]).toEqual([
    undefined,
    'missing',
    'extra',
  ])
})
