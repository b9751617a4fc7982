import { startControlPlane } from '@keelson/control-plane'
import {
  crdFor,
  failureOf,
  installCrd,
  manualClock,
  testAccount,
  testClient,
  testCluster,
  testProxy,
  uniqueName,
  WIDGETS,
} from 'test-support'
import { describe, expect, onTestFinished, test } from 'vitest'

const isListing = ({ kind, path, query }) =>
  kind === 'read' && path.endsWith('/widgets') && !query.has('fieldSelector') && !query.has('continue')
const GONE = { kind: 'Status', code: 410, reason: 'Expired', message: 'too old resource version' }

async function setup({ plane, http2, ...clientOptions } = {}) {
  const cluster = await testCluster(plane)
  const proxy = await testProxy({ http2 }, cluster.plane)
  const client = await testClient({ kubeconfig: proxy.kubeconfig, ...clientOptions })

  /** Reads a watch in the background, and resolves once it is open. */
  async function follow(options = {}) {
    const seen = { events: [], states: [] }
    const all = {
      namespace: cluster.namespace,
      maxBackoff: '100ms',
      onState: (state) => seen.states.push(state),
      ...options,
    }
    const reading = (async () => {
      for await (const { type, object } of client.resource(WIDGETS).watch(all))
        seen.events.push(`${type} ${object.metadata.name} ${object.spec?.v}`)
    })()
    onTestFinished(() => client.close().then(() => reading))
    await expect.poll(() => seen.states.at(-1)?.phase).toBe('watching')
    return {
      ...seen,
      failures: () => seen.states.filter(({ phase }) => phase === 'failing').map(({ error }) => error.message),
    }
  }
  return { ...cluster, proxy, client, follow }
}

test.each([true, false])(
  'a cut watch resumes where it was, with no new listing and no alarm (HTTP/2: %s)',
  async (http2) => {
    const { proxy, follow, create, edit, remove } = await setup({ http2 })
    await create('a', { v: 1 })
    proxy.inject('watch', { type: 'rechunk', bytes: 7 })
    const { events, failures } = await follow()
    await edit('a', { v: '€€€' })
    await expect.poll(() => events).toHaveLength(2)
    proxy.stallOpen('watch')
    await edit('a', { v: 3 })
    await remove('a')
    proxy.cutOpen('watch')
    await expect.poll(() => events).toEqual(['ADDED a 1', 'MODIFIED a €€€', 'MODIFIED a 3', 'DELETED a 3'])
    expect([proxy.count(isListing), failures()]).toEqual([1, []])
  },
)

test('with default settings, a silent connection is replaced after 75 s', async () => {
  const clock = manualClock()
  const { proxy, follow, create } = await setup({ clock })
  const { events, failures } = await follow()
  proxy.stallOpen('watch')
  await create('a', { v: 1 })
  await clock.advance(74_999)
  expect(proxy.count('watch')).toBe(1)
  await clock.advance(1)
  await expect.poll(() => events).toEqual(['ADDED a 1'])
  expect([proxy.count(isListing), failures()]).toEqual([1, []])
})

test("the server's bookmarks move the point of resumption", async () => {
  const { proxy, client, create, addNamespace, namespace } = await setup()
  const { metadata } = await create('elsewhere', {}, { namespace: await addNamespace() })
  const bookmark = JSON.stringify({
    type: 'BOOKMARK',
    object: { metadata: { resourceVersion: metadata.resourceVersion } },
  })
  proxy.inject('watch', { type: 'replace', status: 200, body: `${bookmark}\n` }, { times: 1 })
  const resourceVersion = String(BigInt(metadata.resourceVersion) - 1n)
  const next = client.resource(WIDGETS).watch({ namespace, resourceVersion }).next()
  await create('a')
  expect((await next).value.type).toBe('ADDED')
  const watches = proxy.requests.filter(({ kind }) => kind === 'watch')
  expect(watches.map(({ query }) => [query.get('resourceVersion'), query.get('allowWatchBookmarks')])).toEqual([
    [resourceVersion, 'true'],
    [metadata.resourceVersion, 'true'],
  ])
})

