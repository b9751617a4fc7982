import { approvalOf } from '@keelson/causation'
import { PermanentError } from '@keelson/contracts'
import { fastForwardClock, testAccount, WIDGETS } from 'test-support'
import { describe, expect, test } from 'vitest'
import { conditionOf, NAME, QUICK, real, rig } from './rig.ts'

const HOUR = 3_600_000
const UPGRADE = { id: 'upgrade', field: 'spec.version', ...QUICK }
const MAPS = 'v1/configmaps'

async function world() {
  const context = await rig()
  const { start, state, read, annotate, create, created, edit } = context
  const clock = fastForwardClock()
  const workOf = async (kind = 'update', id = 'upgrade') => (await state('w'))?.[kind]?.[id]?.work
  const waitsIn = (awaiting, ...handler) =>
    expect.poll(async () => (await workOf(...handler))?.awaiting).toEqual(awaiting)
  const run = (register, options) => start(register, { clock, ...options })
  return {
    ...context,
    clock,
    workOf,
    waitsIn,
    run,
    /** Starts an operator whose update handler is `upgrade`, and gives that a change. */
    upgrading: async (upgrade, options = {}, more = () => {}) => {
      const operator = await run(
        (on, self) => (on.update(WIDGETS, { ...UPGRADE, ...options }, upgrade), more(on, self)),
        { concurrency: 1 },
      )
      await create('w', { version: 1 })
      await created('w')
      await edit('w', { version: 2 })
      return operator
    },
    approve: async (id, kind = 'update', handler = 'upgrade') => {
      await waitsIn([id], kind, handler)
      const site = { body: await read('w'), operator: NAME, handler: { kind, id: handler }, id }
      await annotate('w', 'approve', approvalOf(site, (await workOf(kind, handler)).waits[id]))
    },
    /** Moves the clock forward to this hour of a day. */
    jumpTo: (hour) => clock.jump((hour * HOUR - (clock.now() % (24 * HOUR)) + 24 * HOUR) % (24 * HOUR)),
  }
}

describe('a pending wait', () => {
  test('runs no catch or finally, holds no worker, key or other handler, and lets middleware end', async () => {
    const { upgrading, waitsIn, calls, flush, clock, edit, writes } = await world()
    const concurrency = { key: 'shared', limit: 1 }
    await upgrading(
      async ({ wait, step }) => {
        await step('first', () => calls.push('first'))
        try {
          await wait.sleep('soak', '1h')
        } finally {
          calls.push('finally')
        }
      },
      { concurrency },
      (on, operator) => {
        on.update(WIDGETS, { id: 'paint', field: 'spec.colour', concurrency }, () => calls.push('paint'))
        operator.use(async ({ id }, next) => (await next(), id === 'upgrade' && calls.push('ended')))
      },
    )
    await waitsIn(['soak'])
    await edit('w', { colour: 'red' })
    await expect.poll(() => calls).toEqual(['first', 'ended', 'paint'])
    await flush()
    const before = writes('w')
    await flush()
    expect([calls.length, writes('w')]).toEqual([3, before])
    clock.jump(HOUR)
    await expect.poll(() => calls.slice(3)).toEqual(['finally', 'ended'])
  })

  test('keeps its deadline across a restart, a pause and a retry, and is not called for any restart', async () => {
    const { upgrading, waitsIn, workOf, calls, clock, annotate, flush } = await world()
    const operator = await upgrading(
      async ({ wait }) => (calls.push('call'), await wait.sleep('soak', '2h'), calls.push('done')),
    )
    await waitsIn(['soak'])
    const { soak } = (await workOf()).waits
    await operator.stop()
    clock.jump(HOUR)
    await operator.start()
    await flush()
    expect(calls).toEqual(['call'])
    await annotate('w', 'retry', 'now')
    await expect.poll(() => calls).toEqual(['call', 'call'])
    await waitsIn(['soak'])
    await annotate('w', 'paused', 'true')
    await flush()
    clock.jump(HOUR)
    await flush()
    expect([calls.length, (await workOf()).waits.soak]).toEqual([2, soak])
    await annotate('w', 'paused', null)
    await expect.poll(() => calls.at(-1)).toBe('done')
  })

  test('runs beside other waits and steps, and its deadline is stored while a step still runs', async () => {
    const { upgrading, waitsIn, workOf, calls, clock } = await world()
    const gate = Promise.withResolvers()
    await upgrading(async ({ wait, step }) => {
      const second = async () => (await wait.sleep('short', '1h'), step('after', () => calls.push('after')))
      await Promise.all([wait.sleep('long', '2h'), second(), step('slow', () => gate.promise)])
      calls.push('done')
    })
    await expect.poll(async () => Object.keys((await workOf())?.waits ?? {})).toEqual(['long', 'short'])
    gate.resolve()
    await waitsIn(['long', 'short'])
    clock.jump(HOUR)
    await waitsIn(['long'])
    clock.jump(HOUR)
    await expect.poll(() => calls).toEqual(['after', 'done'])
  })

  test('ends with an edit or a deletion, and alone does not make a revert call the handler', async () => {
    const { upgrading, waitsIn, workOf, calls, edit, remove, gone } = await world()
    await upgrading(
      ({ wait, after }) => (calls.push(after), wait.approval('go')),
      {},
      (on) => on.delete(WIDGETS, 'end', () => {}),
    )
    await waitsIn(['go'])
    await edit('w', { version: 1 })
    await expect.poll(() => workOf()).toBeUndefined()
    await edit('w', { version: 3 })
    await waitsIn(['go'])
    await remove('w')
    await gone('w')
    expect(calls).toEqual([2, 3])
  })

  test('times out with a PermanentError that can be caught, and a retry begins it again', async () => {
    const { upgrading, waitsIn, workOf, calls, clock, annotate, approve } = await world()
    await upgrading(async ({ wait }) => {
      await wait.approval('optional', { timeout: '1h' }).catch((error) => calls.push(error instanceof PermanentError))
      await wait.approval('go', { timeout: '1h' })
      calls.push('done')
    })
    await waitsIn(['optional'])
    clock.jump(HOUR)
    await waitsIn(['go'])
    clock.jump(HOUR)
    await expect
      .poll(() => workOf())
      .toMatchObject({ failed: true, error: expect.stringContaining("Timed out waiting for the approval 'go'") })
    await annotate('w', 'retry', 'now')
    await approve('optional')
    await waitsIn(['go'])
    expect(calls).toEqual([true, true])
  })
})

