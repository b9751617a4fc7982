import { crdFor, finishJob, installCrd, uniqueName } from 'test-support'
import { describe, expect, test } from 'vitest'
import { child, isReady } from '../src/index.ts'
import { actionsOf, deployment, job, map, of, outcomesOf, service, setup } from './manifests.ts'

const podOf = (body) => body.spec.template.spec
const mainOf = (body) => podOf(body).containers.find(({ name }) => name === 'main')
const SIDECAR = { name: 'proxy', image: 'proxy' }
const FROM_FIELD = { name: 'A', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } }

describe("another writer's field that is in the way", () => {
  test.each([
    [
      'a port of the same name',
      service({ ports: [{ name: 'http', port: 80 }] }),
      (body) => (body.spec.ports[0].port = 81),
    ],
    ['an unnamed port', service({ ports: [{ port: 80 }] }), (body) => (body.spec.ports[0].port = 81)],
    [
      'a value in place of valueFrom',
      deployment({ env: [FROM_FIELD] }),
      (body) => (mainOf(body).env = [{ name: 'A', value: 'x' }]),
    ],
    [
      'another kind of volume',
      deployment({}, { volumes: [{ name: 'v', configMap: { name: 'c' } }] }),
      (body) => (podOf(body).volumes = [{ name: 'v', emptyDir: {} }]),
    ],
    [
      'another kind of probe',
      deployment({ livenessProbe: { httpGet: { port: 80 } } }),
      (body) => (mainOf(body).livenessProbe = { tcpSocket: { port: 80 } }),
    ],
  ])('%s is removed, in place even with `replace`', async (_, manifest, edit) => {
    const { set, byHand, live, again } = await setup()
    const children = [child(manifest, { replace: true })]
    const [{ object: first }] = (await set.apply(children)).results
    await byHand(manifest, edit)
    expect(outcomesOf(await set.apply(children))).toEqual(['updated'])
    const { metadata, spec } = await live(manifest)
    expect([metadata.uid, spec]).toEqual([first.metadata.uid, first.spec])
    expect(await again(set, children)).toEqual(['unchanged', 0])
  })

  test("a server's default is removed, and an autoscaler's replicas and an injected sidecar stay", async () => {
    const { set, byHand, live, again, proxy } = await setup()
    await set.apply([deployment()])
    await byHand(deployment(), (body) => ((body.spec.replicas = 0), podOf(body).containers.push(SIDECAR)))
    const children = [deployment({}, {}, { strategy: { type: 'Recreate' } })]
    const writes = proxy.count(({ kind, query }) => kind === 'write' && !query.has('dryRun'))
    expect((await set.plan(children)).results[0].changes).toContain('spec.strategy.rollingUpdate')
    expect(proxy.count(({ kind, query }) => kind === 'write' && !query.has('dryRun'))).toBe(writes)
    expect(outcomesOf(await set.apply(children))).toEqual(['updated'])
    const { spec } = await live(children[0])
    expect([spec.strategy, spec.replicas, spec.template.spec.containers.length]).toEqual([{ type: 'Recreate' }, 0, 2])
    expect(await again(set, children)).toEqual(['unchanged', 0])
  })

  test('only the part that conflicts goes: one mount of a sidecar, and one of two limits', async () => {
    const { set, byHand, live } = await setup()
    await set.apply([deployment({}, { volumes: [{ name: 'old', emptyDir: {} }] })])
    await byHand(deployment(), (body) => {
      podOf(body).containers.push({ ...SIDECAR, volumeMounts: [{ name: 'old', mountPath: '/old' }] })
      mainOf(body).resources = { limits: { cpu: '1', memory: '1Gi' } }
    })
    expect(outcomesOf(await set.apply([deployment({ resources: { requests: { cpu: '2' } } })]))).toEqual(['updated'])
    const body = await live(deployment())
    expect(mainOf(body).resources).toEqual({ limits: { memory: '1Gi' }, requests: { cpu: '2' } })
    expect(podOf(body).containers.map(({ name, volumeMounts = [] }) => [name, volumeMounts])).toEqual([
      ['main', []],
      ['proxy', []],
    ])
  })

  test("a custom resource's rule that forbids two fields at once removes those two", async () => {
    const { set, admin, byHand, live } = await setup()
    const group = `${uniqueName()}.example.com`
    const crd = crdFor({ group })
    const text = { type: 'string' }
    crd.spec.versions[0].schema.openAPIV3Schema.properties.spec = {
      type: 'object',
      properties: { mode: text, host: text, user: text, note: text },
      'x-kubernetes-validations': [{ rule: "self.mode != 'local' || (!has(self.host) && !has(self.user))" }],
    }
    await installCrd(admin, crd)
    const widget = of(`${group}/v1`, 'Widget', 'w', { spec: { mode: 'local' } })
    await set.apply([widget])
    await byHand(widget, (body) => (body.spec = { mode: 'remote', host: 'h', user: 'u', note: 'theirs' }))
    expect(outcomesOf(await set.apply([widget]))).toEqual(['updated'])
    expect((await live(widget)).spec).toEqual({ mode: 'local', note: 'theirs' })
  })

  test("a mistake in the manifest costs nobody's fields", async () => {
    const { set, byHand, live } = await setup()
    await set.apply([deployment()])
    const { spec } = await byHand(deployment(), (body) => podOf(body).containers.push(SIDECAR))
    const mistaken = deployment({ volumeMounts: [{ name: 'missing', mountPath: '/m' }] })
    expect(outcomesOf(await set.apply([child(mistaken, { replace: true })]))).toEqual([
      expect.stringContaining('missing'),
    ])
    expect((await live(mistaken)).spec).toEqual(spec)
  })
})

