import {
  crdFor,
  failureOf,
  installCrd,
  recordingLogger,
  testAccount,
  testClient,
  testCluster,
  testProxy,
  uniqueName,
  WIDGETS,
} from 'test-support'
import { describe, expect, test } from 'vitest'
import { ApiError, ConfigError } from '../src/index.ts'

const namesOf = (items) => items.map(({ metadata }) => metadata.name)

test('an object is created, read, replaced and deleted, with its name and namespace taken from the body', async () => {
  const { widgets, create, namespace } = await testCluster()
  const made = await create('w', { size: 1 })
  expect(made).toMatchObject({ apiVersion: 'test.example.com/v1', kind: 'Widget' })
  await widgets.replace({ ...made, spec: { size: 2 } })
  expect((await widgets.get(made)).spec).toEqual({ size: 2 })
  const { spec, kind } = await widgets.get('w', { namespace, metadataOnly: true })
  expect([spec, kind]).toEqual([undefined, 'Widget'])
  await widgets.delete(made)
  expect(await widgets.find(made)).toBeUndefined()
  expect(await widgets.delete(made, { ignoreNotFound: true })).toBeUndefined()
})

test('each type of patch does what it says', async () => {
  const { admin, widgets, create, namespace } = await testCluster()
  const widget = await create('w', { a: 1, list: [1] })
  await widgets.patch(widget, { spec: { a: null, b: 2 } })
  expect((await widgets.patch(widget, [{ op: 'add', path: '/spec/list/-', value: 2 }])).spec).toEqual({
    b: 2,
    list: [1, 2],
  })
  const services = admin.resource('svc')
  await services.create({ metadata: { name: 's', namespace }, spec: { ports: [{ name: 'a', port: 1 }] } })
  const patch = { metadata: { namespace }, spec: { ports: [{ name: 'b', port: 2 }] } }
  expect((await services.patch('s', patch, { type: 'strategic' })).spec.ports).toHaveLength(2)
})

test("apply creates, respects another manager's fields unless forced, and takes an object as it was read", async () => {
  const { widgets, namespace } = await testCluster()
  const manifest = (spec) => ({ metadata: { name: 'w', namespace }, spec })
  await widgets.apply(manifest({ size: 1 }))
  expect((await failureOf(widgets.apply(manifest({ size: 2 }), { fieldManager: 'other' }))).isConflict).toBe(true)
  const forced = await widgets.apply(manifest({ size: 2 }), { fieldManager: 'other', force: true })
  expect((await widgets.apply(forced)).spec).toEqual({ size: 2 })
})

test('a dry run changes nothing, whatever the verb', async () => {
  const { widgets, create, namespace } = await testCluster()
  const widget = await create('w', { size: 1 })
  const options = { namespace, dryRun: true }
  await widgets.create({ metadata: { name: 'other' } }, options)
  await widgets.replace({ ...widget, spec: {} }, options)
  await widgets.patch(widget, { spec: null }, options)
  await widgets.apply({ metadata: { name: 'other' } }, options)
  await widgets.update(widget, (body) => body.spec.size++, options)
  await widgets.delete(widget, options)
  await widgets.deleteCollection({ ...options, all: true })
  expect((await widgets.list({ namespace })).items).toEqual([widget])
})

test('deletion honours preconditions, propagation and selectors', async () => {
  const { widgets, create, namespace } = await testCluster()
  const [a] = [await create('a'), await create('b', {}, { labels: { old: 'yes' } }), await create('c')]
  expect((await failureOf(widgets.delete(a, { preconditions: { uid: 'another' } }))).isConflict).toBe(true)
  await widgets.deleteCollection({ namespace, labelSelector: { old: 'yes' } })
  expect(namesOf((await widgets.list({ namespace })).items)).toEqual(['a', 'c'])
  expect((await widgets.delete(a, { propagationPolicy: 'Orphan' })).metadata.finalizers).toEqual(['orphan'])
})

