import { crdFor, installCrd, uniqueName, WIDGETS } from 'test-support'
import { describe, expect, test } from 'vitest'
import { NAME, QUICK, real, rig, stateKeyOf, stateOf } from './rig.ts'

const storage = 'status'
const inStatus = (body) => JSON.parse(body?.status?.keelson?.[NAME] ?? 'null')

describe('state in the status', () => {
  const register = (calls) => (on) => {
    on.create(WIDGETS, 'make', ({ patch }) => patch.merge({ status: { count: calls.push('make') } }))
    on.update(WIDGETS, { id: 'resize', field: 'spec.size' }, ({ before, after, patch }) =>
      patch.merge({ status: { count: calls.push([before, after]) } }),
    )
    on.delete(WIDGETS, 'drop', () => calls.push('drop'))
  }

  test("travels with a handler's status, so that a change costs one write", async () => {
    const { start, create, edit, read, remove, gone, writes, calls } = await rig()
    await start(register(calls), { storage })
    await create('w', { size: 1 })
    await expect.poll(async () => inStatus(await read('w'))?.created).toBe(true)
    const before = writes('w')
    await edit('w', { size: 2 })
    await expect.poll(async () => (await read('w')).status.count).toBe(2)
    const body = await read('w')
    expect([inStatus(body).baseline, body.metadata.annotations]).toEqual([{ spec: { size: 2 } }, undefined])
    await remove('w')
    await gone('w')
    expect([calls, writes('w') - before]).toEqual([['make', [1, 2], 'drop'], 2])
  })

  test('is put back when someone replaces the whole status', async () => {
    const { start, create, read, widgets, calls } = await rig()
    await start(register(calls), { storage })
    await create('w')
    await expect.poll(async () => inStatus(await read('w'))?.created).toBe(true)
    await widgets.subresource('status').replace({ ...(await read('w')), status: { count: 9 } })
    await expect.poll(async () => inStatus(await read('w'))?.created).toBe(true)
    expect(calls).toEqual(['make'])
  })

  test('moves there from the annotation and back, with no handler repeated and no edit lost', async () => {
    const { start, create, edit, read, calls } = await rig()
    await create('w', { size: 0 })
    for (const [size, where] of ['annotation', 'status', 'annotation'].entries()) {
      await edit('w', { size })
      const operator = await start(register(calls), { storage: where })
      const places = async () =>
        [await read('w')].flatMap((body) =>
          [stateOf(body), inStatus(body)].map((state) => state?.created && state.baseline.spec.size),
        )
      await expect.poll(places).toEqual(where === 'status' ? [undefined, size] : [size, undefined])
      await operator.stop()
    }
    expect(calls).toEqual(['make', [0, 1], [1, 2]])
  })

  test('that the schema prunes is an error that says how to mend it, and no handler is repeated', async () => {
    const { start, admin, namespace, logger, calls, proxy } = await rig()
    const group = `${uniqueName()}.example.com`
    await installCrd(admin, crdFor({ group, status: { type: 'object' } }))
    await start((on) => on.create(`widgets.${group}`, 'make', () => calls.push('make')), { storage })
    const api = admin.resource(`widgets.${group}`)
    const widget = await api.create({ metadata: { name: 'w', namespace } })
    await expect.poll(() => proxy.count(({ path }) => path.endsWith('/status'))).toBeGreaterThan(2)
    expect(logger.at('error')).toEqual([
      expect.stringContaining("Add status.keelson, a map of strings, to the kind's schema"),
    ])
    expect([calls, stateKeyOf(await api.get(widget))]).toEqual([['make'], undefined])
  })
})

test.each(['annotation', 'status'])(
  "a patch that assigns the whole %s spares every operator's state",
  async (where) => {
    const { start, create, read, calls, logger } = await rig()
    await create('w')
    const other = await start((on) => on.create(WIDGETS, 'make', () => calls.push('other')), {
      name: 'other.example.com',
      storage: where,
    })
    await expect.poll(() => calls).toHaveLength(1)
    await other.stop()
    await start(
      (on) => {
        on.create(WIDGETS, 'make', () => {})
        on.timer(WIDGETS, { id: 'assign', interval: '5ms' }, ({ patch }) => {
          calls.push('tick')
          patch.transform((body) =>
            Object.assign(body, { status: { count: 1 }, metadata: { ...body.metadata, annotations: undefined } }),
          )
        })
      },
      { storage: where },
    )
    await expect.poll(() => calls.length).toBeGreaterThan(4)
    const { status, metadata } = await read('w')
    expect([Object.keys(status.keelson ?? metadata.annotations).length, logger.at('warn')]).toEqual([
      where === 'status' ? 2 : 4,
      [],
    ])
  },
)

test("a storage of the user's own is used in place of ours", async () => {
  const { start, create, read, calls } = await rig()
  const own = () => ({
    location: 'status.memory',
    advice: 'Allow it.',
    read: ({ status }) => status?.memory,
    capacity: () => 10_000,
    patchFor: (text) => ({ status: { memory: text ?? null } }),
  })
  const register = (on) => {
    on.create(WIDGETS, 'make', () => calls.push('make'))
    on.resume(WIDGETS, 'again', () => calls.push('again'))
  }
  const first = await start(register, { storage: own })
  await create('w')
  await expect.poll(async () => (await read('w')).status?.memory).toContain('created')
  await first.stop()
  await start(register, { storage: own })
  await expect.poll(() => calls).toEqual(['make', 'again'])
  expect((await read('w')).metadata.annotations).toBeUndefined()
})

