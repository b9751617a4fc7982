import { PermanentError, TemporaryError } from '@keelson/contracts'
import { defineResource } from '@keelson/schema'
import { crdFor, installCrd, jumpingClock, uniqueName, WIDGETS } from 'test-support'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { aborted, FINALIZER, NAME, QUICK, real, rig, stateKeyOf, times } from './rig.ts'

test('an object is created, updated and deleted in six writes, each handler with its own view of the change', async () => {
  const { start, create, edit, remove, gone, read, state, calls, writes, namespace } = await rig()
  const note = ({ reason, before, after, diff, spec, patch }) => {
    calls.push({ reason, before, after, diff })
    if (reason !== 'delete') patch.merge({ status: { count: spec.size } })
  }
  await start((on) => {
    on.create(WIDGETS, 'note', note)
    on.update(WIDGETS, { id: 'note', field: 'spec.size' }, note)
    on.delete(WIDGETS, 'note', note)
  })

  await create('w', { size: 1 })
  await expect.poll(() => state('w')).toMatchObject({ created: true, object: { namespace, name: 'w' } })
  await edit('w', { size: 2 })
  await expect.poll(() => state('w')).toMatchObject({ baseline: { spec: { size: 2 } } })
  const settled = await read('w')
  expect(settled.status).toEqual({ count: 2 })
  expect(settled.metadata.managedFields.map(({ manager }) => manager)).toEqual(
    expect.arrayContaining([NAME, `${NAME}/note`]),
  )
  await remove('w')
  await gone('w')

  const [first, last] = [{ spec: { size: 1 } }, { spec: { size: 2 } }]
  expect(calls).toEqual([
    { reason: 'create', after: first, diff: [{ op: 'add', path: [], after: first }] },
    { reason: 'update', before: 1, after: 2, diff: [{ op: 'change', path: [], before: 1, after: 2 }] },
    { reason: 'delete', before: last, diff: [{ op: 'remove', path: [], before: last }] },
  ])
  expect(writes('w')).toBe(6)
})

