import { toStandardJsonSchema } from '@valibot/to-json-schema'
import { failureOf, installCrd, recordingLogger, testClient, testCluster, uniqueName } from 'test-support'
import * as v from 'valibot'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { BUILT_IN_KINDS, defineResource } from '../src/index.ts'

const LIST_MAP = { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['name'] }
const FIXED = { 'x-kubernetes-validations': [{ rule: 'self == oldSelf', message: 'is fixed' }] }
const Name = z.string().max(5).meta({ id: 'Name' })
const integer = v.pipe(v.number(), v.integer())

const SPECS = {
  zod: z.object({
    size: z.number().int().positive().default(1),
    tier: z.enum(['a', 'b']).nullable().optional(),
    port: z.union([z.number().int(), z.string()]).optional(),
    limits: z.partialRecord(z.enum(['cpu', 'memory']), z.number()).optional(),
    tags: z.record(z.string(), z.string()).optional(),
    hosts: z
      .array(z.object({ name: Name }))
      .meta(LIST_MAP)
      .optional(),
    zone: Name.meta(FIXED).optional(),
    source: z
      .discriminatedUnion('type', [
        z.object({ type: z.literal('git'), url: z.string().min(3) }),
        z.object({ type: z.literal('disk'), gb: z.number() }),
      ])
      .optional(),
    either: z.union([z.string(), z.boolean()]).optional(),
    even: z
      .number()
      .refine((value) => value % 2 === 0)
      .optional(),
  }),
  valibot: toStandardJsonSchema(
    v.object({
      size: v.optional(v.pipe(integer, v.gtValue(0)), 1),
      tier: v.nullish(v.picklist(['a', 'b'])),
      port: v.optional(v.union([integer, v.string()])),
      limits: v.optional(v.partial(v.object({ cpu: v.number(), memory: v.number() }))),
      tags: v.optional(v.record(v.string(), v.string())),
      hosts: v.optional(v.pipe(v.array(v.object({ name: v.pipe(v.string(), v.maxLength(5)) })), v.metadata(LIST_MAP))),
      zone: v.optional(v.pipe(v.string(), v.maxLength(5), v.metadata(FIXED))),
      source: v.optional(
        v.variant('type', [
          v.object({ type: v.literal('git'), url: v.pipe(v.string(), v.minLength(3)) }),
          v.object({ type: v.literal('disk'), gb: v.number() }),
        ]),
      ),
      either: v.optional(v.union([v.string(), v.boolean()])),
      even: v.optional(
        v.pipe(
          v.number(),
          v.check((value) => value % 2 === 0),
        ),
      ),
    }),
  ),
}

async function installed(definition) {
  const { admin, namespace } = await testCluster()
  const Sample = defineResource({ group: `${uniqueName()}.example.com`, version: 'v1', kind: 'Sample', ...definition })
  await installCrd(admin, Sample.crd())
  return { admin, Sample, samples: admin.resource(Sample), metadata: { name: 's', namespace } }
}

