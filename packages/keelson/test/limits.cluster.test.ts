// Goes beyond each bound of docs/reference/limits.md, in processes that have the memory of the Deployment of `keelson manifests`.

import { once } from 'node:events'
import { connect } from 'node:net'
import { kubeconfigFor } from '@keelson/control-plane'
import { launch, runToEnd, testCluster, testProxy, WIDGETS } from 'test-support'
import { expect, onTestFinished, test } from 'vitest'
import { project } from './project.ts'

const MIB = 2 ** 20
/** A heap that fits a container of 512 MiB. */
const CAPPED = ['--max-old-space-size=256', '--max-semi-space-size=2', 'operator.ts']
const REPORT = `process.on('exit', () => note('peak ' + process.resourceUsage().maxRSS / 1024))`
const peakIn = (ledger) => Number(ledger().at(-1).split(' ')[1])

/** `survives` checks that the operator still serves another object, stops cleanly, and has stayed within its memory. */
async function capped(handlers, options = {}, prepare = async () => {}) {
  const [cluster, proxy] = [await testCluster(), await testProxy()]
  await prepare(cluster, proxy)
  const { cwd, ledger } = project(`${REPORT}
    const W = '${WIDGETS}'
    const only = (name) => ({ id: name, when: (object) => object.name === name, backoff: '1h' })
    operator.on.create(W, only('bystander'), () => note('served'))
    ${handlers}
    await operator.start({ standalone: true, namespaces: ['${cluster.namespace}'], ...${JSON.stringify(options)} })
    note(JSON.stringify(operator.health().ports))
    process.once('SIGTERM', () => operator.stop())`)
  const operator = launch(process.execPath, CAPPED, { cwd, env: { KUBECONFIG: proxy.kubeconfig } })
  const ports = () => ledger().find((line) => line.startsWith('{'))
  await expect.poll(ports).toBeDefined()
  return {
    ...cluster,
    ledger,
    ports: JSON.parse(ports()),
    log: () => operator.stderr,
    state: async (name) =>
      Object.entries((await cluster.read(name)).metadata.annotations ?? {}).find(([key]) =>
        key.includes('-state.'),
      )?.[1] ?? '',
    survives: async () => {
      await cluster.create('bystander')
      await expect.poll(ledger).toContain('served')
      operator.kill('SIGTERM')
      expect(await operator.ended).toBe(0)
      expect(peakIn(ledger)).toBeLessThan(512)
    },
  }
}

