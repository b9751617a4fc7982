import { toStandardJsonSchema } from '@valibot/to-json-schema'
import * as embedded from 'keelson/zod'
import { failureOf, installCrd, testCluster, uniqueName } from 'test-support'
import * as v from 'valibot'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { BUILT_IN_KINDS, defineResource, embeddedSchemaOf } from '../src/index.ts'

const NAMES = { version: 'v1', kind: 'App' }

test('keelson/kinds has every stable kind that the server has', async () => {
  const { admin } = await testCluster()
  const services = (await admin.resource('apiservices').list()).items
  const builtIn = services.filter(
    ({ metadata }) => metadata.labels?.['kube-aggregator.kubernetes.io/automanaged'] === 'onstart',
  )
  const groups = new Set([...builtIn.map(({ spec }) => spec.group ?? ''), 'apiregistration.k8s.io'])
  const served = (await admin.discovery.search({})).filter(
    ({ group, version }) => groups.has(group) && /^v\d+$/.test(version),
  )
  const describe = ({ group, version, kind, plural }, isNamespaced) =>
    [group, version, kind, plural, isNamespaced].join(' ')
  expect(served.length).toBeGreaterThan(50)
  expect(BUILT_IN_KINDS.map((kind) => describe(kind, kind.scope === 'Namespaced'))).toEqual(
    expect.arrayContaining(served.map((resource) => describe(resource, resource.namespaced))),
  )
})

async function installed(spec) {
  const { admin, namespace } = await testCluster()
  const App = defineResource({ ...NAMES, group: `${uniqueName()}.example.com`, spec })
  await installCrd(admin, App.crd())
  const send = (value) =>
    admin.resource(App).create({ metadata: { name: 'a', namespace }, spec: value }, { dryRun: true })
  return { App, send, refusalOf: async (value) => (await failureOf(send(value))).message }
}

test('the server keeps and validates each embedded type, and quantities reach handlers as strings', async () => {
  const members = Object.entries(embedded).map(([name, schema]) => [name, schema.optional()])
  const { App, send, refusalOf } = await installed(z.object(Object.fromEntries(members)))
  const container = {
    name: 'c',
    ports: [{ containerPort: 80, protocol: 'TCP' }],
    livenessProbe: { httpGet: { port: 'http' } },
  }
  const specWith = (cpu) => ({
    ResourceRequirements: { limits: { cpu, memory: '1.5Gi' } },
    Toleration: { key: 'gpu', operator: 'Exists', tolerationSeconds: 5 },
    EnvVar: { name: 'KEY', valueFrom: { secretKeyRef: { name: 's', key: 'k' } } },
    PodTemplateSpec: {
      metadata: { labels: { a: 'b' } },
      spec: { containers: [{ ...container, resources: { requests: { cpu } } }] },
    },
  })
  expect((await send(specWith(2))).spec).toEqual(specWith(2))
  expect([App.parseSpec(specWith(2)), App.unchecked()]).toEqual([{ spec: specWith('2') }, []])
  expect((await send({ Toleration: { key: 'gpu', typo: 1 } })).spec).toEqual({ Toleration: { key: 'gpu' } })
  expect(await refusalOf(specWith('two'))).toContain('spec.ResourceRequirements.limits.cpu')
  expect(await refusalOf({ Toleration: { tolerationSeconds: 'long' } })).toContain('spec.Toleration.tolerationSeconds')
  const selecting = (operator) => ({ LabelSelector: { matchExpressions: [{ key: 'a', operator, values: ['b'] }] } })
  expect((await send(selecting('In'))).spec).toEqual(selecting('In'))
  expect(await refusalOf(selecting('in'))).toContain('supported values: "In"')
  expect(await refusalOf({ EnvVar: { value: 'x' } })).toContain('spec.EnvVar.name: Required')
  expect(await refusalOf({ PodTemplateSpec: { spec: { containers: [{ name: 'c' }, { name: 'c' }] } } })).toContain(
    'Duplicate',
  )
})

test('another schema library embeds a type through its metadata', async () => {
  const toleration = v.pipe(
    v.custom((value) => typeof value === 'object'),
    v.metadata(embeddedSchemaOf('Toleration')),
  )
  const { send, refusalOf } = await installed(toStandardJsonSchema(v.object({ tolerations: v.array(toleration) })))
  expect((await send({ tolerations: [{ key: 'gpu' }] })).spec).toEqual({ tolerations: [{ key: 'gpu' }] })
  expect(await refusalOf({ tolerations: [{ key: 1 }] })).toContain('spec.tolerations[0].key')
})

test.each([
  [{ foreign: true }, "both 'ready' and 'foreign'"],
  [{ status: z.record(z.string(), z.string()) }, 'needs named members'],
])("'ready' is refused where the status cannot hold a summary", (more, message) => {
  expect(() =>
    defineResource({ ...NAMES, group: 'example.com', ready: true, spec: z.object({}), ...more }).crd(),
  ).toThrow(message)
})