test.each([
  ['update', UPGRADE, ({ step, wait }) => step('s', () => wait.sleep('a', '1s')), "The step 's' runs as a whole"],
  ['update', UPGRADE, ({ wait }) => void wait.sleep('a', '1h'), "without awaiting the wait 'a'"],
  [
    'update',
    UPGRADE,
    ({ wait, step }) => (wait.approval('go'), step('drop', () => {})),
    "would begin before the wait 'go'",
  ],
  [
    'update',
    UPGRADE,
    ({ wait }) => Promise.all([wait.sleep('a', '1h'), wait.approval('a')]),
    "Two waits have the id 'a'",
  ],
  ['update', UPGRADE, ({ wait }) => wait.window('a', { cron: '@daily' }), "no 'lasts'"],
  ['resume', { id: 'x' }, ({ wait }) => wait.sleep('a', '1s'), 'A resume handler begins again'],
  ['timer', { id: 'x', interval: '1h' }, ({ wait }) => wait.sleep('a', '1s'), "Give it 'durable: true' or 'cron'"],
  ['delete', { id: 'x', optional: true }, ({ wait }) => wait.sleep('a', '1s'), 'An optional delete handler'],
])('a wait that could not be durable is refused: %s %#', async (kind, options, handler, message) => {
  const { run, create, edit, remove, logger, flush } = await world()
  await create('w', { version: 1 })
  await run((on) => (on[kind](WIDGETS, options, real(handler)), on.create(WIDGETS, 'make', () => {})))
  await flush()
  await (kind === 'delete' ? remove('w') : edit('w', { version: 2 }))
  if (kind === 'resume') await run((on) => on.resume(WIDGETS, options, real(handler)))
  await expect.poll(() => logger.lines.join()).toContain(message)
})

