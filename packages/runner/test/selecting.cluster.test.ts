import { PermanentError, TemporaryError } from '@keelson/contracts'
import { PRESENT } from '@keelson/registry'
import { crdFor, installCrd, jumpingClock, uniqueName, WIDGETS } from 'test-support'
import { describe, expect, test } from 'vitest'
import { aborted, byText, FINALIZER, QUICK, rig, stateOf, times } from './rig.ts'

const labels = { app: 'web' }
const selectorsOf = (proxy) =>
  proxy.requests.filter(({ kind }) => kind === 'watch').map(({ query }) => query.get('labelSelector'))

describe('filters', () => {
  test('leave objects that match nothing unwritten, and stay in the operator where it holds a finalizer', async () => {
    const { start, create, created, remove, gone, writes, proxy, calls } = await rig()
    await start((on) => {
      on.create(WIDGETS, { id: 'make', labels, when: ({ spec }) => spec.size > 1 }, ({ name }) => calls.push(name))
      on.delete(WIDGETS, { id: 'drop', labels, field: 'spec.size', value: 2 }, ({ before }) => calls.push(before))
      on.timer(WIDGETS, { id: 'tick', labels, annotations: { tick: PRESENT } }, () => calls.push('tick'))
    })
    await create('unlabelled', { size: 2 })
    await create('small', { size: 1 }, { labels })
    await create('w', { size: 2 }, { labels })
    await created('w')
    await remove('w')
    await gone('w')
    expect([calls, writes('unlabelled'), writes('small'), selectorsOf(proxy)]).toEqual([['w', 2], 0, 0, [null]])
  })

  test.each([
    [
      'has a narrower delete handler',
      (on, calls) => on.delete(WIDGETS, { id: 'drop', labels }, () => calls.push('drop')),
      null,
    ],
    ['sends a selector to the server', (on) => on.create(WIDGETS, { id: 'make', labels }, () => {}), 'app=web'],
  ])('a release that %s frees the objects that an earlier one held', async (_, register, selector) => {
    const { start, create, read, remove, gone, calls, proxy, logger, writes } = await rig()
    for (const name of ['living', 'deleted']) await create(name, {}, { finalizers: [FINALIZER] })
    await create('foreign', {}, { finalizers: ['example.com/other'] })
    await remove('deleted')
    await start((on) => register(on, calls))
    await gone('deleted')
    await expect.poll(async () => (await read('living')).metadata.finalizers).toBeUndefined()
    await expect.poll(() => logger.at('warn')).toEqual(Array(2).fill(expect.stringContaining('without a cleanup')))
    expect([calls, selectorsOf(proxy), writes('foreign')]).toEqual([[], [selector], 0])
  })

  test("leaving the server's selector is told apart from deletion", async () => {
    const { start, create, label, remove, calls, proxy } = await rig()
    await start((on) => {
      on.event(WIDGETS, { id: 'log', labels }, ({ type, name }) => calls.push(`${type} ${name}`))
      on.delete(WIDGETS, { id: 'note', labels, optional: true }, ({ name }) => calls.push(`cleanup ${name}`))
      on.daemon(WIDGETS, { id: 'run', labels, finalizer: false }, async ({ name, signal }) => {
        calls.push(`start ${name}`)
        await aborted(signal)
        calls.push(`${signal.reason.reason} ${name}`)
      })
    })
    for (const name of ['leaves', 'goes']) await create(name, {}, { labels })
    await expect.poll(() => calls).toHaveLength(4)
    await label('leaves', { app: null })
    await expect.poll(() => calls).toHaveLength(5)
    await remove('goes')
    await expect
      .poll(() => calls.slice(4).toSorted(byText))
      .toEqual(['DELETED goes', 'cleanup goes', 'deleted goes', 'mismatch leaves'])
    expect(selectorsOf(proxy)).toEqual(['app=web'])
  })

  test('the success of a handler that takes its own object out of the selector is stored', async () => {
    const { start, create, read, state, proxy } = await rig()
    proxy.inject(({ body }) => body.includes('done'), { type: 'replace', status: 500 }, { times: 1 })
    await start((on) =>
      on.create(WIDGETS, { id: 'make', labels }, ({ patch }) => patch.merge({ metadata: { labels: { app: null } } })),
    )
    await create('w', {}, { labels })
    await expect.poll(() => state('w')).toMatchObject({ create: { make: { done: true } } })
    expect((await read('w')).metadata.labels).toBeUndefined()
  })

  test('one that throws shows on its own object, which an edit mends', async () => {
    const { start, create, edit, created, events } = await rig()
    await start((on) => on.create(WIDGETS, { id: 'make', when: ({ spec }) => spec.tls.on }, () => {}))
    await create('w')
    await expect
      .poll(events)
      .toMatchObject([
        { type: 'Warning', message: expect.stringContaining("A filter of the create handler 'make' failed") },
      ])
    await edit('w', { tls: { on: true } })
    await created('w')
  })
})

