import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { join } from 'node:path'
import { kubeconfigFor } from '@keelson/control-plane'
import { failureOf, manualClock, tempFolder, testClient, testCluster, testProxy, WIDGETS } from 'test-support'
import { describe, expect, onTestFinished, test } from 'vitest'

async function setup(options = {}, http2 = true) {
  const cluster = await testCluster()
  const proxy = await testProxy({ http2 })
  const client = await testClient({ kubeconfig: proxy.kubeconfig, ...options })
  const widgets = client.resource(WIDGETS)
  await widgets.describe()
  const { namespace } = cluster
  return {
    ...cluster,
    proxy,
    client,
    widgets,
    list: (more) => widgets.list({ namespace, ...more }),
    make: () => widgets.create({ metadata: { name: 'w', namespace } }),
  }
}

describe.each([
  ['HTTP/2', true],
  ['HTTP/1.1', false],
])('over %s', (_, http2) => {
  test('a read is retried after a cut or a 5xx, but a write that may have happened is not', async () => {
    const { proxy, list, make } = await setup({}, http2)
    proxy.inject('write', { type: 'lose-reply' }, { times: 1 })
    proxy.inject('write', { type: 'replace', status: 503, headers: { 'retry-after': '0' } }, { times: 1 })
    expect((await failureOf(make())).reason).toBe('broken')
    expect((await failureOf(make())).code).toBe(503)
    expect(proxy.count('write')).toBe(2)
    proxy.inject('read', { type: 'cut' }, { times: 1 })
    proxy.inject('read', { type: 'replace', status: 500 }, { times: 1 })
    expect((await list()).items).toHaveLength(1)
  })

  test('a deadline, a signal and closing each end a stalled request', async () => {
    const { proxy, client, list } = await setup({}, http2)
    const stall = proxy.inject('read', { type: 'stall' })
    expect(await failureOf(list({ timeout: '100ms' }))).toMatchObject({
      reason: 'timeout',
      message: expect.stringContaining('list widgets'),
    })
    const controller = new AbortController()
    const [aborted, closed] = [failureOf(list({ signal: controller.signal })), failureOf(list())]
    await expect.poll(() => stall.hits).toBe(3)
    controller.abort('enough')
    expect(await aborted).toBe('enough')
    await client.close()
    expect((await closed).message).toBe('The client is closed.')
    await expect.poll(() => proxy.connections).toBe(0)
  })
})

test('250 open watches on the real server do not starve a write, and all of them hear it', async () => {
  const { widgets, create, namespace } = await testCluster()
  let open = 0
  const heard = Array.from({ length: 250 }, async () => {
    for await (const { object } of widgets.watch({ namespace, onState: ({ phase }) => phase === 'watching' && open++ }))
      return object.metadata.name
    return undefined
  })
  await expect.poll(() => open).toBe(250)
  await create('w')
  expect(await Promise.all(heard)).toEqual(Array(250).fill('w'))
})

test('a throttled write waits as long as Retry-After says, unless that is past its deadline', async () => {
  const clock = manualClock()
  const { proxy, make } = await setup({ clock })
  proxy.inject('write', { type: 'replace', status: 429, headers: { 'retry-after': '120' } }, { times: 1 })
  expect(await failureOf(make())).toMatchObject({ isThrottled: true, status: { details: { retryAfterSeconds: 120 } } })

  proxy.inject('write', { type: 'replace', status: 429, headers: { 'retry-after': '30' } }, { times: 1 })
  const making = make()
  // The deadline, and the wait.
  await expect.poll(() => clock.pending).toBe(2)
  await clock.advance(30_000)
  expect([clock.pending, proxy.count('write')]).toEqual([2, 2])
  await clock.advance(100)
  expect((await making).metadata.name).toBe('w')
})

test('a rate limit lets a burst through and spaces out the rest, not counting calls that gave up', async () => {
  const clock = manualClock()
  const { list } = await setup({ clock, rateLimit: { perSecond: 2, burst: 2 } })
  await clock.advance(5000)
  let done = 0
  const send = (options) => list({ timeout: '1h', ...options }).then(() => done++)
  await Promise.all([send(), send()])
  const abandoned = new AbortController()
  const queued = Array.from({ length: 8 }, () => failureOf(send({ signal: abandoned.signal })))
  await clock.advance(0)
  abandoned.abort()
  await Promise.all(queued)

  const all = Promise.all([send(), send()])
  for (const expected of [2, 3]) {
    // A waiting call has two timers: its deadline and its turn.
    await expect.poll(() => [done, clock.pending]).toEqual([expected, 2 * (4 - expected)])
    await clock.advance(500)
  }
  await all
})

test.each([
  ['is not JSON', '{"items": canary', 'malformed'],
  ['is no list', '{}', 'malformed'],
  ['is too large', `"${'x'.repeat(400_000)}"`, 'too-large'],
])('a response that %s fails that request alone, and is not quoted', async (_, body, reason) => {
  const { proxy, list } = await setup({ limits: { responseBytes: 300_000 } })
  proxy.inject('read', { type: 'replace', status: 200, body }, { times: 1 })
  const error = await failureOf(list({ limit: 1 }))
  expect([error.reason, error.message.includes('canary')]).toEqual([reason, false])
  expect((await list()).items).toEqual([])
})

test("pings find a frozen connection long before the idle timeout or a request's timeout", async () => {
  const { plane, create, namespace } = await testCluster()
  const pairs = []
  const relay = createServer((inner) => {
    const outer = connect(Number(new URL(plane.server).port), '127.0.0.1')
    pairs.push([inner, outer].map((socket) => socket.on('error', () => {})))
    inner.pipe(outer).pipe(inner)
  })
  await once(relay.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    for (const socket of pairs.flat()) socket.destroy()
    relay.close()
  })
  const config = kubeconfigFor({ ...plane, server: `https://127.0.0.1:${relay.address().port}` })
  const kubeconfig = join(tempFolder({ config }), 'config')
  const client = await testClient({ kubeconfig, pingInterval: '500ms', timeout: '1h' })

  const watching = Promise.withResolvers()
  const next = client
    .resource(WIDGETS)
    .watch({ namespace, idleTimeout: '1h', onState: ({ phase }) => phase === 'watching' && watching.resolve() })
    .next()
  await watching.promise
  for (const socket of pairs.flat()) socket.unpipe()
  await create('w')
  expect((await next).value.object.metadata.name).toBe('w')
})

test('a call that is waiting for discovery still keeps its own deadline and signal', async () => {
  const proxy = await testProxy()
  proxy.inject('read', { type: 'stall' })
  const pods = (await testClient({ kubeconfig: proxy.kubeconfig, timeout: '1h' })).resource('pods')
  expect((await failureOf(pods.list({ timeout: '50ms' }))).reason).toBe('timeout')
  expect(await failureOf(pods.list({ signal: AbortSignal.abort('enough') }))).toBe('enough')
  expect(await pods.watch({ signal: AbortSignal.timeout(50) }).next()).toMatchObject({ done: true })
})
