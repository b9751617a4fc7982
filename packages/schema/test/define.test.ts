import { expect, test } from 'vitest'
import { z } from 'zod'
import { defineResource } from '../src/index.ts'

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
  ['a union of objects', z.union([z.object({ a: z.string() }), z.object({ b: z.string() })])],
  ['a tuple', z.tuple([z.string(), z.number()])],
  ['a pattern that Go cannot run', z.string().regex(/^(?!a)/)],
])('%s is reported with its path, not dropped from the CRD', (_, odd) => {
  expect(() => define({ spec: z.object({ inner: z.object({ odd }) }) }).crd()).toThrow(
    /CRD of Thing: spec.inner.odd.* cannot express/,
  )
})
