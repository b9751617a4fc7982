import { setInterval } from 'node:timers/promises'
import { context, SpanStatusCode } from '@opentelemetry/api'
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks'
import { InMemorySpanExporter, SimpleSpanProcessor, TracerProvider } from '@opentelemetry/sdk-trace'
import { createOperator } from 'keelson'
import { installCrd, recordingLogger, testCluster } from 'test-support'
import { expect, onTestFinished, test, vi } from 'vitest'
import { register as annotations } from '../src/annotations.ts'
import { install } from '../src/apply.ts'
import { register as daemon } from '../src/daemon.ts'
import { register as declare } from '../src/declare.ts'
import { register as event } from '../src/event.ts'
import { register as field } from '../src/field.ts'
import { register as filters } from '../src/filters.ts'
import { Account, register as grants } from '../src/grants.ts'
import { register as hierarchy } from '../src/hierarchy.ts'
import { register as index } from '../src/index.ts'
import { register as members } from '../src/members.ts'
import { register as mirror } from '../src/mirror.ts'
import { monitoredOperator } from '../src/monitoring.ts'
import { register as reconcile } from '../src/reconcile.ts'
import { register as resume } from '../src/resume.ts'
import { register as rotation, Token } from '../src/rotation.ts'
import { Site } from '../src/site.ts'
import { sitesOperator } from '../src/startup.ts'
import { register as stream } from '../src/stream.ts'
import { successor } from '../src/takeover.ts'
import { register as timer } from '../src/timer.ts'
import { register as tracing } from '../src/tracing.ts'

async function running(register, operator = createOperator({ name: 'sites.example.com' }), options = {}) {
  const { admin, plane, namespace } = await testCluster()
  const logger = recordingLogger()
  await installCrd(admin, Site.crd())
  register(operator)
  const start = () =>
    operator.start({ kubeconfig: plane.kubeconfig, namespaces: [namespace], logging: { logger }, ...options })
  onTestFinished(() => operator.stop())
  await start()
  const sites = admin.resource(Site)
  const create = (name, host, metadata) => sites.create({ metadata: { name, namespace, ...metadata }, spec: { host } })
  const statusOf = (site) => async () => (await sites.get(site)).status
  return { admin, namespace, logger, operator, start, sites, create, statusOf }
}

test('a field handler makes and moves the record, and the delete handler removes it', async () => {
  const dns = new Map()
  const { sites, create } = await running((operator) => field(operator, dns))
  const site = await create('shop', 'a.test')
  await expect.poll(() => [...dns]).toEqual([['a.test', 'shop']])
  await sites.patch(site, { spec: { host: 'b.test' } })
  await expect.poll(() => [...dns]).toEqual([['b.test', 'shop']])
  await sites.delete(site)
  await expect.poll(() => dns.size).toBe(0)
})

test('a record goes even if its annotation was removed during an outage, and its Service then deleted', async () => {
  const records = new Map()
  const dns = { set: async (uid, host) => void records.set(uid, host), delete: vi.fn() }
  dns.delete.mockRejectedValue(new Error('DNS is down.'))
  const { admin, namespace } = await running((operator) => annotations(operator, dns))
  const services = admin.resource('v1/services')
  const service = await services.create({
    metadata: { name: 'shop', namespace, annotations: { 'dns.example.com/host': 'a.test' } },
    spec: { clusterIP: 'None' },
  })
  await expect.poll(() => [...records.values()]).toEqual(['a.test'])
  await services.patch(service, { metadata: { annotations: { 'dns.example.com/host': null } } })
  await expect.poll(() => dns.delete).toHaveBeenCalled()
  await services.delete(service)
  dns.delete.mockImplementation(async (uid) => void records.delete(uid))
  await expect.poll(() => services.find(service)).toBeUndefined()
  expect(records.size).toBe(0)
})

test('a token outlasts a restart, and is replaced when its rotation is raised', async () => {
  await installCrd((await testCluster()).admin, Token.crd())
  const { admin, namespace, operator, start } = await running(rotation)
  const [tokens, secrets] = [admin.resource(Token), admin.resource('v1/secrets')]
  const stored = async () =>
    Object.fromEntries(
      (await secrets.list({ namespace })).items.map(({ metadata, data }) => [metadata.name, data.token]),
    )
  const token = await tokens.create({ metadata: { name: 'api', namespace }, spec: {} })
  await tokens.waitFor(token, ({ status }) => status?.secretName === 'api-0')
  const first = await stored()

  await operator.stop()
  await tokens.subresource('status').patch(token, { status: { secretName: null } })
  await start()
  await tokens.waitFor(token, ({ status }) => status?.secretName === 'api-0')
  expect(await stored()).toEqual(first)

  await tokens.patch(token, { spec: { rotation: 1 } })
  await expect.poll(async () => Object.keys(await stored())).toEqual(['api-1'])
  expect((await stored())['api-1']).not.toBe(first['api-0'])
})

