import { PermanentError } from '@keelson/contracts'
import { runToEnd, tempFolder, testAccount, WIDGETS } from 'test-support'
import { expect, test } from 'vitest'
import { byText, NAME, rig, stateKeyOf } from './rig.ts'

const isEvent = ({ kind, path }) => kind === 'write' && path.includes('/events')

test('failures become Warning Events on their object, and repeats become a count', async () => {
  const { start, create, state, events, proxy } = await rig()
  const operator = await start((on) =>
    on.create(WIDGETS, { id: 'make', backoff: 1 }, ({ retry }) =>
      Promise.reject(retry < 20 ? new Error('busy') : new PermanentError('no')),
    ),
  )
  const { uid } = (await create('w')).metadata
  await expect.poll(async () => (await state('w'))?.create.make.work.failed).toBe(true)
  await operator.stop()
  const common = { type: 'Warning', involvedObject: { kind: 'Widget', name: 'w', uid }, source: { component: NAME } }
  expect((await events()).toSorted((left, right) => right.count - left.count)).toMatchObject([
    { ...common, reason: 'HandlerFailed', message: "The create handler 'make' failed: busy", count: 20 },
    { ...common, reason: 'HandlerFailedForGood', count: 1 },
  ])
  expect(proxy.count(isEvent)).toBeLessThan(6)
})

test('handlers post about any object, with messages cut to fit, and log lines too if asked', async () => {
  const { start, create, admin, namespace, events } = await rig()
  const home = await admin.resource('v1/namespaces').get(namespace)
  await start(
    (on) =>
      on.create(WIDGETS, 'make', ({ events: post, logger }) => {
        post.normal('Long', '€'.repeat(2000))
        post.warning('Crowded', 'One more.', { regarding: home })
        post.normal('Broken', 'Nothing.', { regarding: [null] })
        logger.info('Not posted.')
        logger.warn('Posted.')
      }),
    { events: { fromLogs: 'warn' } },
  )
  await create('w')
  await expect
    .poll(async () =>
      (await events()).map(({ reason, message }) => `${String(reason)} ${Buffer.byteLength(message)}`).toSorted(),
    )
    .toEqual(['Logged 7', 'Long 1023'])
  const { items } = await admin
    .resource('v1/events')
    .list({ namespace: 'default', fieldSelector: `involvedObject.name=${namespace}` })
  expect(items).toMatchObject([{ reason: 'Crowded' }])
})

test('kubectl lists the Events of one second in the order in which they were posted', async () => {
  const { start, create, events, plane, namespace } = await rig()
  const reasons = Array.from({ length: 10 }, (_, index) => `Step${index}`)
  await start((on) =>
    on.create(WIDGETS, 'make', ({ events: post }) => reasons.forEach((reason) => post.normal(reason, 'Done.'))),
  )
  await create('w')
  await expect.poll(events).toHaveLength(10)
  for (const command of ['get events', 'describe widgets.test.example.com/w']) {
    const { stdout } = await runToEnd(plane.kubectl, [...command.split(' '), '-n', namespace], {
      env: { KUBECONFIG: plane.kubeconfig, HOME: tempFolder() },
    })
    expect(stdout.match(/Step\d/g)).toEqual(reasons)
  }
})

test('with events off, none is posted', async () => {
  const { start, create, state, proxy } = await rig()
  const operator = await start(
    (on) =>
      on.create(WIDGETS, 'make', ({ events }) => (events.warning('Odd', 'Odd.'), Promise.reject(new Error('no')))),
    { events: false },
  )
  await create('w')
  await expect.poll(() => state('w')).toBeDefined()
  await operator.stop()
  expect(proxy.count(isEvent)).toBe(0)
})

test.each([
  ['a 403, as from an API server that has just restarted', { type: 'replace', status: 403 }],
  ['a 500', { type: 'replace', status: 500 }],
  ['a lost reply', { type: 'lose-reply' }],
])('after %s, that Event and the next one are each posted once', async (_, fault) => {
  const { start, create, events, proxy } = await rig()
  const injected = proxy.inject(isEvent, fault, { times: 1 })
  const operator = await start((on) =>
    on.create(WIDGETS, 'make', ({ events: post }) => (post.warning('First', 'One.'), post.warning('Second', 'Two.'))),
  )
  await create('w')
  const reasons = async () => (await events()).map(({ reason }) => reason).toSorted(byText)
  await expect.poll(reasons).toEqual(['First', 'Second'])
  await operator.stop()
  expect([await reasons(), injected.hits]).toEqual([['First', 'Second'], 1])
})

test.each(['the namespace is terminating', 'there is no permission', 'the server hangs'])(
  'a cleanup that posts Events ends although %s',
  async (trouble) => {
    const context = await rig()
    const { start, create, read, remove, gone, admin, namespace, proxy, logger, calls } = context
    const account = await testAccount(context, proxy.server)
    await account.grant(['get', 'list', 'watch', 'patch'])
    if (trouble.includes('hangs')) proxy.inject(isEvent, { type: 'delay', ms: 600_000 })
    const operator = await start(
      (on) =>
        on.delete(WIDGETS, 'drop', ({ events }) => {
          for (let index = 0; index < 50; index++) events.normal('Cleaning', `Part ${index}.`)
          calls.push('drop')
        }),
      trouble.includes('permission') ? { kubeconfig: account.kubeconfig } : {},
    )
    await create('w')
    await expect.poll(async () => (await read('w')).metadata.finalizers).toBeDefined()
    const began = Date.now()
    if (trouble.includes('terminating')) await admin.resource('v1/namespaces').delete(namespace)
    await remove('w').catch(() => {})
    await gone('w')
    await operator.stop()
    expect([calls, logger.at('error')]).toEqual([['drop'], []])
    // All the Events together cause one request. Only a missing permission is tried again, after 1 s, 3 s, 7 s and so on.
    const retries = trouble.includes('permission') ? Math.floor(Math.log2(1 + (Date.now() - began) / 1000)) : 0
    expect(proxy.count(isEvent)).toBeGreaterThan(0)
    expect(proxy.count(isEvent)).toBeLessThanOrEqual(1 + retries)
    expect(logger.at('warn')).toHaveLength(trouble.includes('permission') ? 1 : 0)
  },
)

test('a refused token appears in no log, Event or state, whoever meets the 401', async () => {
  const { start, create, state, events, proxy, plane, logger } = await rig()
  const refuse = (name) => proxy.inject(({ path }) => path.endsWith(name), { type: 'replace', status: 401 })
  refuse('/secrets/s')
  refuse('/widgets/other')
  await start((on) =>
    on.create(WIDGETS, { id: 'make', backoff: '1h' }, ({ client, namespace }) =>
      client.resource('v1/secrets').find('s', { namespace }),
    ),
  )
  for (const name of ['w', 'other']) await create(name)
  await expect.poll(events).toHaveLength(2)
  const shown = JSON.stringify([await state('w'), await events(), logger.lines])
  expect([shown.includes('refuses the credentials'), shown.includes(plane.token)]).toEqual([true, false])
})

test('a problem outside the handlers becomes a Warning Event too', async () => {
  const { start, create, created, read, edit, events } = await rig()
  await start((on) => on.create(WIDGETS, 'make', () => {}))
  await create('w')
  await created('w')
  await edit('w', undefined, { annotations: { [stateKeyOf(await read('w'))]: '{"v":99}' } })
  await expect.poll(events).toMatchObject([{ type: 'Warning', reason: 'CannotHandle', involvedObject: { name: 'w' } }])
})
