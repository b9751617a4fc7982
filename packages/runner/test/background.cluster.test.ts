import { inspect } from 'node:util'
import { PermanentError } from '@keelson/contracts'
import { defineResource } from '@keelson/schema'
import { WIDGETS } from 'test-support'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { aborted, FINALIZER, QUICK, rig, stateOf, times } from './rig.ts'

describe('timers', () => {
  test('that write the status never keep a finalizer on, repeat a cleanup, or tick once that has begun', async () => {
    const { start, create, remove, widgets, namespace, proxy } = await rig()
    const [ticks, cleanups, late] = [new Set(), [], []]
    proxy.inject(({ kind, body }) => kind === 'write' && body.length % 3 === 0, { type: 'delay', ms: 7 })
    await start((on) => {
      on.timer(WIDGETS, { id: 'tick', interval: '100ms' }, ({ name, status, patch }) => {
        if (cleanups.includes(name)) late.push(name)
        ticks.add(name)
        patch.merge({ status: { count: (status.count ?? 0) + 1 } })
      })
      on.delete(WIDGETS, 'drop', ({ name }) => cleanups.push(name))
    })
    await times(200, (index) => create(`w${index}`))
    await expect.poll(() => ticks.size).toBe(200)
    for (let index = 0; index < 200; index++) await remove(`w${(index * 77) % 200}`)
    await expect.poll(async () => (await widgets.list({ namespace })).items.length).toBe(0)
    expect([cleanups.length, new Set(cleanups).size, late]).toEqual([200, 200, []])
  })

  test('and daemons can run on Secrets without a write, and stop when those go', async () => {
    const { start, admin, namespace, proxy, calls } = await rig()
    const secrets = admin.resource('v1/secrets')
    const ticks = []
    for (const name of ['a', 'b']) await secrets.create({ metadata: { name, namespace } })
    await start((on) => {
      on.timer('v1/secrets', { id: 'tick', interval: '10ms' }, ({ name }) => ticks.push(name))
      on.daemon('v1/secrets', { id: 'follow', finalizer: false }, async ({ name, signal }) => {
        await aborted(signal)
        calls.push([name, signal.reason.reason, ticks.length])
      })
    })
    await expect.poll(() => ticks).toContain('a')
    await secrets.delete('a', { namespace })
    expect(await secrets.find('a', { namespace })).toBeUndefined()
    await expect.poll(() => calls).toEqual([['a', 'deleted', expect.any(Number)]])
    await expect.poll(() => ticks.length).toBeGreaterThan(calls[0][2] + 5)
    expect([ticks.slice(calls[0][2]).includes('a'), proxy.count('write')]).toEqual([false, 0])
  })

  test('that are always due leave the watch its turn', async () => {
    const { start, create, calls } = await rig()
    await create('busy')
    const deadline = Date.now() + 10_000
    const spin = () => {
      for (const until = Date.now() + 5; calls.length === 0 && Date.now() < Math.min(until, deadline););
    }
    await start((on) => {
      for (const id of ['a', 'b']) on.timer(WIDGETS, { id, interval: 1 }, spin)
      on.event(WIDGETS, 'log', ({ name }) => name === 'new' && calls.push(Date.now() < deadline))
    })
    await create('new')
    await expect.poll(() => calls).toEqual([true])
  })

  test('that ask for the finalizer hold a deleted object until their call has ended', async () => {
    const { start, create, read, remove, gone, calls } = await rig()
    await start((on) =>
      on.timer(WIDGETS, { id: 'tick', finalizer: true }, async ({ signal }) => {
        calls.push('begin')
        await aborted(signal)
        calls.push((await read('w')).metadata.finalizers)
      }),
    )
    await create('w')
    await expect.poll(() => calls).toHaveLength(1)
    await remove('w')
    await gone('w')
    expect(calls).toEqual(['begin', [FINALIZER]])
  })

  test('that are durable do not fire again after a restart', async () => {
    const { start, create, state, calls } = await rig()
    const register = (on) => {
      on.timer(WIDGETS, { id: 'durable', interval: '1h', durable: true }, () => calls.push('durable'))
      on.timer(WIDGETS, { id: 'plain', interval: '1h' }, () => calls.push('plain'))
    }
    await create('w')
    const first = await start(register)
    await expect.poll(() => calls).toHaveLength(2)
    await first.stop()
    await start(register)
    await expect.poll(() => calls).toEqual(['durable', 'plain', 'plain'])
    expect((await state('w')).timer).toEqual({ durable: { last: expect.any(String) } })
  })

  test('that are idle are not woken by their own patches', async () => {
    const { start, create, edit, calls } = await rig()
    let beats = 0
    await start((on) => {
      on.timer(WIDGETS, { id: 'quiet', idle: '20ms' }, ({ spec, patch }) => {
        patch.merge({ metadata: { labels: { stamp: `s${calls.push(spec.size)}` } }, status: { count: calls.length } })
      })
      on.timer(WIDGETS, { id: 'beat', interval: '20ms' }, () => beats++)
    })
    await create('w', { size: 1 })
    await expect.poll(() => calls).toEqual([1])
    await edit('w', { size: 2 })
    await expect.poll(() => calls).toEqual([1, 2])
    const before = beats
    await expect.poll(() => beats).toBeGreaterThan(before + 8)
    expect(calls).toEqual([1, 2])
  })
})