describe('lists', () => {
  test('come whole, a page at a time, one by one, or as they were', async () => {
    const { widgets, create, namespace } = await testCluster()
    const made = []
    for (const name of 'abcde') made.push(await create(name))
    expect((await widgets.list({ namespace, pageSize: 2 })).items).toEqual(made)
    expect(await Array.fromAsync(widgets.iterate({ namespace, pageSize: 2 }))).toEqual(made)
    const page = await widgets.list({ namespace, limit: 3 })
    expect(namesOf((await widgets.list({ namespace, limit: 3, continue: page.metadata.continue })).items)).toEqual([
      'd',
      'e',
    ])
    const { resourceVersion } = made[1].metadata
    expect((await widgets.list({ namespace, resourceVersion, resourceVersionMatch: 'Exact' })).items).toHaveLength(2)
    expect((await widgets.list({ namespace, resourceVersion, pageSize: 2 })).items).toHaveLength(5)
    expect(namesOf((await widgets.list({ namespace, fieldSelector: 'metadata.name=c' })).items)).toEqual(['c'])
  })

  test('start over when their snapshot expires, and use smaller pages when one is too large', async () => {
    const { create, namespace } = await testCluster()
    for (const name of 'abc') await create(name, { filler: 'x'.repeat(200_000) })
    const proxy = await testProxy()
    const fault = proxy.inject(({ query }) => query.has('continue'), { type: 'replace', status: 410 }, { times: 1 })
    const client = await testClient({ kubeconfig: proxy.kubeconfig, limits: { responseBytes: 300_000 } })
    expect(namesOf((await client.resource(WIDGETS).list({ namespace })).items)).toEqual(['a', 'b', 'c'])
    expect(fault.hits).toBe(1)
  })
})

test('subresources are read, patched and posted to', async () => {
  const { admin, widgets, create, namespace } = await testCluster()
  const widget = await create('w')
  const status = widgets.subresource('status')
  await status.replace({ ...widget, status: { count: 1 } })
  await status.apply({ metadata: { name: 'w', namespace }, status: { phase: 'up' } })
  expect((await status.get(widget)).status).toEqual({ count: 1, phase: 'up' })

  const sets = admin.resource('replicationcontrollers')
  const template = { metadata: { labels: { a: 'b' } }, spec: { containers: [{ name: 'c', image: 'c' }] } }
  const set = await sets.create({ metadata: { name: 'set', namespace }, spec: { replicas: 0, template } })
  expect(await sets.subresource('scale').patch(set, { spec: { replicas: 2 } })).toMatchObject({
    kind: 'Scale',
    spec: { replicas: 2 },
  })
  const pod = await admin.resource('pods').create({ metadata: { name: 'p', namespace }, spec: template.spec })
  expect(
    await admin
      .resource('pods')
      .subresource('log')
      .get(pod, { query: { tailLines: 1 } }),
  ).toBe('')
  await admin
    .resource('pods')
    .subresource('eviction')
    .create(pod, { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name: 'p' } })
  expect(await admin.resource('pods').find(pod)).toBeUndefined()
})

test('concurrent updates all take effect, and leave large integers exact', async () => {
  const { widgets, create, read } = await testCluster()
  const widget = await create('w', { list: [2n ** 63n - 1n] })
  await Promise.all(Array.from({ length: 8 }, () => widgets.update(widget, (body) => body.spec.list.push(0))))
  await widgets.update(widget, (body) => (body.status = { count: 1 }))
  expect(await read('w')).toMatchObject({ spec: { list: [2n ** 63n - 1n, ...Array(8).fill(0)] }, status: { count: 1 } })
})

test('waiting for a condition ignores one from an older generation, and ends at its deadline', async () => {
  const { widgets, create, edit } = await testCluster()
  const widget = await create('w')
  const report = (observedGeneration) =>
    widgets
      .subresource('status')
      .patch(widget, { status: { conditions: [{ type: 'Ready', status: 'True', observedGeneration }] } })
  await report(1)
  await edit('w', { size: 2 })
  await expect(widgets.waitFor(widget, 'Ready', { timeout: '300ms' })).rejects.toThrow(
    "'w' did not become Ready within 300ms",
  )
  const [ready] = await Promise.all([widgets.waitFor(widget, 'Ready'), report(2)])
  expect(ready.status.conditions[0].observedGeneration).toBe(2)
  await widgets.delete(widget)
  expect(await widgets.waitFor(widget, (body) => !body)).toBeUndefined()
})