test('a handler for many kinds follows their CRDs, beside one that names a kind', async () => {
  const { start, admin, namespace, calls } = await rig()
  const group = `${uniqueName()}.example.com`
  const add = async (kind, plural) => {
    await installCrd(admin, crdFor({ group, kind, plural }))
    return admin.resource(`${group}/v1/${plural}`).create({ metadata: { name: 'one', namespace } })
  }
  await add('Cog', 'cogs')
  let names
  const operator = await start((on, { index }) => {
    on.create(`${group}/*`, 'any', ({ resource }) => calls.push(`any ${resource.plural}`))
    on.create(`cogs.${group}`, 'named', () => calls.push('named'))
    names = index(
      (resource) => resource.group === group,
      'names',
      ({ resource, name }) => ({ [resource.plural]: name }),
    )
  })
  await expect.poll(() => calls).toEqual(['any cogs', 'named'])
  for (const count of [3, 4]) {
    await add('Nut', 'nuts')
    await expect.poll(() => [calls.length, names.keys()]).toEqual([count, ['cogs', 'nuts']])
    await admin.resource('customresourcedefinitions').delete(`nuts.${group}`)
    await expect.poll(() => [names.keys(), operator.health()]).toMatchObject([['cogs'], { ready: true, watches: [{}] }])
  }
  expect(stateOf(await admin.resource(`${group}/v1/cogs`).get('one', { namespace })).created).toBe(true)
})

describe('indexes', () => {
  const isOfMaps = ({ kind, path }) => kind === 'read' && path.endsWith('/configmaps')

  test.each([
    ['synchronous', (entries) => entries],
    ['asynchronous', (entries) => new Promise((resolve) => setTimeout(resolve, 30, entries))],
  ])('that are %s are full before the first handler of any kind, with two workers', async (_, give) => {
    const { start, create, admin, namespace, proxy, calls } = await rig()
    await times(100, (index) =>
      admin.resource('v1/configmaps').create({ metadata: { name: `m${index}`, namespace, labels } }),
    )
    await create('w')
    proxy.inject(isOfMaps, { type: 'replace', status: 403 }, { times: 2 })
    await start(
      (on, { index }) => {
        const maps = index('v1/configmaps', { id: 'maps', labels }, ({ name }) => give({ [name]: true }))
        for (const kind of ['create', 'event', 'timer', 'daemon'])
          on[kind](WIDGETS, 'count', () => calls.push(`${kind} ${maps.size}`))
      },
      { concurrency: 2 },
    )
    await expect
      .poll(() => [...new Set(calls)].toSorted(byText))
      .toEqual(['create 100', 'daemon 100', 'event 100', 'timer 100'])
  })

  test('that cannot be filled hold up only the handlers that read them', async () => {
    const { start, create, created, state, proxy, calls } = await rig()
    const real = jumpingClock()
    const clock = { ...real, after: (ms, callback) => real.after(ms === 10_000 ? 50 : ms, callback) }
    const fault = proxy.inject(isOfMaps, { type: 'replace', status: 403 })
    await start(
      (on, { index }) => {
        const maps = index('v1/configmaps', 'maps', ({ name }) => name)
        on.create(WIDGETS, { id: 'reads', ...QUICK }, () => calls.push(typeof maps.size))
        on.create(WIDGETS, 'other', () => calls.push('other'))
      },
      { clock },
    )
    await create('w')
    await expect
      .poll(async () => (await state('w'))?.create)
      .toMatchObject({
        other: { done: true },
        reads: { work: { error: expect.stringContaining("'maps' is not full") } },
      })
    fault.remove()
    await created('w')
    expect(calls).toEqual(['other', 'number'])
  })

  test('follow edits, filters, errors, and deletions that the watch missed', async () => {
    const { start, create, edit, remove, proxy, logger } = await rig()
    let byHost
    await start((_, { index }) => {
      byHost = index(WIDGETS, { id: 'by-host', field: 'spec.host', ...QUICK }, ({ name, spec: { host }, retry }) => {
        if (host === 'ignored') throw new Error('odd')
        if (host === 'permanent') throw new PermanentError('never')
        if (host === 'temporary' && retry === 0) throw new TemporaryError('soon')
        return host === 'keep' ? undefined : new Map([[[host, 443], name]])
      })
    })
    const shows = (entries) =>
      expect
        .poll(() => [...byHost].map(([[host], names]) => `${host}: ${names.join()}`).toSorted(byText))
        .toEqual(entries)
    await create('a', { host: 'x' })
    await create('b', { host: 'x' })
    await shows(['x: a,b'])
    expect([byHost.get(['x', 443]), byHost.get(['x', '443']), byHost.has('x')]).toEqual([['a', 'b'], [], false])
    await edit('a', { host: 'keep' })
    await edit('a', { host: 'ignored' })
    await edit('b', { host: 'y' })
    await shows(['x: a', 'y: b'])
    await edit('a', { host: 'permanent' })
    await edit('b', { host: null })
    await shows([])
    await edit('a', { host: 'temporary' })
    await shows(['temporary: a'])
    proxy.stallOpen('watch')
    await remove('a')
    proxy.inject('watch', { type: 'replace', status: 410 }, { times: 1 })
    proxy.cutOpen('watch')
    await shows([])
    expect([logger.at('warn').filter((line) => line.includes('index function')).length, proxy.count('write')]).toEqual([
      3, 0,
    ])
  })
})