describe('wait.until', () => {
  test('follows a watch, stores the first truthy value, and outlasts a restart', async () => {
    const { upgrading, waitsIn, calls, admin, addNamespace, clock, proxy, logger } = await world()
    const [maps, namespace] = [admin.resource(MAPS), await addNamespace()]
    const operator = await upgrading(
      async ({ wait }) => {
        calls.push('call')
        const host = await wait.until('address', { resource: MAPS, name: 'm', namespace }, (map) => map?.data.host)
        await wait.sleep('soak', '1h')
        calls.push(host)
      },
      { kinds: [MAPS] },
    )
    await waitsIn(['address'])
    await operator.stop()
    await operator.start()
    await expect.poll(() => calls).toEqual(['call', 'call'])
    const map = await maps.create({ metadata: { name: 'm', namespace }, data: { other: 'x' } })
    for (const data of [{ other: 'y' }, { host: 'first' }, { host: null }]) await maps.patch(map, { data })
    await waitsIn(['soak'])
    await expect
      .poll(() => proxy.count(({ kind, path, open }) => kind === 'watch' && open && path.endsWith('/configmaps')))
      .toBe(0)
    clock.jump(HOUR)
    await expect.poll(() => calls).toEqual(['call', 'call', 'call', 'call', 'first'])
    expect(logger.at('warn')).toEqual([])
  })

  test("stores only true for a Secret, and warns of a kind that 'kinds' lacks", async () => {
    const { upgrading, waitsIn, workOf, admin, namespace, logger } = await world()
    await admin.resource('v1/secrets').create({ metadata: { name: 's', namespace }, stringData: { key: 'canary' } })
    await upgrading(async ({ wait }) => {
      await wait.until('key', { resource: 'v1/secrets', name: 's' }, (secret) => secret.data.key)
      await wait.approval('go')
    })
    await waitsIn(['go'])
    expect([(await workOf()).waits.key.result, logger.at('warn')]).toEqual([
      true,
      [expect.stringContaining("Add 'v1/secrets' to 'kinds'")],
    ])
  })

  test('fails its own handler where it may not watch, and leaves the operator ready', async () => {
    const context = await world()
    const { run, create, workOf, plane } = context
    const { kubeconfig, grant } = await testAccount(context, plane.server)
    await grant(['get', 'list', 'watch', 'patch'])
    const operator = await run(
      (on) =>
        on.create(WIDGETS, { id: 'make', backoff: '1h' }, ({ wait }) =>
          wait.until('m', { resource: MAPS, name: 'm' }, Boolean),
        ),
      { kubeconfig },
    )
    await create('w')
    await expect.poll(async () => (await workOf('create', 'make'))?.error).toContain("Grant the verb 'list'")
    expect(operator.health().ready).toBe(true)
  })
})

test('a window is open whenever the step after it starts, retries included, and is not waited for again after that', async () => {
  const { upgrading, waitsIn, workOf, calls, clock, jumpTo } = await world()
  const hour = () => new Date(clock.now()).getUTCHours()
  jumpTo(12)
  await upgrading(
    async ({ wait, step }) => {
      await wait.window('night', { cron: '0 3 * * *', lasts: '2h', timeZone: 'Etc/GMT-1' })
      await step('switch', () => (calls.push(hour()) === 1 ? Promise.reject(new Error('busy')) : undefined))
      await wait.sleep('soak', '6h')
      await step('end', () => calls.push(hour()))
    },
    { backoff: '3h' },
  )
  await waitsIn(['night'])
  jumpTo(2)
  await expect.poll(() => workOf()).toMatchObject({ error: 'busy' })
  jumpTo(6)
  await waitsIn(['night'])
  jumpTo(3)
  await waitsIn(['soak'])
  jumpTo(10)
  await expect.poll(() => calls).toEqual([2, 3, 10])
})

