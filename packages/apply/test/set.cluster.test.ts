import { ownerReferenceTo } from '@keelson/patch'
import { crdFor, installCrd, uniqueName } from 'test-support'
import { describe, expect, test } from 'vitest'
import { child } from '../src/index.ts'
import { actionsOf, map, of, setup } from './manifests.ts'

describe('whatever the server defaults or normalises', () => {
  const resources = { limits: { cpu: '1000m', memory: '1024Mi' }, requests: {} }
  const env = [
    { name: 'A', value: '' },
    { name: 'B', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } },
  ]
  const container = {
    name: 'c',
    image: 'web',
    resources,
    env,
    args: [],
    ports: [{ containerPort: 53 }, { containerPort: 53, protocol: 'UDP' }],
    volumeMounts: [],
    stdin: false,
    readinessProbe: { httpGet: { port: 80 } },
  }
  const template = {
    metadata: { labels: { app: 'a' }, annotations: {}, creationTimestamp: null },
    spec: {
      containers: [container],
      volumes: [{ name: 'v', emptyDir: {} }],
      nodeSelector: {},
      tolerations: [{ operator: 'Exists' }],
    },
  }
  const selector = { matchLabels: { app: 'a' } }
  const claim = { spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '2048Mi' } } } }
  const udp = { name: 'u', port: 53, protocol: 'UDP', targetPort: 53 }
  const manifests = {
    deployment: [
      of('apps/v1', 'Deployment', 'x', { spec: { selector, template, paused: false, strategy: {} }, status: {} }),
      'spec.template.spec.containers.0.image',
      'other',
    ],
    volume: [of('apps/v1', 'DaemonSet', 'x', { spec: { selector, template } }), 'spec.template.spec.volumes', []],
    variable: [
      of('apps/v1', 'StatefulSet', 'x', {
        spec: { selector, template, volumeClaimTemplates: [{ metadata: { name: 'd' }, ...claim }] },
      }),
      'spec.template.spec.containers.0.env',
      [env[0]],
    ],
    service: [
      of('v1', 'Service', 'x', { spec: { clusterIP: 'None', selector: { app: 'a' }, ports: [{ port: 80 }] } }),
      'spec.selector',
      { app: 'a', more: 'b' },
    ],
    secret: [of('v1', 'Secret', 'x', { stringData: { a: 'b' }, data: { c: '' } }), 'data.a', 'eA=='],
    quota: [of('v1', 'ResourceQuota', 'x', { spec: { hard: { cpu: 0.5, pods: 1000 } } }), 'spec.hard.cpu', '9'],
    policy: [
      of('networking.k8s.io/v1', 'NetworkPolicy', 'x', {
        spec: { podSelector: {}, ingress: [{ ports: [{ port: 80 }] }] },
      }),
      'spec.ingress',
      [],
    ],
    everyone: [
      of('networking.k8s.io/v1', 'NetworkPolicy', 'x', { spec: { podSelector: {} } }),
      'spec.podSelector',
      selector,
    ],
    port: [
      of('v1', 'Service', 'x', { spec: { clusterIP: 'None', ports: [{ name: 't', port: 53 }, udp] } }),
      'spec.ports',
      [udp],
    ],
    binding: [
      of('rbac.authorization.k8s.io/v1', 'RoleBinding', 'x', {
        roleRef: { kind: 'Role', name: 'r' },
        subjects: [{ kind: 'User', name: 'u' }],
      }),
      'subjects.0.name',
      'other',
    ],
    label: [map('x', {}, { labels: { a: 'b' }, finalizers: ['example.com/a'] }), 'metadata.labels.a', 'other'],
    changed: [
      of('test.example.com/v1', 'Widget', 'x', { spec: { only: { size: 1 }, none: {}, list: [] } }),
      'spec.only.size',
      2,
    ],
    removed: [of('test.example.com/v1', 'Widget', 'x', { spec: { only: { size: 1 } } }), 'spec.only', {}],
  }

  test.each(Object.entries(manifests))(
    '%s: an unchanged child is not written, and drift is',
    async (_, [manifest, path, value]) => {
      const { set, admin, namespace, proxy } = await setup()
      expect(actionsOf(await set.apply([manifest]))).toEqual(['created x'])
      const api = admin.resource({ apiVersion: manifest.apiVersion, kind: manifest.kind })
      await api.patch('x', { metadata: { annotations: { theirs: 'kept' } } }, { namespace })
      async function again() {
        const writes = proxy.count('write')
        return [actionsOf(await set.apply([manifest])), proxy.count('write') - writes]
      }
      expect(await again()).toEqual([['unchanged x'], 0])
      await api.patch('x', [{ op: 'replace', path: `/${path.replaceAll('.', '/')}`, value }], { namespace })
      expect(actionsOf(await set.apply([manifest]))).toEqual(['updated x'])
      expect(await again()).toEqual([['unchanged x'], 0])
    },
  )
})

