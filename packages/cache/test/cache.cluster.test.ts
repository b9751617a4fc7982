import { fileURLToPath } from 'node:url'
import { startControlPlane } from '@keelson/control-plane'
import {
  crdFor,
  failureOf,
  installCrd,
  recordingLogger,
  runToEnd,
  testAccount,
  testClient,
  testCluster,
  testProxy,
  uniqueName,
  WIDGETS,
} from 'test-support'
import { expect, onTestFinished, test } from 'vitest'
import { createCache } from '../src/index.ts'

const namesOf = (objects) => objects.map(({ metadata }) => metadata.name)

async function setup() {
  const cluster = await testCluster()
  const proxy = await testProxy()
  const logger = recordingLogger()
  async function open({ kubeconfig = proxy.kubeconfig, namespaces = [cluster.namespace] } = {}) {
    const client = await testClient({ kubeconfig })
    const cache = createCache(client, { namespaces, logger, watching: { maxBackoff: '100ms' } })
    onTestFinished(() => cache.close())
    return { client, cache }
  }
  return {
    ...cluster,
    proxy,
    logger,
    open,
    openWatches: () => proxy.count((request) => request.kind === 'watch' && request.open),
  }
}

test("the client's own writes show at once, in reads and indexes, while the watch is stalled", async () => {
  const { open, proxy, namespace, create } = await setup()
  await create('doomed')
  await create('held', {}, { finalizers: ['example.com/ours'] })
  const { client, cache } = await open()
  const widgets = cache.watch(WIDGETS)
  widgets.addIndex('colour', ({ spec }) => spec.colour)
  await widgets.started()
  const stall = proxy.stallOpen('watch')

  const api = client.resource(WIDGETS)
  const made = await api.create({ metadata: { name: 'w', namespace }, spec: { colour: 'red' } })
  const patched = await api.patch(made, { spec: { colour: 'blue' } })
  await api.patch(made, { spec: { colour: 'green' } }, { dryRun: true })
  await api.delete('doomed', { namespace })
  await api.patch(await api.delete('held', { namespace }), { metadata: { finalizers: null } })
  patched.spec.colour = 'the writer keeps its own copy'
  expect(widgets.list()).toMatchObject([{ spec: { colour: 'blue' } }])
  expect(['red', 'blue'].map((key) => namesOf(widgets.byIndex('colour', key)))).toEqual([[], ['w']])

  const changes = []
  widgets.subscribe(({ after }) => changes.push(after?.metadata.name))
  stall.remove()
  await create('last')
  await expect.poll(() => changes).toEqual(['w', 'last'])
})

test('collections of the same objects share a watch, which ends with the last of them', async () => {
  const { open, openWatches, create } = await setup()
  await create('w')
  const { cache } = await open()
  const first = cache.watch(WIDGETS)
  await first.started()
  const second = cache.watch('wdg')
  await second.synced()
  expect([namesOf(second.list()), openWatches()]).toEqual([['w'], 1])
  first.close()
  await create('x')
  await expect.poll(() => second.list()).toHaveLength(2)
  second.close()
  await expect.poll(openWatches).toBe(0)
})

test('objects are frozen and lose their managedFields, unless those or only the metadata are asked for', async () => {
  const { open, create, edit, namespace } = await setup()
  await create('w', { size: 1 })
  const { cache } = await open()
  const transform = ({ spec, ...rest }) => ({ ...rest, size: spec.size })
  const all = [{}, { managedFields: true }, { metadataOnly: true }, { transform }].map((options) =>
    cache.watch(WIDGETS, options),
  )
  await Promise.all(all.map((collection) => collection.started()))
  await edit('w', { size: 2 })
  const bodies = () => all.map((collection) => collection.get('w', { namespace }))
  await expect.poll(() => bodies().map(({ metadata }) => metadata.generation)).toEqual([2, 2, 2, 2])
  expect(
    bodies().map(({ kind, metadata, spec, size }) => [kind, 'managedFields' in metadata, spec?.size, size]),
  ).toEqual([
    ['Widget', false, 2, undefined],
    ['Widget', true, 2, undefined],
    ['Widget', false, undefined, undefined],
    ['Widget', false, undefined, 2],
  ])
  expect(() => (bodies()[0].spec.size = 3)).toThrow(TypeError)
})

test('a selector is applied by the server, and an object that leaves it leaves the cache', async () => {
  const { open, proxy, create, edit, namespace } = await setup()
  await create('in', {}, { labels: { tier: 'a' } })
  const { client, cache } = await open()
  const widgets = cache.watch(WIDGETS, { labelSelector: { tier: 'a' } })
  await widgets.started()
  await client.resource(WIDGETS).create({ metadata: { name: 'out', namespace } })
  expect(namesOf(widgets.list())).toEqual(['in'])
  expect(proxy.count(({ query }) => query.get('labelSelector') === 'tier=a')).toBe(2)
  await edit('in', {}, { labels: null })
  await expect.poll(() => widgets.list()).toEqual([])
})

