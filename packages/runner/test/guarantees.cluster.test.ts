import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:https'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { WIDGETS } from 'test-support'
import { describe, expect, onTestFinished, test } from 'vitest'
import { FINALIZER, NAME, QUICK, real, rig, stateKeyOf, stateOf } from './rig.ts'

const FAILURE = { type: 'replace', status: 500 }
const writeOf = (text) => (request) => request.kind === 'write' && request.body.includes(text)

/** A webhook that is not Keelson's. The server takes it up a moment later. */
async function mutateUpdates({ admin, plane, namespace }, operationsOf) {
  const tls = { cert: plane.ca, key: readFileSync(join(plane.folder, 'apiserver.key')) }
  const server = createServer(tls, (request, response) => {
    void json(request).then(({ apiVersion, kind, request: { uid } }) => {
      const patch = btoa(JSON.stringify(operationsOf()))
      response.end(
        JSON.stringify({ apiVersion, kind, response: { uid, allowed: true, patchType: 'JSONPatch', patch } }),
      )
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const webhook = {
    name: 'other.example.com',
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    clientConfig: { url: `https://127.0.0.1:${server.address().port}`, caBundle: btoa(plane.ca) },
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
    rules: [{ apiGroups: ['test.example.com'], apiVersions: ['*'], resources: ['widgets'], operations: ['UPDATE'] }],
  }
  await admin.resource('mutatingwebhookconfigurations').create({ metadata: { name: namespace }, webhooks: [webhook] })
}

describe('at least once, and no more than needed', () => {
  test('the finalizer is stored before the first handler, and each success before the next', async () => {
    const { start, create, read, calls, created } = await rig()
    await start((on) => {
      on.create(WIDGETS, 'first', async ({ step, patch }) => {
        calls.push((await read('w')).metadata.finalizers)
        await step('one', () => 'result')
        calls.push(stateOf(await read('w')).create.first.work.steps)
        patch.merge({ status: { count: 1 } })
      })
      on.create(WIDGETS, 'second', async ({ status }) => calls.push(stateOf(await read('w')).create.first, status))
      on.delete(WIDGETS, 'drop', () => {})
    })
    await create('w')
    await created('w')
    expect(calls).toEqual([[FINALIZER], { one: { result: 'result' } }, { done: true }, { count: 1 }])
  })

  test('an object never has two calls at once, and a burst of edits collapses', async () => {
    const { start, create, edit, calls, created } = await rig()
    const release = Promise.withResolvers()
    await start((on) =>
      on.update(WIDGETS, { id: 'resize', field: 'spec.size' }, async ({ before, after }) => {
        calls.push([before, after])
        await release.promise
      }),
    )
    await create('w', { size: 0 })
    await created('w')
    await edit('w', { size: 1 })
    await expect.poll(() => calls).toHaveLength(1)
    for (let size = 2; size <= 10; size++) await edit('w', { size })
    expect(calls).toHaveLength(1)
    release.resolve()
    await expect
      .poll(() => calls)
      .toEqual([
        [0, 1],
        [1, 10],
      ])
  })

  test.each([
    ['fails', FAILURE],
    ['is cut', { type: 'cut' }],
    ['loses its reply', { type: 'lose-reply' }],
  ])('a write that %s is repeated without rerunning anything', async (_, fault) => {
    const { start, create, read, remove, gone, calls, created, proxy, flush } = await rig()
    const faults = [FINALIZER, 'steps', '"status"', 'created', '"finalizers":[]'].map((text) =>
      proxy.inject(writeOf(text), fault, { times: 1 }),
    )
    await start((on) => {
      on.create(
        WIDGETS,
        'make',
        real(async ({ step, patch }) => {
          calls.push('make')
          await step('one', () => void calls.push('step'))
          patch.merge({ status: { count: 1 } })
        }),
      )
      on.delete(WIDGETS, 'drop', () => calls.push('drop'))
    })
    await create('w')
    await created('w')
    expect((await read('w')).status).toEqual({ count: 1 })
    await remove('w')
    await gone('w')
    await flush()
    expect(calls).toEqual(['make', 'step', 'drop'])
    expect(faults.map(({ hits }) => hits)).toEqual([1, 1, 1, 1, 1])
  })

  test('success is not stored while its result cannot be', async () => {
    const { start, create, state, created, proxy } = await rig()
    const fault = proxy.inject(({ path }) => path.endsWith('/status'), FAILURE)
    await start((on) => on.create(WIDGETS, 'make', ({ patch }) => patch.merge({ status: { count: 1 } })))
    await create('w')
    await expect.poll(() => fault.hits).toBeGreaterThan(1)
    expect(await state('w')).toBeUndefined()
    fault.remove()
    await created('w')
  })

  test("a result that the server rejects is the handler's failure", async () => {
    const { start, create, read, created, logger } = await rig()
    await start((on) =>
      on.create(WIDGETS, { id: 'make', ...QUICK }, ({ patch, retry }) =>
        patch.merge({ status: { count: retry || 'text' } }),
      ),
    )
    await create('w')
    await created('w')
    expect((await read('w')).status).toEqual({ count: 1 })
    expect(logger.at('warn')).toEqual([expect.stringMatching(/attempt 1.*rejects its patch.*count: Invalid/)])
  })

  test("a result too large for etcd is the handler's failure", async () => {
    const { start, create, state } = await rig()
    await start((on) =>
      on.create(WIDGETS, { id: 'make', retries: 1 }, ({ patch, spec }) =>
        patch.merge({ status: { blob: 'x'.repeat(spec.bytes) } }),
      ),
    )
    for (const bytes of [1_700_000, 2_500_000]) {
      await create(`w${bytes}`, { bytes })
      await expect.poll(() => state(`w${bytes}`)).toMatchObject({ create: { make: { work: { failed: true } } } })
    }
  })

  test('a result that cannot be written does not hold up deletion', async () => {
    const { start, create, remove, gone, calls, proxy } = await rig()
    const fault = proxy.inject(({ path }) => path.endsWith('/status'), { type: 'replace', status: 403 })
    await start((on) => {
      on.create(WIDGETS, 'make', ({ patch }) => patch.merge({ status: { count: 1 } }))
      on.delete(WIDGETS, 'drop', () => calls.push('drop'))
    })
    await create('w')
    await expect.poll(() => fault.hits).toBeGreaterThan(0)
    await remove('w')
    await gone('w')
    expect(calls).toEqual(['drop'])
  })

  test('a patch whose reply is lost is applied once, and is no change to its handler', async () => {
    const { start, create, edit, read, state, calls, created, proxy, flush } = await rig()
    const fault = proxy.inject(writeOf('"runs"'), { type: 'lose-reply' }, { times: 1 })
    await start((on) =>
      on.update(WIDGETS, 'count', ({ patch }) => calls.push(patch.transform((body) => body.spec.runs++))),
    )
    await create('w', { runs: 0 })
    await created('w')
    await edit('w', { size: 1 })
    await expect.poll(() => state('w')).toMatchObject({ update: { count: { serial: 1 } } })
    await flush()
    expect([fault.hits, calls.length, (await read('w')).spec.runs]).toEqual([1, 1, 1])
  })

  test('a server that drops our state causes an error, not a loop of calls', async () => {
    const cluster = await rig()
    const { admin, start, create, annotate, calls, logger, namespace } = cluster
    let operations = [{ op: 'add', path: '/metadata/annotations', value: {} }]
    await mutateUpdates(cluster, () => operations)
    await create('w')
    await expect.poll(async () => (await annotate('w', 'any', 'x')).metadata.annotations).toBeUndefined()
    await start((on) => on.create(WIDGETS, 'make', () => calls.push('make')))
    await expect.poll(() => logger.at('error').join()).toContain('mutating webhook')
    operations = []
    await admin.resource(WIDGETS).waitFor('w', stateKeyOf, { namespace })
    expect(calls).toEqual(['make'])
  })
})

describe('no lost edit', () => {
  test.each([
    ['an old copy of our state, as `kubectl rollout undo` does', (old) => old.metadata.annotations],
    ['no annotations, as `kubectl replace` does', () => undefined],
  ])('an edit that comes with %s is handled, and repeats nothing', async (_, annotationsFrom) => {
    const { start, create, edit, read, state, widgets, calls, created, flush } = await rig()
    await start((on) => {
      on.create(
        WIDGETS,
        'make',
        real(() => calls.push('make')),
      )
      for (const id of ['image', 'replicas']) {
        on.update(WIDGETS, { id, field: `spec.${id}` }, ({ before, after }) => calls.push(`${id} ${before} ${after}`))
      }
    })
    await create('w', { image: 1, replicas: 0 })
    await created('w')
    const old = await read('w')
    await edit('w', { image: 2, replicas: 1 })
    await expect.poll(() => state('w')).toMatchObject({ update: { replicas: { serial: 1 } } })
    const now = await read('w')
    await widgets.replace({
      ...now,
      metadata: { ...now.metadata, annotations: annotationsFrom(old) },
      spec: { image: 1, replicas: 1 },
    })
    await expect.poll(() => state('w')).toMatchObject({ update: { image: { serial: 2 } } })
    await flush()
    expect(calls).toEqual(['make', 'image 1 2', 'replicas 0 1', 'image 2 1'])
  })

  test.each([
    ['an edit', 3, false],
    ['a revert', 1, false],
    ['an edit across a restart', 3, true],
  ])(
    '%s in the middle of a cycle reaches the handler that had finished, and the one that had not',
    async (_, final, restart) => {
      const { start, create, edit, state, created, flush } = await rig()
      const seen = { quick: [], slow: [] }
      let isBlocked = true
      const register = (on) => {
        on.update(WIDGETS, { id: 'quick', field: 'spec.size' }, ({ before, after }) => seen.quick.push([before, after]))
        on.update(WIDGETS, { id: 'slow', ...QUICK }, ({ before, after }) => {
          if (isBlocked) throw new Error('not yet')
          seen.slow.push([before.spec.size, after.spec.size])
        })
      }
      const operator = await start(register)
      await create('w', { size: 1 })
      await created('w')
      await edit('w', { size: 2 })
      await expect.poll(() => state('w')).toMatchObject({ update: { quick: { serial: 1 }, slow: { work: {} } } })
      if (restart) await operator.stop()
      await edit('w', { size: final })
      if (restart) await start(register)
      await expect
        .poll(() => seen.quick)
        .toEqual([
          [1, 2],
          [2, final],
        ])
      isBlocked = false
      await expect.poll(async () => (await state('w')).update.slow.work).toBeUndefined()
      await flush()
      await expect.poll(() => seen.slow).toEqual(final === 1 ? [] : [[1, 3]])
    },
  )

  test('a handler whose field did not change is not rerun while another keeps failing', async () => {
    const { start, create, edit, calls, created, flush } = await rig()
    await start((on) => {
      on.update(WIDGETS, { id: 'a', field: 'spec.a' }, ({ after }) => calls.push(after))
      on.update(WIDGETS, { id: 'failing', ...QUICK }, () => Promise.reject(new Error('always')))
    })
    await create('w', { a: 1 })
    await created('w')
    await edit('w', { a: 2 })
    for (let b = 0; b < 10; b++) await edit('w', { b })
    await flush()
    await expect.poll(() => calls).toEqual([2])
  })

  test('an edit during creation keeps the finished steps and their keys, and is followed by an update', async () => {
    const { start, create, edit, state, calls } = await rig()
    const keys = new Set()
    await start((on) => {
      on.create(WIDGETS, { id: 'make', backoff: '1h' }, async ({ step, spec }) => {
        const made = await step('server', () => (calls.push(['server', spec.size]), new Date(0)))
        await step('schema', ({ key }) => {
          keys.add(key)
          if (spec.size === 1) throw new Error('not yet')
          calls.push(['schema', made])
        })
      })
      on.update(WIDGETS, { id: 'resize', field: 'spec.size' }, ({ before, after }) =>
        calls.push(['resize', before, after]),
      )
    })
    await create('w', { size: 1 })
    await expect.poll(() => state('w')).toMatchObject({ create: { make: { work: { attempts: 1 } } } })
    await edit('w', { size: 2 })
    await expect
      .poll(() => calls)
      .toEqual([
        ['server', 1],
        ['schema', '1970-01-01T00:00:00.000Z'],
        ['resize', 1, 2],
      ])
    expect(keys.size).toBe(1)
  })

  test('a revert after a finished step calls the handler, with the steps afresh under new keys', async () => {
    const { start, create, edit, state, calls, created } = await rig()
    await start((on) =>
      on.update(WIDGETS, { id: 'resize', field: 'spec.size', backoff: '1h' }, async ({ step, before, after }) => {
        await step('disk', ({ key }) => void calls.push({ before, after, key }))
        if (after === 2) throw new Error('not yet')
      }),
    )
    await create('w', { size: 1 })
    await created('w')
    await edit('w', { size: 2 })
    await expect.poll(() => state('w')).toMatchObject({ update: { resize: { work: { attempts: 1 } } } })
    await edit('w', { size: 1 })
    await expect
      .poll(() => calls)
      .toMatchObject([
        { before: 1, after: 2 },
        { before: 1, after: 1 },
      ])
    expect(calls[0].key).not.toBe(calls[1].key)
  })
})

describe('no stale reads', () => {
  test('events that arrive long after our own writes repeat nothing', async () => {
    const { start, create, edit, remove, gone, calls, created, proxy, flush } = await rig()
    let stall
    const stallWatch = () => (stall = proxy.stallOpen('watch'))
    await start((on) => {
      on.create(
        WIDGETS,
        'first',
        real(async ({ patch }) => {
          stallWatch()
          calls.push('first')
          await edit('w', {}, { labels: { foreign: 'edit' } })
          patch.merge({ status: { count: 1 } })
        }),
      )
      on.create(
        WIDGETS,
        'second',
        real(({ status }) => calls.push(status.count)),
      )
      on.delete(WIDGETS, 'drop', async () => {
        stallWatch()
        calls.push('drop')
        await edit('w', {}, { labels: { foreign: 'again' } })
      })
    })
    await create('w')
    await created('w')
    stall.remove()
    await flush()
    await remove('w')
    await gone('w')
    stall.remove()
    await flush()
    expect(calls).toEqual(['first', 1, 'drop'])
  })
})

describe('guarded writes', () => {
  test.each(['object', 'status'])('a patch for the %s does not reach a successor of the same name', async (part) => {
    const { start, create, remove, read, calls, proxy, created } = await rig()
    const release = Promise.withResolvers()
    await start((on) =>
      on.create(WIDGETS, 'make', async ({ spec, patch }) => {
        calls.push(spec.life)
        if (spec.life === 2) return
        await release.promise
        patch.merge(part === 'status' ? { status: { from: 'first' } } : { spec: { from: 'first' } })
      }),
    )
    await create('w', { life: 1 })
    await expect.poll(() => calls).toEqual([1])
    proxy.stallOpen('watch')
    await remove('w')
    await create('w', { life: 2 })
    release.resolve()
    await created('w')
    expect(calls).toEqual([1, 2])
    expect(JSON.stringify(await read('w'))).not.toContain('first')
  })

  test("others' finalizers, fields and state survive writes that were decided before theirs", async () => {
    const { start, create, edit, remove, read, widgets, namespace, created, proxy } = await rig()
    const foreign = { 'other.example.com/keelson-state.0badcafe': '{}' }
    let stall
    await start((on) => {
      on.create(WIDGETS, 'make', async ({ patch }) => {
        stall = proxy.stallOpen('watch')
        await widgets.subresource('status').patch('w', { status: { list: ['theirs'] } }, { namespace })
        await edit('w', {}, { annotations: foreign })
        patch.transform((body) => (body.status = { list: [...(body.status?.list ?? []), 'ours'] }))
      })
      on.delete(WIDGETS, 'drop', async () => {
        proxy.stallOpen('watch')
        await edit('w', {}, { finalizers: ['example.com/b', FINALIZER] })
      })
    })
    await create('w', {}, { finalizers: ['example.com/a', 'example.com/b'] })
    await created('w')
    stall.remove()
    await remove('w')
    await expect.poll(async () => (await read('w')).metadata.finalizers).toEqual(['example.com/b'])
    expect(await read('w')).toMatchObject({ status: { list: ['theirs', 'ours'] }, metadata: { annotations: foreign } })
  })

  test('a result that a stale body seemed to hold already is written after all', async () => {
    const { start, create, edit, read, state, widgets, namespace, created, proxy } = await rig()
    await start((on) => {
      on.create(WIDGETS, 'make', ({ patch }) => patch.merge({ status: { count: 1 } }))
      on.update(WIDGETS, 'change', async ({ patch }) => {
        proxy.stallOpen('watch')
        await widgets.subresource('status').patch('w', { status: { count: 0 } }, { namespace })
        patch.merge({ status: { count: 1 } })
      })
    })
    await create('w')
    await created('w')
    await edit('w', { size: 1 })
    await expect.poll(() => state('w')).toMatchObject({ update: { change: { serial: 1 } } })
    expect((await read('w')).status).toEqual({ count: 1 })
  })
})

describe('quiet', () => {
  test('a settled object costs no write and no call: not on a restart, a relist, or changes that are no edits', async () => {
    const { start, create, edit, widgets, namespace, calls, created, writes, flush, proxy } = await rig()
    const register = (on) => {
      for (const kind of ['create', 'update', 'delete'])
        on[kind](
          WIDGETS,
          'note',
          real(() => calls.push(kind)),
        )
    }
    const first = await start(register)
    await create('w', { size: 1, nothing: null })
    await created('w')
    const settled = writes('w')
    await first.stop()

    await start(register)
    proxy.inject('watch', { type: 'replace', status: 410 }, { times: 1 })
    proxy.cutOpen('watch')
    await widgets.subresource('status').patch('w', { status: { count: 5 } }, { namespace })
    const annotations = {
      'other.example.com/keelson-state.0badcafe': '{}',
      'kopf.zalando.org/last-handled-configuration': '{}',
      'python.example.com/kopf-managed': 'yes',
      'python.example.com/touch-dummy': 'now',
      'kubectl.kubernetes.io/last-applied-configuration': '{}',
    }
    await edit('w', {}, { annotations })
    await flush()
    expect([calls, writes('w')]).toEqual([['create'], settled])
  })

  test('handlers that stamp the object do not wake themselves or each other, nor cut a backoff short', async () => {
    const { start, create, edit, state, calls, created, flush } = await rig()
    const stamp =
      (id, fails) =>
      ({ patch }) => {
        calls.push(id)
        patch.merge({ metadata: { annotations: { [`example.com/${id}`]: String(calls.length) } } })
        if (fails) throw new Error('always')
      }
    await start((on) => {
      on.update(WIDGETS, { id: 'failing', backoff: '1h' }, stamp('failing', true))
      on.update(WIDGETS, 'a', stamp('a'))
      on.update(WIDGETS, 'b', stamp('b'))
    })
    await create('w', { size: 1 })
    await created('w')
    await edit('w', { size: 2 })
    await expect.poll(() => state('w')).toMatchObject({ update: { b: { serial: 1 } } })
    await flush()
    expect(calls).toEqual(['failing', 'a', 'b'])
  })

  test('a webhook that stamps every write causes no loop', async () => {
    const cluster = await rig()
    const { start, create, edit, state, calls, created, flush, writes } = cluster
    let stamps = 0
    await mutateUpdates(cluster, () => [{ op: 'add', path: '/metadata/labels', value: { stamp: String(++stamps) } }])
    await create('w', { size: 1 })
    await expect.poll(() => edit('w', {})).toMatchObject({ metadata: { labels: { stamp: expect.any(String) } } })

    await start((on) =>
      on.update(WIDGETS, 'change', ({ step, after }) => step('one', () => calls.push(after.spec.size))),
    )
    await created('w')
    await edit('w', { size: 2 })
    await expect.poll(() => state('w')).toMatchObject({ update: { change: { serial: 1 } } })
    await flush()
    expect([calls, writes('w')]).toEqual([[2], 3])
  })

  test('two operators on one Deployment, whose generation their annotations raise, leave each other alone', async () => {
    const { admin, start, namespace, calls } = await rig()
    const deployments = admin.resource('deployments.apps')
    const labels = { app: 'web' }
    for (const name of [NAME, 'second.example.com']) {
      await start(
        (on) => {
          on.update('apps/v1/deployments', 'spec', ({ diff }) =>
            calls.push(...diff.filter(({ path }) => path[0] === 'spec').map(() => name)),
          )
        },
        { name },
      )
    }
    const template = { metadata: { labels }, spec: { containers: [{ name: 'web', image: 'web' }] } }
    const web = await deployments.create({
      metadata: { name: 'web', namespace },
      spec: { replicas: 0, selector: { matchLabels: labels }, template },
    })
    const states = (body) =>
      Object.entries(body.metadata.annotations ?? {}).filter(([key]) => key.includes('keelson-state'))
    const both = await deployments.waitFor(web, (body) => states(body).length === 2)
    expect(both.metadata.generation).toBeGreaterThan(1)
    await deployments.patch(web, { spec: { minReadySeconds: 5 } })
    await deployments.waitFor(web, (body) => states(body).every(([, text]) => text.includes('"minReadySeconds":5')))
    expect(calls.toSorted((a, b) => a.localeCompare(b))).toEqual([NAME, 'second.example.com'])
  })
})

test('a write that ends an object without giving it a new version is not taken for undone, and repeats no cleanup', async () => {
  const { start, admin, proxy, logger, namespace } = await rig()
  const namespaces = admin.resource('v1/namespaces')
  const name = `${namespace}-doomed`
  const release = Promise.withResolvers()
  const operator = await start(
    (on) => on.delete('v1/namespaces', { id: 'drop', labels: { doomed: namespace } }, () => release.promise),
    { namespaces: undefined },
  )
  await namespaces.create({ metadata: { name, labels: { doomed: namespace } } })
  await namespaces.waitFor(name, (body) => body.metadata.finalizers)
  await namespaces.delete(name)
  const emptied = { ...(await namespaces.get(name)), spec: { finalizers: [] } }
  await namespaces.subresource('finalize').replace(emptied)
  // The answer must come before the watch tells of the deletion.
  await expect.poll(() => logger.lines.join()).toContain('Calling the delete handler')
  proxy.stallOpen('watch')
  release.resolve()
  await expect.poll(() => namespaces.find(name)).toBeUndefined()
  await expect.poll(() => logger.lines.join()).toContain('The delete handler succeeded')
  await operator.stop()
  expect(logger.lines.join().match(/Calling the delete handler/g)).toHaveLength(1)
  expect(logger.lines.join('\n')).not.toContain('did not keep')
})