test('namespaces and CRDs come first, and a plan of that writes nothing', async () => {
  const { set, admin, proxy } = await setup({ otherNamespaces: true, clusterScoped: true })
  const [namespace, group] = [uniqueName(), `${uniqueName()}.example.com`]
  const crd = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition', ...crdFor({ group }) }
  const all = [
    of(`${group}/v1`, 'Widget', 'w', {}, { namespace }),
    map('m', {}, { namespace }),
    crd,
    of('v1', 'Namespace', namespace),
  ]
  const expected = all.map(({ metadata }) => `created ${metadata.name}`)
  expect(actionsOf(await set.plan(all))).toEqual(expected)
  expect([
    proxy.count(({ kind, query }) => kind === 'write' && !query.has('dryRun')),
    await admin.resource('namespaces').find(namespace),
  ]).toEqual([0, undefined])
  // Discovery goes on hiding the new kind for a while after its CRD is there.
  const hasCrd = () =>
    proxy.count(({ kind, path, query }) => kind === 'write' && path.endsWith(group) && !query.has('dryRun')) > 0
  const edit = (body) => body.replaceAll(group, 'hidden.example.com')
  const lag = proxy.inject(({ path }) => path === '/apis' && hasCrd(), { type: 'rewrite', edit }, { times: 3 })
  expect([actionsOf(await set.apply(all)), lag.hits]).toEqual([expected, 3])
  expect(actionsOf(await set.apply([])).slice(0, 2)).toEqual(['pruned w', 'pruned m'])
})

test('a plan names what would change, be replaced, clash and be pruned', async () => {
  const { set, maps, namespace } = await setup({ prune: 'always' })
  const frozen = (key) => child({ ...map('frozen', { key }), immutable: true }, { replace: true })
  await set.apply([map('same'), map('edited'), map('old'), frozen('a')])
  await maps.create(map('foreign', {}, { namespace }))
  const before = await maps.list({ namespace })
  const plan = await set.plan([map('same'), map('edited', { key: 'new' }), frozen('b'), map('foreign')])
  expect([actionsOf(plan), plan.results[1].changes]).toEqual([
    ['unchanged same', 'updated edited', 'replaced frozen', 'failed foreign', 'pruned old'],
    ['data.key'],
  ])
  expect((await maps.list({ namespace })).items).toEqual(before.items)
})

test.each([
  ['no name', [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { generateName: 'a-' } }], 'Child 2 has no name'],
  ['no kind', [{ metadata: { name: 'old' } }], 'no apiVersion and no kind'],
  ['a twin', [map('twin'), map('twin')], 'more than once'],
  ['an unknown kind', [of('v1', 'ConfigMapp', 'old')], 'does not serve'],
  ['another namespace', [map('old', {}, { namespace: 'default' })], 'otherNamespaces: true'],
  ['a cluster-scoped kind', [of('v1', 'Namespace', 'never')], 'clusterScoped: true'],
  ['an invalid name', [map('Not Valid')], 'metadata.name'],
  ['a name that is no path', [map('../secrets')], 'ConfigMap'],
  [
    'a createOnly path that leads nowhere',
    [child(map('dots', { 'a.b': '1' }), { createOnly: ['data.a.b'] })],
    'use an array of keys',
  ],
  ['an unknown field', [{ ...map('typo'), date: {} }], 'date'],
])('a child with %s fails alone, and nothing is deleted because of it', async (_, bad, message) => {
  const { set, find } = await setup()
  await set.apply([map('old')])
  const report = await set.apply([map('good'), ...bad])
  expect(report.failures.map(({ error }) => error)).toEqual(bad.map(() => expect.stringContaining(message)))
  expect([await find('good'), await find('old'), actionsOf(report).at(-1)]).toMatchObject([{}, {}, 'spared old'])
})

