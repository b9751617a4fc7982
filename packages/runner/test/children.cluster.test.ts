import { child, readinessOf } from '@keelson/apply'
import { crdFor, testAccount, uniqueName, WIDGETS } from 'test-support'
import { describe, expect, inject, test } from 'vitest'
import { conditionOf, FINALIZER, NAME, QUICK, rig, stateOf } from './rig.ts'

const READY = { id: 'make', condition: 'Ready' }
const FAR = { ...READY, otherNamespaces: true, clusterScoped: true }
const map = (name, namespace, data = { key: 'value' }) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, namespace },
  data,
})
const service = {
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name: 'web' },
  spec: { clusterIP: 'None', ports: [{ port: 80 }] },
}
const template = (image, rest) => ({
  metadata: { labels: { app: 'web' } },
  spec: { containers: [{ name: 'c', image, ...rest }] },
})
const workload = (kind, image, rest) => ({
  apiVersion: 'apps/v1',
  kind,
  metadata: { name: 'web' },
  spec: { selector: { matchLabels: { app: 'web' } }, template: template(image, rest) },
})

async function family() {
  const context = await rig()
  const { admin, namespace, widgets, read } = context
  const maps = admin.resource('v1/configmaps')
  return {
    ...context,
    maps,
    has: async (name, where = namespace, api = maps) => (await api.find(name, { namespace: where })) !== undefined,
    ready: (name = 'w') => widgets.waitFor(name, 'Ready', { namespace, timeout: '30s' }),
    condition: async () => conditionOf(await read('w')),
  }
}