test('validation finds unknown, invalid and immutable fields, and writes nothing', async () => {
  const { admin, namespace } = await testCluster()
  const maps = admin.resource('v1/configmaps')
  const metadata = { name: 'm', namespace }
  expect(await maps.validate({ metadata, data: { a: 'b' } })).toEqual({ valid: true, errors: [], warnings: [] })
  expect((await maps.validate({ metadata, dta: {} })).errors).toEqual([expect.stringContaining('unknown field "dta"')])
  expect((await maps.validate({ metadata, data: { '!': '' } })).errors).toEqual([expect.stringMatching(/^data\[!\]/)])
  await maps.create({ metadata, immutable: true })
  expect((await maps.validate({ metadata, immutable: true, data: { a: 'b' } })).errors).toEqual([
    expect.stringContaining('immutable'),
  ])
})

test('a batch of mixed kinds goes on past a failure', async () => {
  const { admin, namespace } = await testCluster()
  const items = ['ConfigMap', 'Nonsense', 'Secret'].map((kind) => ({ apiVersion: 'v1', kind, metadata: { name: 'x' } }))
  for (const verb of ['create', 'get', 'replace', 'patch', 'apply', 'delete']) {
    const results = await admin.batch(verb, { kind: 'List', items }, { namespace })
    expect(results.map(({ ok }) => ok)).toEqual([true, false, true])
  }
})

test('a raw request gives text or JSON, as the server sent it', async () => {
  const client = await testClient()
  expect(await client.request({ path: '/readyz' })).toMatchObject({ status: 200, body: 'ok' })
  expect((await client.request({ path: '/api/v1/namespaces', query: { limit: 1 } })).body.items).toHaveLength(1)
  expect((await client.discovery.serverVersion()).major).toBe('1')
})

