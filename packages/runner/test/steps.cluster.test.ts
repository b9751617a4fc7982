import { PermanentError } from '@keelson/contracts'
import { WIDGETS } from 'test-support'
import { describe, expect, test } from 'vitest'
import { aborted, byText, QUICK, real, rig } from './rig.ts'

describe('steps with their own options', () => {
  test("count their own attempts, and spend none of the handler's or an enclosing step's", async () => {
    const { start, create, created, calls } = await rig()
    const flaky =
      (id) =>
      ({ retry }) => {
        calls.push(`${id} ${retry}`)
        if (retry < 2) throw new Error('not yet')
        return id
      }
    await start((on) =>
      on.create(WIDGETS, { id: 'make', retries: 1 }, async ({ step, retry }) => {
        const both = await step({ id: 'outer', retries: 1 }, async ({ step: inner }) => [
          await inner({ id: 'a', ...QUICK }, flaky('a')),
          await inner({ id: 'b', ...QUICK }, flaky('b')),
        ])
        calls.push([both, retry])
      }),
    )
    await create('w')
    await created('w')
    expect(calls).toEqual(['a 0', 'a 1', 'a 2', 'b 0', 'b 1', 'b 2', [['a', 'b'], 0]])
  })

  test('fail their handler for good when they run out, until a retry is asked for', async () => {
    const { start, create, created, state, annotate, calls } = await rig()
    await start((on) =>
      on.create(WIDGETS, 'make', async ({ step }) => {
        await step('first', () => void calls.push('first'))
        await step({ id: 'second', retries: 2, ...QUICK }, () =>
          calls.push('second') < 4 ? Promise.reject(new Error('no')) : 1,
        )
      }),
    )
    await create('w')
    await expect
      .poll(async () => (await state('w'))?.create.make.work)
      .toMatchObject({ failed: true, error: "In the step 'second': no" })
    expect(calls).toEqual(['first', 'second', 'second'])
    await annotate('w', 'retry', '1')
    await created('w')
    expect(calls).toEqual(['first', 'second', 'second', 'second'])
  })

  test('side by side, each keeps its own backoff, also across a restart', async () => {
    const { start, create, state, calls } = await rig()
    const register = (on) =>
      on.create(WIDGETS, 'make', ({ step }) =>
        Promise.all([
          step({ id: 'slow', backoff: '1h' }, () => Promise.reject(calls.push('slow'))),
          step({ id: 'quick', ...QUICK }, () => Promise.reject(calls.push('quick'))),
        ]),
      )
    const first = await start(register)
    await create('w')
    await expect.poll(() => calls.length).toBeGreaterThan(3)
    await first.stop()
    const before = calls.length
    await start(register)
    await expect.poll(() => calls.length).toBeGreaterThan(before + 1)
    expect(calls.filter((call) => call === 'slow')).toHaveLength(1)
    expect((await state('w')).create.make.work.failingSteps.slow.attempts).toBe(1)
  })

  test('time out with their own signal, never overlap their retry, and can ignore errors', async () => {
    const { start, create, created, calls } = await rig()
    await start((on) =>
      on.create(WIDGETS, 'make', async ({ step, signal: outer }) => {
        calls.push(await step({ id: 'optional', errors: 'ignored' }, () => Promise.reject(new Error('no'))))
        await step({ id: 'slow', timeout: '50ms', backoff: 1 }, async ({ signal, retry }) => {
          calls.push('begin')
          if (retry > 0) return
          await aborted(signal)
          await new Promise((resolve) => setTimeout(resolve, 100))
          calls.push([signal.reason.reason, outer.aborted])
        })
      }),
    )
    await create('w')
    await created('w')
    expect(calls).toEqual([undefined, 'begin', ['timeout', false], undefined, 'begin'])
  })
})

test('what a step has patched lands before its success, so an interruption cannot lose it', async () => {
  const { start, create, read, created, calls } = await rig()
  const register = (on) =>
    on.create(WIDGETS, 'make', async ({ step, patch, signal }) => {
      await step('outer', async ({ step: inner }) => {
        await inner({ id: 'inner', result: true }, () => 1)
        patch.merge({ status: { host: 'h' } })
      })
      if (calls.push('after') === 1) await aborted(signal).then(() => signal.throwIfAborted())
    })
  const first = await start(register)
  await create('w')
  await expect.poll(() => calls).toHaveLength(1)
  await first.stop()
  await start(register)
  await created('w')
  expect((await read('w')).status).toEqual({ host: 'h', 'make/outer/inner': 1 })
})