describe('pruning', () => {
  test('an empty list prunes everything, and undefined, a throw or a mistake nothing', async () => {
    const { start, create, edit, ready, has, condition, addNamespace, read } = await family()
    const other = await addNamespace()
    const results = {
      both: () => ({ children: [map('a'), map('b', other)] }),
      Waiting: () => undefined,
      Error: () => Promise.reject(new Error('no')),
      list: () => [],
      nameless: () => ({ children: [{ apiVersion: 'v1', kind: 'ConfigMap' }] }),
      empty: () => ({ children: [] }),
    }
    await start((on) => on.generate(WIDGETS, FAR, ({ spec }) => results[spec.result]()))
    await create('w', { result: 'both' })
    await ready()
    for (const result of ['Waiting', 'Error', 'list', 'nameless']) {
      const { generation } = (await edit('w', { result })).metadata
      await expect.poll(condition).toMatchObject({ status: 'False', observedGeneration: generation })
      expect([await has('a'), await has('b', other)]).toEqual([true, true])
    }
    await edit('w', { result: 'empty' })
    await ready()
    expect([await has('a'), await has('b', other)]).toEqual([false, false])
    await expect
      .poll(async () => [stateOf(await read('w')), (await read('w')).metadata.finalizers])
      .toEqual([undefined, undefined])
  })

  test('a child that is kept because a new one cannot be created is named in the condition', async () => {
    const { start, create, edit, ready, has, condition, maps, namespace } = await family()
    await maps.create(map('taken', namespace))
    await start((on) => on.generate(WIDGETS, READY, ({ spec }) => ({ children: [map(spec.child)] })))
    await create('w', { child: 'old' })
    await ready()
    await edit('w', { child: 'taken' })
    await expect
      .poll(async () => (await condition()).message)
      .toContain(`The old ConfigMap '${namespace}/old' is not pruned until then. To prune it anyway`)
    expect(await has('old')).toBe(true)
  })

  test.each(['a stop', 'a crash just after its creation'])(
    'a kind that is dropped during %s is pruned',
    async (when) => {
      const { start, create, edit, ready, has, admin, namespace, proxy } = await family()
      const services = admin.resource('v1/services')
      const register = (on) =>
        on.generate(WIDGETS, READY, ({ spec }) => ({ children: [map('a'), spec.exposed === true && service] }))
      // From the Service's creation on, this operator gets no write through, as if it had died.
      const isLate = () => proxy.count(({ kind, path }) => kind === 'write' && path.includes('/services/')) > 0
      const dead =
        when === 'a stop'
          ? undefined
          : proxy.inject(({ kind, path }) => kind === 'write' && !path.includes('/services/') && isLate(), {
              type: 'cut',
            })
      const first = await start(register, { shutdownGrace: '200ms' })
      await create('w', { exposed: true })
      await expect.poll(() => has('web', namespace, services)).toBe(true)
      await first.stop()
      dead?.remove()
      await edit('w', { exposed: false })
      await start(register)
      await ready()
      expect([await has('a'), await has('web', namespace, services)]).toEqual([true, false])
    },
  )

  test.each([
    ['formerly', { formerly: 'old' }],
    ['no word of its old id', {}],
  ])("a removed handler's children go, and those of one renamed with %s stay", async (_, options) => {
    const { start, create, ready, has, maps, namespace, state } = await family()
    const first = await start((on) => {
      on.generate(WIDGETS, 'old', () => ({
        children: [map('stays', undefined, { a: '1', dropped: '1' }), map('undeclared')],
      }))
      on.generate(WIDGETS, { id: 'removed', condition: 'Ready' }, () => ({
        children: [map('goes'), child(map('kept'), { keep: true })],
      }))
    })
    await create('w')
    await ready()
    await first.stop()
    const { uid } = (await maps.get('stays', { namespace })).metadata
    await start((on) =>
      on.generate(WIDGETS, { id: 'new', ...options }, () => ({ children: [map('stays', undefined, { a: '1' })] })),
    )
    await expect.poll(async () => Object.keys((await state('w')).generate)).toEqual(['new'])
    await expect
      .poll(async () => [await has('goes'), await has('undeclared'), await has('kept')])
      .toEqual([false, false, true])
    const { metadata, data } = await maps.get('stays', { namespace })
    expect([metadata.uid, data]).toEqual([uid, { a: '1' }])
  })

  test.each(['has lost its label', 'cannot be listed for a moment'])(
    'nothing goes for the want of a child that %s',
    async (trouble) => {
      const { start, create, ready, admin, namespace, proxy, calls } = await family()
      const gate = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'gate' } }
      const register = (on) =>
        on.generate(WIDGETS, { ...READY, ...QUICK, prune: 'always' }, ({ children }) => {
          const isOpen = children.get('Secret', 'gate') !== undefined
          calls.push(isOpen)
          return { children: [gate, isOpen && map('behind')] }
        })
      const first = await start(register)
      await create('w')
      await ready()
      await first.stop()
      if (trouble.includes('label'))
        await admin.resource('secrets').patch('gate', { metadata: { labels: null } }, { namespace })
      else proxy.inject(({ path }) => path.endsWith('/secrets'), { type: 'replace', status: 403 }, { times: 1 })
      calls.length = 0
      await start(register)
      await expect.poll(() => calls.slice(0, 2)).toEqual([false, true])
      await ready()
      expect(proxy.count(({ method }) => method === 'DELETE')).toBe(0)
    },
  )

  test('a child that a renamed handler holds back stays until that is through with it', async () => {
    const { start, create, edit, ready, has, state } = await family()
    const first = await start((on) => on.generate(WIDGETS, READY, () => ({ children: [map('held'), map('goes')] })))
    await create('w', { holds: true })
    await ready()
    await first.stop()
    await start((on) =>
      on.generate(WIDGETS, 'new', ({ spec }) => ({ children: [spec.holds && child(map('held'), { hold: true })] })),
    )
    await expect.poll(() => has('goes')).toBe(false)
    expect(await has('held')).toBe(true)
    await edit('w', { holds: false })
    await expect.poll(async () => [await has('held'), await state('w')]).toEqual([false, undefined])
  })

  test('the watch on a kind whose CRD was pruned does not leave the operator unready', async () => {
    const { start, create, edit, ready } = await family()
    const group = `${uniqueName()}.example.com`
    const crd = {
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      ...crdFor({ group, kind: 'Cog', plural: 'cogs' }),
    }
    const cog = { apiVersion: `${group}/v1`, kind: 'Cog', metadata: { name: 'one' } }
    const operator = await start((on) =>
      on.generate(WIDGETS, FAR, ({ spec }) => ({ children: spec.isOff ? [] : [cog, crd] })),
    )
    await create('w')
    await ready()
    const watchesCogs = () => operator.health().watches.some(({ resource }) => resource.startsWith('cogs'))
    expect(watchesCogs()).toBe(true)
    await edit('w', { isOff: true })
    await expect.poll(watchesCogs).toBe(false)
    expect(operator.health().ready).toBe(true)
  })

  test('a parent that stops matching keeps its children', async () => {
    const { start, create, label, ready, has } = await family()
    const labels = { app: 'web' }
    await start((on) => on.generate(WIDGETS, { ...FAR, labels }, ({ name }) => ({ children: [map(name)] })))
    await create('w', {}, { labels })
    await ready()
    await label('w', { app: null })
    await create('next', {}, { labels })
    await ready('next')
    expect(await has('w')).toBe(true)
  })
})

