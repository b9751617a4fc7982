import { expect, test } from 'vitest'
import { compareCrds } from '../src/upgrade/compare-crds.ts'

const versionOf = (name, spec, more = {}) => ({
  name,
  served: true,
  storage: name === 'v1',
  schema: { openAPIV3Schema: { type: 'object', properties: { spec } } },
  ...more,
})
const crdOf = (versions, spec = {}, status = {}) => ({
  metadata: { name: 'disks.example.com' },
  spec: { group: 'example.com', scope: 'Namespaced', names: { kind: 'Disk', plural: 'disks' }, versions, ...spec },
  status,
})
const object = (properties, more) => ({ type: 'object', properties, ...more })
const [TEXT, COUNT] = [{ type: 'string' }, { type: 'integer' }]
const OPEN = { 'x-kubernetes-preserve-unknown-fields': true }
const summary = (before, after) => compareCrds([before], [after]).map(({ severity, path }) => `${severity} ${path}`)
const ofField = (before, after) =>
  summary(...[before, after].map((a) => crdOf([versionOf('v1', object({ a }))]))).map((line) =>
    line.replace('disks.example.com/v1/spec.', ''),
  )

/** The first schema of each pair allows more than the second. */
const NARROWINGS = [
  ['a removed field', object({ b: TEXT }), object({}), 'a.b'],
  ['a field with dots in its name', object({ 'b.c': TEXT }), object({}), "a['b.c']"],
  ['a field named like a member of Object', object({ constructor: TEXT }), object({}), 'a.constructor'],
  ['a required field', object({ b: TEXT }), object({ b: TEXT }, { required: ['b'] }), 'a.b'],
  ['number to integer', { type: 'number' }, COUNT, 'a'],
  ['int-or-string to string', { 'x-kubernetes-int-or-string': true }, TEXT, 'a'],
  ['anything to string', OPEN, TEXT, 'a'],
  ['no null', { ...TEXT, nullable: true }, TEXT, 'a'],
  ['a new enum', TEXT, { ...TEXT, enum: ['x'] }, 'a'],
  ['a shorter enum', { ...TEXT, enum: ['x', 'y'] }, { ...TEXT, enum: ['y'] }, 'a'],
  ['a higher minimum', { ...COUNT, minimum: -1 }, { ...COUNT, minimum: 0 }, 'a'],
  ['a new maximum', COUNT, { ...COUNT, maximum: 9 }, 'a'],
  ['an exclusive bound', { type: 'number', maximum: 9 }, { type: 'number', maximum: 9, exclusiveMaximum: true }, 'a'],
  ['a minimum length', TEXT, { ...TEXT, minLength: 1 }, 'a'],
  ['a pattern', TEXT, { ...TEXT, pattern: '^x' }, 'a'],
  ['a format', TEXT, { ...TEXT, format: 'uuid' }, 'a'],
  ['a larger multiple', { ...COUNT, multipleOf: 2 }, { ...COUNT, multipleOf: 4 }, 'a'],
  ['a CEL rule', TEXT, { ...TEXT, 'x-kubernetes-validations': [{ rule: 'self == oldSelf' }] }, 'a'],
  ['fewer items', { type: 'array', items: TEXT }, { type: 'array', items: TEXT, maxItems: 3 }, 'a'],
  ['narrower items', { type: 'array', items: TEXT }, { type: 'array', items: { ...TEXT, maxLength: 3 } }, 'a[*]'],
  ['narrower values', object({}, OPEN), object({}, { additionalProperties: TEXT }), 'a[*]'],
  ['no unknown members', object({}, OPEN), object({}), 'a'],
  ['a type for an unknown member', object({}, OPEN), object({ b: TEXT }, OPEN), 'a.b'],
]

test.each(NARROWINGS)('%s breaks, at its path, and its opposite does not', (_, wide, narrow, path) => {
  expect([ofField(wide, narrow), ofField(narrow, wide), ofField(narrow, narrow)]).toEqual([
    [`breaking ${path}`],
    [],
    [],
  ])
})

test.each([
  ['a description', TEXT, { ...TEXT, description: 'New.' }],
  ['the order of an enum', { ...TEXT, enum: ['x', 'y'] }, { ...TEXT, enum: ['y', 'x'] }],
  ['the same bound, written otherwise', { ...COUNT, minimum: 1 }, { ...COUNT, minimum: 0, exclusiveMinimum: true }],
  ['a bound that the old enum meets', { ...TEXT, enum: ['x'] }, { ...TEXT, minLength: 1 }],
  ['a bound that every value meets', TEXT, { ...TEXT, minLength: 0 }],
  ['a required field inside a new optional one', object({}), object({ b: object({ c: TEXT }, { required: ['c'] }) })],
])('%s is no break', (_, before, after) => {
  expect(ofField(before, after)).toEqual([])
})

test('a default makes a required field safe, and its loss breaks', () => {
  const [optional, defaulted, required] = [
    object({ b: TEXT }),
    object({ b: { ...TEXT, default: 'x' } }, { required: ['b'] }),
    object({ b: TEXT }, { required: ['b'] }),
  ]
  expect([ofField(optional, defaulted), ofField(defaulted, required)]).toEqual([
    ['note a.b'],
    ['note a.b', 'breaking a.b'],
  ])
})

test('a spec that becomes required is reported only if no required member explains it', () => {
  const crdWith = (spec, required) =>
    crdOf([versionOf('v1', spec, { schema: { openAPIV3Schema: object({ spec }, { required }) } })])
  const before = crdWith(object({ a: TEXT }), [])
  expect([
    summary(before, crdWith(object({ a: TEXT }, { required: ['a'] }), ['spec'])),
    summary(before, crdWith(object({ a: TEXT }), ['spec'])),
  ]).toEqual([['breaking disks.example.com/v1/spec.a'], ['breaking disks.example.com/v1/spec']])
})

test('another way to merge a list breaks in both directions', () => {
  const [atomic, set] = [{}, { 'x-kubernetes-list-type': 'set' }].map((more) => ({
    type: 'array',
    items: TEXT,
    ...more,
  }))
  expect([ofField(atomic, set), ofField(set, atomic)]).toEqual([['breaking a'], ['breaking a']])
})

test('a version may be removed on purpose only once nothing is stored in it', () => {
  const [old, hub] = ['v1alpha1', 'v1'].map((name) => versionOf(name, object({})))
  const removing = (storedVersions) => summary(crdOf([old, hub], {}, { storedVersions }), crdOf([hub]))
  expect([removing(['v1alpha1', 'v1']), removing(['v1']), summary(crdOf([hub]), crdOf([old, hub]))]).toEqual([
    ['impossible disks.example.com/v1alpha1'],
    ['breaking disks.example.com/v1alpha1'],
    [],
  ])
})

test('another scope is impossible, and a lost subresource or CRD breaks', () => {
  const plain = crdOf([versionOf('v1', object({}))])
  const sibling = { ...plain, metadata: { name: 'pools.example.com' } }
  const foreign = { ...sibling, spec: { ...plain.spec, group: 'other.example.org' } }
  expect([
    summary(plain, crdOf(plain.spec.versions, { scope: 'Cluster' })),
    summary(crdOf([versionOf('v1', object({}), { subresources: { scale: {} } })]), plain),
    summary(sibling, plain),
    summary(foreign, plain),
  ]).toEqual([['impossible disks.example.com'], ['breaking disks.example.com/v1'], ['breaking pools.example.com'], []])
})