describe('the scheduler', () => {
  test('a key limits calls across handlers and objects, and those that wait hold no worker', async () => {
    const { start, create, created, calls } = await rig()
    const running = { a: 0, b: 0 }
    const release = Promise.withResolvers()
    const concurrency = { key: ({ spec }) => spec.server, limit: 2 }
    const work = async ({ spec: { server } }) => {
      calls.push([server, ++running[server]])
      if (server === 'a') await release.promise
      await new Promise((resolve) => setTimeout(resolve, 5))
      running[server]--
    }
    await start((on) => ['first', 'second'].forEach((id) => on.create(WIDGETS, { id, concurrency }, work)), {
      concurrency: 3,
    })
    await times(10, (index) => create(`a${index}`, { server: 'a' }))
    await create('b', { server: 'b' })
    await created('b')
    expect(running.a).toBe(2)
    release.resolve()
    await times(10, (index) => created(`a${index}`))
    expect([calls.length, Math.max(...calls.map(([, count]) => count))]).toEqual([22, 2])
  })

  test('a new object overtakes the backlog of a start, which drains although others are edited without a pause', async () => {
    const { start, create, edit, calls } = await rig()
    const count = Number(process.env.KEELSON_BACKLOG ?? 100)
    await times(count, (index) => create(`w${index}`))
    const [resumed, arrived] = [new Set(), Promise.withResolvers()]
    const work =
      (note) =>
      ({ name }) =>
        new Promise((resolve) => setTimeout(() => resolve(note(name)), 20))
    await start(
      (on) => {
        on.event(WIDGETS, 'notice', ({ name }) => name === 'new' && arrived.resolve())
        // However slow the server is, the backlog is still whole when the new object comes.
        on.resume(WIDGETS, 'resume', (context) =>
          arrived.promise.then(() => work((name) => resumed.add(name))(context)),
        )
        on.field(
          WIDGETS,
          { id: 'hot', field: 'spec.size' },
          work((name) => name === 'new' && calls.push(resumed.size)),
        )
      },
      { concurrency: 1 },
    )
    await create('new', { size: 1 })
    await arrived.promise
    await times(10, async (index) => {
      for (let size = 0; resumed.size < count; size++) await edit(`w${index}`, { size })
    })
    await expect.poll(() => calls).toHaveLength(1)
    expect(calls[0]).toBeLessThan(count - 10)
  }, 900_000)
})

test("`when` gets an event's type, and a change's reason", async () => {
  const { start, create, created, edit, remove, calls } = await rig()
  await start((on) => {
    on.event(WIDGETS, { id: 'end', when: ({ type }) => type === 'DELETED' }, ({ type }) => calls.push(type))
    on.create(WIDGETS, { id: 'make', when: ({ reason }) => reason === 'create' }, () => calls.push('make'))
    on.field(WIDGETS, { id: 'size', field: 'spec.size', when: ({ reason }) => reason === 'update' }, ({ after }) =>
      calls.push(after),
    )
  })
  await create('w', { size: 1 })
  await created('w')
  await edit('w', { size: 2 })
  await expect.poll(() => calls).toEqual(['make', 2])
  await remove('w')
  await expect.poll(() => calls).toEqual(['make', 2, 'DELETED'])
})