test.each(['create', 'apply'])(
  'after the adoption of what another tool made by %s, a field that is no longer declared goes',
  async (verb) => {
    const { set, apiOf, live, namespace, again } = await setup()
    const [a, b, theirs] = ['A', 'B', 'THEIRS'].map((name) => ({ name, value: '1' }))
    const livenessProbe = { httpGet: { port: 80 } }
    const made = deployment({ env: [a, b, theirs], livenessProbe }, {}, { replicas: 0 })
    await apiOf(made)[verb]({ ...made, metadata: { name: 'x', namespace } }, { fieldManager: 'helm' })
    await set.apply([child(deployment({ env: [a, b], livenessProbe }), { adopt: true })])
    const children = [deployment({ env: [a] })]
    expect((await set.plan(children)).results[0].changes).not.toEqual([])
    expect(outcomesOf(await set.apply(children))).toEqual(['updated'])
    const body = await live(made)
    expect([mainOf(body).env, mainOf(body).livenessProbe, body.spec.replicas]).toEqual([[a, theirs], undefined, 0])
    expect(await again(set, children)).toEqual(['unchanged', 0])
  },
)

test('a field that another manager has applied in order to take it over stays when it is no longer declared', async () => {
  const { set, apiOf, live, namespace } = await setup()
  await set.apply([deployment({}, {}, { replicas: 0 })])
  await apiOf(deployment()).apply(
    { metadata: { name: 'x', namespace }, spec: { replicas: 0 } },
    { fieldManager: 'handover' },
  )
  await set.apply([deployment()])
  expect((await live(deployment())).spec.replicas).toBe(0)
})