describe('repair', () => {
  test("a clash fails its own child only, and gaps are filled with no edit, a copy's lost marks included", async () => {
    const { start, create, ready, has, condition, addNamespace, maps, namespace } = await family()
    const [second, third] = [await addNamespace(), await addNamespace()]
    const foreign = await maps.create(map('copy', third, { theirs: '1' }))
    await start((on) =>
      on.generate(WIDGETS, { ...FAR, ...QUICK }, () => ({
        children: [namespace, second, third].map((where) => map('copy', where)),
      })),
    )
    await create('w')
    await expect
      .poll(condition)
      .toMatchObject({ status: 'False', reason: 'ChildConflict', message: expect.stringContaining(`${third}/copy`) })
    expect([await has('copy'), await has('copy', second), await maps.get(foreign)]).toEqual([true, true, foreign])
    await maps.delete(foreign)
    await ready()

    const copy = { metadata: { name: 'copy', namespace: second } }
    const damages = [
      () => maps.delete(copy),
      () => maps.patch(copy, { data: { key: 'edited' } }),
      () => maps.patch(copy, { data: null }),
      () => maps.patch(copy, { metadata: { labels: null }, data: { key: 'edited' } }),
      () => maps.patch(copy, { metadata: { annotations: null }, data: { key: 'edited' } }),
    ]
    const { labels, annotations } = (await maps.get(copy)).metadata
    for (const damage of damages) {
      await damage()
      await expect
        .poll(() => maps.find(copy))
        .toMatchObject({ data: { key: 'value' }, metadata: { labels, annotations } })
    }
  })

  test("others' fields of a Deployment stay, ours are put back, and one that is no longer declared goes", async () => {
    const { start, create, edit, ready, admin, namespace } = await family()
    const deployments = admin.resource('deployments')
    await start((on) =>
      on.generate(WIDGETS, READY, ({ spec }) => ({ children: [workload('Deployment', 'web:1', spec)] })),
    )
    await create('w', { workingDir: '/app' })
    await ready()
    const theirs = { replicas: 5, template: { metadata: { annotations: { restartedAt: 'noon' } } } }
    const spec = { ...theirs, template: { ...theirs.template, spec: { containers: [{ name: 'c', image: 'other' }] } } }
    await deployments.patch('web', { spec }, { namespace, type: 'strategic' })
    await deployments.waitFor('web', (body) => body.spec.template.spec.containers[0].image === 'web:1', { namespace })
    await edit('w', { workingDir: null })
    await ready()
    const last = (await deployments.get('web', { namespace })).spec
    expect(last).toMatchObject(theirs)
    expect(last.template.spec.containers[0].workingDir).toBeUndefined()
  })

  test("a restart during one child's backoff does not leave the others unwatched", async () => {
    const { start, create, state, has, maps, namespace } = await family()
    const register = (on) =>
      on.generate(WIDGETS, { ...READY, backoff: '1h' }, () => ({ children: [map('good'), map('Not Valid')] }))
    const first = await start(register)
    await create('w')
    await expect.poll(async () => (await state('w'))?.generate.make.work).toBeDefined()
    await first.stop()
    await start(register)
    await maps.delete('good', { namespace })
    await expect.poll(() => has('good')).toBe(true)
  })

  test('settled children cost no request beyond their watch, also after a restart', async () => {
    const { start, create, ready, proxy, namespace, calls } = await family()
    const children = [map('a'), service, workload('StatefulSet', 'web', { resources: { limits: { cpu: '1000m' } } })]
    const register = (on) => on.generate(WIDGETS, READY, () => (calls.push('call'), { children }))
    const first = await start(register)
    await create('w')
    await ready()
    await first.stop()
    // The inventory, the children and the condition. The condition's Event is left out.
    expect([calls.length, proxy.count(({ kind, path }) => kind === 'write' && !path.includes('/events'))]).toEqual([
      1, 5,
    ])
    const before = proxy.requests.length
    const second = await start(register)
    await expect.poll(() => calls).toHaveLength(2)
    second.enqueue(WIDGETS, { name: 'w', namespace })
    await expect.poll(() => calls).toHaveLength(3)
    await second.stop()
    const reads = proxy.requests.slice(before).filter(({ kind, path }) => kind !== 'watch' && path.includes(namespace))
    expect(
      reads.map(({ method, path }) => `${method} ${path.split('/').at(-1)}`).toSorted((a, b) => a.localeCompare(b)),
    ).toEqual(['GET configmaps', 'GET services', 'GET statefulsets', 'GET widgets'])
  })

  test('an immutable Job is replaced once, and an immutable claim is named and never deleted', async () => {
    const { start, create, edit, ready, admin, namespace, condition, proxy, state } = await family()
    const job = (image) => ({
      apiVersion: 'batch/v1',
      kind: 'Job',
      metadata: { name: 'job' },
      spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'c', image }] } } },
    })
    const claim = (storageClassName) => ({
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata: { name: 'data' },
      spec: { storageClassName, accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
    })
    await start((on) =>
      on.generate(WIDGETS, { ...READY, backoff: '1h' }, ({ spec }) => ({
        children: [child(job(spec.image), { replace: true }), claim(spec.disk)],
      })),
    )
    await create('w', { image: 'one', disk: 'slow' })
    await ready()
    await edit('w', { image: 'two', disk: 'fast' })
    await expect.poll(condition).toMatchObject({
      status: 'False',
      reason: 'ChildInvalid',
      message: expect.stringMatching(/^PersistentVolumeClaim \S+\/data: spec: .*immutable/),
    })
    await expect.poll(async () => (await state('w')).generate.make.work?.attempts).toBe(1)
    // A Job that would be refused as a new one too is no reason to delete the old.
    await edit('w', { image: '', disk: 'slow' })
    await expect.poll(async () => (await condition()).message).toMatch(/^Job .*image: Required/)
    expect((await admin.resource('jobs').get('job', { namespace })).spec.template.spec.containers[0].image).toBe('two')
    expect(
      proxy.requests.filter(({ method }) => method === 'DELETE').map(({ path }) => path.split('/').at(-1)),
    ).toEqual(['job'])
  })

  test("a child's status wakes the parent, which is not ready until the child has seen its new generation", async () => {
    const { start, create, edit, ready, has, condition, admin, namespace } = await family()
    const sets = admin.resource('statefulsets').subresource('status')
    const report = (observedGeneration) =>
      sets.patch(
        'web',
        { status: { observedGeneration, replicas: 1, readyReplicas: 1, updatedReplicas: 1 } },
        { namespace },
      )
    await start((on) =>
      on.generate(WIDGETS, READY, ({ spec, children }) => {
        const readiness = readinessOf(children.get('StatefulSet', 'web'))
        return {
          children: [workload('StatefulSet', spec.image), child(map('after'), { hold: !readiness.ready })],
          ready: readiness,
        }
      }),
    )
    await create('w', { image: 'one' })
    await expect.poll(condition).toMatchObject({ reason: 'Progressing' })
    expect(await has('after')).toBe(false)
    await report(1)
    await ready()
    await edit('w', { image: 'two' })
    const next = await admin
      .resource(WIDGETS)
      .waitFor('w', (body) => conditionOf(body).observedGeneration === 2, { namespace })
    expect([conditionOf(next).status, await has('after')]).toEqual(['False', true])
    await report(2)
    await ready()
  })

  test("`childStatus` keeps a child's noise away, and only the last of several rounds leaves its patch", async () => {
    const { start, create, ready, admin, namespace, calls } = await family()
    const childStatus = (_, after) => after.status.replicas === 3
    await start((on) =>
      on.generate(WIDGETS, { ...READY, childStatus }, ({ children, patch }) => {
        calls.push(children[0]?.status.replicas)
        if (children.length === 0) patch.merge({ status: { isMissing: true } })
        return { children: [workload('StatefulSet', 'web')] }
      }),
    )
    await create('w')
    expect((await ready()).status.isMissing).toBeUndefined()
    for (const replicas of [1, 2, 3])
      await admin.resource('statefulsets').subresource('status').patch('web', { status: { replicas } }, { namespace })
    await expect.poll(() => calls).toEqual([undefined, 0, 3])
  })

  test('a child that differs on every call is a failure, not a loop', async () => {
    const { start, create, condition, calls } = await family()
    await start((on) =>
      on.generate(WIDGETS, { ...READY, backoff: '1h' }, ({ children }) => ({
        children: [map('a', undefined, { count: `${calls.push(children.length)}` })],
      })),
    )
    await create('w')
    await expect.poll(condition).toMatchObject({ reason: 'ChildrenUnsettled' })
    expect(calls).toEqual([0, 1, 1, 1, 1, 1])
  })
})