describe('failures', () => {
  test('a backoff is stored, outlasts a restart, and is cut short by an edit', async () => {
    const { start, create, edit, state, calls, flush, created } = await rig()
    const register = (on) =>
      on.create(
        WIDGETS,
        { id: 'make', backoff: '1h' },
        real(({ spec, retry }) => {
          calls.push([spec.size, retry])
          if (spec.size === 1) throw new Error('no capacity')
        }),
      )
    const first = await start(register)
    await create('w', { size: 1 })
    await expect
      .poll(() => state('w'))
      .toMatchObject({ create: { make: { work: { attempts: 1, error: 'no capacity' } } } })
    await first.stop()

    const second = await start(register)
    await flush()
    expect(calls).toEqual([[1, 0]])
    await second.stop()

    const clock = jumpingClock()
    clock.jump(3_600_000)
    await start(register, { clock })
    await expect.poll(() => state('w')).toMatchObject({ create: { make: { work: { attempts: 2 } } } })
    await edit('w', { size: 2 })
    await created('w')
    expect(calls).toEqual([
      [1, 0],
      [1, 1],
      [2, 0],
    ])
  })

  test('a permanent failure shows on the object, stays through other edits, and goes with a revert', async () => {
    const { start, create, edit, state, calls, flush, created, logger } = await rig()
    await start((on) =>
      on.update(WIDGETS, { id: 'resize', field: 'spec.size' }, ({ after }) => {
        calls.push(after)
        throw new PermanentError('cannot shrink')
      }),
    )
    await create('w', { size: 2 })
    await created('w')
    await edit('w', { size: 1 })
    await expect
      .poll(() => state('w'))
      .toMatchObject({ update: { resize: { work: { failed: true, error: 'cannot shrink' } } } })
    await edit('w', { other: 1 })
    await flush()
    await edit('w', { size: 2 })
    await expect.poll(async () => (await state('w')).update.resize.work).toBeUndefined()
    expect(calls).toEqual([1])
    expect(logger.at('error')).toEqual([expect.stringMatching(/failed for good.*cannot shrink.*\/w'.*resize/)])
  })

  test('a failed delete handler keeps the finalizer, and its finished sibling is not rerun', async () => {
    const { start, create, remove, read, gone, calls } = await rig()
    let isBroken = true
    await start((on) => {
      on.delete(WIDGETS, 'flaky', () => {
        calls.push('flaky')
        if (isBroken) throw new TemporaryError('busy', { delay: '20ms' })
      })
      on.delete(WIDGETS, 'sibling', () => calls.push('sibling'))
    })
    await create('w')
    await expect.poll(async () => (await read('w')).metadata.finalizers).toEqual([FINALIZER])
    await remove('w')
    await expect.poll(() => calls.length).toBeGreaterThan(3)
    expect((await read('w')).metadata.finalizers).toEqual([FINALIZER])
    isBroken = false
    await gone('w')
    expect(calls.filter((call) => call === 'sibling')).toHaveLength(1)
  })

  test('a call that ignores its timeout frees its worker, blocks only its own object, and its result is dropped', async () => {
    const { start, create, read, state, calls, created, logger } = await rig()
    const hang = Promise.withResolvers()
    await start(
      (on) =>
        on.create(WIDGETS, { id: 'make', timeout: '100ms', ...QUICK }, async ({ name, retry, signal, patch }) => {
          if (name !== 'stuck') return
          calls.push(signal)
          if (retry > 0) return
          await hang.promise
          patch.merge({ status: { late: true } })
        }),
      { concurrency: 1 },
    )
    await create('stuck')
    await create('healthy')
    await created('healthy')
    await expect.poll(() => logger.at('error').join()).toContain('stuck: it ignores its signal')
    expect(calls.map((signal) => signal.aborted)).toEqual([true])
    expect((await state('stuck')).create.make.work.error).toContain('more than 100ms')
    hang.resolve()
    await created('stuck')
    expect((await read('stuck')).status).toBeUndefined()
  })

  test('calls that hang on every worker are aborted, counted and shown, and the other objects finish', async () => {
    const { start, create, state, created, events, proxy } = await rig()
    const hang = ({ name, signal }) => name.startsWith('hung') && aborted(signal).then(() => signal.throwIfAborted())
    await start((on) => on.create(WIDGETS, { id: 'make', timeout: '300ms', backoff: '1h' }, hang), { concurrency: 2 })
    await times(2, (index) => create(`hung${index}`))
    await times(20, (index) => create(`w${index}`))
    await times(20, (index) => created(`w${index}`))
    await expect.poll(() => state('hung1')).toMatchObject({ create: { make: { work: { attempts: 1 } } } })
    await expect
      .poll(async () => (await events()).map(({ message }) => message))
      .toEqual(Array(2).fill(expect.stringContaining('more than 300ms')))
    expect(proxy.count('watch')).toBe(1)
  })

  test('deletion aborts a running creation, and the delete handler follows', async () => {
    const { start, create, remove, gone, calls } = await rig()
    await start((on) => {
      on.create(WIDGETS, 'make', ({ signal }) => {
        calls.push('make')
        return new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)))
      })
      on.delete(WIDGETS, 'drop', () => calls.push('drop'))
    })
    await create('w')
    await expect.poll(() => calls).toEqual(['make'])
    await remove('w')
    await gone('w')
    expect(calls).toEqual(['make', 'drop'])
  })

  test('a bad spec or a corrupt state shows on its own object, which can be mended or deleted', async () => {
    const { start, create, edit, remove, read, gone, state, calls, created, logger, events, proxy } = await rig()
    const spec = z.object({ size: z.number(), tier: z.string().default('small') })
    const Widget = defineResource({ group: 'test.example.com', version: 'v1', kind: 'Widget', spec })
    await start((on) => {
      on.create(Widget, 'make', ({ name, spec: parsed, body }) => calls.push([name, parsed.tier, body.spec.tier]))
      on.delete(Widget, 'drop', ({ name }) => calls.push([name, 'dropped']))
    })
    await create('bad', { size: 'one' })
    await create('good', { size: 1 })
    await created('good')
    await expect.poll(() => state('bad')).toMatchObject({ invalid: expect.stringContaining('spec.size') })
    await edit('bad', { size: 1 })
    await created('bad')

    await edit('bad', { size: 'again' })
    await edit('good', {}, { annotations: { [stateKeyOf(await read('good'))]: '{"v":1,' } })
    await expect.poll(() => logger.at('error').join()).toMatch(/keelson-state.*it is not JSON/)
    await expect
      .poll(async () => new Set((await events()).map(({ involvedObject }) => involvedObject.name)))
      .toEqual(new Set(['bad', 'good']))
    expect(proxy.count('watch')).toBe(1)
    for (const name of ['bad', 'good']) {
      await remove(name)
      await gone(name)
    }
    expect(calls).toEqual([
      ['good', 'small', undefined],
      ['bad', 'small', undefined],
      ['bad', 'dropped'],
      ['good', 'dropped'],
    ])
  })

  test('state in a newer format stops work on the object, deletion included', async () => {
    const { start, create, edit, remove, read, calls, logger, flush } = await rig()
    await start((on) => {
      on.update(WIDGETS, 'change', () => calls.push('change'))
      on.delete(WIDGETS, 'drop', () => calls.push('drop'))
    })
    await create('w')
    await expect.poll(async () => stateKeyOf(await read('w'))).toBeDefined()
    await edit('w', { size: 2 }, { annotations: { [stateKeyOf(await read('w'))]: '{"v":2}' } })
    await remove('w')
    await flush()
    expect(calls).toEqual([])
    expect(logger.at('error')).toEqual([expect.stringContaining('Run the newer release')])
  })
})

