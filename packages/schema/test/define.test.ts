import { expect, test } from 'vitest'
import { z } from 'zod'
import { crdsOf, defineResource, foreignResource } from '../src/index.ts'

const Tree = z.lazy(() => z.object({ children: z.array(Tree) }))
const define = (more) =>
  defineResource({ group: 'example.com', version: 'v1', kind: 'Thing', spec: z.object({}), ...more })

test('plurals follow the regular endings unless one is given', () => {
  expect(['Policy', 'Gateway', 'Ingress'].map((kind) => define({ kind }).plural)).toEqual([
    'policies',
    'gateways',
    'ingresses',
  ])
  expect(define({ kind: 'Mouse', plural: 'mice' }).crd().metadata.name).toBe('mice.example.com')
})

test('a spec is parsed, or its problems are given with their paths', async () => {
  const thing = define({ spec: z.object({ tier: z.string().default('small'), ports: z.array(z.number()).optional() }) })
  expect(await thing.parseSpec(undefined)).toEqual({ spec: { tier: 'small' } })
  expect((await thing.parseSpec({ tier: 1, ports: ['a'] })).problem).toMatch(/^spec.tier: .*; spec.ports\[0\]: /)
})

test.each([
  [{ kind: 'thing' }, "Write it like 'Database'"],
  [{ group: 'example' }, "Write it like 'example.com'"],
  [{ scope: 'cluster' }, 'Namespaced, Cluster'],
  [{ spec: { size: z.number() } }, 'not a Standard Schema'],
  [{ staus: z.object({}) }, "Did you mean 'status'?"],
])('a bad definition is refused (%#)', (more, message) => {
  expect(() => define(more)).toThrow(message)
})

test.each([
  ['a date', z.date()],
  ['a type that contains itself', Tree],
  ['a pattern with flags', z.string().regex(/a/i)],
  ['a tuple', z.tuple([z.string(), z.number()])],
  ['a pattern with too many nested repeats', z.string().regex(/^(a{1,40}){1,40}$/)],
  ['a pattern that Go cannot run', z.string().regex(/^(?!a)/)],
])('%s is reported with its path, not dropped from the CRD', (_, odd) => {
  expect(() => define({ spec: z.object({ inner: z.object({ odd }) }) }).crd()).toThrow(
    /CRD of Thing: spec.inner.odd.* cannot express/,
  )
})

test.each([
  [z.number().min(5).default(1), 'has a default that its own schema refuses'],
  [z.object({}).default({ a: 1 }), 'has a default with a, which the schema lacks'],
  [
    z
      .array(z.object({ a: z.string().optional() }))
      .meta({ 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['a'] }),
    'has the list key "a"',
  ],
  [z.array(z.object({})).meta({ 'x-kubernetes-list-type': 'set' }), 'is a set of objects'],
])('a CRD that the server would refuse is an error with the path (%#)', (odd, message) => {
  expect(() => define({ spec: z.object({ odd }) }).crd()).toThrow(`spec.odd ${message}`)
})

test('rules that only the operator can check are listed with their paths', () => {
  const spec = z.object({
    keys: z.record(z.string().regex(/^a/), z.string()),
    list: z.array(z.string().transform(Number)),
    mode: z.union([z.object({ a: z.string().default('x') }), z.object({ b: z.string() })]),
  })
  expect(define({ spec }).unchecked()).toEqual([
    'spec.keys: a rule for its keys',
    'spec.list.items: a transform',
    'spec.mode.a: a default on one branch of a union',
  ])
})

test.each([
  [{ columns: [{ field: 'spec.sise' }] }, 'names spec.sise, which the schema does not have'],
  [{ selectableFields: ['spec'] }, 'names spec, which must be a string'],
  [{ labels: { team: 'a b' } }, 'the label "team": "a b" is not valid'],
  [{ scale: { spec: 'spec.name', status: 'status.replicas' } }, 'must be of type integer'],
])('%j is refused with its path', (more, message) => {
  expect(() => define({ spec: z.object({ name: z.string() }), ...more }).crd()).toThrow(message)
})

test("someone else's kinds get no CRD, and the versions of one kind share one", () => {
  const [v1, v2] = ['v1', 'v2'].map((version) => define({ version }))
  const others = [
    define({ kind: 'Theirs', foreign: true }),
    foreignResource({ group: 'a.io', version: 'v1', kind: 'Typed' }),
  ]
  expect(crdsOf([v2, ...others, v1, v2])).toMatchObject([
    {
      spec: {
        versions: [
          { name: 'v2', storage: true },
          { name: 'v1', storage: false },
        ],
      },
    },
  ])
})