test('a revert undoes an update that had failed halfway', async () => {
  const hosts = new Set()
  const add = async (_uid, host) => {
    if (host === 'bad') throw new Error('Refused.')
    hosts.add(host)
  }
  const certificate = { hosts: async () => [...hosts], add, remove: async (_uid, host) => void hosts.delete(host) }
  const { sites, create, logger } = await running((operator) => members(operator, certificate))
  const site = await create('shop', 'a.test')
  const edit = (...wanted) => sites.patch(site, { spec: { tls: { hosts: wanted } } })
  await edit('a')
  await expect.poll(() => [...hosts]).toEqual(['a'])
  await edit('b', 'bad')
  await expect.poll(() => logger.at('warn').join()).toContain('Refused.')
  expect([...hosts]).toEqual(['b'])
  await edit('a')
  await expect.poll(() => [...hosts]).toEqual(['a'])
})

test('an operator revokes what it has granted, also in a failed update, and nothing else', async () => {
  const groups = new Set(['by-hand'])
  const grant = async (_uid, group) => {
    if (group === 'bad') throw new Error('Refused.')
    groups.add(group)
  }
  const directory = { grant, revoke: async (_uid, group) => void groups.delete(group) }
  await installCrd((await testCluster()).admin, Account.crd())
  const { admin, namespace, logger } = await running((operator) => grants(operator, directory))
  const accounts = admin.resource(Account)
  const edit = (...wanted) => accounts.apply({ metadata: { name: 'a', namespace }, spec: { groups: wanted } })
  const account = await edit('readers')
  await expect.poll(() => [...groups]).toEqual(['by-hand', 'readers'])
  await edit('writers', 'bad')
  await expect.poll(() => logger.at('warn').join()).toContain('Refused.')
  expect([...groups]).toEqual(['by-hand', 'writers'])
  await edit('admins', 'bad')
  await expect.poll(() => [...groups]).toEqual(['by-hand', 'admins'])
  await edit('readers')
  await expect.poll(async () => (await accounts.get(account)).status.granted).toEqual(['readers'])
  expect([...groups]).toEqual(['by-hand', 'readers'])
})

test('a mirror goes with its label, and other ConfigMaps are not written to', async () => {
  const { admin, namespace } = await running(mirror)
  const maps = admin.resource('v1/configmaps')
  const plain = await maps.create({ metadata: { name: 'plain', namespace } })
  const map = await maps.create({ metadata: { name: 'a', namespace, labels: { mirror: 'true' } }, data: { k: 'v' } })
  const copy = () => maps.find('a-mirror', { namespace })
  await expect.poll(copy).toMatchObject({ data: { k: 'v' } })
  await maps.patch(map, { metadata: { labels: { mirror: null } } })
  await expect.poll(copy).toBeUndefined()
  expect(await maps.get(plain)).toEqual(plain)
})

test('a daemon opens its stream again when the spec changes', async () => {
  const visitorsOf = (host, signal) => setInterval(50, host.length, { signal })
  const { sites, create, statusOf } = await running((operator) => stream(operator, visitorsOf))
  const site = await create('shop', 'a.test')
  await expect.poll(statusOf(site)).toMatchObject({ visitors: 6 })
  await sites.patch(site, { spec: { host: 'long.test' } })
  await expect.poll(statusOf(site)).toMatchObject({ visitors: 9 })
})

test('a resume handler restores the routes after a restart', async () => {
  const routes = new Set()
  const { sites, create, operator, start } = await running((own) => resume(own, routes))
  const site = await sites.waitFor(await create('shop', 'a.test'), (body) => body.metadata.annotations)
  await operator.stop()
  routes.clear()
  await start()
  await expect.poll(() => [...routes]).toEqual(['shop'])
  await sites.delete(site)
  await expect.poll(() => routes.size).toBe(0)
})

test('filters pick the upgrade of a site that is not on trial', async () => {
  const { admin, namespace, sites, create } = await running(filters)
  const trial = await create('trial', 'a.test', { labels: { trial: '' } })
  const shop = await sites.waitFor(await create('shop', 'b.test'), (body) => body.metadata.annotations)
  for (const site of [trial, shop]) await sites.patch(site, { spec: { tier: 'paid' } })
  await expect
    .poll(async () => (await admin.resource('v1/events').list({ namespace })).items)
    .toMatchObject([{ reason: 'Upgraded', involvedObject: { name: 'shop' } }])
})

test('a timer reports whether the site is up', async () => {
  const { create, statusOf } = await running((operator) => timer(operator, async (host) => host === 'up.test'))
  await expect.poll(statusOf(await create('shop', 'up.test'))).toEqual({ isUp: true })
})

test('a daemon follows the host', async () => {
  const { sites, create, statusOf } = await running((operator) => daemon(operator, async (host) => host.length))
  const site = await create('shop', 'a.test')
  await expect.poll(statusOf(site)).toEqual({ visitors: 6 })
  await sites.patch(site, { spec: { host: 'longer.test' } })
  await expect.poll(statusOf(site)).toEqual({ visitors: 11 })
})