test('a step that fails unheard fails its handler, and one whose failure is caught does not', async () => {
  const { start, create, state } = await rig()
  await start((on) => {
    for (const id of ['unheard', 'caught'])
      on.create(WIDGETS, { id, backoff: '1h' }, async ({ step }) => {
        const early = step('early', () => Promise.reject(new Error('no')))
        await step('late', () => 1)
        if (id === 'caught') await early.catch(() => {})
      })
  })
  await create('w')
  await expect
    .poll(() => state('w'))
    .toMatchObject({ create: { unheard: { work: { error: 'no' } }, caught: { done: true } } })
})

test('a step that ignores its timeout frees the worker, and shows', async () => {
  const { start, create, created, state } = await rig()
  await start(
    (on) =>
      on.create(WIDGETS, 'make', ({ name, step }) =>
        step({ id: 'one', timeout: '50ms' }, () => name === 'hangs' && new Promise(() => {})),
      ),
    { concurrency: 1 },
  )
  await create('hangs')
  await create('fine')
  await created('fine')
  expect((await state('hangs')).create.make.work.error).toContain('more than 50ms')
})

test('a handler that is always due does not starve its sibling, whatever the lifecycle', async () => {
  const { start, create, calls } = await rig()
  await start(
    (on) => {
      on.create(
        WIDGETS,
        'polls',
        ({ requeueAfter }) => new Promise((resolve) => setTimeout(() => resolve(requeueAfter(1)), 10)),
      )
      on.create(WIDGETS, 'second', ({ name }) => calls.push(name))
    },
    { lifecycle: 'asap', concurrency: 1 },
  )
  for (const name of ['a', 'b', 'c']) await create(name)
  await expect.poll(() => calls).toHaveLength(3)
})

test('`result` replaces what the handler returned before, and nothing else is stored', async () => {
  const { start, create, edit, read, created } = await rig()
  await start((on) => {
    on.create(WIDGETS, 'plain', () => 'by accident')
    on.field(WIDGETS, { id: 'echo', field: 'spec.map', result: true }, async ({ after, step }) => {
      await step({ id: 'one', result: true }, () => false)
      return after
    })
  })
  await create('w', { map: { a: 1, b: 2 } })
  await created('w')
  await expect.poll(async () => (await read('w')).status).toEqual({ echo: { a: 1, b: 2 }, 'echo/one': false })
  await edit('w', { map: { b: null } })
  await expect.poll(async () => (await read('w')).status).toEqual({ echo: { a: 1 }, 'echo/one': false })
})

test('`requeueAfter` polls without a write, keeps the steps, and is no failure', async () => {
  const { start, create, created, calls, writes, logger } = await rig()
  await start((on) =>
    on.create(WIDGETS, { id: 'poll', retries: 1 }, async ({ step, requeueAfter, retry }) => {
      await step('begin', () => void calls.push('begin'))
      if (calls.push(retry) < 6) requeueAfter('10ms')
    }),
  )
  await create('w')
  await created('w')
  // The step, and the end of creation.
  expect([calls, writes('w'), logger.at('warn')]).toEqual([['begin', 0, 0, 0, 0, 0], 2, []])
})

test('anything that is thrown is a failure like any other', async () => {
  const { start, create, created, logger } = await rig()
  const { proxy, revoke } = Proxy.revocable({}, {})
  revoke()
  const oddities = [undefined, null, 0, 'text', Symbol('odd'), Object.create(null), proxy, { message: 7 }]
  await start((on) =>
    on.create(WIDGETS, { id: 'make', backoff: 1 }, async ({ retry, step }) => {
      if (retry < oddities.length)
        await step('one', () => {
          throw oddities[retry]
        })
    }),
  )
  await create('w')
  await created('w')
  expect(
    logger
      .at('warn')
      .map((line) => /attempt (\d)/.exec(line)?.[1])
      .join(''),
  ).toBe('12345678')
})

