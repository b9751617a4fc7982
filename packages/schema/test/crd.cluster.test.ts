import { installCrd, testCluster, uniqueName } from 'test-support'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { defineResource } from '../src/index.ts'

test('the server accepts the CRD, and then defaults, keeps, prunes and refuses as the schema says', async () => {
  const { admin, namespace } = await testCluster()
  const spec = z.strictObject({
    size: z.number().int().positive(),
    tier: z.enum(['small', 'large']).default('small'),
    note: z.string().startsWith('a').endsWith('z').nullable().optional(),
    mode: z.union([z.literal('a'), z.literal('b')]).optional(),
    port: z.union([z.number().int(), z.string()]).optional(),
    limits: z.record(z.string(), z.number()).optional(),
    hosts: z.array(z.object({ name: z.string().max(5), since: z.iso.datetime().optional() })).optional(),
    loose: z.looseObject({ known: z.boolean() }).optional(),
    anything: z.unknown().optional(),
  })
  const status = z.object({ host: z.string(), ready: z.boolean() })
  const Sample = defineResource({ group: `${uniqueName()}.example.com`, version: 'v1', kind: 'Sample', spec, status })
  await installCrd(admin, Sample.crd())
  const samples = admin.resource(Sample)
  const manifest = (more) => ({ metadata: { name: 's', namespace }, spec: { size: 1, ...more } })

  const given = {
    note: null,
    mode: 'a',
    port: 'http',
    limits: { a: 1.5 },
    hosts: [{ name: 'h' }],
    loose: { known: true, x: 1 },
    anything: [{ y: 1 }],
  }
  const stored = await samples.create(manifest({ ...given, unknown: 1 }))
  expect(stored.spec).toEqual({ ...given, size: 1, tier: 'small' })
  expect((await samples.subresource('status').patch(stored, { status: { host: 'h' } })).status).toEqual({ host: 'h' })

  const wrong = [
    { size: 0 },
    { size: undefined },
    { tier: 'x' },
    { note: 'ab' },
    { mode: 'c' },
    { port: true },
    { limits: { a: 'x' } },
    { hosts: [{ name: 'too long' }] },
  ]
  const accepted = await Promise.all(wrong.map(async (more) => (await samples.validate(manifest(more))).valid))
  expect(wrong.filter((_, index) => accepted[index])).toEqual([])
})