describe('an approval', () => {
  const dropping =
    (calls) =>
    async ({ wait, step, spec }) => {
      await wait.approval('go')
      await wait.sleep('grace', '1h')
      await step('drop', () => (calls.push(spec.policy), spec.fails && Promise.reject(new Error('busy'))))
    }

  test('is voided by an edit of the spec, unless the next step has begun', async () => {
    const { run, create, created, remove, edit, gone, approve, waitsIn, workOf, calls, clock } = await world()
    await run(
      (on) => (on.create(WIDGETS, 'make', () => {}), on.delete(WIDGETS, { id: 'end', backoff: '1h' }, dropping(calls))),
    )
    await create('w', { policy: 'first' })
    await created('w')
    await remove('w')
    await approve('go', 'delete', 'end')
    await waitsIn(['grace'], 'delete', 'end')
    await edit('w', { policy: 'second', fails: true })
    await approve('go', 'delete', 'end')
    await waitsIn(['grace'], 'delete', 'end')
    clock.jump(HOUR)
    await expect.poll(() => workOf('delete', 'end')).toMatchObject({ error: 'busy' })
    await edit('w', { policy: 'third', fails: false })
    await gone('w')
    expect(calls).toEqual(['second', 'third'])
  })

  test('is voided by an edit that comes during the call, however late the watch is', async () => {
    const { upgrading, approve, edit, calls, proxy } = await world()
    const [arrived, gate] = [Promise.withResolvers(), Promise.withResolvers()]
    await upgrading(async ({ wait, step, spec }) => {
      await wait.approval('go')
      await (arrived.resolve(), gate.promise)
      await step('drop', () => calls.push(spec.other))
    })
    await approve('go')
    await arrived.promise
    const stall = proxy.stallOpen('watch')
    await edit('w', { other: 'edited' })
    gate.resolve()
    await expect.poll(() => proxy.count(({ status }) => status === 409)).toBeGreaterThan(0)
    stall.remove()
    await approve('go')
    await expect.poll(() => calls).toEqual(['edited'])
  })

  test('of an edited spec does not let a call go on that has seen the spec before the edit', async () => {
    const { upgrading, approve, edit, calls } = await world()
    const [arrived, gate] = [Promise.withResolvers(), Promise.withResolvers()]
    await upgrading(async ({ wait, step, spec }) => {
      await wait.approval('go')
      await (arrived.resolve(), gate.promise)
      await step('drop', () => calls.push(spec.other))
    })
    await approve('go')
    await arrived.promise
    await edit('w', { other: 'edited' })
    await approve('go')
    gate.resolve()
    await expect.poll(() => calls).toEqual(['edited'])
  })

  test('counts for neither a later change nor another object, and is no edit itself', async () => {
    const { upgrading, approve, waitsIn, edit, read, create, created, state, calls, flush } = await world()
    await upgrading(
      async ({ wait, name, after }) => (await wait.approval('go'), calls.push(`${name} ${after}`)),
      {},
      (on) => on.update(WIDGETS, { id: 'any', field: 'metadata.annotations' }, () => calls.push('edit')),
    )
    await approve('go')
    await expect.poll(() => calls).toEqual(['w 2'])
    await edit('w', { version: 1 })
    await waitsIn(['go'])
    await edit('w', { version: 2 })
    await edit('w', { version: 3 })
    await waitsIn(['go'])
    await create(
      'v',
      { version: 1 },
      { annotations: { [`${NAME}/approve`]: (await read('w')).metadata.annotations[`${NAME}/approve`] } },
    )
    await created('v')
    await edit('v', { version: 2 })
    await expect.poll(async () => (await state('v')).update.upgrade.work?.awaiting).toEqual(['go'])
    await flush()
    expect(calls).toEqual(['w 2'])
  })
})

test('a condition says that its handler runs, waits, retries, has failed or has succeeded, with an Event each time', async () => {
  const { upgrading, read, approve, edit, events } = await world()
  const gate = Promise.withResolvers()
  const shows = (text) =>
    expect
      .poll(() =>
        read('w')
          .then((body) => conditionOf(body, 'Upgraded'))
          .then((shown) => `${shown?.status} ${shown?.reason} ${shown?.message}`),
      )
      .toBe(text)
  await upgrading(
    async ({ wait, after, retry }) => {
      if (after === 3) throw retry < 8 ? new Error(`Busy ${retry}.`) : new PermanentError('No.')
      await gate.promise
      await wait.approval('go')
    },
    { condition: 'Upgraded' },
  )
  await shows("False Running The update handler 'upgrade' is running.")
  gate.resolve()
  await shows("False Waiting The update handler 'upgrade' waits for the approval 'go'.")
  await approve('go')
  await shows('True Succeeded ')
  await edit('w', { version: 3 })
  await shows('False Failed No.')
  const changes = async () =>
    (await events())
      .filter(({ reason }) => reason === 'ConditionChanged')
      .map(({ message }) => /\((\w+)\)/.exec(message)[1])
  await expect
    .poll(async () => new Set(await changes()))
    .toEqual(new Set(['Running', 'Waiting', 'Succeeded', 'Retrying', 'Failed']))
  expect((await events()).map(({ reason }) => reason)).not.toContain('Contested')
})