describe('`replace`', () => {
  const replaceable = (manifest) => [child(manifest, { replace: true })]
  /** Returns two addresses and a node port that the server has chosen, and that are free again. */
  async function freeAddresses({ admin, namespace }) {
    const api = admin.resource('v1/services')
    const spec = { type: 'NodePort', ports: [{ port: 80 }] }
    const made = await Promise.all(['a', 'b'].map((name) => api.create({ metadata: { name, namespace }, spec })))
    await Promise.all(made.map((one) => api.delete(one)))
    return { ips: made.map((one) => one.spec.clusterIP), nodePort: made[0].spec.ports[0].nodePort }
  }

  test('works although the old object holds the node port, but not for a manifest that is invalid anyway', async () => {
    const context = await setup()
    const { set, live } = context
    const { ips, nodePort } = await freeAddresses(context)
    const at = (clusterIP, more) => service({ type: 'NodePort', clusterIP, ports: [{ port: 80, nodePort }], ...more })
    await set.apply(replaceable(at(ips[0])))
    expect(outcomesOf(await set.apply(replaceable(at(ips[1], { sessionAffinity: 'Typo' }))))).toEqual([
      expect.stringContaining('Typo'),
    ])
    expect(outcomesOf(await set.apply(replaceable(at(ips[1]))))).toEqual(['replaced'])
    expect((await live(at())).spec).toMatchObject({ clusterIP: ips[1], ports: [{ nodePort }] })
  })

  test('deletes nothing if another object holds the node port', async () => {
    const { set, live, admin, namespace } = await setup()
    const spec = { type: 'NodePort', ports: [{ port: 80 }] }
    const { ports } = (await admin.resource('v1/services').create({ metadata: { name: 'other', namespace }, spec }))
      .spec
    await set.apply(replaceable(service({ clusterIP: 'None', ports: [{ port: 80 }] })))
    const report = await set.apply(replaceable(service({ type: 'NodePort', ports })))
    expect([outcomesOf(report), (await live(service())).spec.clusterIP]).toEqual([
      [expect.stringContaining('allocated')],
      'None',
    ])
  })

  test('works in a full quota if the new object fits in place of the old one, and otherwise deletes nothing', async () => {
    const { set, admin, namespace, live, proxy } = await setup()
    const claim = (mode, storage) =>
      of('v1', 'PersistentVolumeClaim', 'x', { spec: { accessModes: [mode], resources: { requests: { storage } } } })
    const quotas = admin.resource('v1/resourcequotas')
    const hard = { 'requests.storage': '2Gi' }
    await set.apply(replaceable(claim('ReadWriteOnce', '2Gi')))
    const quota = await quotas.create({ metadata: { name: 'q', namespace }, spec: { hard } })
    // The control plane runs no quota controller, so the test keeps the quota's status and the claim's finalizer.
    const use = (amount) =>
      quotas.subresource('status').patch(quota, { status: { hard, used: { 'requests.storage': amount } } })
    await use('2Gi')
    const claims = admin.resource('v1/persistentvolumeclaims')
    const { metadata } = await claims.patch('x', { metadata: { finalizers: null } }, { namespace })
    const trial = { ...claim('ReadWriteOnce', '1Gi'), metadata: { name: 'trial', namespace } }
    await expect.poll(() => claims.create(trial, { dryRun: true }).catch(String)).toContain('exceeded quota')

    expect(outcomesOf(await set.apply(replaceable(claim('ReadWriteMany', '3Gi'))))).toEqual([
      expect.stringContaining('exceeded quota'),
    ])
    expect((await live(claim())).metadata.uid).toBe(metadata.uid)
    const applying = set.apply(replaceable(claim('ReadWriteMany', '1536Mi')))
    await expect.poll(() => proxy.count(({ method }) => method === 'DELETE')).toBe(1)
    await use('0')
    expect(outcomesOf(await applying)).toEqual(['replaced'])
  })
})