test('long and odd ids stay apart on an object with the longest name', async () => {
  const { start, create, read, created, calls, events } = await rig()
  const name = `${'a'.repeat(63)}.`.repeat(4).slice(0, 253)
  const ids = [`${'x'.repeat(127)}1`, `${'x'.repeat(127)}2`, 'a/b', 'a.b', 'dash-', 'größe', 'constructor']
  await start((on) => {
    for (const id of ids)
      on.create(WIDGETS, { id, result: true }, async ({ step, events: post }) => {
        post.normal('Seen', 'Seen.')
        return step(id, () => calls.push(id))
      })
  })
  await create(name)
  await created(name)
  expect(calls).toEqual(ids)
  const { status, metadata } = await read(name)
  expect(status).toEqual(Object.fromEntries(ids.map((id, index) => [id, index + 1])))
  expect(metadata.managedFields.filter(({ subresource }) => subresource)).toHaveLength(ids.length)
  await expect.poll(events).toMatchObject([{ involvedObject: { name } }])
})

describe('overrides', () => {
  test('a paused object is left alone, and its edits are handled afterwards', async () => {
    const { start, create, edit, created, annotate, calls, flush, writes } = await rig()
    await start((on) =>
      on.update(
        WIDGETS,
        'sync',
        real(({ before, after }) => calls.push([before.spec, after.spec])),
      ),
    )
    await create('w', { size: 1 })
    await created('w')
    await annotate('w', 'paused', 'true')
    await edit('w', { size: 2 })
    await flush()
    expect([calls, writes('w')]).toEqual([[], 1])
    await annotate('w', 'paused', null)
    await expect.poll(() => calls).toEqual([[{ size: 1 }, { size: 2 }]])
  })

  test.each([
    ['has failed for good', () => Promise.reject(new PermanentError('no'))],
    ['has a patch that cannot be written', ({ patch }) => patch.merge({ status: { count: 1 } })],
    ['is still running', ({ signal }) => aborted(signal).then(() => signal.throwIfAborted())],
  ])('skip-cleanup releases an object whose delete handler %s', async (_, cleanup) => {
    const { start, create, read, remove, gone, annotate, calls, logger, events, proxy } = await rig()
    proxy.inject(({ path }) => path.endsWith('/status'), { type: 'replace', status: 403 })
    await start((on) => on.delete(WIDGETS, 'drop', (context) => (calls.push('drop'), cleanup(context))))
    await create('w')
    await expect.poll(async () => (await read('w')).metadata.finalizers).toBeDefined()
    await remove('w')
    await expect.poll(() => calls).toEqual(['drop'])
    await annotate('w', 'skip-cleanup', 'true')
    await gone('w')
    await expect.poll(async () => (await events()).map(({ reason }) => reason)).toContain('CleanupSkipped')
    expect([calls, logger.at('warn').join()]).toEqual([['drop'], expect.stringContaining('without a cleanup')])
  })

  test('a value that means nothing is pointed out', async () => {
    const { start, create, created, annotate, logger } = await rig()
    await start((on) => on.create(WIDGETS, 'make', () => {}))
    await create('w')
    await created('w')
    await annotate('w', 'paused', 'yes')
    await expect.poll(() => logger.at('error').join()).toContain('paused has no effect. Set it to "true"')
  })
})