describe('daemons', () => {
  test('see the object as it changes, write at once, and end before the cleanup begins', async () => {
    const { start, create, edit, read, remove, gone, calls } = await rig()
    const spec = z.object({ size: z.number(), tier: z.string().default('free') })
    const Widget = defineResource({ group: 'test.example.com', version: 'v1', kind: 'Widget', spec })
    await start((on) => {
      on.daemon(Widget, 'mirror', async ({ spec: live, body, patch, sleep, stopping }) => {
        calls.push(body.metadata.finalizers)
        while (await sleep('5ms')) patch.merge({ status: { seen: { ...live } } })
        await new Promise((resolve) => setTimeout(resolve, 50))
        calls.push(stopping.reason.reason, inspect(live))
      })
      on.delete(Widget, 'drop', () => calls.push('drop'))
    })
    await create('w', { size: 1 })
    for (const size of [2, 3]) {
      await edit('w', { size })
      await expect.poll(async () => (await read('w')).status?.seen).toEqual({ size, tier: 'free' })
    }
    await remove('w')
    await gone('w')
    expect(calls).toEqual([[FINALIZER], 'deleted', "{ size: 3, tier: 'free' }", 'drop'])
  })

  test('are told why they stop, and start again when the reason has gone', async () => {
    const { start, create, label, annotate, calls } = await rig()
    const operator = await start((on) =>
      on.daemon(WIDGETS, { id: 'run', labels: { on: 'yes' } }, async ({ signal }) => {
        calls.push('start')
        await aborted(signal)
        calls.push(signal.reason.reason)
      }),
    )
    const acts = [
      () => create('w', {}, { labels: { on: 'yes' } }),
      () => label('w', { on: 'no' }),
      () => label('w', { on: 'yes' }),
      () => annotate('w', 'paused', 'true'),
      () => annotate('w', 'paused', null),
      () => operator.stop(),
    ]
    for (const [index, act] of acts.entries()) {
      await act()
      await expect.poll(() => calls).toHaveLength(index + 1)
    }
    expect(calls).toEqual(['start', 'mismatch', 'start', 'paused', 'start', 'shutdown'])
  })

  test('are asked, then aborted, then abandoned, and only then is the object released', async () => {
    const { start, create, read, remove, gone, calls, logger, events } = await rig()
    await start((on) =>
      on.daemon(
        WIDGETS,
        { id: 'stubborn', abortAfter: '50ms', abandonAfter: '1500ms' },
        async ({ stopping, signal }) => {
          calls.push('start')
          await aborted(stopping)
          calls.push(signal.aborted)
          await aborted(signal)
          calls.push((await read('w')).metadata.finalizers)
          await new Promise(() => {})
        },
      ),
    )
    await create('w')
    await expect.poll(() => calls).toEqual(['start'])
    await remove('w')
    await gone('w')
    expect([calls, logger.at('error')]).toEqual([
      ['start', false, [FINALIZER]],
      [expect.stringContaining("'stubborn' is stuck")],
    ])
    await expect.poll(events).toMatchObject([{ type: 'Warning', reason: 'DaemonAbandoned' }])
  })

  test('restart after an error, show a final failure on the object, and stay ended once they return', async () => {
    const { start, create, edit, read, state, calls, flush } = await rig()
    await start((on) =>
      on.daemon(WIDGETS, { id: 'run', result: true, initialDelay: '10ms', ...QUICK }, ({ name, spec, retry }) => {
        if (name !== 'w') return undefined
        calls.push(retry)
        if (spec.isMended) return 'finished'
        throw retry < 2 ? new Error('again') : new PermanentError('enough')
      }),
    )
    await create('w')
    await expect.poll(() => state('w')).toMatchObject({ daemon: { run: { work: { failed: true, error: 'enough' } } } })
    await edit('w', { isMended: true })
    await expect
      .poll(async () => [(await read('w')).status, await state('w')])
      .toEqual([{ run: 'finished' }, undefined])
    await edit('w', { size: 1 })
    await flush()
    expect(calls).toEqual([0, 1, 2, 0])
  })

  test('that go on sleeping after they are asked to stop still get their signal', async () => {
    const { start, create, remove, gone, calls } = await rig()
    await start((on) =>
      on.daemon(WIDGETS, { id: 'run', abortAfter: '50ms' }, async ({ signal, sleep }) => {
        calls.push('start')
        for (let rounds = 0; !signal.aborted && rounds < 100_000; rounds++) await sleep('1h')
        calls.push(signal.aborted)
      }),
    )
    await create('w')
    await expect.poll(() => calls).toHaveLength(1)
    await remove('w')
    await gone('w')
    expect(calls).toEqual(['start', true])
  })

  test("keep their backoff despite their own patches, and a Secret's old data out of their errors", async () => {
    const { start, admin, namespace, calls, logger } = await rig()
    const secrets = admin.resource('v1/secrets')
    await start((on) =>
      on.daemon('v1/secrets', { id: 'run', finalizer: false, backoff: '1h' }, async ({ body, patch, sleep }) => {
        const { key } = body.data
        patch.merge({ metadata: { annotations: { starts: String(calls.push('start')) } } })
        while (body.data.key === key) await sleep('5ms')
        throw new Error(`refused ${atob(key)}`)
      }),
    )
    const secret = await secrets.create({ metadata: { name: 's', namespace }, stringData: { key: 'old-password' } })
    await expect.poll(() => calls).toHaveLength(1)
    await secrets.patch(secret, { stringData: { key: 'new-password' } })
    const failed = await secrets.waitFor(secret, (body) => stateOf(body)?.daemon.run.work.retryAt)
    expect([stateOf(failed).daemon.run.work.error, calls]).toEqual(['refused [redacted]', ['start']])
    expect(logger.lines.join()).not.toContain('old-password')
  })

  test('that ignore a shutdown are named when the grace period ends', async () => {
    const { start, create, calls, logger } = await rig()
    const operator = await start((on) => on.daemon(WIDGETS, 'deaf', () => new Promise(() => calls.push('start'))), {
      shutdownGrace: '100ms',
    })
    await create('w')
    await expect.poll(() => calls).toHaveLength(1)
    await operator.stop()
    expect(logger.at('error').join()).toContain("'deaf' is still running on Widget")
  })
})