describe('ownership', () => {
  test("a copy of a child, with its label and annotation, is not pruned, nor is another set's child", async () => {
    const { set, open, maps, find, namespace } = await setup()
    await set.apply([map('a')])
    await open({ id: 'other' }).apply([map('b')])
    const { labels, annotations } = (await find('a')).metadata
    await maps.create(map('copy', {}, { namespace, labels, annotations }))
    expect(actionsOf(await set.apply([]))).toEqual(['pruned a'])
    expect((await maps.list({ namespace })).items.map(({ metadata }) => metadata.name)).toEqual([
      'b',
      'copy',
      expect.stringContaining('keelson-set-'),
    ])
  })

  test("`adopt` takes an object that nobody controls, and no other's child", async () => {
    const { set, open, maps, create, namespace, find } = await setup()
    await maps.create(map('free', { theirs: '1' }, { namespace }))
    await open({ id: 'other' }).apply([map('member')])
    await open({ owner: await create('w') }).apply([map('owned')])
    const report = await set.apply(['free', 'member', 'owned'].map((name) => child(map(name), { adopt: true })))
    expect(report.results.map(({ error, action }) => error ?? action)).toEqual([
      'updated',
      expect.stringContaining('belongs to'),
      expect.stringContaining("the Widget 'w' controls it"),
    ])
    expect((await find('free')).data).toEqual({ theirs: '1', key: 'value' })
  })

  test('a child that is swapped for a foreign object after the listing is neither changed nor deleted', async () => {
    const { set, open, maps, find, namespace } = await setup({ prune: 'always' })
    await set.apply([map('changed'), map('pruned')])
    const stale = [...(await set.list())]
    for (const body of stale)
      await maps.delete(body).then(() => maps.create(map(body.metadata.name, { theirs: '1' }, { namespace })))
    const report = await open({ members: async () => stale }).apply([map('changed', { key: 'new' })])
    expect([report.failures[0].reason, (await find('changed')).data, (await find('pruned')).data]).toEqual([
      'ChildConflict',
      { theirs: '1' },
      { theirs: '1' },
    ])
  })

  test('a new owner of the same name gets the kept children only if it asks', async () => {
    const { open, create, remove } = await setup()
    const kept = [child(map('data'), { keep: true })]
    await open({ owner: await create('w') }).apply(kept)
    await remove('w')
    const owner = await create('w')
    expect(actionsOf(await open({ owner }).apply(kept))).toEqual(['failed data'])
    expect(actionsOf(await open({ owner, inherit: true }).apply(kept))).toEqual(['updated data'])
  })

  test('an owner is held for its far children, and nothing is applied once it is being deleted', async () => {
    const { open, create, read, remove, addNamespace, maps } = await setup({ otherNamespaces: true })
    const far = map('far', {}, { namespace: await addNamespace() })
    const set = open({ owner: await create('w') })
    await set.apply([far])
    await expect(set.finalize()).rejects.toThrow('not being deleted')
    await remove('w')
    await expect(set.apply([far, map('late')])).rejects.toThrow('is being deleted')
    expect(actionsOf(await set.finalize())).toEqual(['pruned far'])
    expect([await read('w'), await maps.find(far)]).toEqual([undefined, undefined])
  })
})

test('`createOnly` never changes content, `hold` neither creates nor prunes, and `keep` can come and go', async () => {
  const { open, create, find } = await setup()
  const set = open({ owner: await create('w') })
  await set.apply([child(map('once', { key: 'first' }), { createOnly: true }), map('held')])
  for (const keep of [true, false, true]) {
    const report = await set.apply([
      child(map('once', { key: 'second' }), { createOnly: true, keep }),
      child(map('held', {}), { hold: true }),
      child(map('absent'), { hold: true }),
    ])
    const { data, metadata } = await find('once')
    expect([actionsOf(report), data, metadata.ownerReferences?.length ?? 0]).toEqual([
      ['updated once', 'held held', 'held absent'],
      { key: 'first' },
      keep ? 0 : 1,
    ])
  }
  expect([(await find('held')).data, await find('absent')]).toEqual([{ key: 'value' }, undefined])
  expect(actionsOf(await set.apply([]))).toEqual(['pruned held', 'kept once'])
})

