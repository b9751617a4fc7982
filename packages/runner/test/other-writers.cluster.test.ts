import { child, readinessOf } from '@keelson/apply'
import { crdFor, finishJob, installCrd, uniqueName, WIDGETS } from 'test-support'
import { describe, expect, inject, onTestFinished, test } from 'vitest'
import { conditionOf, FINALIZER, rig, stateKeyOf, stateOf } from './rig.ts'

const READY = { id: 'make', condition: 'Ready' }
const map = (name, data = { key: 'value' }) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data })

async function world() {
  const context = await rig()
  const { admin, namespace, widgets, read, proxy } = context
  return {
    ...context,
    maps: admin.resource('v1/configmaps'),
    ready: (name = 'w') => widgets.waitFor(name, 'Ready', { namespace, timeout: '30s' }),
    condition: async () => conditionOf(await read('w')),
    /** Runs another controller, which calls `undo` on each version of an object. Returns the function that stops it. */
    rival: (api, undo) => {
      const stop = new AbortController()
      onTestFinished(() => stop.abort())
      void (async () => {
        for await (const { type, object } of api.watch({ namespace, signal: stop.signal }))
          if (type !== 'DELETED') await Promise.resolve(undo(object)).catch(() => {})
      })()
      return () => stop.abort()
    },
    /** Counts the writes to an object during ten calls of a handler that records its calls. */
    writesOverTenCalls: async (name) => {
      const count = () => proxy.count(({ kind, path }) => kind === 'write' && path.split('/').includes(name))
      const [writes, calls] = [count(), context.calls.length]
      await expect.poll(() => context.calls.length).toBeGreaterThan(calls + 10)
      return count() - writes
    },
  }
}

const RIVAL = { fieldManager: 'rival' }

describe('a fight over a child', () => {
  test('backs off, is named by a condition, an Event and a metric, and ends when the other writer stops', async () => {
    const { start, create, ready, condition, maps, rival, writes, events, namespace } = await world()
    const operator = await start((on) => on.generate(WIDGETS, READY, () => ({ children: [map('settings')] })), {
      monitoring: { port: 0, address: '127.0.0.1' },
    })
    await create('w')
    await ready()
    const stop = rival(
      maps,
      (body) => body.data.key === 'value' && maps.patch(body, { data: { key: 'theirs' } }, RIVAL),
    )
    const message = expect.stringContaining(
      `The field manager 'rival' keeps undoing data.key of ConfigMap ${namespace}/settings`,
    )
    await expect.poll(condition).toMatchObject({ status: 'False', reason: 'Contested', message })
    expect(writes('settings')).toBeLessThanOrEqual(5)
    await expect.poll(events).toContainEqual(expect.objectContaining({ type: 'Warning', reason: 'Contested', message }))
    const metrics = await (await fetch(`http://127.0.0.1:${operator.health().ports.monitoring}/metrics`)).text()
    expect(metrics).toMatch(/^keelson_contested_fields_total\{.*field="data.key",manager="rival"\} \d/m)
    stop()
    await ready()
    expect((await maps.get('settings', { namespace })).data).toEqual({ key: 'value' })
  })

  test('backs off from a writer that keeps deleting it', async () => {
    const { start, create, condition, maps, rival, writes } = await world()
    await start((on) => on.generate(WIDGETS, READY, () => ({ children: [map('settings')] })))
    rival(maps, (body) => maps.delete(body))
    await create('w')
    await expect
      .poll(condition)
      .toMatchObject({ reason: 'Contested', message: expect.stringContaining('keeps deleting ConfigMap') })
    expect(writes('settings')).toBeLessThanOrEqual(5)
  })

  test('settles if the other writer only adds to a list that the server does not merge', async () => {
    const { start, create, admin, rival, condition, logger, calls, writesOverTenCalls, namespace } = await world()
    const accounts = admin.resource('v1/serviceaccounts')
    const account = {
      apiVersion: 'v1',
      kind: 'ServiceAccount',
      metadata: { name: 'app' },
      imagePullSecrets: [{ name: 'ours' }],
    }
    await start((on) =>
      on.generate(WIDGETS, { ...READY, resync: '20ms' }, () => (calls.push(1), { children: [account] })),
    )
    const both = [{ name: 'ours' }, { name: 'theirs' }]
    rival(
      accounts,
      (body) => body.imagePullSecrets.length === 1 && accounts.patch(body, { imagePullSecrets: both }, RIVAL),
    )
    await create('w')
    await expect
      .poll(() => logger.at('warn'))
      .toEqual([expect.stringContaining("'rival' keeps adding to imagePullSecrets")])
    expect([await writesOverTenCalls('app'), (await condition()).status]).toEqual([0, 'True'])
    expect((await accounts.get('app', { namespace })).imagePullSecrets).toEqual(both)
  })

  test.runIf(inject('plane').hasControllerManager)(
    'does not begin over the rules of an aggregated ClusterRole',
    async () => {
      const { start, create, admin, calls, writes, writesOverTenCalls } = await world()
      const [roles, name] = [admin.resource('clusterroles'), uniqueName()]
      const rules = [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }]
      await roles.create({ metadata: { name: `${name}-part`, labels: { [name]: 'yes' } }, rules })
      const aggregationRule = { clusterRoleSelectors: [{ matchLabels: { [name]: 'yes' } }] }
      const role = {
        apiVersion: 'rbac.authorization.k8s.io/v1',
        kind: 'ClusterRole',
        metadata: { name },
        aggregationRule,
        rules: [],
      }
      await start((on) =>
        on.generate(
          WIDGETS,
          { ...READY, clusterScoped: true, resync: '20ms' },
          () => (calls.push(1), { children: [role] }),
        ),
      )
      await create('w')
      await expect.poll(async () => (await roles.find(name))?.rules).toEqual(rules)
      expect([await writesOverTenCalls(name), writes(name)]).toEqual([0, 1])
    },
  )
})