test('a transform, index or subscriber that throws on one object stops nothing', async () => {
  const { open, create, logger, proxy } = await setup()
  const fragile = (body) => (body.spec.inner.value, body)
  const widgets = (await open()).cache.watch(WIDGETS, { transform: fragile })
  widgets.addIndex('value', (body) => fragile(body).spec.inner.value)
  widgets.subscribe(async ({ after }) => fragile(after))
  await widgets.started()
  await create('bad')
  await create('good', { inner: { value: 'v' } })
  await expect.poll(() => namesOf(widgets.byIndex('value', 'v'))).toEqual(['good'])
  expect([widgets.list().length, logger.at('error').length, proxy.count('watch')]).toEqual([2, 3, 1])
})

test('namespaces that match a pattern are followed as they come and go', async () => {
  const { open, admin, create, addNamespace, plane, openWatches } = await setup()
  const prefix = uniqueName()
  const fill = async (suffix) => create(suffix, {}, { namespace: await addNamespace(`${prefix}-${suffix}`) })
  await fill('old')
  const widgets = (await open({ namespaces: [`${prefix}-*,!*-test`] })).cache.watch(WIDGETS)
  await widgets.synced()
  expect(namesOf(widgets.list())).toEqual(['old'])
  await fill('test')
  await fill('new')
  await expect.poll(() => namesOf(widgets.list())).toEqual(['old', 'new'])

  const namespaces = admin.resource('namespaces')
  const dying = await namespaces.delete(`${prefix}-old`)
  if (!plane.hasControllerManager) await namespaces.subresource('finalize').replace({ ...dying, spec: {} })
  await expect.poll(() => widgets.health().map(({ namespace }) => namespace)).toEqual([`${prefix}-new`, undefined])
  expect(namesOf(widgets.list())).toEqual(['new'])
  await expect.poll(openWatches).toBe(2)
})

test('a forbidden namespace degrades only itself, recovers, and losing it again is no deletion', async () => {
  const cluster = await setup()
  const { open, proxy, create, addNamespace, namespace } = cluster
  const other = await addNamespace()
  const account = await testAccount(cluster, proxy.server)
  await account.grant(['list', 'watch'])
  await create('theirs', {}, { namespace: other })
  const { cache } = await open({ kubeconfig: account.kubeconfig, namespaces: [namespace, other] })
  const widgets = cache.watch(WIDGETS)
  const states = () => cache.health().map(({ state }) => state)
  await widgets.started()
  expect(states()).toEqual(['watching', 'failing'])
  expect(cache.health()[1].error).toContain(`a Role in namespace '${other}'`)

  await account.grant(['list', 'watch'], other)
  await widgets.synced()
  await expect.poll(states).toEqual(['watching', 'watching'])
  await account.grant([], other)
  proxy.cutOpen('watch')
  await expect.poll(states).toEqual(['watching', 'failing'])
  await create('ours')
  await expect.poll(() => namesOf(widgets.list())).toEqual(['ours', 'theirs'])
})

test('retiring the watched version of a CRD is a failure that names the new one, and no deletion', async () => {
  const { open, admin, namespace } = await setup()
  const names = { group: `${uniqueName()}.example.com`, kind: 'Mover', plural: 'movers' }
  const crd = crdFor({ ...names, versions: ['v1', 'v2'] })
  await installCrd(admin, crd)
  await admin.resource(`${names.group}/v1/movers`).create({ metadata: { name: 'm', namespace } })
  const movers = (await open()).cache.watch(`${names.group}/v1/movers`)
  await movers.started()
  await admin.resource('crd').patch(crd, [{ op: 'replace', path: '/spec/versions/0/served', value: false }])
  await expect.poll(() => movers.health()[0].error).toContain(`serves the kind as ${names.group}/v2`)
  expect(namesOf(movers.list())).toEqual(['m'])
})

test('a cache closes with its client, rather than look healthy or keep anyone waiting', async () => {
  const { client, cache } = await (await setup()).open()
  expect(() => cache.watch(WIDGETS, { labelSelector: { a: 'b c' } })).toThrow('not a valid label')
  await cache.watch(WIDGETS).started()
  const waiting = failureOf(cache.watch('absent.example.com/v1/things').synced())
  await client.close()
  expect([(await waiting).message, cache.health()]).toEqual(['The collection is closed.', []])
  expect(() => cache.watch(WIDGETS)).toThrow('The cache is closed')
})

