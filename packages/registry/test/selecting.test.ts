import { viewOf } from '@keelson/patch'
import { expect, test } from 'vitest'
import { ABSENT, chooseKinds, createRegistry, matchesObject, PRESENT, sharedLabelSelector } from '../src/index.ts'

const handlerWith = (options, resource = 'widgets', kind = 'create') =>
  createRegistry().add(kind, resource, { id: 'a', ...options }, () => {})

const object = viewOf({
  metadata: { name: 'w', labels: { app: 'web', empty: '' }, annotations: { note: 'two words' } },
  spec: { size: 0, on: true, nothing: null, list: [1, { a: 2 }] },
})

test.each([
  [{}, true],
  [{ labels: { app: 'web', empty: PRESENT, other: ABSENT, constructor: ABSENT } }, true],
  [{ labels: { app: 'web', other: PRESENT } }, false],
  [{ labels: { empty: ABSENT } }, false],
  [{ labels: { app: (value, { name }) => value === 'web' && name === 'w' } }, true],
  [{ labels: { other: (value) => value === undefined } }, true],
  [{ annotations: { note: 'two words' } }, true],
  [{ annotations: { note: 'two' } }, false],
  [{ field: 'spec.size' }, true],
  [{ field: 'spec.nothing' }, false],
  [{ field: 'spec.size', value: ABSENT }, false],
  [{ field: 'spec.nothing', value: ABSENT }, true],
  [{ field: 'spec.size', value: false }, false],
  [{ field: 'spec.on', value: 1 }, false],
  [{ field: 'spec.list', value: [1, { a: 2 }] }, true],
  [{ field: 'spec.size', value: (size) => size < 1 }, true],
  [{ labels: { app: 'web' }, when: ({ spec }) => spec.size }, false],
])('the filters %j match: %s', (options, expected) => {
  expect(matchesObject(handlerWith(options), object)).toBe(expected)
})

test('a filter that throws or is asynchronous is an error that names its handler', () => {
  const match = (when) => () => matchesObject(handlerWith({ when }), object)
  expect(match(({ spec }) => spec.a.b)).toThrow("A filter of the create handler 'a' failed")
  expect(match(async () => false)).toThrow('must be synchronous')
})

test.each([
  [[{ app: 'a', tier: PRESENT, old: ABSENT }], 'app=a,tier,!old'],
  [[{ app: 'a', tier: 'x' }, { app: 'b' }], 'app in (a,b)'],
  [[{ app: 'a' }, { app: PRESENT }], 'app'],
  [[{ app: 'a' }, { app: ABSENT }], undefined],
  [[{ app: 'a' }, {}], undefined],
  [[{ app: () => true }], undefined],
])('the selector for the server lets through all that any of %j match', (all, expected) => {
  expect(sharedLabelSelector(all.map((labels) => handlerWith({ labels })))).toBe(expected)
})

const ALL = ['list', 'watch', 'patch']
const served = [
  ['', 'v1', 'pods', true, ALL, ['all']],
  ['', 'v1', 'events', true, ALL],
  ['', 'v1', 'bindings', true, ['create']],
  ['x.io', 'v2', 'widgets', true, ALL, ['all']],
  ['x.io', 'v1', 'widgets', false, ALL, ['all']],
  ['x.io', 'v1', 'gauges', true, ['list', 'watch']],
].map(([group, version, plural, preferred, verbs, categories = []]) => ({
  group,
  version,
  plural,
  preferred,
  verbs,
  categories,
  kind: plural,
  singular: plural,
  shortNames: [],
}))

test.each([
  ['*', 'pods.v1 widgets.v2 gauges.v1'],
  ['v1/*', 'pods.v1'],
  ['x.io/*', 'widgets.v2 gauges.v1'],
  ['*.x.io', 'widgets.v2 gauges.v1'],
  ['x.io/v1/*', 'widgets.v1 gauges.v1'],
  [{ group: 'x.io', name: '*' }, 'widgets.v2 gauges.v1'],
  [{ category: 'all' }, 'pods.v1 widgets.v2'],
  [() => true, 'pods.v1 widgets.v2 gauges.v1'],
  [({ preferred }) => !preferred, 'widgets.v1'],
  [{ group: 'x.io', where: ({ version }) => version === 'v1' }, 'widgets.v1 gauges.v1'],
])('%j selects one version of each kind that fits, but no Events', (resource, expected) => {
  const chosen = chooseKinds(handlerWith({}, resource), served, false)
  expect(chosen.map(({ plural, version }) => `${plural}.${version}`).join(' ')).toBe(expected)
})

test('a handler that writes is not given a kind that cannot be patched', () => {
  expect(chooseKinds(handlerWith({}, 'x.io/*'), served, true).map(({ plural }) => plural)).toEqual(['widgets'])
})