describe('a fight over the object itself', () => {
  test('a status field backs off and is named, while the other fields go on', async () => {
    const { start, create, edit, ready, read, condition, widgets, rival, writes } = await world()
    await start((on) => on.status(WIDGETS, READY, ({ spec }) => ({ phase: 'ours', size: spec.size })))
    await create('w', { size: 1 })
    await ready()
    const status = widgets.subresource('status')
    const stop = rival(
      widgets,
      (body) => body.status.phase === 'ours' && status.patch(body, { status: { phase: 'theirs' } }, RIVAL),
    )
    await expect
      .poll(condition)
      .toMatchObject({ reason: 'Contested', message: expect.stringContaining("'rival' keeps undoing status.phase") })
    expect(writes('w')).toBeLessThanOrEqual(8)
    await edit('w', { size: 2 })
    await expect.poll(async () => (await read('w')).status.size).toBe(2)
    stop()
    expect((await ready()).status.phase).toBe('ours')
  })

  test('a condition that another writer keeps removing backs off', async () => {
    const { start, create, ready, widgets, rival, writes, logger } = await world()
    await start((on) => on.reconcile(WIDGETS, READY, () => {}))
    const status = widgets.subresource('status')
    const theirs = [{ type: 'Theirs', status: 'True' }]
    const stop = rival(
      widgets,
      (body) => conditionOf(body) && status.patch(body, { status: { conditions: theirs } }, RIVAL),
    )
    await create('w')
    await expect.poll(() => logger.at('warn').length).toBe(2)
    expect(logger.at('warn')[0]).toContain("'rival' keeps undoing status.conditions[type=Ready]")
    expect(writes('w')).toBeLessThanOrEqual(10)
    stop()
    await ready()
  })

  test.each([
    ['finalizer', (body) => body.metadata.finalizers && { finalizers: null }, `metadata.finalizers["${FINALIZER}"]`],
    ['state', (body) => stateOf(body)?.created && { annotations: { [stateKeyOf(body)]: null } }, 'keelson-state'],
  ])('a %s that another writer keeps removing backs off, and repeats no handler', async (_, undo, field) => {
    const { start, create, ready, read, condition, widgets, rival, writes, calls } = await world()
    await start((on) => {
      on.create(WIDGETS, 'create', () => void calls.push('create'))
      on.delete(WIDGETS, 'delete', () => {})
      on.reconcile(WIDGETS, READY, () => {})
    })
    await create('w')
    await ready()
    const stop = rival(widgets, (body) => undo(body) && widgets.patch(body, { metadata: undo(body) }, RIVAL))
    await expect.poll(condition).toMatchObject({ reason: 'Contested', message: expect.stringContaining(field) })
    expect(writes('w')).toBeLessThanOrEqual(12)
    stop()
    await ready()
    expect([Boolean(undo(await read('w'))), calls]).toEqual([true, ['create']])
  })

  test("a timer that patches the conditions leaves the other handlers' in place", async () => {
    const { start, create, ready, read, calls, writesOverTenCalls } = await world()
    await start((on) => {
      on.status(WIDGETS, READY, () => ({ conditions: [{ type: 'Returned', status: true }] }))
      on.timer(WIDGETS, { id: 'tick', interval: '20ms' }, ({ patch }) => {
        calls.push(1)
        patch.merge({ status: { conditions: [{ type: 'Ticked', status: 'True' }] } })
      })
    })
    await create('w')
    await ready()
    await expect
      .poll(async () => (await read('w')).status.conditions.map(({ type }) => type))
      .toEqual(['Returned', 'Ready', 'Ticked'])
    expect(await writesOverTenCalls('w')).toBe(0)
  })
})