describe('errors', () => {
  test('carry the Status, and tell their kinds apart', async () => {
    const cluster = await testCluster()
    const { widgets, create, edit, namespace } = cluster
    const stale = await create('w')
    await edit('w', { size: 1 })
    const stranger = await testClient({ kubeconfig: (await testAccount(cluster)).kubeconfig })
    const errors = {
      isNotFound: await failureOf(widgets.get('absent', { namespace })),
      isAlreadyExists: await failureOf(create('w')),
      isConflict: await failureOf(widgets.replace(stale)),
      isInvalid: await failureOf(create('NOT VALID')),
      isForbidden: await failureOf(stranger.resource(WIDGETS).subresource('status').patch(stale, {})),
    }
    for (const [kind, error] of Object.entries(errors)) {
      expect(error).toBeInstanceOf(ApiError)
      expect([...Object.keys(errors), 'isExpired', 'isThrottled'].filter((name) => error[name])).toEqual([kind])
    }
    expect(errors.isInvalid.status.details.causes[0].field).toBe('metadata.name')
    expect(errors.isForbidden.message).toContain(
      `'patch' on 'widgets/status' (API group 'test.example.com') with a Role in namespace '${namespace}'`,
    )
  })

  test('about a Secret do not quote it', async () => {
    const { admin, namespace } = await testCluster()
    const secret = await admin
      .resource('secrets')
      .create({ metadata: { name: 's', namespace }, data: { a: btoa('canary') } })
    const error = await failureOf(admin.resource('secrets').patch(secret, { data: { b: 1 } }))
    expect(error.isInvalid).toBe(true)
    expect(error.stack + JSON.stringify(error)).not.toContain(btoa('canary'))
  })

  test('in the call itself are found before anything is sent', async () => {
    const { namespace } = await testCluster()
    const proxy = await testProxy()
    const client = await testClient({ kubeconfig: proxy.kubeconfig })
    const widgets = client.resource(WIDGETS)
    await widgets.describe()
    const sent = proxy.requests.length
    const calls = [
      [widgets.delete('w', { namespace, dryrun: true }), "Did you mean 'dryRun'?"],
      [widgets.get('w'), 'Pass { namespace }'],
      [widgets.create({ metadata: { name: 'w', namespace } }, { namespace: 'other' }), 'Give only one'],
      [widgets.deleteCollection({ namespace, labelSelector: {} }), 'all: true'],
      [widgets.list({ labelSelector: { a: 'b,c=d' } }), 'not a valid label'],
      [widgets.list({ namespace: '..' }), 'not a valid namespace'],
      [widgets.list({ labelSelector: new Map([['a', 'b']]) }), 'A labelSelector must be'],
      [widgets.list({ fieldSelector: { a: 'b' } }), 'A fieldSelector must be'],
      [widgets.update('w', { spec: {} }, { namespace }), 'needs a function'],
      [widgets.waitFor('w', undefined, { namespace }), 'waitFor needs'],
      [(async () => widgets.watch({ maxBackoff: 0 }))(), 'would spin'],
      [client.request({ path: '/größe' }), 'percent-encoded'],
      [client.request({ path: '/api', headers: { 'a b': 'c' } }), 'HTTP does not allow'],
      [widgets.delete('', { namespace }), 'has no name'],
      [widgets.delete(undefined, { namespace }), 'has no name'],
      ...['w/status', '..', 'w%2Fstatus'].map((name) => [widgets.get(name, { namespace }), 'not a valid name']),
    ]
    const errors = await Promise.all(calls.map(([call]) => failureOf(call)))
    expect(errors.map((error) => error instanceof ConfigError && error.message)).toEqual(
      calls.map(([, text]) => expect.stringContaining(text)),
    )
    expect(proxy.requests).toHaveLength(sent)

    const odd = { metadata: { name: 'a?b#c d', namespace } }
    await client.resource('roles').create(odd)
    expect(await client.resource('roles').get(odd)).toMatchObject(odd)
  })
})

test("the server's warnings reach the logger once", async () => {
  const { namespace } = await testCluster()
  const logger = recordingLogger()
  const maps = (await testClient({ logger })).resource('cm')
  for (const name of 'ab') await maps.create({ metadata: { name, namespace }, dta: {} })
  expect(logger.lines).toEqual([expect.stringContaining('unknown field "dta"')])
})

test('callbacks that would silently do nothing are refused', async () => {
  const { widgets, create } = await testCluster()
  const widget = await create('w')
  await expect(widgets.waitFor(widget, async () => false)).rejects.toThrow('not async')
  await expect(widgets.update(widget, (body) => ({ ...body, spec: { size: 1 } }))).rejects.toThrow('in place')
})

test('an update of the status finds a subresource that was added since discovery', async () => {
  const { admin, namespace } = await testCluster()
  const names = { group: `${uniqueName()}.example.com`, kind: 'Late', plural: 'lates' }
  await installCrd(admin, crdFor({ ...names, subresources: {} }))
  const lates = (await testClient()).resource(`lates.${names.group}`)
  const late = await lates.create({ metadata: { name: 'l', namespace } })
  await installCrd(admin, crdFor(names))
  await expect
    .poll(() => admin.discovery.refresh().then(() => admin.discovery.find(`lates.${names.group}`)))
    .toMatchObject({ subresources: ['status'] })
  expect((await lates.update(late, (body) => (body.status = { count: 1 }))).status).toEqual({ count: 1 })
})

test('a raw request sends bytes as they are', async () => {
  const { admin, namespace } = await testCluster()
  const body = Buffer.from(JSON.stringify({ metadata: { name: 'bytes' } }))
  const answer = await admin.request({ method: 'POST', path: `/api/v1/namespaces/${namespace}/configmaps`, body })
  expect(answer.body.metadata.name).toBe('bytes')
})