test.each([
  ['a 410 inside the stream', { status: 200, body: `${JSON.stringify({ type: 'ERROR', object: GONE })}\n` }],
  ['a 410 status', { status: 410, body: GONE }],
  ['a 410 status, and another on the second page', { status: 410, body: GONE }, true],
  ['bytes that are not JSON', { status: 200, body: '<html>\n' }],
  ['an event over the limit', { status: 200, body: 'x'.repeat(60_000) }],
])('%s leads to a full listing, which reports exactly what was missed', async (_, answer, onSecondPage) => {
  const { proxy, follow, create, edit, remove } = await setup({ limits: { eventBytes: 50_000 } })
  for (const name of ['edited', 'gone', 'replaced', 'same']) await create(name, { v: 1 })
  const { events } = await follow({ pageSize: 2 })
  proxy.stallOpen('watch')
  await edit('edited', { v: 2 })
  await remove('gone')
  await remove('replaced')
  await create('replaced', { v: 2 })
  await create('new', { v: 1 })
  proxy.inject('watch', { type: 'replace', ...answer }, { times: 1 })
  if (onSecondPage) proxy.inject(({ query }) => query.has('continue'), { type: 'replace', ...answer }, { times: 1 })
  proxy.cutOpen('watch')
  await expect.poll(() => events.length).toBeGreaterThanOrEqual(9)
  await edit('same', { v: 'end' })
  await expect
    .poll(() => events.slice(4))
    .toEqual([
      'DELETED gone 1',
      'DELETED replaced 1',
      'MODIFIED edited 2',
      'ADDED new 1',
      'ADDED replaced 2',
      'MODIFIED same end',
    ])
  expect(proxy.count(isListing)).toBe(onSecondPage ? 3 : 2)
})

test('watches that close at once are backed off from and reported, and one live watch remains', async () => {
  const [waits, real] = [[], manualClock()]
  const clock = { now: real.now, after: (ms, callback) => (waits.push(ms), real.after(ms, callback)) }
  const { proxy, follow } = await setup({ clock })
  const { states, failures } = await follow({ maxBackoff: undefined })
  const fault = proxy.inject('watch', { type: 'replace', status: 200 })
  proxy.cutOpen('watch')
  const backoffs = []
  for (let attempt = 0; attempt < 9; attempt++) {
    // Only the backoff is pending once an attempt has failed.
    await expect
      .poll(() => [fault.hits, real.pending, [1000, 60_000, 75_000].includes(waits.at(-1))])
      .toEqual([attempt, 1, false])
    backoffs.push(waits.at(-1))
    if (attempt === 8) fault.remove()
    await real.advance(waits.at(-1))
  }
  const ceilings = [200, 400, 800, 1600, 3200, 6400, 12_800, 25_600, 30_000]
  expect(backoffs.map((wait, index) => wait <= ceilings[index] && wait >= ceilings[index] * 0.8)).not.toContain(false)
  expect(backoffs).not.toEqual(ceilings)
  expect(failures().at(-1)).toContain('keeps closing the watch')

  await expect.poll(() => waits.at(-1)).toBe(1000)
  expect(states.at(-1).phase).toBe('failing')
  await real.advance(1000)
  expect([states.at(-1).phase, proxy.count(({ open }) => open)]).toEqual(['watching', 1])
})

test('a watch that the server ends at once, but that gets further each time, raises no alarm', async () => {
  const { proxy, follow, create, edit } = await setup()
  await create('a', { v: 0 })
  const { events, failures } = await follow()
  proxy.stallOpen('watch')
  for (let v = 1; v <= 5; v++) {
    const body = `${JSON.stringify({ type: 'MODIFIED', object: await edit('a', { v }) })}\n`
    proxy.inject('watch', { type: 'replace', status: 200, body }, { times: 1 })
  }
  proxy.cutOpen('watch')
  await expect.poll(() => events).toHaveLength(6)
  expect(failures()).toEqual([])
})

test('watches that open but carry nothing are reported, and made up for by listing', async () => {
  const clock = manualClock()
  const { proxy, follow, create } = await setup({ clock })
  const stall = proxy.inject('watch', { type: 'stall' })
  const { events, states, failures } = await follow()
  await create('a', { v: 1 })
  await clock.advance(75_000)
  await expect.poll(() => states.filter(({ phase }) => phase === 'watching')).toHaveLength(2)
  expect([events, proxy.requests.at(-1).query.get('timeoutSeconds')]).toEqual([[], '38'])
  await clock.advance(75_000)
  await expect.poll(() => events).toEqual(['ADDED a 1'])
  expect(failures()).toEqual([expect.stringContaining('proxy that buffers')])
  stall.remove()
  await create('b', { v: 1 })
  await expect.poll(() => states.at(-1).phase).toBe('watching')
})