test.each(['annotation', 'status'])(
  'with the state in the %s, children follow a change handler, and outlast its cleanup',
  async (storage) => {
    const { start, create, edit, remove, gone, ready, has, addNamespace, maps, calls } = await family()
    const other = await addNamespace()
    await start(
      (on) => {
        on.field(WIDGETS, { id: 'provision', field: 'spec.size' }, ({ after, patch }) =>
          patch.merge({ status: { host: `host${after}` } }),
        )
        on.generate(WIDGETS, FAR, ({ status: { host } }) =>
          host ? { children: [map('access', other, { host })], status: { isShared: true } } : undefined,
        )
        on.delete(WIDGETS, 'teardown', async () => calls.push(await has('access', other)))
      },
      { storage },
    )
    await create('w')
    await edit('w', { size: 1 })
    expect((await ready()).status).toMatchObject({ host: 'host1', isShared: true })
    await edit('w', { size: 2 })
    await ready()
    expect((await maps.get('access', { namespace: other })).data).toEqual({ host: 'host2' })
    await remove('w')
    await gone('w')
    expect([calls, await has('access', other)]).toEqual([[true], false])
  },
)

describe('deleting the parent', () => {
  async function withFarChildren() {
    const context = await family()
    const { admin, addNamespace, start, create, ready } = context
    const [other, role] = [await addNamespace(), uniqueName()]
    const roles = admin.resource('clusterroles')
    const children = [
      map('local'),
      map('far', other),
      child(map('kept'), { keep: true }),
      { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', metadata: { name: role } },
    ]
    const register = (on) => on.generate(WIDGETS, FAR, () => ({ children }))
    const operator = await start(register)
    await create('w', {}, { finalizers: ['example.com/hold'] })
    const widget = await ready()
    const released = () =>
      expect.poll(async () => (await context.read('w')).metadata.finalizers).not.toContain(FINALIZER)
    const others = async () => [
      await context.has('far', other),
      await context.has(role, undefined, roles),
      await context.has('kept'),
    ]
    return { ...context, other, role, roles, widget, operator, register, released, others }
  }

  test('only a local child has an owner reference; the others go under the finalizer, which comes before them', async () => {
    const { maps, roles, role, other, namespace, widget, remove, released, others, proxy } = await withFarChildren()
    const bodies = [
      await maps.get('local', { namespace }),
      await maps.get('far', { namespace: other }),
      await roles.get(role),
      await maps.get('kept', { namespace }),
    ]
    expect(bodies.map(({ metadata }) => metadata.ownerReferences?.[0].uid)).toEqual([
      widget.metadata.uid,
      undefined,
      undefined,
      undefined,
    ])
    expect(proxy.requests.find(({ kind }) => kind === 'write').body).toContain(FINALIZER)
    await remove('w')
    await released()
    expect(await others()).toEqual([false, false, true])
  })

  test.runIf(inject('plane').hasControllerManager)(
    'with only local children it has no finalizer, and the garbage collector takes them',
    async () => {
      const { start, create, ready, remove, has } = await family()
      await start((on) => on.generate(WIDGETS, READY, () => ({ children: [map('local')] })))
      await create('w')
      expect((await ready()).metadata.finalizers).toBeUndefined()
      await remove('w')
      await expect.poll(() => has('local'), { timeout: 90_000 }).toBe(false)
    },
  )

  test.each(['running', 'down'])(
    'with the Orphan policy leaves every child, though the operator is %s',
    async (mode) => {
      const { widgets, widget, maps, namespace, operator, start, register, released, others } = await withFarChildren()
      if (mode === 'down') await operator.stop()
      await widgets.delete(widget, { propagationPolicy: 'Orphan' })
      if (!inject('plane').hasControllerManager) {
        // What the garbage collector would do.
        await maps.patch('local', { metadata: { ownerReferences: null } }, { namespace })
        await widgets.update(
          widget,
          ({ metadata }) => (metadata.finalizers = metadata.finalizers.filter((name) => name !== 'orphan')),
        )
      }
      await widgets.waitFor(widget, ({ metadata }) => !metadata.finalizers.includes('orphan'), { timeout: '90s' })
      if (mode === 'down') await start(register)
      await released()
      expect([await others(), (await maps.get('local', { namespace })).metadata.ownerReferences]).toEqual([
        [true, true, true],
        undefined,
      ])
    },
  )

  test.each([
    ['down', 'Orphan', true],
    ['paused', 'Orphan', true],
    ['down', 'Background', false],
  ])(
    'with only far children, and the operator %s across a restart, the policy %s leaves them: %s',
    async (mode, propagationPolicy, isLeft) => {
      const { start, create, ready, has, addNamespace, widgets, annotate, edit, gone } = await family()
      const other = await addNamespace()
      const register = (on) => on.generate(WIDGETS, FAR, () => ({ children: [map('far', other)] }))
      const operator = await start(register)
      const widget = await create('w')
      await ready()
      await (mode === 'down' ? operator.stop() : annotate('w', 'paused', 'true'))
      // Other writers do not erase the record.
      await edit('w', { size: 2 })
      await widgets.apply({ metadata: { name: 'w', namespace: widget.metadata.namespace }, spec: { color: 'red' } })
      await widgets.delete(widget, { propagationPolicy })
      // Without a controller manager, the test does what the garbage collector would.
      if (!inject('plane').hasControllerManager)
        await widgets.update(widget, ({ metadata }) => (metadata.finalizers = [FINALIZER]))
      await widgets.waitFor(widget, ({ metadata }) => !metadata.finalizers.includes('orphan'), { timeout: '90s' })
      await operator.stop()
      await annotate('w', 'paused', null)
      await start(register)
      await gone('w')
      expect(await has('far', other)).toBe(isLeft)
    },
  )

  test.each([
    ['Orphan', (maps, local) => maps.patch(local, { metadata: { ownerReferences: null } })],
    ['Foreground', (maps, local) => maps.delete(local, { ignoreNotFound: true })],
  ])(
    "with the %s policy, a child's event that overtakes the parent's causes no write",
    async (propagationPolicy, collect) => {
      const { widgets, widget, maps, namespace, proxy, released } = await withFarChildren()
      const stall = proxy.stallOpen(({ kind, path }) => kind === 'watch' && path.endsWith('/widgets'))
      const count = (method, name) => proxy.count((request) => request.method === method && request.path.endsWith(name))
      const [reads, writes] = [count('GET', '/w'), count('PATCH', '/local')]
      await widgets.delete(widget, { propagationPolicy })
      await collect(maps, { metadata: { name: 'local', namespace } })
      await expect.poll(() => count('GET', '/w')).toBeGreaterThan(reads)
      stall.remove()
      await released()
      expect(count('PATCH', '/local')).toBe(writes)
    },
  )
})

test('an owned child and a status take five requests to create and update, and a child without an owner reference reads its parent', async () => {
  const { start, create, edit, widgets, proxy } = await family()
  await start((on) =>
    on.generate(WIDGETS, 'make', ({ name, spec }) => ({
      children: [child(map(name, undefined, { count: String(spec.count) }), { keep: name === 'kept' })],
      status: { count: spec.count },
    })),
  )
  for (const name of ['owned', 'kept']) {
    await widgets.waitFor(await create(name, { count: 1 }), ({ status }) => status?.count === 1)
    await widgets.waitFor(await edit(name, { count: 2 }), ({ status }) => status.count === 2)
  }
  const requests = (name) =>
    ['read', 'write'].map((kind) => proxy.count((one) => one.kind === kind && one.path.split('/').includes(name)))
  expect([requests('owned'), requests('kept')]).toEqual([
    [0, 5],
    [2, 5],
  ])
})

test('an update does not give back the owner reference of a child that was orphaned while both watches were behind', async () => {
  const { start, create, edit, ready, widgets, maps, proxy, namespace } = await family()
  const [called, proceed] = [Promise.withResolvers(), Promise.withResolvers()]
  await start((on) =>
    on.generate(WIDGETS, READY, async ({ spec }) => {
      if (spec.key === 'new') await (called.resolve(), proceed.promise)
      return { children: [map('local', undefined, { key: spec.key })] }
    }),
  )
  await create('w', { key: 'old' }, { finalizers: ['example.com/hold'] })
  await ready()
  const widget = await edit('w', { key: 'new' })
  await called.promise
  proxy.stallOpen('watch')
  await widgets.delete(widget, { propagationPolicy: 'Orphan' })
  await maps.patch('local', { metadata: { ownerReferences: null } }, { namespace })
  proceed.resolve()
  await expect
    .poll(() => proxy.count(({ method, path, status }) => method === 'GET' && path.endsWith('/w') && status))
    .toBeGreaterThan(0)
  const { metadata, data } = await maps.get('local', { namespace })
  expect([metadata.ownerReferences, data]).toEqual([undefined, { key: 'old' }])
})

test('a Role is enough for local children, and a forbidden or terminating namespace fails only its own', async () => {
  const context = await family()
  const { start, create, edit, ready, has, condition, admin, namespace, addNamespace, proxy, state } = context
  const account = await testAccount(context, proxy.server)
  const [forbidden, terminating] = [await addNamespace(), await addNamespace()]
  await admin
    .resource('configmaps')
    .create({ metadata: { name: 'hold', namespace: terminating, finalizers: ['example.com/hold'] } })
  for (const where of [namespace, terminating])
    await account.grant(['get', 'list', 'watch', 'patch', 'create', 'delete'], where, ['configmaps', 'events'])
  await admin.resource('namespaces').delete(terminating)
  const operator = await start(
    (on) =>
      on.generate(WIDGETS, FAR, ({ spec }) => ({ children: spec.places.map(([name, where]) => map(name, where)) })),
    { kubeconfig: account.kubeconfig },
  )
  await create('w', { places: [['old']] })
  await ready()
  expect(proxy.count(({ status }) => status === 403)).toBe(0)
  await edit('w', { places: [['a', forbidden], ['b', terminating], ['c']] })
  await expect
    .poll(async () => (await condition()).message)
    .toMatch(/^2 children failed.*Grant the verb 'list'.*terminated/)
  expect([await has('old'), await has('c'), operator.health().ready]).toEqual([true, true, true])
  await edit('w', { places: [['c']] })
  await ready()
  expect([await has('old'), (await state('w')).generate.make.children]).toEqual([
    false,
    { kinds: [{ apiVersion: 'v1', kind: 'ConfigMap', namespaces: [namespace] }] },
  ])
})

test("a generated Secret's data reaches no annotation, status, Event or log, even when it is refused", async () => {
  const { start, create, edit, ready, condition, read, admin, namespace, logger, events } = await family()
  const CANARY = 'canary-9b1e77aa'
  const secret = ({ type }) => ({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 's' },
    type,
    stringData: { password: CANARY },
  })
  const operator = await start((on) => on.generate(WIDGETS, READY, ({ spec }) => ({ children: [secret(spec)] })))
  await create('w', { type: 'Opaque' })
  await ready()
  await edit('w', { type: 'kubernetes.io/tls' })
  await expect.poll(condition).toMatchObject({ status: 'False', message: expect.stringContaining('type') })
  await operator.stop()
  const { metadata } = await admin.resource('secrets').get('s', { namespace })
  expect(Object.keys(metadata.annotations)).toEqual([`${NAME}/keelson-child`])
  const written = JSON.stringify([metadata, await read('w'), await events(), logger.lines])
  for (const form of [CANARY, btoa(CANARY)]) expect(written).not.toContain(form)
})