test("a child of the parent's own kind that copies the parent's annotations settles", async () => {
  const { start, create, ready, read, calls, writesOverTenCalls, created, logger } = await world()
  await start((on) => {
    on.create(WIDGETS, 'create', () => {})
    on.generate(WIDGETS, { ...READY, resync: '20ms' }, ({ name, annotations, body: { apiVersion, kind } }) => ({
      children:
        name === 'w' && calls.push(1) ? [{ apiVersion, kind, metadata: { name: 'copy', annotations }, spec: {} }] : [],
    }))
  })
  await create('w', {}, { annotations: { team: 'a' } })
  await Promise.all([ready(), created('copy'), ready('copy')])
  expect([await writesOverTenCalls('copy'), await writesOverTenCalls('w'), logger.at('warn')]).toEqual([0, 0, []])
  expect((await read('copy')).metadata.annotations.team).toBe('a')
})

test('a child that is replaced by a bare manifest is repaired, and deleted with its parent', async () => {
  const { start, create, ready, remove, gone, maps, addNamespace } = await world()
  const far = { ...map('far'), metadata: { name: 'far', namespace: await addNamespace() } }
  await start((on) => on.generate(WIDGETS, { ...READY, otherNamespaces: true }, () => ({ children: [far] })))
  await create('w')
  await ready()
  const { metadata } = await maps.replace({ ...far, data: { key: 'edited' } }, { fieldManager: 'kubectl-replace' })
  await expect.poll(() => maps.get(far)).toMatchObject({ data: far.data, metadata: { uid: metadata.uid } })
  await remove('w')
  await gone('w')
  expect(await maps.find(far)).toBeUndefined()
})