test('what a handler stores or shows is refused or cut at its bound', async () => {
  const { admin, namespace, create, read, state, log, survives } = await capped(`
    operator.on.update(W, only('large'), () => {})
    operator.on.create(W, only('result'), ({ step }) => step('one', () => 'x'.repeat(5e6)))
    operator.on.create(W, only('steps'), async ({ step }) => { for (let n = 0; ; n++) await step('s' + n, () => 'x'.repeat(4000)) })
    operator.on.status(W, { ...only('error'), condition: 'Ready' }, () => { throw new Error('x'.repeat(1e6)) })
    operator.on.generate(W, only('restless'), ({ name, children }) => ({
      children: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { n: children.length + '.' + Math.random() } }],
    }))
    operator.on.daemon(W, only('edits'), ({ patch }) => { for (;;) patch.merge({ status: { count: 1 } }) })`)
  await create('large', { text: 'x'.repeat(MIB) })
  for (const name of ['result', 'steps', 'error', 'restless', 'edits']) await create(name)
  await expect.poll(() => state('large')).toContain('$digest')
  await expect.poll(() => state('result')).toContain('more than 4096 bytes')
  await expect.poll(() => state('steps')).toContain('does not fit')
  for (const name of ['large', 'steps']) expect((await state(name)).length).toBeLessThan(64 * 1024)
  await expect.poll(() => state('error')).toMatch(/"error":"x{400,500}[^x]/)
  expect((await read('error')).status.conditions[0].message).toHaveLength(2000)
  const events = () => admin.resource('v1/events').list({ namespace, fieldSelector: 'involvedObject.name=error' })
  await expect.poll(async () => (await events()).items[0]?.message.length).toBeLessThanOrEqual(1024)
  await expect.poll(log).toContain('differs on every call')
  await expect.poll(log).toContain('1000 edits of this daemon')
  await survives()
})

test('children in more than 20 namespaces are noted as cluster-wide', async () => {
  const { addNamespace, namespace, create, state, survives } = await capped(`
    operator.on.generate(W, { ...only('wide'), otherNamespaces: true }, ({ spec }) => ({
      children: spec.places.map((namespace) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'copy', namespace } })),
    }))`)
  await create('wide', {
    places: [namespace, ...(await Promise.all(Array.from({ length: 20 }, () => addNamespace())))],
  })
  await expect.poll(() => state('wide')).toContain('"kinds":[{"apiVersion":"v1","kind":"ConfigMap"}]')
  await survives()
})

test('an object that is nested too deeply is reported, and stops nothing else', async () => {
  const { create, log, survives } = await capped(`operator.on.update(W, only('deep'), () => {})`)
  await create(
    'deep',
    Array.from({ length: 1100 }).reduce((inner) => ({ inner }), 1),
  )
  await expect.poll(log).toContain('nested more than 1000 levels')
  await survives()
})

test('a flood of Events is dropped', async () => {
  const { admin, namespace, create, ledger, survives } = await capped(`
    operator.on.create(W, only('noisy'), ({ events }) => {
      for (let n = 0; n < 30_000; n++) events.normal('Reason' + n, 'x'.repeat(10_000) + n)
      for (let n = 0; n < 30_000; n++) events.normal('Other', 'x'.repeat(10_000), { regarding: { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'p' + n, namespace: 'absent', uid: 'u' + n } } })
      note('posted')
    })`)
  await create('noisy')
  await expect.poll(ledger).toContain('posted')
  const events = async () => (await admin.resource('v1/events').list({ namespace })).items
  await expect.poll(events).toHaveLength(25)
  await survives()
  expect(await events()).toHaveLength(25)
})

test('the events that wait for an event handler are merged', async () => {
  const { log, survives } = await capped(
    `operator.on.event(W, 'slow', ({ name, signal }) => name === 'busy' && pause(3_600_000, undefined, { signal }))`,
    {},
    async ({ create }, proxy) => {
      // One real event, replayed: the server would take minutes over so many edits.
      const event = JSON.stringify({ type: 'MODIFIED', object: await create('busy') })
      proxy.inject('watch', { type: 'replace', status: 200, body: `${event}\n`.repeat(30_000) }, { times: 1 })
    },
  )
  await expect.poll(log).toContain('10000 events are waiting')
  await survives()
})

test('the ports refuse what is too large, too much at once, and too many connections', async () => {
  const { ports, log, survives } = await capped(
    `operator.on.validate(W, 'pass', ({ warn }) => { for (let n = 0; n < 1e5; n++) warn('w' + n) })
    const version = (version) => ({ group: 'x.example.com', version, kind: 'Box', plural: 'boxes', scope: 'Namespaced', parseSpec: (spec) => ({ spec }) })
    operator.on.convert(version('v2'), [{ resource: version('v1'), toHub: (body) => body, fromHub: (body) => body }])`,
    {
      webhooks: { port: 0, address: '127.0.0.1', url: 'https://example.invalid', certificate: false },
      monitoring: { port: 0, address: '127.0.0.1' },
      logging: { level: 'debug' },
    },
  )
  const open = (port) => {
    const socket = connect(port, '127.0.0.1').on('error', () => {})
    onTestFinished(() => void socket.destroy())
    return socket
  }
  const send = (path, length, body = '') => {
    const socket = open(ports.webhooks)
    socket.write(
      `POST ${path} HTTP/1.1\r\nhost: a\r\ncontent-type: application/json\r\ncontent-length: ${length}\r\n\r\n`,
    )
    socket.write(body)
    return new Promise((resolve) =>
      socket.on('data', (chunk) => resolve(String(chunk))).on('close', () => resolve('closed')),
    )
  }
  expect(await send('/validate/pass', 8 * MIB + 1)).toContain(' 413 ')
  expect(await send('/convert/boxes.x.example.com', 64 * MIB + 1)).toContain(' 413 ')

  const names = { group: 'test.example.com', version: 'v1', kind: 'Widget', resource: 'widgets' }
  const request = {
    uid: 'u',
    operation: 'CREATE',
    kind: names,
    resource: names,
    userInfo: { username: 'a' },
    object: {},
  }
  const review = JSON.stringify({ apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', request })
  expect(await send('/validate/pass', review.length, review)).toMatch(/"w99"\]/)

  // None is ever complete. Those within the bound wait until they are cut off for stalling.
  const part = Buffer.alloc(8 * MIB - 1)
  await Promise.all(Array.from({ length: 100 }, () => send('/validate/pass', 8 * MIB, part)))
  // A client that is still sending may not see its 429.
  await expect.poll(log).toContain('Too many large reviews at once')
  await Promise.all(Array.from({ length: 40 }, () => send('/convert/boxes.x.example.com', 8 * MIB, part)))
  await expect.poll(log).toContain('Too many reviews at once')

  for (const [port, most] of [
    [ports.webhooks, 2000],
    [ports.monitoring, 1000],
  ]) {
    const sockets = []
    for (let count = 0; count < most; count++) await once(sockets[sockets.push(open(port).resume()) - 1], 'connect')
    const extra = open(port).resume()
    await new Promise((resolve) => extra.on('close', resolve))
    expect(extra.bytesRead).toBe(0)
    for (const socket of sockets) socket.destroy()
  }
  await survives()
})

test('the client refuses a response, a watch event and the output of a credential plugin that are too large', async () => {
  const { plane, namespace } = await testCluster()
  const proxy = await testProxy()
  proxy.inject(({ path }) => path === '/version', { type: 'replace', status: 200, body: 'x'.repeat(129 * MIB) })
  proxy.inject('watch', { type: 'replace', status: 200, body: 'x'.repeat(17 * MIB) })
  const config = JSON.parse(kubeconfigFor({ ...plane, token: 'unused' }))
  const args = [
    '-e',
    'const part = Buffer.alloc(2 ** 20, "x"); for (let n = 0; n < 600; n++) if (!process.stdout.write(part)) await events.once(process.stdout, "drain")',
  ]
  config.users[0].user = { exec: { apiVersion: 'client.authentication.k8s.io/v1', command: process.execPath, args } }
  const { cwd, ledger } = project(
    `${REPORT}
    const { createClient } = await import(FACADE)
    const client = await createClient()
    await client.discovery.serverVersion().catch((error) => note(error.message))
    const onState = ({ error }) => error && (note(error.message), client.close())
    for await (const event of client.resource('${WIDGETS}').watch({ namespace: '${namespace}', onState }));
    await createClient({ kubeconfig: 'plugin' }).catch((error) => note(error.message))`,
    { plugin: JSON.stringify(config) },
  )
  const { code } = await runToEnd(process.execPath, CAPPED, { cwd, env: { KUBECONFIG: proxy.kubeconfig } })
  expect([code, ...ledger().slice(0, -1)]).toEqual([
    0,
    expect.stringContaining('raise limits.responseBytes'),
    expect.stringContaining('raise limits.eventBytes'),
    expect.stringContaining('more than 1 MiB'),
  ])
  expect(peakIn(ledger)).toBeLessThan(512)
})

test('a setting beyond its bound is refused at once', async () => {
  const { cwd, ledger } = project(`
    for (const wrong of [
      () => createOperator({ name: 'a'.repeat(254) }),
      () => createOperator({ name: 'a', shards: 129 }),
      () => createOperator({ name: 'a', shutdownGrace: '36501d' }),
      () => operator.on.create('pods', 'a'.repeat(129), () => {}),
      () => operator.on.field('pods', { id: 'a', field: Array(33).fill('a') }, () => {}),
    ]) try { wrong() } catch (error) { note(error.name) }`)
  await runToEnd(process.execPath, CAPPED, { cwd })
  expect(ledger()).toEqual(Array(5).fill('ConfigError'))
})

test('a promise that a handler does not await, and an error of 20 MB, are reported on their object and harm no other', async () => {
  const { create, log, survives, admin, namespace } = await capped(`
    operator.on.create(W, only('stray'), ({ client, namespace }) => void client.resource('v1/configmaps').get('none', { namespace }).then(() => {}))
    operator.on.create(W, only('long'), () => { throw new Error('x'.repeat(20e6)) })`)
  for (const name of ['stray', 'long']) await create(name)
  const events = () => admin.resource('v1/events').list({ namespace, fieldSelector: 'reason=UnhandledRejection' })
  await expect
    .poll(async () => (await events()).items.map(({ involvedObject }) => involvedObject.name))
    .toEqual(['stray'])
  await expect.poll(log).toContain('more characters')
  expect(log()).toMatch(/stray.*did not await a promise.*none/)
  expect(log().length).toBeLessThan(20_000)
  await survives()
})

test("a rejection of the program's own still ends the process", async () => {
  const { plane } = await testCluster()
  const { cwd } = project(`operator.on.startup('nothing', () => {})
    await operator.start({ standalone: true })
    void Promise.reject(new Error('not from a handler'))`)
  expect(await runToEnd(process.execPath, CAPPED, { cwd, env: { KUBECONFIG: plane.kubeconfig } })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not from a handler'),
  })
})