test('create and delete handlers, timers and daemons have conditions too, and the metrics count them', async () => {
  const { run, create, remove, read, clock, edit } = await world()
  const operator = await run(
    (on) => {
      on.create(WIDGETS, { id: 'make', condition: 'Made' }, () => {})
      on.delete(WIDGETS, { id: 'end', condition: 'Dropped' }, ({ wait }) => wait.approval('go'))
      on.timer(WIDGETS, { id: 'backup', cron: ({ spec }) => spec.cron, condition: 'BackedUp' }, () => {})
      on.daemon(WIDGETS, { id: 'poll', condition: 'Polling' }, ({ sleep }) => sleep('100d'))
    },
    { monitoring: { port: 0, address: '127.0.0.1' } },
  )
  const shown = async () =>
    Object.fromEntries(
      ((await read('w')).status?.conditions ?? []).map(({ type, status, reason }) => [type, `${status} ${reason}`]),
    )
  await create('w', { cron: 'nightly' })
  await expect
    .poll(shown)
    .toEqual({ Made: 'True Succeeded', Polling: 'True Running', BackedUp: 'False InvalidSchedule' })
  const metrics = async () => (await fetch(`http://127.0.0.1:${operator.health().ports.monitoring}/metrics`)).text()
  await expect
    .poll(metrics)
    .toContain(
      'keelson_objects{resource="widgets.test.example.com",condition="BackedUp",status="False",reason="InvalidSchedule"} 1',
    )
  expect(await metrics()).toMatch(/^nodejs_heap_size_used_bytes \d{7}[^]*^nodejs_eventloop_active_seconds_total \d/m)
  await edit('w', { cron: '@hourly' })
  await expect.poll(shown).toMatchObject({ BackedUp: 'Unknown Waiting' })
  clock.jump(HOUR)
  await expect.poll(shown).toMatchObject({ BackedUp: 'True Succeeded' })
  await remove('w')
  await expect
    .poll(shown)
    .toMatchObject({ Dropped: 'False Waiting', Polling: expect.stringMatching(/Deleting|Succeeded/) })
})

test('a timer that uses requeueAfter for its schedule is told that its steps are skipped', async () => {
  const { run, create, events } = await world()
  await run((on) =>
    on.timer(WIDGETS, 'backup', async ({ step, requeueAfter }) => (await step('dump', () => {}), requeueAfter('20ms'))),
  )
  await create('w')
  await expect
    .poll(events)
    .toMatchObject([
      { reason: 'StepsSkipped', type: 'Warning', message: expect.stringContaining("use 'interval' or 'cron'") },
    ])
})

test('triggeredBy and the log say why each call runs', async () => {
  const { run, create, edit, calls, admin, namespace, clock, logger } = await world()
  const maps = admin.resource(MAPS)
  const own = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'own' } }
  const operator = await run((on) =>
    on.generate(
      WIDGETS,
      { id: 'parts', resync: '1h', watches: [{ resource: MAPS, references: () => 'other' }], ...QUICK },
      ({ triggeredBy, spec, retry }) => {
        calls.push(triggeredBy)
        if (spec.fails && retry === 0) throw new Error('no')
        return { children: [own] }
      },
    ),
  )
  async function expectAfter(act, ...expected) {
    calls.length = 0
    await act()
    await expect.poll(() => calls).toEqual(expected.map((trigger) => [trigger]))
    await expect.poll(() => logger.lines.at(-1)).toContain('succeeded')
  }
  await expectAfter(() => create('w', { size: 1 }), { type: 'create' })
  await expectAfter(() => edit('w', { size: 2 }), { type: 'edit', paths: ['spec.size'] })
  await expectAfter(() => maps.patch('own', { data: { a: 'b' } }, { namespace }), {
    type: 'child',
    kind: 'ConfigMap',
    name: 'own',
    namespace,
  })
  await expectAfter(() => maps.create({ metadata: { name: 'other', namespace } }), {
    type: 'related',
    kind: 'ConfigMap',
    name: 'other',
    namespace,
  })
  await expectAfter(() => clock.jump(HOUR), { type: 'resync' })
  await expectAfter(() => operator.enqueue(WIDGETS, { name: 'w', namespace }), { type: 'enqueue' })
  await expectAfter(() => edit('w', { fails: true }), { type: 'edit', paths: ['spec.fails'] }, { type: 'retry' })
  await edit('w', { fails: false })
  await expect.poll(() => calls).toHaveLength(3)
  await operator.stop()
  calls.length = 0
  await operator.start()
  await expect.poll(() => calls).toEqual([[{ type: 'start' }]])
  expect(logger.lines.join()).toContain('Calling the generate handler, triggered by edit (spec.size).')
})