test.each([
  ['status', 'map'],
  ['status', 'atomic'],
  ['reconcile', 'atomic'],
])(
  'a %s handler writes only the members of a condition that the schema keeps, in a list of type %s',
  async (kind, listType) => {
    const { start, admin, namespace, calls, writes, writesOverTenCalls } = await world()
    const text = { type: 'string' }
    const items = {
      type: 'object',
      required: ['type'],
      properties: { type: text, status: text, reason: text, message: text },
    }
    const conditions = {
      type: 'array',
      items,
      'x-kubernetes-list-type': listType,
      ...(listType === 'map' && { 'x-kubernetes-list-map-keys': ['type'] }),
    }
    const group = `${uniqueName()}.example.com`
    await installCrd(admin, crdFor({ group, status: { type: 'object', properties: { phase: text, conditions } } }))
    const register = (on) =>
      on[kind](`widgets.${group}`, { ...READY, resync: '20ms' }, () => (calls.push(1), { phase: 'done' }))
    const api = admin.resource(`widgets.${group}`)
    const operator = await start(register)
    const { status } = await api.waitFor(await api.create({ metadata: { name: 'request', namespace } }), 'Ready')
    expect(status).toEqual({
      ...(kind === 'status' && { phase: 'done' }),
      conditions: [{ type: 'Ready', status: 'True', reason: 'Succeeded', message: '' }],
    })
    const before = writes('request')
    await api.patch('request', { spec: { size: 2 } }, { namespace })
    await writesOverTenCalls('request')
    await operator.stop()
    await start(register)
    await writesOverTenCalls('request')
    expect(writes('request')).toBe(before)
  },
)

test("a kind of child that the option 'kinds' lacks is named in one warning", async () => {
  const { start, create, ready, logger } = await world()
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 's' } }
  await start((on) =>
    on.generate(WIDGETS, { ...READY, kinds: ['v1/configmaps'] }, () => ({ children: [map('m'), secret] })),
  )
  await create('w')
  await ready()
  expect(logger.at('warn')).toEqual([expect.stringContaining("Add 'v1/secrets' to 'kinds'")])
})

describe('a Job that runs once', () => {
  const template = { spec: { restartPolicy: 'Never', containers: [{ name: 'c', image: 'migrate' }] } }
  const job = (spec) => ({
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name: 'migrate' },
    spec: { template, ...spec },
  })
  const declaring = (declared, gate) => (on) =>
    on.generate(
      WIDGETS,
      READY,
      async ({ children }) => (
        await gate?.(),
        { children: [declared], ready: readinessOf(children.get('Job', 'migrate')) }
      ),
    )

  test('is not made again when its time to live ends before the next call, nor after a restart', async () => {
    const { start, create, edit, ready, admin, namespace, writes, calls, widgets } = await world()
    const jobs = admin.resource('batch/v1/jobs')
    let gate = { promise: undefined, resolve() {} }
    const register = declaring(job({ ttlSecondsAfterFinished: 0 }), () => (calls.push(1), gate.promise))
    const operator = await start(register)
    await widgets.waitFor(await create('w'), (body) => conditionOf(body)?.reason === 'Progressing')
    gate = Promise.withResolvers()
    const called = calls.length
    await edit('w', { size: 1 })
    await expect.poll(() => calls.length).toBeGreaterThan(called)
    await finishJob(admin, 'migrate', namespace)
    await jobs.delete('migrate', { namespace, propagationPolicy: 'Background' })
    gate.resolve()
    await ready()
    await operator.stop()
    await start(register)
    await edit('w', { size: 2 })
    await ready()
    expect([writes('migrate'), await jobs.find('migrate', { namespace })]).toEqual([1, undefined])
  })

  test.each([
    ['adopt', 'Ready'],
    ['create', 'Progressing'],
  ])('after a restore with onRestore: %s, is %s', async (onRestore, reason) => {
    const { start, create, ready, remove, admin, namespace, widgets, condition } = await world()
    const register = declaring(child(job(), { once: true }))
    const operator = await start(register, { onRestore })
    await widgets.waitFor(await create('w'), (body) => conditionOf(body)?.reason === 'Progressing')
    await finishJob(admin, 'migrate', namespace)
    const { annotations } = (await ready()).metadata
    await operator.stop()
    await admin.resource('batch/v1/jobs').delete('migrate', { namespace, propagationPolicy: 'Background' })
    await remove('w')
    await create('w', {}, { annotations })
    await start(register, { onRestore })
    await expect.poll(condition).toMatchObject({ reason })
  })
})