describe('resume handlers', () => {
  test('succeed once for each object and start, whatever the relists, and write only their failures', async () => {
    const { start, create, created, calls, proxy, writes, flush, state } = await rig()
    const register = (on) => {
      on.create(
        WIDGETS,
        'make',
        real(({ name }) => calls.push(`make ${name}`)),
      )
      on.update(WIDGETS, 'change', ({ name }) => calls.push(`change ${name}`))
      on.resume(WIDGETS, 'sure', ({ name }) => calls.push(`sure ${name}`))
      on.resume(WIDGETS, { id: 'flaky', ...QUICK }, ({ name, retry }) => {
        if (name === 'a' && retry === 0) throw new Error('not yet')
        calls.push(`flaky ${name}`)
      })
    }
    const first = await start(register)
    for (const name of ['a', 'b', 'c']) await create(name).then(() => created(name))
    await first.stop()
    expect(calls.splice(0)).toEqual(['make a', 'make b', 'make c'])
    const [settled, writesToB] = [await state('a'), writes('b')]

    for (let round = 0; round < 2; round++) {
      // The read with a field selector only checks for a restore of etcd.
      const lists = () =>
        proxy.count(
          ({ kind, path, query }) => kind === 'read' && path.endsWith('/widgets') && !query.has('fieldSelector'),
        )
      const before = lists()
      const operator = await start(register, { watching: { relistInterval: '50ms', maxBackoff: '50ms' } })
      // A relist waits for the end of the watch, which the server would keep open for two seconds.
      await expect.poll(() => (proxy.cutOpen('watch'), lists())).toBeGreaterThan(before + 5)
      await expect.poll(() => calls).toContain('flaky a')
      await flush()
      await operator.stop()
      expect(
        calls
          .splice(0)
          .filter((call) => !call.includes('marker'))
          .toSorted(byText),
      ).toEqual(['flaky a', 'flaky b', 'flaky c', 'sure a', 'sure b', 'sure c'])
    }
    expect([await state('a'), writes('b')]).toEqual([settled, writesToB])
  })
})

describe('an optional delete handler', () => {
  test("comes after the object's daemon and before its successor, also under the server's selector", async () => {
    const { start, create, remove, created, calls, proxy } = await rig()
    const labels = { app: 'web' }
    proxy.inject(({ query }) => query.has('fieldSelector'), { type: 'delay', ms: 200 })
    await start((on) => {
      on.create(WIDGETS, { id: 'make', labels }, ({ spec }) => calls.push(`make ${spec.life}`))
      on.delete(WIDGETS, { id: 'note', labels, optional: true }, ({ spec }) => calls.push(`note ${spec.life}`))
      on.daemon(WIDGETS, { id: 'slow', labels, finalizer: false }, async ({ signal }) => {
        await aborted(signal)
        await new Promise((resolve) => setTimeout(resolve, 50))
        calls.push('stopped')
      })
    })
    await create('w', { life: 1 }, { labels })
    await created('w')
    await remove('w')
    await create('w', { life: 2 }, { labels })
    await expect.poll(() => calls).toEqual(['make 1', 'stopped', 'note 1', 'make 2'])
  })

  test('runs once, whether the object goes at once, or is held by others or by us', async () => {
    const { start, create, read, edit, remove, gone, created, calls, flush } = await rig()
    await start((on) => {
      on.create(WIDGETS, 'make', () => {})
      on.delete(WIDGETS, { id: 'note', optional: true }, async ({ name, before, step }) =>
        calls.push([name, await step('size', () => before.spec.size)]),
      )
      on.delete(WIDGETS, { id: 'hold', labels: { hold: 'yes' } }, () => {})
    })
    await create('free', { size: 1 })
    await create('theirs', { size: 2 }, { finalizers: ['example.com/other'] })
    await create('ours', { size: 3 }, { labels: { hold: 'yes' } })
    for (const name of ['free', 'theirs', 'ours']) await created(name)
    expect((await read('free')).metadata.finalizers).toBeUndefined()
    for (const [index, name] of ['free', 'theirs', 'ours'].entries()) {
      await remove(name)
      await expect.poll(() => calls).toHaveLength(index + 1)
    }
    await edit('theirs', undefined, { finalizers: null })
    await Promise.all([gone('theirs'), gone('ours')])
    await flush()
    expect(calls).toEqual([
      ['free', 1],
      ['theirs', 2],
      ['ours', 3],
    ])
  })
})

test('a renamed step is not run again in a change that began under its former id', async () => {
  const { start, create, created, state, calls } = await rig()
  const run = (options, end) =>
    start((on) =>
      on.create(WIDGETS, { id: 'make', backoff: '20ms' }, async ({ step }) =>
        end(await step(options, () => calls.push('step'))),
      ),
    )
  const first = await run('old', () => Promise.reject(new Error('not yet')))
  await create('w')
  await expect.poll(async () => (await state('w'))?.create?.make.work.error).toBe('not yet')
  await first.stop()
  await run({ id: 'new', formerly: 'old' }, (result) => calls.push(result))
  await created('w')
  expect(calls).toEqual(['step', 1])
})