test.each(Object.keys(SPECS))(
  'with %s, the server and the schema agree, but for what is listed as unchecked',
  async (library) => {
    const { Sample, samples, metadata } = await installed({ spec: SPECS[library] })
    const right = [
      { tier: null },
      { port: 80 },
      { port: 'http' },
      { limits: { cpu: 1 } },
      { tags: { a: 'b' } },
      { source: { type: 'git', url: 'a.b' } },
      { source: { type: 'disk', gb: 1 } },
      { either: true },
    ]
    const wrong = [
      { size: 0 },
      { tier: 'c' },
      { port: true },
      { limits: { cpu: 'a' } },
      { hosts: [{ name: 'too long' }] },
      { source: { type: 'git' } },
      { source: { type: 'git', url: 'a' } },
      { source: { type: 'disk', url: 'a.b' } },
      { source: { type: 'other', gb: 1 } },
    ]
    const verdictsOn = async (spec) => [
      spec,
      (await samples.validate({ metadata, spec })).valid,
      !(await Sample.parseSpec(spec)).problem,
    ]
    for (const spec of right)
      expect((await samples.create({ metadata, spec }, { dryRun: true })).spec).toEqual({ ...spec, size: 1 })
    for (const spec of right) expect(await verdictsOn(spec)).toEqual([spec, true, true])
    for (const spec of wrong) expect(await verdictsOn(spec)).toEqual([spec, false, false])
    for (const spec of [{ either: 1 }, { even: 1 }]) expect(await verdictsOn(spec)).toEqual([spec, true, false])
    // valibot counts the length of a text in other units than the server does.
    const listed = Sample.unchecked().filter((line) => library === 'zod' || !line.includes('U+FFFF'))
    expect(listed.map((line) => line.split(':')[0])).toEqual(['spec.either', 'spec.even'])

    expect(
      (await samples.validate({ metadata, spec: { hosts: [{ name: 'a' }, { name: 'a' }] } })).errors.join(),
    ).toContain('Duplicate')
    await samples.create({ metadata, spec: { zone: 'a' } })
    expect((await failureOf(samples.patch({ metadata }, { spec: { zone: 'b' } }))).message).toContain('is fixed')
  },
)

const tagged = (t, more) => z.object({ t: z.literal(t), ...more })
const OF_VALIBOT = (odd) => toStandardJsonSchema(v.object({ odd }))
const OF_ZOD = (odd) => z.object({ odd })

test('what a schema allows is stored whole, and what it forbids is refused or listed', async () => {
  const cases = [
    [OF_VALIBOT(v.looseObject({ a: v.string() })), { a: '', b: 1 }, { a: 1 }],
    [OF_VALIBOT(v.pipe(v.string(), v.isoDateTime())), '2020-01-01T00:00', 'soon'],
    [OF_ZOD(z.looseRecord(z.string().regex(/^a/), z.number())), { a: 1, b: '' }, { a: '' }],
    [OF_ZOD(z.literal(['a', null])), null, 'b'],
    [OF_ZOD(z.any()), null, undefined],
    [
      OF_ZOD(z.union([z.looseObject({ t: z.literal('a') }), tagged('b', { o: z.object({ k: z.string() }) })])),
      { t: 'a', o: { z: 1 } },
      { t: 'c' },
    ],
    [
      OF_ZOD(z.union([z.discriminatedUnion('t', [tagged('a', { x: z.string() }), tagged('b')]), tagged('c')])),
      { t: 'b' },
      { t: 'a' },
    ],
    [OF_ZOD(z.xor([z.object({ a: z.string() }), z.object({ b: z.string() })])), { a: '' }, { a: '', b: '' }],
    [OF_ZOD(z.string().trim().min(1)), 'a', ' '],
    [OF_ZOD(z.jwt().optional()), undefined, 'a'],
    [
      OF_ZOD(
        z
          .string()
          .meta({ 'x-kubernetes-validations': [{ rule: "self != 'a'" }] })
          .optional()
          .meta(FIXED),
      ),
      'b',
      'a',
    ],
    [OF_ZOD(z.string().default(() => uniqueName())), undefined, 1],
  ]
  await Promise.all(
    cases.map(async ([spec, right, wrong], index) => {
      const { Sample, samples, metadata } = await installed({ spec })
      const stored = await samples.create({ metadata, spec: { odd: right } }, { dryRun: true })
      const isLetIn = (await samples.validate({ metadata, spec: { odd: wrong } })).valid
      expect([index, stored.spec.odd, isLetIn && Sample.unchecked().length === 0]).toEqual([index, right, false])
    }),
  )
})

