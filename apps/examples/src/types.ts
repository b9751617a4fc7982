// The type checker is this file's test: each value has exactly the stated type, and each marked line must not compile.

import { ABSENT, createOperator, type DeepReadonly, defineResource, foreignResource } from 'keelson'
import { Deployment, Pod, Secret } from 'keelson/kinds'
import { z } from 'zod'
import { Volume, VolumeV1 } from './conversion.ts'
import { hasType } from './has-type.ts'

const Site = defineResource({
  group: 'example.com',
  version: 'v1',
  kind: 'Site',
  spec: z.object({
    replicas: z.number(),
    tier: z.enum(['free', 'paid']).default('free'),
    tls: z.object({ hosts: z.array(z.string()) }).optional(),
  }),
  status: z.object({ url: z.string() }),
})

const { on, index } = createOperator({ name: 'sites.example.com', memo: { visits: 0 } })

on.create(Site, 'types', async ({ spec, body, status, step, patch }) => {
  hasType<'free' | 'paid'>()(spec.tier)
  hasType<'free' | 'paid' | undefined>()(body.spec.tier)
  hasType<string | undefined>()(status.url)
  hasType<{ at: string }>()(await step('time', () => ({ at: new Date() })))
  patch.merge({ status: { url: null }, spec: { tls: spec.tls } })
  // @ts-expect-error The status has no such member.
  patch.merge({ status: { uri: 'x' } })
  // @ts-expect-error Bodies are read-only.
  body.spec.replicas = 2
})

on.update(Site, { id: 'required', field: 'spec.replicas' }, ({ before }) => hasType<number>()(before))
on.update(Site, { id: 'optional', field: 'spec.tls.hosts' }, ({ after }) =>
  hasType<DeepReadonly<string[]> | undefined>()(after),
)
on.update(Site, { id: 'label', field: ['metadata', 'labels', 'a.b/c'] }, ({ after }) =>
  hasType<string | undefined>()(after),
)
on.update(Site, 'whole', ({ before }) => hasType<number>()(before.spec.replicas))
on.update('v1/configmaps', { id: 'untyped', field: 'data.anything' }, ({ after }) => hasType<unknown>()(after))
// @ts-expect-error The spec has no such field.
on.update(Site, { id: 'wrong', field: 'spec.replica' }, () => {})

on.field(Site, { id: 'field', field: 'spec.replicas' }, ({ before, after, memo }) => {
  hasType<number | undefined>()(before)
  hasType<number>()(after)
  hasType<number>()(memo.visits)
})
on.update(Site, { id: 'status', field: 'status.url' }, ({ after }) => hasType<string | undefined>()(after))
on.create(Site, { id: 'narrowed', field: 'spec.replicas', value: (count) => count > 1 }, ({ after }) =>
  hasType<number>()(after),
)
on.delete(Site, { id: 'narrowed', field: 'spec.replicas' }, ({ before }) => hasType<number>()(before))
on.resume(Site, { id: 'resume', when: ({ spec }) => spec.tier === 'paid' }, ({ after }) =>
  hasType<number>()(after.spec.replicas),
)
on.update(Site, { id: 'grown', field: 'spec.replicas', to: (after, { before }) => after > before }, () => {})
on.update(Site, { id: 'when', field: 'spec.replicas', when: ({ before, after }) => after > before }, () => {})
on.update(
  Site,
  { id: 'secured', field: 'spec.tls', from: ABSENT, labels: { a: (value) => value?.startsWith('x') } },
  () => {},
)
on.update(
  'v1/configmaps',
  { id: 'any', field: 'data.a', from: 'x', to: (value) => hasType<unknown>()(value) },
  () => {},
)
on.timer(Site, { id: 'timer', concurrency: { key: ({ spec }) => spec.tier, limit: 1 } }, async ({ step }) => {
  hasType<number>()(await step({ id: 'sure', retries: 3 }, ({ step: inner }) => inner('count', () => 1 + 1)))
  hasType<number | undefined>()(await step({ id: 'maybe', errors: 'ignored' }, () => 1 + 1))
})
on.daemon(Site, { id: 'daemon', initialDelay: ({ spec }) => spec.replicas }, ({ status }) =>
  hasType<string | undefined>()(status.url),
)
on.event(
  ({ group }) => group === 'apps',
  'event',
  ({ type }) => hasType<'ADDED' | 'MODIFIED' | 'DELETED'>()(type),
)