describe('event handlers', () => {
  test('see every version in order, beside a busy change handler, and are not retried', async () => {
    const { start, create, edit, remove, calls, logger } = await rig()
    const release = Promise.withResolvers()
    await create('w', { size: 0 })
    await start(
      (on) => {
        on.create(WIDGETS, 'busy', ({ signal }) => aborted(signal).then(() => signal.throwIfAborted()))
        on.event(WIDGETS, 'broken', () => Promise.reject(new Error('always')))
        on.event(WIDGETS, 'log', async ({ type, initial, spec }) => {
          await release.promise
          calls.push(`${type} ${initial} ${spec.size}`)
        })
      },
      { concurrency: 1 },
    )
    for (let size = 1; size <= 20; size++) await edit('w', { size })
    release.resolve()
    await expect.poll(() => calls).toHaveLength(21)
    await remove('w')
    const edits = Array.from({ length: 20 }, (_, index) => `MODIFIED false ${index + 1}`)
    await expect.poll(() => calls).toEqual(['ADDED true 0', ...edits, 'DELETED false 20'])
    expect(logger.at('error')).toHaveLength(22)
  })

  test("see the operator's own writes, and cannot loop by stamping the object", async () => {
    const { start, create, edit, read, calls } = await rig()
    await start((on) => {
      for (const id of ['a', 'b']) on.event(WIDGETS, id, ({ patch }) => patch.merge({ status: { [id]: calls.length } }))
      on.event(WIDGETS, 'log', ({ spec }) => calls.push(spec.size))
    })
    await create('w', { size: 1 })
    await expect.poll(() => calls).toEqual([1, 1, 1])
    await edit('w', { size: 2 })
    await expect.poll(() => calls).toEqual([1, 1, 1, 2, 2, 2])
    expect((await read('w')).status).toEqual({ a: 3, b: 3 })
  })

  test('that stamp the object cannot loop through an update handler either', async () => {
    const { start, create, created, flush, writes, calls } = await rig()
    await start((on) => {
      on.update(WIDGETS, 'sync', () => {})
      on.event(
        WIDGETS,
        'stamp',
        ({ name, patch }) => name === 'w' && patch.merge({ metadata: { annotations: { at: String(calls.push(1)) } } }),
      )
    })
    await create('w')
    await created('w')
    const isQuiet = async () => {
      const before = writes('w')
      for (let round = 0; round < 3; round++) await flush()
      return writes('w') === before
    }
    await expect.poll(isQuiet).toBe(true)
  })

  test('write nothing by themselves, and one that hangs holds up only its own object', async () => {
    const { start, create, edit, calls, proxy } = await rig()
    const release = Promise.withResolvers()
    await start(
      (on) =>
        on.event(WIDGETS, { id: 'log', timeout: '20ms' }, ({ name, type }) => {
          calls.push(`${type} ${name}`)
          return name === 'hangs' ? release.promise : undefined
        }),
      { concurrency: 1 },
    )
    await create('hangs')
    await edit('hangs', { size: 1 })
    await create('fine')
    await expect.poll(() => calls).toEqual(['ADDED hangs', 'ADDED fine'])
    release.resolve()
    await expect.poll(() => calls.at(-1)).toBe('MODIFIED hangs')
    expect(proxy.count('write')).toBe(0)
  })
})