test('an event handler logs the life of a labelled ConfigMap', async () => {
  const { admin, namespace, logger } = await running(event)
  const maps = admin.resource('v1/configmaps')
  await maps.delete(await maps.create({ metadata: { name: 'keys', namespace, labels: { audited: '' } } }))
  await expect.poll(() => logger.lines.join().match(/[A-Z]+ keys/g)).toEqual(['ADDED keys', 'DELETED keys'])
})

test('an index finds the sites with the same host', async () => {
  const { create, statusOf } = await running(index)
  await expect.poll(statusOf(await create('first', 'a.test'))).toEqual({ clashesWith: [] })
  await expect.poll(statusOf(await create('second', 'a.test'))).toEqual({ clashesWith: ['first'] })
})

test('a pool is opened before the handlers and closed after them', async () => {
  const calls = []
  const pool = Object.fromEntries(['connect', 'query', 'end'].map((name) => [name, async () => void calls.push(name)]))
  const { create, operator } = await running(() => {}, sitesOperator(pool))
  await create('shop', 'a.test')
  await expect.poll(() => calls).toContain('query')
  await operator.stop()
  expect(calls).toEqual(['connect', 'query', 'end'])
})

test("an adopted ConfigMap has its owner's name, namespace and labels", async () => {
  const { admin, create } = await running(hierarchy)
  const site = await create('shop', 'a.test', { labels: { team: 'web' } })
  await expect
    .poll(() => admin.resource('v1/configmaps').find(site))
    .toMatchObject({
      data: { host: 'a.test' },
      metadata: { labels: { team: 'web' }, ownerReferences: [{ uid: site.metadata.uid, controller: true }] },
    })
})

test('a successor provisions only what Kopf had not', async () => {
  const provision = vi.fn()
  const { sites, create } = await running(() => {}, successor({ provision, isUp: async () => true }))
  const key = 'kopf.zalando.org/create_fn'
  const old = await create('old', 'old.test', { annotations: { [key]: '{"started":null,"retries":1,"success":true}' } })
  await sites.waitFor(old, (body) => !body.metadata.annotations[key])
  await create('new', 'new.test')
  await expect.poll(() => provision.mock.calls).toEqual([['new.test']])
})

test('a status and a generate handler each keep their own condition', async () => {
  const { admin, sites, create } = await running((operator) => declare(operator, async () => false))
  const site = await sites.waitFor(await create('shop', 'a.test'), 'Ready')
  expect(site.status).toMatchObject({
    isUp: false,
    conditions: [{ type: 'Reachable', status: 'False' }, { type: 'Ready' }],
  })
  expect((await admin.resource('v1/configmaps').get(site)).data).toEqual({ host: 'a.test' })
})

test('a reconcile handler uploads the certificate when it comes', async () => {
  const upload = vi.fn()
  const { admin, namespace, create } = await running((operator) => reconcile(operator, upload))
  await create('shop', 'a.test')
  await expect.poll(() => upload.mock.calls).toEqual([['a.test', undefined]])
  await admin.resource('v1/secrets').create({ metadata: { name: 'shop-tls', namespace }, data: { crt: 'YQ==' } })
  await expect.poll(() => upload.mock.calls.slice(1)).toEqual([['a.test', { crt: 'YQ==' }]])
})

test('an apply set installs and prunes with no operator', async () => {
  const { admin, namespace } = await testCluster()
  const map = (name) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } })
  expect(await install(admin, namespace, [map('a')])).toEqual(['created ConfigMap a'])
  expect(await install(admin, namespace, [map('b')])).toEqual(['created ConfigMap b', 'pruned ConfigMap a'])
})

test("each attempt is a span, and the handler's own spans are its children", async () => {
  const exporter = new InMemorySpanExporter()
  const tracer = new TracerProvider({ spanProcessors: [new SimpleSpanProcessor({ exporter })] }).getTracer('sites')
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable())
  onTestFinished(() => context.disable())
  const { create } = await running((operator) => {
    tracing(operator, tracer)
    operator.on.create(Site, { id: 'open', backoff: '10ms' }, async ({ retry, step }) => {
      if (retry === 0) throw new Error('not yet')
      await step('query', () => tracer.startSpan('query').end())
    })
  })
  await create('shop', 'a.test')
  await expect.poll(() => exporter.getFinishedSpans()).toHaveLength(3)
  const [failed, query, retried] = exporter.getFinishedSpans()
  expect(failed).toMatchObject({
    name: 'create open',
    status: { code: SpanStatusCode.ERROR },
    attributes: { 'k8s.object.name': 'shop' },
  })
  expect([query.parentSpanContext.spanId, retried.attributes.retry]).toEqual([retried.spanContext().spanId, 1])
})

test("the user's own metric and probe are served", async () => {
  const { create, operator } = await running(() => {}, monitoredOperator({ idleCount: 2 }), {
    monitoring: { port: 0, address: '127.0.0.1' },
  })
  const get = async (path) => (await fetch(`http://127.0.0.1:${operator.health().ports.monitoring}${path}`)).text()
  await create('shop', 'a.test')
  await expect.poll(() => get('/metrics')).toContain('sites_opened_total 1')
  expect(await get('/healthz')).toBe('{"pool":{"idle":2}}\n')
})