test('no more requests are in flight than the parallelism allows', async () => {
  const { set, proxy } = await setup({ parallelism: 3 })
  let most = 0
  proxy.inject(
    ({ method }) =>
      method === 'PATCH' &&
      (most = Math.max(
        most,
        proxy.count(({ open, kind }) => open && kind === 'write'),
      )) >= 0,
    { type: 'delay', ms: 30 },
  )
  await set.apply(Array.from({ length: 12 }, (_, index) => map(`m${index}`)))
  expect(most).toBeGreaterThan(1)
  expect(most).toBeLessThanOrEqual(3)
})

test('a place that cannot be listed stays in the inventory, and does not stop the pruning elsewhere', async () => {
  const { set, proxy, find, admin, namespace } = await setup()
  await set.apply([map('a'), of('v1', 'Secret', 's')])
  const fault = proxy.inject(({ path }) => path.endsWith('/secrets'), { type: 'replace', status: 403 })
  expect([(await set.apply([])).failures, await find('a')]).toMatchObject([[{ kind: 'Secret' }], undefined])
  fault.remove()
  await set.apply([])
  expect([
    await admin.resource('secrets').find('s', { namespace }),
    (await admin.resource('configmaps').list({ namespace })).items,
  ]).toEqual([undefined, []])
})

test('a createOnly path keeps its first value, under stringData and with a dot in its key too', async () => {
  const { set, admin, namespace } = await setup()
  const secret = (value) =>
    child(of('v1', 'Secret', 's', { stringData: { a: value, 'tls.key': value, free: value } }), {
      createOnly: ['stringData.a', ['data', 'tls.key']],
    })
  for (const value of ['1', '2']) await set.apply([secret(value)])
  expect((await admin.resource('secrets').get('s', { namespace })).data).toEqual({
    a: btoa('1'),
    'tls.key': btoa('1'),
    free: btoa('2'),
  })
})

test('a namespace is not pruned while a kept or wanted child lives in it', async () => {
  const { set } = await setup({ otherNamespaces: true, clusterScoped: true })
  const [one, two] = [uniqueName('a'), uniqueName('b')]
  const wanted = map('wanted', {}, { namespace: two })
  await set.apply([
    of('v1', 'Namespace', one),
    of('v1', 'Namespace', two),
    child(map('kept', {}, { namespace: one }), { keep: true }),
    wanted,
  ])
  expect(actionsOf(await set.apply([wanted]))).toEqual([
    'unchanged wanted',
    'kept kept',
    `spared ${one}`,
    `spared ${two}`,
  ])
})

test('a kept child moves to a sibling set once it is no longer declared', async () => {
  const { open, create } = await setup({ siblings: ['a', 'b'] })
  const owner = await create('w')
  const [a, b, kept] = [open({ owner, id: 'a' }), open({ owner, id: 'b' }), [child(map('data'), { keep: true })]]
  await a.apply(kept)
  expect(actionsOf(await b.apply(kept))).toEqual(['failed data'])
  await a.apply([])
  expect(actionsOf(await b.apply(kept))).toEqual(['updated data'])
})

test('a child that has passed to a second owner is no sign of orphaning', async () => {
  const { open, create, remove, addNamespace, maps, namespace } = await setup({ otherNamespaces: true })
  const set = open({ owner: await create('w') })
  await set.apply([map('shared'), map('far', {}, { namespace: await addNamespace() })])
  await remove('w')
  await maps.patch(
    'shared',
    { metadata: { ownerReferences: [ownerReferenceTo(await create('other'))] } },
    { namespace },
  )
  expect(actionsOf(await set.finalize())).toEqual(['pruned far'])
})

test("a custom resource's map can be emptied", async () => {
  const { set, admin, namespace } = await setup()
  const group = `${uniqueName()}.example.com`
  await installCrd(admin, crdFor({ group }))
  for (const spec of [{ a: 1 }, {}])
    expect((await set.apply([of(`${group}/v1`, 'Widget', 'w', { spec })])).failures).toEqual([])
  expect((await admin.resource(`widgets.${group}`).get('w', { namespace })).spec).toEqual({})
})

test('even when told to prune always, nothing goes while a child cannot be identified', async () => {
  const { set } = await setup({ prune: 'always' })
  await set.apply([map('old')])
  expect(actionsOf(await set.apply([of('v1', 'ConfigMapp', 'old')]))).toEqual(['failed old', 'spared old'])
})