test('a server that has gone back in time is noticed, even behind a 403 or from a given version', async () => {
  const { proxy, client, follow, namespace } = await setup()
  const isProbe = ({ query }) => query.get('fieldSelector') === 'metadata.name=.'
  await follow({ persistent: true })
  proxy.inject('watch', { type: 'replace', status: 403 }, { times: 1 })
  proxy.cutOpen('watch')
  await expect.poll(() => proxy.count(isProbe)).toBe(2)

  const ahead = client.resource(WIDGETS).watch({ namespace, resourceVersion: '99999999999', idleTimeout: '200ms' })
  expect((await failureOf(ahead.next())).message).toContain('history has gone back')
})

test('a periodic listing finds what a watch never reported', async () => {
  const { proxy, follow, create } = await setup()
  proxy.inject('watch', { type: 'stall' })
  const { events } = await follow({ relistInterval: '100ms', idleTimeout: '300ms' })
  await create('a', { v: 1 })
  await expect.poll(() => events).toEqual(['ADDED a 1'])
})

test('what only a person can mend is thrown, as is the loss of a history that was asked for', async () => {
  const cluster = await setup()
  const { proxy, client, namespace } = cluster
  const stranger = await testClient({ kubeconfig: (await testAccount(cluster)).kubeconfig })
  expect((await failureOf(stranger.resource(WIDGETS).watch({ namespace }).next())).isForbidden).toBe(true)
  proxy.inject('watch', { type: 'replace', status: 410, body: GONE })
  expect((await failureOf(client.resource(WIDGETS).watch({ namespace, resourceVersion: '1' }).next())).isExpired).toBe(
    true,
  )
})

test('leaving the loop closes the connection', async () => {
  const { proxy, client, create, namespace } = await setup()
  const onState = ({ phase }) => phase === 'watching' && void create('a')
  for await (const { type } of client.resource(WIDGETS).watch({ namespace, onState })) if (type === 'ADDED') break
  await expect.poll(() => proxy.requests.at(-1)).toMatchObject({ kind: 'watch', open: false })
})

describe('a streaming list', () => {
  async function pagedListingsNeeded(apiServerFlags) {
    const plane = apiServerFlags && (await startControlPlane({ controllerManager: false, apiServerFlags }))
    onTestFinished(() => plane?.stop())
    const { proxy, follow, create } = await setup({ plane: plane?.info })
    await create('a', { v: 1 })
    const { events, failures } = await follow({ streamingList: true })
    await create('b', { v: 1 })
    await expect.poll(() => events).toEqual(['ADDED a 1', 'ADDED b 1'])
    expect([failures(), proxy.count(({ query }) => query.has('sendInitialEvents'))]).toEqual([[], 1])
    return proxy.count(isListing)
  }

  test('is used where the server can give one', async () => {
    expect(await pagedListingsNeeded(['--feature-gates=WatchList=true', '--watch-cache=false'])).toBe(0)
  })

  test('gives way to pages where the server refuses it', async () => {
    expect(await pagedListingsNeeded(['--feature-gates=WatchList=false'])).toBe(1)
  })

  test('gives way to pages where a proxy holds it back', async () => {
    const { proxy, follow, create } = await setup()
    await create('a', { v: 1 })
    proxy.inject(({ query }) => query.has('sendInitialEvents'), { type: 'stall' })
    expect((await follow({ streamingList: true, idleTimeout: '300ms' })).events).toEqual(['ADDED a 1'])
  })

  test('that is refused is explained as a paged list is', async () => {
    const { admin } = await testCluster()
    const crd = crdFor({ group: `${uniqueName()}.example.com` })
    await installCrd(admin, crd)
    const api = admin.resource(crd.metadata.name)
    await api.list()
    const other = await testClient()
    await other.resource('customresourcedefinitions').delete(crd)
    await expect
      .poll(() =>
        other.request({ method: 'GET', path: `/apis/${crd.spec.group}/v1/widgets` }).catch(({ code }) => code),
      )
      .toBe(404)
    await expect(api.watch({ streamingList: true }).next()).rejects.toThrow('Install its')
  })

  test('gives way to pages, or works, where only the storage decides', async () => {
    // With etcd 3.4 the request is accepted and then fails inside the stream. A newer etcd serves it.
    expect(await pagedListingsNeeded(['--feature-gates=WatchList=true'])).toBeLessThanOrEqual(1)
  })
})