const byTier = index(Site, 'by-tier', ({ spec }) => (spec.tls ? { [spec.tier]: spec.replicas } : {}))
hasType<readonly number[]>()(byTier.get('paid'))
const byPair = index(Site, 'by-pair', async ({ name, spec }) => new Map([[[spec.tier, spec.replicas] as const, name]]))
hasType<readonly string[]>()(byPair.get(['free', 1]))
// @ts-expect-error That is not one of its keys.
byPair.get('free')

// @ts-expect-error The field holds a number.
on.update(Site, { id: 'mistyped', field: 'spec.replicas', to: 'two' }, () => {})
// @ts-expect-error The spec has no such field.
on.field(Site, { id: 'wrong', field: 'spec.tls.host' }, () => {})
// @ts-expect-error The spec has no such field.
on.timer(Site, { id: 'wrong', field: 'spec.replica' }, () => {})
// @ts-expect-error Only update and field handlers have an old side.
on.create(Site, { id: 'old', field: 'spec.replicas', from: 1 }, () => {})
// @ts-expect-error A timer is called for no change.
on.timer(Site, 'no-diff', ({ diff }) => diff)

on.status(Site, { id: 'wrapped', condition: 'Ready' }, ({ status }) => ({
  status: { url: null },
  ready: status.conditions?.length === 0,
}))
on.status(Site, 'bare', async () => ({ url: 'x', conditions: [{ type: 'Up', status: true, reason: 'Pinged' }] }))
on.generate(
  Site,
  {
    id: 'related',
    watches: [
      { resource: Site, map: ({ spec }) => String(hasType<number>()(spec.replicas)) },
      { resource: 'v1/secrets', references: ({ spec }) => spec.tls?.hosts },
    ],
  },
  ({ cache }) =>
    hasType<number | undefined>()(cache.get(Site, 'other')?.spec.replicas) ? { children: [] } : undefined,
)
// @ts-expect-error The status holds a string there.
on.status(Site, 'mistyped', () => ({ status: { url: 1 } }))
// @ts-expect-error A child needs a name.
on.generate(Site, 'nameless', () => ({ children: [Secret.manifest({ metadata: {} })] }))

on.validate(Site, { id: 'both', field: 'spec.replicas', operations: ['UPDATE'] }, ({ before, after, operation }) => [
  hasType<number>()(before),
  hasType<number>()(after),
  hasType<'UPDATE'>()(operation),
])
on.validate(Site, 'usual', ({ before, after }) => [
  hasType<number | undefined>()(before?.spec.replicas),
  hasType<number>()(after.spec.replicas),
])
// @ts-expect-error A validator cannot edit.
on.validate(Site, 'edit', ({ patch }) => patch)
on.mutate(Site, { id: 'late', operations: ['DELETE'] }, () => {})
on.convert(Volume, [
  {
    resource: VolumeV1,
    // @ts-expect-error That is the old version's spec.
    toHub: ({ spec }) => ({ spec }),
    fromHub: ({ spec }) => ({ spec: { sizeGb: hasType<number>()(spec.disk.gb) ? 1 : 0 } }),
  },
])

const Certificate = foreignResource<{ spec: { secretName: string }; status?: { notAfter?: string } }>({
  group: 'cert-manager.io',
  version: 'v1',
  kind: 'Certificate',
})
on.create(Certificate, 'foreign', ({ spec, status }) => [
  hasType<string>()(spec.secretName),
  hasType<string | undefined>()(status.notAfter),
])
on.update(Deployment, { id: 'scaled', field: 'spec.replicas' }, ({ after }) => hasType<number | undefined>()(after))
on.event(Pod, 'wire', ({ status }) => hasType<string | undefined>()(status.startTime))
on.create(Secret, 'plain', ({ body, client }) => [
  hasType<string | undefined>()(body.data?.key),
  client.resource(Secret).replace(body),
])
// @ts-expect-error A Pod has no replicas.
on.update(Pod, { id: 'wrong', field: 'spec.replicas' }, () => {})

const Port = z.object({ name: z.string() })
z.array(Port).meta({ 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['name'] })
z.string().meta({ 'x-kubernetes-validations': [{ rule: 'self == oldSelf', message: 'cannot change' }] })

interface Settings {
  apiVersion: 'v1'
  kind: 'ConfigMap'
  metadata: { name: string }
}
declare const settings: Settings
on.generate(Site, 'of-an-interface', () => ({ children: [settings] }))

on.create(Site, 'not-json', async ({ step }) => hasType<never>()(await step('map', () => new Map<string, number>())))

const Bare = defineResource({ group: 'example.com', version: 'v1', kind: 'Bare', ready: true, spec: z.object({}) })
on.create(Bare, 'conditions', ({ status }) => hasType<string | undefined>()(status.conditions?.[0]?.type))