// KEELSON_SECRETS=10000 runs it at full size, under a 256 MiB heap.
test('among more Secrets than the heap could hold, a filtered watch, a metadata watch and a get all fit', async () => {
  const count = Number(process.env.KEELSON_SECRETS ?? 2000)
  const plane = await startControlPlane({ controllerManager: false })
  onTestFinished(() => plane.stop())
  const secrets = (await testClient({ kubeconfig: plane.info.kubeconfig })).resource('v1/secrets')
  const data = { blob: Buffer.alloc(32 * 1024).toString('base64') }
  const make = (n) =>
    secrets.create({ metadata: { name: `s${n}`, namespace: 'default', labels: n < 10 ? { ours: 'yes' } : {} }, data })
  for (let n = 0; n < count; n += 20) await Promise.all(Array.from({ length: 20 }, (_, offset) => make(n + offset)))

  const script = `
    const { createClient } = await import('@keelson/client')
    const { createCache } = await import('./dist/index.js')
    const client = await createClient()
    const cache = createCache(client)
    const kept = JSON.parse(process.argv[1]).map((options) => cache.watch('v1/secrets', options))
    await Promise.all(kept.map((collection) => collection.synced()))
    const { data } = await client.resource('v1/secrets').get('s11', { namespace: 'default' })
    console.log(...kept.map((collection) => collection.list().length), atob(data.blob).length)
    await cache.close()
    await client.close()`
  const heap = `--max-old-space-size=${Math.round(count * 0.0256)}`
  const run = (...watches) =>
    runToEnd(process.execPath, [heap, '--input-type=module', '-e', script, JSON.stringify(watches)], {
      cwd: fileURLToPath(new URL('..', import.meta.url)),
      env: { KUBECONFIG: plane.info.kubeconfig },
    })
  expect(await run({ labelSelector: 'ours=yes' }, { metadataOnly: true })).toEqual({
    code: 0,
    stdout: `10 ${count} 32768\n`,
    stderr: '',
  })
  expect((await run({})).stderr).toContain('heap out of memory')
})

test('a filter keeps objects out, and a relist applies its new verdicts and catches up with a stalled watch', async () => {
  const { open, create, proxy, openWatches } = await setup()
  let wanted = 'a'
  await Promise.all(['a1', 'b1'].map((name) => create(name)))
  const widgets = (await open()).cache.watch(WIDGETS, { filter: ({ metadata }) => metadata.name.startsWith(wanted) })
  await widgets.started()
  await create('b2')
  await create('a2')
  await expect.poll(() => namesOf(widgets.list())).toEqual(['a1', 'a2'])
  proxy.stallOpen('watch')
  await create('b3')
  wanted = 'b'
  await Promise.all(widgets.relist().values())
  expect(namesOf(widgets.list()).toSorted()).toEqual(['b1', 'b2', 'b3'])
  await create('b4')
  await expect.poll(() => widgets.list()).toHaveLength(4)
  await expect.poll(openWatches).toBe(1)
})

test('objects that have no resourceVersion, as some aggregated APIs serve, follow listings and events', async () => {
  const { proxy, open, namespace } = await setup()
  const widget = (size) => ({ metadata: { name: 'w', namespace }, spec: { size } })
  const list = (size) =>
    proxy.inject(({ kind, path }) => kind !== 'watch' && path.endsWith('/widgets'), {
      type: 'replace',
      status: 200,
      body: { metadata: { resourceVersion: '1' }, items: [widget(size)] },
    })
  const [first, stall] = [list(1), proxy.inject('watch', { type: 'stall' })]
  const widgets = (await open()).cache.watch(WIDGETS)
  const sizes = () => widgets.list().map(({ spec }) => spec.size)
  await expect.poll(sizes).toEqual([1])

  first.remove()
  list(2)
  await Promise.all(widgets.relist().values())
  expect(sizes()).toEqual([2])

  stall.remove()
  const body = `${JSON.stringify({ type: 'MODIFIED', object: widget(3) })}\n`
  proxy.inject('watch', { type: 'replace', status: 200, body })
  widgets.relist()
  await expect.poll(sizes).toEqual([3])
})

test('a Namespace with no finalizers is still there after its first delete', async () => {
  const { proxy, open, admin, addNamespace } = await setup()
  const [name, api] = [await addNamespace(), admin.resource('v1/namespaces')]
  await api.subresource('finalize').replace({ ...(await api.get(name)), spec: { finalizers: [] } })
  const { cache, client } = await open()
  const namespaces = cache.watch('v1/namespaces')
  await expect.poll(() => namespaces.get(name)).toBeDefined()
  proxy.stallOpen('watch')
  await client.resource('v1/namespaces').delete(name)
  expect(namespaces.get(name)).toMatchObject({ status: { phase: 'Terminating' } })
})