describe('ownership', () => {
  test.each([false, true])(
    'a child that was replaced by a bare manifest is still ours; after a restart: %s',
    async (isNewProcess) => {
      const { open, create, maps, find, namespace } = await setup()
      const owner = await create('w')
      const set = open({ owner })
      const children = [map('a')]
      await set.apply(children)
      await maps.replace(map('a', { key: 'edited' }, { namespace }), { fieldManager: 'kubectl-replace' })
      expect(outcomesOf(await (isNewProcess ? open({ owner }) : set).apply(children))).toEqual(['updated'])
      expect(await find('a')).toMatchObject({ data: { key: 'value' }, metadata: { ownerReferences: [{ name: 'w' }] } })
    },
  )

  test('a child whose marks were removed is not deleted unless it is declared again, as that may be a rescue', async () => {
    const { set, maps, find, namespace } = await setup()
    await set.apply([map('a')])
    await maps.replace(map('a', undefined, { namespace }))
    expect([actionsOf(await set.apply([])), await find('a')]).toMatchObject([[], { data: { key: 'value' } }])
  })

  test("a child that has lost its marks is not taken by a later owner's set", async () => {
    const { open, create, maps, namespace } = await setup()
    await open({ owner: await create('w') }).apply([map('a')])
    await maps.replace(map('a', undefined, { namespace }))
    const later = await create('later')
    const owner = { ...later, metadata: { ...later.metadata, creationTimestamp: '2999-01-01T00:00:00Z' } }
    expect(outcomesOf(await open({ owner }).apply([map('a')]))).toEqual([expect.stringContaining("someone else's")])
  })

  test.each([
    [{}, {}, "someone else's"],
    [{ adopt: true }, {}, 'updated'],
    [{}, { inherit: true }, 'updated'],
  ])('a child that was restored into another namespace, under %j and %j, is %s', async (policy, options, outcome) => {
    const { open, create, widgets, maps, find, addNamespace } = await setup()
    await open({ owner: await create('w') }).apply([map('a')])
    const namespace = await addNamespace()
    const { labels, annotations } = (await find('a')).metadata
    await maps.create(map('a', undefined, { namespace, labels, annotations }))
    const owner = await widgets.create({ metadata: { name: 'w', namespace } })
    const report = await open({ owner, namespace, ...options }).apply([child(map('a'), policy)])
    expect(outcomesOf(report)).toEqual([expect.stringContaining(outcome)])
  })

  test("a restored child's reference to the old owner is swapped for the new owner's", async () => {
    const { open, create, maps, find, namespace } = await setup()
    const [owner, keeper] = [await create('w'), await create('keeper')]
    const reference = (name, uid, controller) => ({
      apiVersion: owner.apiVersion,
      kind: 'Widget',
      name,
      uid,
      controller,
    })
    // The second owner keeps the garbage collector from deleting the child first.
    const ownerReferences = [reference('keeper', keeper.metadata.uid), reference('w', 'restored-uid', true)]
    await open({ owner: keeper }).apply([map('original')])
    const { labels, annotations } = (await find('original')).metadata
    await maps.create(map('a', undefined, { namespace, labels, annotations, ownerReferences }))
    expect(outcomesOf(await open({ owner }).apply([child(map('a'), { adopt: true })]))).toEqual(['updated'])
    expect((await find('a')).metadata.ownerReferences.map(({ uid }) => uid)).toEqual([
      keeper.metadata.uid,
      owner.metadata.uid,
    ])
  })
})

describe('what `kubectl apply` takes', () => {
  test('lists are unpacked, with their policy, and empty documents are skipped', async () => {
    const { set } = await setup()
    const typed = { apiVersion: 'v1', kind: 'ConfigMapList', items: [{ metadata: { name: 'c' } }] }
    const list = { apiVersion: 'v1', kind: 'List', items: [map('b'), typed] }
    const empty = { apiVersion: 'v1', kind: 'List', items: null }
    const report = await set.apply([null, map('a'), {}, child(list, { keep: true }), empty, [map('d')]])
    expect(actionsOf(report)).toEqual(['created a', 'created b', 'created c', 'created d'])
    expect(actionsOf(await set.apply([null]))).toEqual(['pruned a', 'kept b', 'kept c', 'pruned d'])
    expect(outcomesOf(await set.apply([{ ...list, items: [map('a'), { kind: 'Secret' }] }]))[1]).toContain(
      'Child 1.2 has no',
    )
  })

  test('nulls and a repeated variable, as templates render them, apply and settle', async () => {
    const { set, live, again } = await setup()
    const env = [
      { name: 'A', value: 'default' },
      { name: 'B', value: null },
      { name: 'A', value: 'override' },
    ]
    const rendered = deployment({ env, ports: null, resources: null }, { volumes: null }, { replicas: null })
    const children = [{ ...rendered, metadata: { name: 'x', labels: null, annotations: null, ownerReferences: null } }]
    expect(outcomesOf(await set.apply(children))).toEqual(['created'])
    expect(mainOf(await live(rendered)).env).toEqual([{ name: 'B' }, { name: 'A', value: 'override' }])
    expect(await again(set, children)).toEqual(['unchanged', 0])
  })
})