test('a child whose creation is on its way when its parent is deleted is not left behind', async () => {
  const { admin, addNamespace, start, create, remove, gone, proxy } = await rig()
  const namespace = await addNamespace()
  const isOfChild = ({ method, path }) => method === 'PATCH' && path.endsWith('/configmaps/late')
  const maps = admin.resource('v1/configmaps')
  const events = maps.watch({ namespace, resourceVersion: (await maps.list({ namespace })).metadata.resourceVersion })
  const fault = proxy.inject(isOfChild, { type: 'delay', ms: 1000 })
  await start((on) => on.generate(WIDGETS, FAR, () => ({ children: [map('late', namespace)] })))
  await create('w')
  await expect.poll(() => fault.hits).toBe(1)
  await remove('w')
  for await (const { object } of events) if (object.metadata.name === 'late') break
  await gone('w')
  expect(await maps.find('late', { namespace })).toBeUndefined()
})

test('a child whose creation lands after its parent has gone is named in a warning, and a restored one is not', async () => {
  const { admin, start, create, widgets, maps, ready, logger, namespace } = await family()
  const { name: far } = (await admin.resource('v1/namespaces').create({ metadata: { name: uniqueName() } })).metadata
  await start((on) => on.generate(WIDGETS, FAR, ({ name }) => ({ children: [map(name, far)] })))
  const children = {}
  for (const name of ['restored', 'late']) {
    const parent = await create(name)
    await ready(name)
    children[name] = (await maps.get(name, { namespace: far })).metadata
    await widgets.delete(parent)
    await expect.poll(() => widgets.find(name, { namespace })).toBeUndefined()
  }
  // The second request is the one that a suspended replica would send when it wakes.
  for (const { name, labels, annotations, managedFields } of [children.restored, children.late]) {
    const fieldManager = name === 'late' ? managedFields[0].manager : 'restore'
    await maps.apply({ ...map(), metadata: { name, namespace: far, labels, annotations } }, { fieldManager })
  }
  await expect
    .poll(async () => (await admin.resource('v1/events').list({ namespace: far })).items)
    .toMatchObject([{ reason: 'LeftBehind', involvedObject: { name: 'late' } }])
  expect(logger.at('warn')).toEqual([expect.stringContaining(`ConfigMap ${far}/late is left behind`)])
  expect((await maps.list({ namespace: far, labelSelector: `${NAME}/parent` })).items).toHaveLength(2)
})