test('columns, short names, categories, scale, rules and deprecation work as kubectl would use them', async () => {
  const { admin, Sample, samples, metadata } = await installed({
    spec: z.object({ replicas: z.number().int() }),
    status: z.object({ replicas: z.number().int(), selector: z.string() }),
    shortNames: ['smp'],
    categories: ['samples-all'],
    columns: [
      { field: 'spec.replicas', name: 'Wanted' },
      { condition: 'Ready', wide: true },
    ],
    scale: { spec: 'spec.replicas', status: 'status.replicas', selector: 'status.selector' },
    rules: [{ rule: "self.metadata.name != 'bad'", message: 'a bad name' }],
    deprecated: 'Use v2.',
  })
  const { group } = Sample
  const logger = recordingLogger()
  await (
    await testClient({ logger })
  )
    .resource({ group, shortName: 'smp', category: 'samples-all' })
    .create({ metadata, spec: { replicas: 1 } })
  expect(logger.at('warn').join()).toContain('Use v2.')
  await samples
    .subresource('status')
    .patch({ metadata }, { status: { replicas: 1, selector: 'a=b', conditions: [{ type: 'Ready', status: 'True' }] } })
  expect(await samples.subresource('scale').patch({ metadata }, { spec: { replicas: 3 } })).toMatchObject({
    status: { replicas: 1, selector: 'a=b' },
  })
  const { body } = await admin.request({
    path: `/apis/${group}/v1/samples`,
    headers: { accept: 'application/json;as=Table;v=v1;g=meta.k8s.io' },
  })
  expect(body.columnDefinitions.map(({ name, priority }) => `${name} ${priority}`)).toEqual([
    'Name 0',
    'Wanted 0',
    'Ready 1',
    'Age 0',
  ])
  expect(body.rows[0].cells.slice(0, 3)).toEqual(['s', 3, 'True'])
  expect(
    (await samples.validate({ metadata: { ...metadata, name: 'bad' }, spec: { replicas: 1 } })).errors.join(),
  ).toContain('a bad name')
})

test('each built-in kind has the plural and the scope that the server gives it', async () => {
  const { admin } = await testCluster()
  for (const resource of BUILT_IN_KINDS)
    expect(await admin.discovery.find(resource)).toMatchObject({
      plural: resource.plural,
      namespaced: resource.scope === 'Namespaced',
    })
})

test('selectable fields, labels and annotations reach the server, and a column shows a time in the future', async () => {
  const { admin, Sample, samples, metadata } = await installed({
    spec: z.object({ tier: z.enum(['a', 'b']), due: z.iso.datetime() }),
    selectableFields: ['spec.tier'],
    columns: [{ field: 'spec.due' }],
    labels: { team: 'data' },
    annotations: { 'helm.sh/resource-policy': 'keep' },
  })
  const due = '2999-01-01T00:00:00Z'
  for (const tier of ['a', 'b']) await samples.create({ metadata: { ...metadata, name: tier }, spec: { tier, due } })
  expect((await samples.list({ fieldSelector: 'spec.tier=b' })).items.map(({ spec }) => spec.tier)).toEqual(['b'])
  expect((await admin.resource('customresourcedefinitions').get(Sample.crd())).metadata).toMatchObject({
    labels: { team: 'data' },
    annotations: { 'helm.sh/resource-policy': 'keep' },
  })
  const headers = { accept: 'application/json;as=Table;v=v1;g=meta.k8s.io' }
  expect((await admin.request({ path: `/apis/${Sample.group}/v1/samples`, headers })).body.rows[0].cells[1]).toBe(due)
})

test('a format that a CEL rule needs stays in the CRD', async () => {
  const { samples, metadata } = await installed({
    spec: z.object({ from: z.iso.datetime(), to: z.iso.datetime() }),
    rules: [{ rule: "self.spec.to - self.spec.from < duration('24h')", message: 'too long' }],
  })
  const spec = { from: '2026-01-01T00:00:00Z', to: '2026-01-03T00:00:00Z' }
  expect((await samples.validate({ metadata, spec })).errors.join()).toContain('too long')
})