describe('a createOnly path into a list', () => {
  const inPod = (...path) => ['spec', 'template', 'spec', ...path]
  const version = (text) =>
    child(deployment({ image: text, args: [text] }, { tolerations: [{ key: 'k', value: text }] }), {
      createOnly: [inPod('containers', { name: 'main' }, 'image'), inPod('tolerations', { key: 'k' }, 'value')],
    })
  const valuesIn = (body) => [mainOf(body).image, podOf(body).tolerations[0].value, mainOf(body).args[0]]

  test('keeps its first value, and then what others set, whether or not the server merges that list', async () => {
    const { set, live, byHand, again } = await setup()
    for (const text of ['one', 'two']) await set.apply([version(text)])
    expect(valuesIn(await live(deployment()))).toEqual(['one', 'one', 'two'])
    await byHand(
      deployment(),
      (body) => ((mainOf(body).image = 'theirs'), (podOf(body).tolerations[0].value = 'theirs')),
    )
    expect(await again(set, [version('two')])).toEqual(['unchanged', 0])
    await set.apply([version('three')])
    expect(valuesIn(await live(deployment()))).toEqual(['theirs', 'theirs', 'three'])
  })

  test.each([
    ['spec.template.spec.containers.0.image', 'Name the item by its key'],
    ['spec.template.spec.containers[0].image', 'Name the item by its key'],
    [inPod('containers', { name: 'typo' }, 'image'), '0 list items there match'],
  ])('%j is refused with the fix', async (path, message) => {
    const { set } = await setup()
    expect(outcomesOf(await set.apply([child(deployment(), { createOnly: [path] })]))).toEqual([
      expect.stringContaining(message),
    ])
  })
})

describe('`once`', () => {
  const once = (name) => child(job(name), { once: true })

  test('a child that vanishes unfinished is made again, and one that has succeeded is not, and counts as ready', async () => {
    const { set, open, admin, namespace, live, again } = await setup()
    const remove = () => admin.resource('jobs').delete('a', { namespace, propagationPolicy: 'Background' })
    await set.apply([once('a')])
    await remove()
    expect(outcomesOf(await set.apply([once('a')]))).toEqual(['created'])
    await finishJob(admin, 'a', namespace)
    await set.apply([once('a')])
    await remove()
    expect(await again(open(), [once('a')])).toEqual(['unchanged', 0])
    expect([await live(job('a')), isReady((await open().list()).get('Job', 'a'))]).toEqual([undefined, true])
    await set.apply([])
    expect(outcomesOf(await set.apply([once('a')]))).toEqual(['unchanged'])
  })

  test('one that is no longer declared finishes before the next starts, and keeps the children that it may need', async () => {
    const { set, admin, namespace } = await setup()
    await set.apply([once('a'), map('for-a')])
    const report = await set.apply([once('b')])
    expect([actionsOf(report), report.results[0].waitsFor]).toEqual([
      ['waiting b', 'spared for-a', 'spared a'],
      "The earlier Job 'a' is still running.",
    ])
    await finishJob(admin, 'a', namespace)
    expect(actionsOf(await set.apply([once('b'), map('other')]))).toEqual([
      'created b',
      'created other',
      'pruned a',
      'pruned for-a',
    ])
    expect(actionsOf(await set.apply([]))).toEqual(['pruned other', 'spared b'])
  })

  test.each([
    [{}, ['unchanged', 'unchanged']],
    [{ replace: true }, ['unchanged', 'created']],
    [{ once: false }, ['created', expect.stringContaining('immutable')]],
  ])('a Job with a time to live and the policy %j is then, unchanged and changed, %j', async (policy, expected) => {
    const { set, admin, namespace } = await setup()
    const declared = (image) => [child(job('a', { ttlSecondsAfterFinished: 2 }, { image }), policy)]
    await set.apply(declared('one'))
    await finishJob(admin, 'a', namespace)
    await set.apply(declared('one'))
    await admin.resource('jobs').delete('a', { namespace, propagationPolicy: 'Background' })
    expect([...outcomesOf(await set.apply(declared('one'))), ...outcomesOf(await set.apply(declared('two')))]).toEqual(
      expected,
    )
  })
})