describe('results', () => {
  test('fields that the schema prunes are warned of once, and do not hold up progress', async () => {
    const { start, create, created, logger } = await rig()
    await start((on) => on.create(WIDGETS, 'make', ({ patch }) => patch.merge({ status: { strict: { typo: 1 } } })))
    for (const name of ['a', 'b']) {
      await create(name)
      await created(name)
    }
    expect(logger.at('warn')).toEqual([expect.stringContaining('did not keep status.strict.typo')])
  })

  test('a kind with no status subresource gets its status through the object, until it gains one', async () => {
    const { admin, start, namespace } = await rig()
    const group = `${uniqueName()}.example.com`
    await installCrd(admin, crdFor({ group, kind: 'Plain', plural: 'plains', subresources: {} }))
    await start((on) => on.create(`plains.${group}`, 'make', ({ patch }) => patch.merge({ status: { done: true } })))
    const plains = admin.resource(`plains.${group}`)
    const statusOf = async (name) =>
      (await plains.waitFor(await plains.create({ metadata: { name, namespace } }), stateKeyOf)).status
    expect(await statusOf('before')).toEqual({ done: true })

    await installCrd(admin, crdFor({ group, kind: 'Plain', plural: 'plains' }))
    await expect
      .poll(() => admin.discovery.refresh().then(() => plains.describe()))
      .toMatchObject({ subresources: ['status'] })
    expect(await statusOf('after')).toEqual({ done: true })
  })

  test('integers beyond 2^53 survive patches, transforms and the stored state', async () => {
    const { start, create, edit, read, calls, created } = await rig()
    const big = 2n ** 53n + 1n
    await start((on) => {
      on.create(WIDGETS, 'make', ({ patch }) => patch.transform((body) => body.spec.list.push(1)))
      on.update(WIDGETS, { id: 'grow', field: 'spec.n' }, ({ before, after }) => calls.push([before, after]))
    })
    await create('w', { n: big, list: [big] })
    await created('w')
    await edit('w', { n: big - 1n })
    await expect.poll(() => calls).toEqual([[big, big - 1n]])
    expect((await read('w')).spec.list).toEqual([big, 1])
  })
})