test('an object with no room for state is still cleaned up', async () => {
  const { start, create, remove, gone, calls } = await rig()
  await create('w', {}, { finalizers: [`${NAME}/finalizer`], annotations: { a: 'x'.repeat(256 * 1024 - 10) } })
  await remove('w')
  await start((on) => ['first', 'second'].forEach((id) => on.delete(WIDGETS, id, () => calls.push(id))))
  await gone('w')
  expect(calls).toEqual(['first', 'second'])
})

test("two handlers' results on a Service are warned of once each, and do not hold up progress", async () => {
  const { start, admin, namespace, logger, calls } = await rig()
  await start((on) => ['a', 'b'].forEach((id) => on.create('v1/services', { id, result: true }, () => calls.push(id))))
  const services = admin.resource('v1/services')
  for (const name of ['one', 'two']) {
    const service = await services.create({ metadata: { name, namespace }, spec: { clusterIP: 'None' } })
    await services.waitFor(service, (body) => stateOf(body)?.created)
  }
  expect(calls).toEqual(['a', 'b', 'a', 'b'])
  expect(logger.at('warn')).toEqual(['a', 'b'].map((id) => expect.stringContaining(`did not keep status.${id} `)))
})

test('with `adopt`, a restored object skips the create handlers that had succeeded, and only those', async () => {
  const { start, create, read, remove, state, created, calls } = await rig()
  let isBroken = true
  await start(
    (on) => {
      on.create(WIDGETS, 'first', ({ restored }) => calls.push(['first', restored]))
      on.create(WIDGETS, { id: 'always', onRestore: 'create' }, ({ restored }) => calls.push(['always', restored]))
      on.create(WIDGETS, { id: 'second', backoff: '1h' }, ({ restored }) =>
        isBroken ? Promise.reject(new Error('no')) : calls.push(['second', restored]),
      )
    },
    { onRestore: 'adopt' },
  )
  async function restore() {
    const { annotations } = (await read('w')).metadata
    await remove('w')
    calls.length = 0
    const { uid } = (await create('w', {}, { annotations })).metadata
    await expect.poll(async () => (await state('w')).object.uid).toBe(uid)
    await created('w')
    return [...calls]
  }
  await create('w')
  await expect.poll(async () => (await state('w'))?.create.second).toBeDefined()
  isBroken = false
  expect(await restore()).toEqual([
    ['always', true],
    ['second', true],
  ])
  expect(await restore()).toEqual([['always', true]])
})

test('a renamed handler goes on with its finished steps and their keys', async () => {
  const { start, create, state, created, calls } = await rig()
  const make = (fails) =>
    real(async ({ step }) => {
      await step('one', () => void calls.push('one'))
      await step('two', ({ key }) => (calls.push(key), fails ? Promise.reject(new Error('no')) : 1))
    })
  const first = await start((on) => on.create(WIDGETS, { id: 'old', ...QUICK }, make(true)))
  await create('w')
  await expect.poll(async () => (await state('w'))?.create.old.work.attempts).toBeGreaterThan(0)
  await first.stop()
  await start((on) => on.create(WIDGETS, { id: 'new', formerly: 'old' }, make(false)))
  await created('w')
  expect([calls.filter((call) => call === 'one').length, new Set(calls).size]).toEqual([1, 2])
})

test('a Secret leaves no trace in metadata, Events or logs, and its digests depend on the key', async () => {
  const { start, admin, namespace, logger, events, calls } = await rig()
  const CANARY = 'canary-4f7d1c9e'
  const secrets = admin.resource('v1/secrets')
  const manifest = { metadata: { name: 's', namespace }, data: { password: btoa(CANARY) } }
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(manifest) }
  const secret = await secrets.create({ ...manifest, metadata: { ...manifest.metadata, annotations } })
  const digests = []
  for (const digestKey of [undefined, 'a key of enough length']) {
    const operator = await start(
      (on) => {
        on.update('v1/secrets', 'all', ({ diff }) => calls.push(diff.map(({ path }) => path.join('.'))))
        on.timer(
          'v1/secrets',
          { id: 'leak', result: true, backoff: '1h' },
          ({ events: post }) => (post.normal('Seen', `It is ${CANARY}`), CANARY),
        )
        on.daemon('v1/secrets', { id: 'leak', finalizer: false, backoff: '1h' }, () =>
          Promise.reject(new Error(`bad ${CANARY}`)),
        )
        on.event('v1/secrets', { id: 'leak', when: () => JSON.parse(CANARY) }, () => {})
      },
      { digestKey },
    )
    const digestIn = (body) => stateOf(body)?.baseline.data.password.$digest
    const body = await secrets.waitFor(
      secret,
      (now) => stateOf(now)?.daemon && stateOf(now).timer && !digests.includes(digestIn(now)),
    )
    digests.push(digestIn(body))
    await operator.stop()
    const written = JSON.stringify([stateOf(body), await events(), logger.lines])
    for (const form of [CANARY, btoa(CANARY), 'a key of']) expect(written).not.toContain(form)
  }
  // Nobody can tell whether the data changed along with the key, so the handler is called.
  expect(calls).toEqual([['data.password']])
  expect((await events()).map(({ message }) => message)).toContain('It is [redacted]')
})