describe('`replace` deletes nothing', () => {
  test('because another writer has expanded a claim', async () => {
    const { set, admin, apiOf, byHand, live, namespace } = await setup()
    const storageClassName = uniqueName()
    await admin
      .resource('storageclasses')
      .create({ metadata: { name: storageClassName }, provisioner: 'a.b/c', allowVolumeExpansion: true })
    const claim = of('v1', 'PersistentVolumeClaim', 'x', {
      spec: { storageClassName, accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
    })
    const children = [child(claim, { replace: true })]
    await set.apply(children)
    const status = { phase: 'Bound', capacity: { storage: '10Gi' } }
    await apiOf(claim).subresource('status').patch('x', { status }, { namespace })
    await expect.poll(() => byHand(claim, (body) => (body.spec.resources.requests.storage = '10Gi'))).toBeDefined()
    expect(outcomesOf(await set.apply(children))).toEqual([
      expect.stringMatching(/not replaced, because 'tester' has changed spec.resources.requests.storage/),
    ])
    expect((await live(claim)).metadata.deletionTimestamp).toBeUndefined()
  })

  test('to get round a policy that forbids updates', async () => {
    const { set, admin, maps, find, namespace } = await setup()
    const [{ object }] = (await set.apply([map('x')])).results
    const metadata = { name: namespace }
    const matchConstraints = {
      namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
      resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], resources: ['configmaps'], operations: ['UPDATE'] }],
    }
    await admin
      .resource('validatingadmissionpolicies')
      .create({ metadata, spec: { matchConstraints, validations: [{ expression: 'false', message: 'Frozen' }] } })
    await admin
      .resource('validatingadmissionpolicybindings')
      .create({ metadata, spec: { policyName: namespace, validationActions: ['Deny'] } })
    await expect
      .poll(() => maps.patch(object, { data: { a: 'b' } }, { dryRun: true }).catch(({ message }) => message))
      .toContain('Frozen')
    expect(outcomesOf(await set.apply([child(map('x', { key: 'new' }), { replace: true })]))).toEqual([
      expect.stringMatching(/Frozen.*admission policy/),
    ])
    expect((await find('x')).metadata.uid).toBe(object.metadata.uid)
  })
})

test.each([
  ['held', { hold: true }, 'value'],
  ['failing', {}, 'refused'],
])('`keep` takes effect on a child that is %s', async (_, policy, key) => {
  const { open, create, find } = await setup()
  const set = open({ owner: await create('w') })
  const fixed = (value) => ({ ...map('x', { key: value }), immutable: true })
  await set.apply([fixed('value')])
  await set.apply([child(fixed(key), { keep: true, ...policy })])
  expect((await find('x')).metadata.ownerReferences).toBeUndefined()
  expect(actionsOf(await set.apply([]))).toEqual(['kept x'])
})

test('init containers that have changed places are put back in order', async () => {
  const { set, byHand, live, again } = await setup()
  const manifest = deployment({}, { initContainers: ['one', 'two'].map((name) => ({ name, image: 'i' })) })
  await set.apply([manifest])
  await byHand(manifest, (body) => (podOf(body).initContainers = podOf(body).initContainers.toReversed()))
  expect(outcomesOf(await set.apply([manifest]))).toEqual(['updated'])
  expect(podOf(await live(manifest)).initContainers.map(({ name }) => name)).toEqual(['one', 'two'])
  expect(await again(set, [manifest])).toEqual(['unchanged', 0])
})

test('the referee hears what has really happened, and a removed field is named in a warning', async () => {
  const [judged, warnings] = [[], []]
  const referee = {
    judge: (_, undone) => (judged.push(...undone.map(({ field, isAddition }) => [field, isAddition])), 'repair'),
    noteRepair() {},
  }
  const { set, byHand, maps, namespace } = await setup({ referee, warn: (...warning) => warnings.push(warning) })
  await set.apply([map('m'), deployment({ args: ['--safe'] })])
  await maps.replace(map('m', undefined, { namespace }))
  await set.apply([map('m'), deployment({ args: ['--safe'] })])
  await byHand(
    deployment(),
    (body) => (mainOf(body).args.push('--insecure'), (mainOf(body).resources = { limits: { cpu: '1' } })),
  )
  await set.apply([map('m'), deployment({ args: ['--safe'] })])
  // A conflict with the Deployment controller makes a field be judged again.
  expect([...new Map(judged)]).toEqual([
    ['metadata', false],
    ['spec.template.spec.containers[name=main].args', false],
  ])
  await set.apply([deployment({ resources: { requests: { cpu: '2' } } })])
  expect(warnings).toEqual([['FieldsRemoved', expect.stringMatching(/spec.template.spec.containers.*cpu limit/)]])
})