describe('memos', () => {
  test("each object has a copy of the operator's, shared by its handlers to the last event and not by its successor", async () => {
    const { start, create, remove, created, calls } = await rig()
    const operator = await start(
      (on) => {
        on.startup('prepare', ({ memo }) => (memo.origin = 'startup'))
        on.create(WIDGETS, 'make', ({ memo }) => void memo.shared.push(++memo.count))
        on.event(WIDGETS, 'last', ({ type, memo }) => type === 'DELETED' && calls.push([memo.origin, memo.count]))
      },
      { memo: { count: 0, shared: [] } },
    )
    for (let life = 1; life <= 2; life++) {
      await create('w')
      await created('w')
      await remove('w')
      await expect.poll(() => calls).toHaveLength(life)
    }
    expect([calls, operator.memo]).toEqual([
      [
        ['startup', 1],
        ['startup', 1],
      ],
      { origin: 'startup', count: 0, shared: [1, 1] },
    ])
  })
})

describe('startup and cleanup handlers', () => {
  test('run before the first request and after the last, and a retry comes after the others', async () => {
    const { start, create, calls, proxy } = await rig()
    await create('w')
    const operator = await start((on) => {
      on.cleanup('broken', () => Promise.reject(new Error('no')))
      on.cleanup('last', () => calls.push('cleanup'))
      on.startup({ id: 'flaky', ...QUICK }, ({ retry }) =>
        retry === 0 ? Promise.reject(new Error('no')) : calls.push(proxy.requests.length),
      )
      on.startup('sure', () => calls.push('sure'))
      on.daemon(
        WIDGETS,
        'run',
        ({ signal }) => (calls.push('daemon'), aborted(signal).then(() => calls.push('stopped'))),
      )
    })
    await expect.poll(() => calls).toContain('daemon')
    await operator.stop()
    expect(calls).toEqual(['sure', 0, 'daemon', 'stopped', 'cleanup'])
  })

  test('a startup that fails for good stops the start, with no request and no cleanup', async () => {
    const { start, calls, proxy } = await rig()
    const starting = start((on) => {
      on.startup('pool', () => Promise.reject(new PermanentError('no password')))
      on.cleanup('pool', () => calls.push('cleanup'))
    })
    await expect(starting).rejects.toThrow("The startup handler 'pool' failed: no password")
    expect([calls, proxy.requests]).toEqual([[], []])
  })
})