describe('stored state', () => {
  test("a clone is created afresh, and so is a restored object, which is told that it's restored", async () => {
    const { start, create, remove, read, calls, created } = await rig()
    await start((on) => on.create(WIDGETS, 'make', ({ name, restored }) => calls.push([name, restored])))
    await create('w')
    await created('w')
    const { annotations } = (await read('w')).metadata
    await create('clone', {}, { annotations })
    await expect.poll(() => calls).toHaveLength(2)
    await remove('w')
    await create('w', {}, { annotations })
    await expect
      .poll(() => calls)
      .toEqual([
        ['w', false],
        ['clone', false],
        ['w', true],
      ])
  })

  test('a new release takes the current body as the baseline of new handlers, and drops a needless finalizer', async () => {
    const { start, create, edit, read, calls, created } = await rig()
    const old = await start((on) => {
      on.create(WIDGETS, 'make', () => {})
      on.delete(WIDGETS, 'drop', () => {})
    })
    await create('w', { size: 1 })
    await created('w')
    await old.stop()
    await edit('w', { size: 2 })

    await start((on) => {
      on.create(WIDGETS, 'added', () => calls.push('added'))
      on.update(WIDGETS, { id: 'resize', field: 'spec.size' }, ({ before, after }) => calls.push([before, after]))
    })
    await expect.poll(async () => (await read('w')).metadata.finalizers).toBeUndefined()
    await edit('w', { size: 3 })
    await expect.poll(() => calls).toEqual([[2, 3]])
  })

  test('an object far larger than the state may be is still handled, with its changed paths', async () => {
    const { admin, start, namespace, calls } = await rig()
    await start((on) =>
      on.update('v1/configmaps', 'change', ({ diff, before }) =>
        calls.push([diff.map(({ path }) => path), before.data.small]),
      ),
    )
    const maps = admin.resource('v1/configmaps')
    const map = await maps.create({
      metadata: { name: 'm', namespace },
      data: { big: 'a'.repeat(500_000), small: 'one' },
    })
    await maps.waitFor(map, stateKeyOf)
    await maps.patch(map, { data: { big: 'b'.repeat(500_000), small: 'two' } })
    await expect
      .poll(() => calls)
      .toEqual([
        [
          [
            ['data', 'big'],
            ['data', 'small'],
          ],
          'one',
        ],
      ])
  })

  test('no Secret data reaches an annotation or a log, even from errors, steps and rejected patches', async () => {
    const { admin, start, namespace, calls, logger, proxy } = await rig()
    const canary = 'canary-0123456789'
    const encode = (text) => Buffer.from(text).toString('base64')
    await start((on) => {
      on.update('v1/secrets', 'paths', ({ diff }) => calls.push(diff.map(({ path }) => path.join('.'))))
      const once = (id, handler) => on.update('v1/secrets', { id, field: 'data', retries: 1 }, handler)
      once('old', ({ before }) => before.password)
      once('quote', ({ after }) => Promise.reject(new Error(`bad: ${after.password} ${atob(after.password)}`)))
      once('step', ({ step, body }) => step('copy', () => ({ made: body })))
      once('data', ({ step, after }) => step('copy', () => after))
      once('patch', ({ patch }) => patch.merge({ data: { broken: '!' } }))
    })
    const secrets = admin.resource('v1/secrets')
    const applied = { 'kubectl.kubernetes.io/last-applied-configuration': canary, 'tool.example.com/original': canary }
    const secret = await secrets.create({
      metadata: { name: 's', namespace, annotations: applied },
      data: { password: encode(canary), user: encode(canary) },
    })
    await secrets.waitFor(secret, stateKeyOf)
    await secrets.patch(secret, { data: { password: encode(`${canary}!`) } })
    await expect.poll(() => logger.at('error')).toHaveLength(5)

    expect(calls).toEqual([['data.password']])
    expect(logger.at('error').join('\n')).toMatch(
      /data.password was not kept.*\n.*\[redacted\].*\n.*returns a Secret.*\n.*or its data.*\n.*must be base64/,
    )
    const output = [...logger.lines, ...proxy.requests.map(({ body }) => body)].join('\n')
    expect(output).not.toContain(canary)
    expect(output).not.toContain(encode(canary).slice(0, 20))
  })
})

describe('steps side by side', () => {
  test('one that outlasts its failed sibling is waited for and stored, and never runs beside itself', async () => {
    const { start, create, calls, created } = await rig()
    const release = Promise.withResolvers()
    await start((on) =>
      on.create(WIDGETS, { id: 'make', ...QUICK }, async ({ step, retry }) => {
        const slow = step('slow', () => (calls.push('slow'), release.promise))
        await step('fast', () => {
          calls.push('fast')
          if (retry < 2) throw new Error('not yet')
        })
        await slow
      }),
    )
    await create('w')
    await expect.poll(() => calls).toEqual(['slow', 'fast'])
    release.resolve()
    await created('w')
    expect(calls).toEqual(['slow', 'fast', 'fast', 'fast'])
  })

  test("one that fails after its handler has returned is the handler's failure", async () => {
    const { start, create, state, read } = await rig()
    await start((on) =>
      on.create(
        WIDGETS,
        'make',
        ({ step }) => void step('forgotten', () => read('w').then(() => Promise.reject(new Error('late')))),
      ),
    )
    await create('w')
    await expect.poll(() => state('w')).toMatchObject({ create: { make: { work: { error: 'late' } } } })
  })
})

test("a create handler that failed for good runs again when its sibling's patch mends the spec", async () => {
  const { start, create, calls, created } = await rig()
  await start((on) => {
    on.create(WIDGETS, 'needs', ({ spec }) => {
      calls.push(spec.size)
      if (!spec.size) throw new PermanentError('no size')
    })
    on.create(WIDGETS, 'gives', ({ patch }) => patch.merge({ spec: { size: 1 } }))
  })
  await create('w')
  await created('w')
  expect(calls).toEqual([undefined, 1])
})

test("a Secret's stringData, which the server moves into data, is not warned of as lost", async () => {
  const { admin, start, namespace, logger } = await rig()
  await start((on) => on.create('v1/secrets', 'fill', ({ patch }) => patch.merge({ stringData: { key: 'value' } })))
  const secrets = admin.resource('v1/secrets')
  const stored = await secrets.waitFor(await secrets.create({ metadata: { name: 's', namespace } }), stateKeyOf)
  expect([stored.data, logger.at('warn')]).toEqual([{ key: btoa('value') }, []])
})
