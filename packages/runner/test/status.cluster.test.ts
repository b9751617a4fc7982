import { PermanentError, TemporaryError } from '@keelson/contracts'
import { defineResource } from '@keelson/schema'
import { crdFor, installCrd, jumpingClock, uniqueName, WIDGETS } from 'test-support'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { conditionOf, NAME, QUICK, real, rig } from './rig.ts'

/** A kind whose conditions the server merges by type, where Widgets have a plain list. */
async function typedKind({ admin }, spec = z.object({ size: z.number().optional() }), subresources = { status: {} }) {
  const Kind = defineResource({
    group: `${uniqueName()}.example.com`,
    version: 'v1',
    kind: 'Gadget',
    spec,
    status: z.object({ size: z.number(), errors: z.record(z.string(), z.record(z.string(), z.string())) }),
  })
  const crd = Kind.crd()
  await installCrd(admin, { ...crd, spec: { ...crd.spec, versions: [{ ...crd.spec.versions[0], subresources }] } })
  return Kind
}

describe('a returned status', () => {
  test("replaces what the handler returned before, across a restart, and keeps falsy values and others' fields", async () => {
    const { start, create, edit, read, widgets, state } = await rig()
    const falsy = { no: false, zero: 0, text: '', list: [], map: {} }
    const statuses = {
      first: { error: 'bad', keys: { a: 1, b: 2 }, later: 1 },
      second: { keys: { a: 1 }, later: undefined, stale: null, ...falsy },
    }
    const register = (on) => on.status(WIDGETS, 'report', ({ spec }) => statuses[spec.phase])
    const widget = await create('w', { phase: 'first' })
    await widgets.subresource('status').patch(widget, { status: { theirs: 1, stale: 1, keys: { c: 3 } } })
    const first = await start(register)
    await expect.poll(async () => (await read('w')).status.error).toBe('bad')
    await first.stop()
    await edit('w', { phase: 'second' })
    await start(register)
    await expect.poll(async () => (await read('w')).status).toEqual({ theirs: 1, keys: { a: 1, c: 3 }, ...falsy })
    expect(await state('w')).toBeUndefined()
  })

  test('is put back when someone changes it, and a time stamp in it causes no loop', async () => {
    const { start, create, read, widgets, writes, flush, calls } = await rig()
    await start((on) => {
      on.create(WIDGETS, 'make', () => {})
      for (const id of ['a', 'b'])
        on.status(WIDGETS, id, ({ name }) =>
          name === 'w' ? { status: { [id]: calls.push(id), fixed: 1 } } : undefined,
        )
    })
    const widget = await create('w')
    const isQuiet = async () => {
      const before = writes('w')
      await flush()
      return before > 2 && writes('w') === before
    }
    await expect.poll(isQuiet).toBe(true)
    await widgets.subresource('status').patch(widget, { status: { fixed: 2 } })
    await expect.poll(async () => (await read('w')).status.fixed).toBe(1)
    await expect.poll(isQuiet).toBe(true)
    expect(calls.length).toBeLessThan(30)
  })

  test("is seen by the handlers before and after it, and does not take away a patch's fields", async () => {
    const { start, create, read } = await rig()
    await start((on) => {
      on.create(WIDGETS, 'middle', ({ patch }) => patch.merge({ status: { host: 'h' } }))
      on.status(WIDGETS, 'before', ({ status }) => ({ before: status.middle }))
      on.status(WIDGETS, 'middle', ({ status }) => ({ middle: status.host }))
      on.status(WIDGETS, 'after', ({ status }) => ({ after: status.middle }))
    })
    await create('w')
    await expect.poll(async () => (await read('w')).status).toEqual({ host: 'h', before: 'h', middle: 'h', after: 'h' })
  })

  test('can empty a map, drop one and be empty itself, also under a new id', async () => {
    const context = await rig()
    const Gadget = await typedKind(context)
    const statuses = [
      { errors: { a: { b: 'bad' } } },
      { errors: { a: {} } },
      { errors: { a: { b: 'bad' }, c: { d: 'bad' } } },
      { errors: { c: { d: 'bad' } } },
      { errors: {} },
      { size: 1, errors: { a: { b: 'bad' } } },
      { size: 1 },
      {},
    ]
    const api = context.admin.resource(Gadget)
    const gadget = await api.create({ metadata: { name: 'g', namespace: context.namespace }, spec: { size: 0 } })
    const report = ({ spec }) => ({ status: statuses[spec.size] })
    const first = await context.start((on) => on.status(Gadget, 'old', report))
    for (const [size, status] of statuses.entries()) {
      if (size === 3)
        await first.stop().then(() => context.start((on) => on.status(Gadget, { id: 'new', formerly: 'old' }, report)))
      await api.patch(gadget, { spec: { size } })
      await expect.poll(async () => (await api.get(gadget)).status).toEqual(status)
    }
    expect(context.logger.at('warn')).toEqual([])
  })

  test('reaches the first of a long chain of handlers, and cannot loop through a field handler', async () => {
    const { start, create, read, writes, flush, calls } = await rig()
    const ids = ['a', 'b', 'c', 'd', 'e']
    await start((on) => {
      for (const [index, id] of ids.entries())
        on.status(WIDGETS, { id, condition: id }, ({ status }) => ({
          [id]: id === 'e' ? 'end' : (status[ids[index + 1]] ?? 'none'),
        }))
      on.status(
        WIDGETS,
        'probe',
        real(() => ({ probe: calls.push(1) })),
      )
      on.field(WIDGETS, { id: 'notify', field: 'status.probe' }, ({ after, patch }) =>
        patch.merge({ status: { notified: after } }),
      )
      on.create(WIDGETS, 'make', () => {})
    })
    await create('w')
    await expect.poll(async () => (await read('w')).status?.a).toBe('end')
    const isQuiet = async () =>
      [writes('w'), await flush(), await flush(), writes('w')]
        .filter(Boolean)
        .reduce((before, after) => before === after)
    await expect.poll(isQuiet).toBe(true)
  })

  test("that the schema refuses is the handler's failure, and the old one stays", async () => {
    const context = await rig()
    const Gadget = await typedKind(context)
    await context.start((on) =>
      on.status(Gadget, { id: 'report', condition: 'Ready' }, ({ spec: { size } }) =>
        size > 1 ? { typo: size } : { size },
      ),
    )
    const api = context.admin.resource(Gadget)
    const gadget = await api.waitFor(
      await api.create({ metadata: { name: 'g', namespace: context.namespace }, spec: { size: 1 } }),
      'Ready',
    )
    await api.patch(gadget, { spec: { size: 2 } })
    await expect
      .poll(async () => (await api.get(gadget)).status)
      .toMatchObject({
        size: 1,
        conditions: [{ status: 'False', message: expect.stringMatching(/rejects its status.*typo/) }],
      })
  })
})

describe('a condition', () => {
  test.each(['plain', 'merged'])(
    "in a %s list moves its time only when it flips, and leaves others' alone",
    async (list) => {
      const context = await rig()
      const { start, admin, namespace, writes, calls } = context
      const kind = list === 'plain' ? WIDGETS : await typedKind(context)
      const api = admin.resource(kind)
      const clock = jumpingClock()
      const register = (on) =>
        on.status(kind, { id: 'report', condition: 'Ready' }, ({ spec: { size } }) => {
          clock.jump(5000)
          calls.push(size)
          const own = {
            type: 'Sized',
            status: 'True',
            reason: 'Always',
            lastTransitionTime: new Date(clock.now()).toISOString(),
          }
          return { status: { size, conditions: [own] }, ready: size < 3 }
        })
      const operator = await start(register, { clock })
      const first = await api.waitFor(
        await api.create({ metadata: { name: 'w', namespace }, spec: { size: 1 } }),
        'Ready',
      )
      const foreign = {
        type: 'Theirs',
        status: 'True',
        reason: 'So',
        message: '',
        lastTransitionTime: '2020-01-01T00:00:00Z',
      }
      await api.subresource('status').patch(first, { status: { conditions: [...first.status.conditions, foreign] } })
      await api.patch(first, { spec: { size: 2 } })
      const second = await api.waitFor(first, 'Ready')
      expect(second.status.conditions).toEqual([
        ...first.status.conditions.map((old) => ({ ...old, observedGeneration: 2 })),
        foreign,
      ])
      await api.patch(first, { spec: { size: 3 } })
      const third = await api.waitFor(first, (body) => conditionOf(body).status === 'False')
      expect(conditionOf(third).lastTransitionTime).not.toBe(conditionOf(first).lastTransitionTime)
      expect([conditionOf(third, 'Theirs'), conditionOf(third, 'Sized').lastTransitionTime]).toEqual([
        foreign,
        conditionOf(first, 'Sized').lastTransitionTime,
      ])

      await operator.stop()
      const count = calls.length
      const again = await start(register, { clock })
      await expect.poll(() => calls.length).toBe(count + 1)
      await again.stop()
      expect(writes('w')).toBe(3)
    },
  )

  test("shows an error's reason beside the old status, and an error whose text varies keeps its backoff", async () => {
    const { start, create, edit, read, widgets, calls, flush } = await rig()
    await start((on) => {
      on.create(WIDGETS, 'make', () => {})
      on.status(WIDGETS, { id: 'report', condition: 'Ready', backoff: '1h' }, ({ spec }) => {
        if (spec.size === 2) throw new TemporaryError(`busy ${calls.push('failed')}`, { reason: 'Throttled' })
        return { size: spec.size }
      })
    })
    const widget = await widgets.waitFor(await create('w', { size: 1 }), 'Ready')
    await edit('w', { size: 2 })
    await expect
      .poll(async () => (await read('w')).status)
      .toMatchObject({
        size: 1,
        conditions: [{ status: 'False', reason: 'Throttled', message: 'busy 1', observedGeneration: 2 }],
      })
    await flush()
    await edit('w', { size: 3 })
    expect([(await widgets.waitFor(widget, 'Ready')).status.size, calls]).toEqual([3, ['failed']])
  })

  test("shows a write conflict as neither failure nor success, be it the handler's or ours", async () => {
    const { start, create, edit, read, widgets, calls, logger } = await rig()
    await start((on) =>
      on.status(WIDGETS, { id: 'report', condition: 'Ready' }, async ({ body, spec, client }) => {
        const round = calls.push(conditionOf(await read('w'))?.observedGeneration)
        if (round < 3) await edit('w', { size: round + 1 })
        if (round === 1) await client.resource(WIDGETS).replace(body)
        return { size: spec.size }
      }),
    )
    const widget = await widgets.waitFor(await create('w', { size: 1 }), 'Ready')
    expect([calls, widget.status.size, logger.at('warn')]).toEqual([[undefined, undefined, 2], 3, []])
  })

  test('shows a conflict that never ends as a failure, whatever its siblings do', async () => {
    const { start, create, read } = await rig()
    await start((on) => {
      on.reconcile(WIDGETS, { id: 'sync', condition: 'Ready' }, ({ body, client }) =>
        client.resource(WIDGETS).patch(body, { metadata: { resourceVersion: '1' } }),
      )
      on.reconcile(WIDGETS, { id: 'sibling', resync: '20ms' }, () => {})
    })
    await create('w')
    await expect.poll(async () => conditionOf(await read('w'))).toMatchObject({ status: 'False', reason: 'Conflict' })
  })

  test('says so when the spec does not parse, and follows an edit that was reverted unseen', async () => {
    const context = await rig()
    const Gadget = await typedKind(context, z.object({ size: z.number().refine((size) => size !== 13, 'unlucky') }))
    await context.start((on) => {
      on.reconcile(Gadget, { id: 'check', condition: 'Ready' }, () => {})
      on.reconcile(Gadget, { id: 'other', condition: 'Other', labels: { not: 'here' } }, () => {})
    })
    const api = context.admin.resource(Gadget)
    const gadget = await api.waitFor(
      await api.create({ metadata: { name: 'g', namespace: context.namespace }, spec: { size: 1 } }),
      'Ready',
    )
    await api.patch(gadget, { spec: { size: 13 } })
    await expect
      .poll(async () => conditionOf(await api.get(gadget)))
      .toMatchObject({ status: 'False', reason: 'InvalidSpec', observedGeneration: 2 })
    await api.patch(gadget, { spec: { size: 1 } })
    await api.waitFor(gadget, 'Ready')
    const stall = context.proxy.stallOpen('watch')
    for (const size of [2, 1]) await api.patch(gadget, { spec: { size } })
    stall.remove()
    expect((await api.waitFor(gadget, 'Ready')).status.conditions).toMatchObject([
      { type: 'Ready', observedGeneration: 5 },
    ])
  })

  test.each([
    ['with', { status: {} }],
    ['without', {}],
  ])(
    "shows the handler's own failure again once an invalid spec is reverted, %s the subresource",
    async (_, subresources) => {
      const { start, admin, namespace, calls } = await rig()
      const spec = z.object({ size: z.number().refine((size) => size !== 13, 'unlucky') })
      const Gadget = await typedKind({ admin }, spec, subresources)
      await start((on) =>
        on.reconcile(Gadget, { id: 'check', condition: 'Ready' }, () => {
          calls.push('check')
          throw new PermanentError('No quota.', { reason: 'OverQuota' })
        }),
      )
      const api = admin.resource(Gadget)
      const gadget = await api.create({ metadata: { name: 'g', namespace }, spec: { size: 1 } })
      const shown = async () => {
        const body = await api.get(gadget)
        const { reason, message, observedGeneration } = conditionOf(body) ?? {}
        return { reason, message, isCurrent: observedGeneration === body.metadata.generation }
      }
      const failure = { reason: 'OverQuota', message: 'No quota.', isCurrent: true }
      await expect.poll(shown).toEqual(failure)
      await api.patch(gadget, { spec: { size: 13 } })
      await expect.poll(shown).toMatchObject({ reason: 'InvalidSpec', isCurrent: true })
      await api.patch(gadget, { spec: { size: 1 } })
      await expect.poll(shown).toEqual(failure)
      expect(calls).toEqual(['check'])
    },
  )

  test('follows an edit that overtakes the answer to its own write', async () => {
    const { start, admin, namespace, proxy } = await rig()
    const Gadget = await typedKind({ admin }, z.object({ size: z.number().refine((size) => size < 10, 'large') }), {
      status: {},
    })
    await start((on) => on.reconcile(Gadget, { id: 'check', condition: 'Ready' }, () => {}))
    const api = admin.resource(Gadget)
    const create = (name, size) => api.create({ metadata: { name, namespace }, spec: { size } })
    const stall = proxy.inject(({ path }) => path.endsWith('/g/status'), { type: 'stall' }, { times: 1 })
    const gadget = await api.waitFor(await create('g', 11), (body) => conditionOf(body)?.reason === 'InvalidSpec')
    await api.patch(gadget, { spec: { size: 12 } })
    // The watch keeps its order, so the operator has seen the edit once it has handled a later object.
    await api.waitFor(await create('later', 1), 'Ready')
    stall.remove()
    await expect.poll(async () => conditionOf(await api.get(gadget)).observedGeneration).toBe(2)
  })

  test.each(['reconcile', 'create'])('says that a %s handler waits for its concurrency key', async (kind) => {
    const { start, create, read, widgets, calls } = await rig()
    const gate = Promise.withResolvers()
    const options = { id: 'copy', concurrency: { key: () => 'server-1', limit: 1 } }
    const copy = ({ name }) => (calls.push(name), gate.promise)
    await start((on) => {
      if (kind === 'create') on.create(WIDGETS, options, copy)
      on.reconcile(
        WIDGETS,
        { ...(kind === 'create' ? { id: 'check' } : options), condition: 'Ready' },
        kind === 'create' ? () => {} : copy,
      )
    })
    await create('first')
    await expect.poll(() => calls).toEqual(['first'])
    const second = await create('second')
    await expect
      .poll(async () => conditionOf(await read('second')))
      .toMatchObject({
        status: 'False',
        reason: 'WaitingForConcurrencyKey',
        message: `The ${kind} handler 'copy' is waiting for the concurrency key 'server-1', which allows 1 at a time.`,
        observedGeneration: 1,
      })
    gate.resolve()
    await widgets.waitFor(second, 'Ready')
    expect(calls).toEqual(['first', 'second'])
  })

  test("is not retried for another operator's condition or a timer's heartbeat", async () => {
    const { start, create, read, calls } = await rig()
    for (const [name, Failure] of [
      ['one', Error],
      ['two', PermanentError],
    ]) {
      const register = (on) => {
        on.reconcile(WIDGETS, { id: 'sync', condition: name, backoff: '1h' }, () =>
          Promise.reject(new Failure(`request ${calls.push(name)}`)),
        )
        if (name === 'two')
          on.timer(WIDGETS, { id: 'beat', interval: '10ms' }, ({ status, patch }) =>
            patch.merge({ status: { count: (status.count ?? 0) + 1 } }),
          )
      }
      await start(register, { name: `${String(name)}.example.com` })
    }
    await create('w')
    await expect.poll(async () => (await read('w')).status?.count).toBeGreaterThan(10)
    expect(calls).toHaveLength(2)
  })

  test("is not True for a generation that the handler's own patch has made, until it has seen that", async () => {
    const { start, create, widgets } = await rig()
    await start((on) =>
      on.status(WIDGETS, { id: 'report', condition: 'Ready' }, ({ spec, patch }) => {
        patch.merge({ spec: { size: 5 } })
        return { size: spec.size ?? 0 }
      }),
    )
    expect((await widgets.waitFor(await create('w'), 'Ready')).status.size).toBe(5)
  })

  test('that is no longer returned goes from a plain list, and one that is passed through stays', async () => {
    const { start, create, edit, read, widgets } = await rig()
    const theirs = {
      type: 'Theirs',
      status: 'True',
      reason: 'So',
      message: '',
      lastTransitionTime: '2020-01-01T00:00:00Z',
    }
    await widgets.subresource('status').patch(await create('w', { isBad: true }), { status: { conditions: [theirs] } })
    await start((on) =>
      on.status(WIDGETS, 'report', ({ spec }) => ({
        conditions: spec.isBad ? [theirs, { type: 'Degraded', status: true }] : [],
      })),
    )
    await expect.poll(async () => conditionOf(await read('w'), 'Degraded')).toBeDefined()
    await edit('w', { isBad: false })
    await expect.poll(async () => (await read('w')).status.conditions).toEqual([theirs])
  })

  test("fits a built-in kind's own shape", async () => {
    const { start, admin, namespace } = await rig()
    await start((on) =>
      on.status('statefulsets', { id: 'report', condition: 'Checked' }, () => ({ collisionCount: 7 })),
    )
    const spec = {
      selector: { matchLabels: { a: 'b' } },
      template: { metadata: { labels: { a: 'b' } }, spec: { containers: [{ name: 'c', image: 'i' }] } },
    }
    const sets = admin.resource('statefulsets')
    const set = await sets.waitFor(await sets.create({ metadata: { name: 's', namespace }, spec }), (body) =>
      conditionOf(body, 'Checked'),
    )
    expect(set.status).toMatchObject({ collisionCount: 7, conditions: [{ status: 'True' }] })
  })

  test('works on a kind whose every status write raises the generation', async () => {
    const { start, admin, namespace, calls, writes } = await rig()
    const group = `${uniqueName()}.example.com`
    await installCrd(admin, crdFor({ group, subresources: {} }))
    const operator = await start((on) =>
      on.status(
        `widgets.${group}`,
        { id: 'report', condition: 'Ready' },
        ({ spec }) => (calls.push(1), { size: spec.size }),
      ),
    )
    const api = admin.resource(`widgets.${group}`)
    const widget = await api.waitFor(
      await api.create({ metadata: { name: 'w', namespace }, spec: { size: 1 } }),
      'Ready',
    )
    await api.patch(widget, { spec: { size: 2 } })
    expect((await api.waitFor(widget, 'Ready')).status.size).toBe(2)
    await operator.stop()
    expect([calls.length, writes('w')]).toEqual([2, 2])
  })
})

test('two conditions on a kind with no status subresource both reach the generation', async () => {
  const { start, admin, namespace } = await rig()
  const group = `${uniqueName()}.example.com`
  await installCrd(admin, crdFor({ group, subresources: {} }))
  await start((on) => ['One', 'Two'].forEach((id) => on.reconcile(`widgets.${group}`, { id, condition: id }, () => {})))
  const api = admin.resource(`widgets.${group}`)
  const { metadata, status } = await api.waitFor(await api.create({ metadata: { name: 'w', namespace } }), 'Two')
  expect(status.conditions.map(({ observedGeneration }) => observedGeneration)).toEqual([
    metadata.generation,
    metadata.generation,
  ])
})

describe('a reconcile handler', () => {
  test('runs at the start, on a change, on request and on a resync, and writes nothing', async () => {
    const { start, create, edit, namespace, calls, proxy } = await rig()
    let resyncs = 0
    await create('w', { size: 1 })
    const operator = await start((on) => {
      on.reconcile(WIDGETS, 'sync', ({ spec, requeueAfter }) => calls.push(spec.size) === 3 && requeueAfter('10ms'))
      on.reconcile(WIDGETS, { id: 'again', resync: '20ms', errors: 'ignored' }, () => Promise.reject(resyncs++))
    })
    await expect.poll(() => calls).toEqual([1])
    await edit('w', { size: 2 })
    await expect.poll(() => calls).toEqual([1, 2])
    operator.enqueue(WIDGETS, { name: 'w', namespace })
    operator.enqueue(WIDGETS, { name: 'absent', namespace })
    expect(() => operator.enqueue(WIDGETS, 'w')).toThrow('Pass { name, namespace }')
    await expect.poll(() => calls).toHaveLength(4)
    const before = resyncs
    await expect.poll(() => resyncs).toBeGreaterThan(before + 3)
    expect([calls, proxy.count('write')]).toEqual([[1, 2, 2, 2], 0])
  })

  test('that has failed for good is called again by a start, at no write, and by what it watches', async () => {
    const { start, create, state, admin, namespace, calls, writes } = await rig()
    const register = (on) =>
      on.reconcile(
        WIDGETS,
        { id: 'sync', condition: 'Ready', watches: [{ resource: 'v1/configmaps', references: () => 'fix' }] },
        ({ cache }) => {
          calls.push('call')
          if (!cache.get('configmaps', 'fix', { namespace })) throw new PermanentError('no')
        },
      )
    const first = await start(register, { events: false })
    await create('w')
    await expect.poll(() => state('w')).toMatchObject({ reconcile: { sync: { work: { failed: true } } } })
    await first.stop()
    const second = await start(register, { events: false })
    await expect.poll(() => calls).toHaveLength(2)
    await second.stop()
    expect(writes('w')).toBe(2)
    await start(register)
    await expect.poll(() => calls).toHaveLength(3)
    await admin.resource('v1/configmaps').create({ metadata: { name: 'fix', namespace } })
    await expect.poll(() => state('w')).toBeUndefined()
  })

  test('is woken by owner, by reference and by a mapping of both sides, but not by noise', async () => {
    const { start, create, admin, namespace, calls, proxy } = await rig()
    const [maps, secrets, accounts] = ['configmaps', 'secrets', 'serviceaccounts'].map((name) => admin.resource(name))
    const [a] = [await create('a', { secret: 'one' }), await create('b', { secret: 'two' })]
    const watches = [
      { resource: 'v1/serviceaccounts' },
      { resource: 'v1/secrets', metadataOnly: true, references: ({ spec }) => spec.secret },
      {
        resource: 'v1/configmaps',
        labelSelector: 'for',
        map: ({ metadata }) => metadata.labels.for,
        changed: (before, after) => before.metadata.labels.for !== after.metadata.labels.for,
      },
    ]
    await start((on) => on.reconcile(WIDGETS, { id: 'sync', watches }, ({ name }) => calls.push(name)))
    const wakes = async (names) => {
      await expect.poll(() => calls.join('')).toHaveLength(names.length)
      return new Set(calls.splice(0))
    }
    expect(await wakes('ab')).toEqual(new Set('ab'))
    const ownerReferences = [{ apiVersion: a.apiVersion, kind: a.kind, name: 'a', uid: a.metadata.uid }]
    await accounts.create({ metadata: { name: 'owned', namespace, ownerReferences } })
    expect(await wakes('a')).toEqual(new Set('a'))
    await secrets.create({ metadata: { name: 'two', namespace } })
    expect(await wakes('b')).toEqual(new Set('b'))
    const map = await maps.create({ metadata: { name: 'm', namespace, labels: { for: 'a' } } })
    expect(await wakes('a')).toEqual(new Set('a'))
    await maps.patch(map, { data: { noise: '1' } })
    await maps.patch(map, { metadata: { labels: { for: 'b' } } })
    expect(await wakes('ab')).toEqual(new Set('ab'))
    await maps.delete(map)
    expect(await wakes('b')).toEqual(new Set('b'))
    expect(proxy.requests.find(({ path }) => path.endsWith('/secrets')).headers.accept).toContain(
      'PartialObjectMetadata',
    )
  })

  test('is woken for every object when a mapping throws, so that none misses the change', async () => {
    const { start, create, admin, namespace, calls, logger } = await rig()
    for (const name of ['a', 'b']) await create(name)
    const watches = [{ resource: 'v1/configmaps', labelSelector: 'for', map: ({ data }) => data.missing.name }]
    await start((on) => on.reconcile(WIDGETS, { id: 'sync', watches }, ({ name }) => calls.push(name)))
    await expect.poll(() => new Set(calls)).toEqual(new Set('ab'))
    calls.length = 0
    await admin.resource('v1/configmaps').create({ metadata: { name: 'm', namespace, labels: { for: 'a' } } })
    await expect.poll(() => new Set(calls)).toEqual(new Set('ab'))
    expect(logger.at('error').join()).toContain("A watch failed on the ConfigMap 'm'")
  })

  test("reads its own narrowed watch, and not another handler's", async () => {
    const { start, create, admin, namespace, calls, logger } = await rig()
    for (const team of ['a', 'b'])
      await admin.resource('v1/secrets').create({ metadata: { name: team, namespace, labels: { team } } })
    const read = ({ cache }) => calls.push(cache.list('v1/secrets').map(({ metadata }) => metadata.name))
    await start((on) => {
      for (const id of ['a', 'b'])
        on.reconcile(WIDGETS, { id, watches: [{ resource: 'v1/secrets', labelSelector: { team: id } }] }, read)
      on.reconcile(WIDGETS, { id: 'none', backoff: '1h' }, read)
    })
    await create('w')
    await expect.poll(() => logger.at('warn').join()).toContain('does not watch all of secrets')
    expect(calls).toEqual([['a'], ['b']])
  })

  test('waits for its related watches, and cannot start a watch by reading', async () => {
    const { start, create, admin, namespace, calls, proxy } = await rig()
    for (const app of ['web', 'db'])
      await admin.resource('v1/configmaps').create({ metadata: { name: app, namespace, labels: { app } } })
    await create('w')
    proxy.inject(({ kind, path }) => kind === 'read' && path.endsWith('/configmaps'), { type: 'delay', ms: 300 })
    await start((on) =>
      on.reconcile(WIDGETS, { id: 'sync', ...QUICK, watches: [{ resource: 'v1/configmaps' }] }, ({ cache }) => {
        const reads = [
          () => cache.list('configmaps', { labelSelector: 'app in (web,api)' }).map(({ metadata }) => metadata.name),
          () => cache.get(WIDGETS, 'w', { namespace }).kind,
          () => cache.list('v1/secrets'),
          () => cache.get('v1/configmaps', 'web', { namespace: 'elsewhere' }),
        ]
        for (const read of reads) {
          try {
            calls.push(read())
          } catch ({ message }) {
            calls.push(message.split('. ')[0])
          }
        }
      }),
    )
    await expect
      .poll(() => calls)
      .toEqual([
        ['web'],
        'Widget',
        'The operator does not watch secrets.v1',
        "The operator does not watch configmaps.v1 in namespace 'elsewhere'",
      ])
    expect(proxy.count('watch')).toBe(2)
  })
})

test('a status handler and a finalizer cost four writes in all, a child two on creation and one on an update, and a restart none', async () => {
  const { start, create, edit, remove, gone, read, admin, namespace, writes, logger } = await rig()
  const register = (on) => {
    on.status(WIDGETS, { id: 'copy', field: 'spec.level' }, ({ spec }) => ({ count: spec.size }))
    on.delete(WIDGETS, { id: 'hold', field: 'spec.level' }, () => {})
    on.generate(WIDGETS, { id: 'config', field: 'spec.parent' }, ({ name, spec }) => ({
      children: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { size: String(spec.size) } }],
    }))
  }
  const sizes = async () => [
    (await read('level')).status?.count,
    Number((await admin.resource('v1/configmaps').find('parent', { namespace }))?.data.size),
  ]
  const operator = await start(register)
  await Promise.all(['level', 'parent'].map((name) => create(name, { [name]: true, size: 1 })))
  await expect.poll(sizes).toEqual([1, 1])
  expect([writes('level'), writes('parent')]).toEqual([2, 2])
  await Promise.all(['level', 'parent'].map((name) => edit(name, { size: 2 })))
  await expect.poll(sizes).toEqual([2, 2])
  await operator.stop()
  logger.lines.length = 0
  await start(register)
  await expect
    .poll(() => logger.lines.filter((line) => line.includes('handler succeeded')).length)
    .toBeGreaterThanOrEqual(2)
  await remove('level')
  await gone('level')
  expect([writes('level'), writes('parent')]).toEqual([4, 3])
})

test('a status handler is told of unfinished change handlers, and is called again when they end', async () => {
  const { start, create, read } = await rig()
  let isMended = false
  await start((on) => {
    on.create(WIDGETS, { id: 'make', ...QUICK }, () => {
      if (!isMended) throw new Error('no capacity')
    })
    on.status(WIDGETS, { id: 'sum', condition: 'Ready' }, ({ pending: [first] }) => ({
      ready: !first || { ready: false, message: `${first.kind} ${first.id}: ${first.error}` },
    }))
  })
  await create('w')
  const condition = async () => conditionOf(await read('w'))
  await expect.poll(condition).toMatchObject({ status: 'False', message: 'create make: no capacity' })
  isMended = true
  await expect.poll(condition).toMatchObject({ status: 'True' })
})

test('a reconcile handler can have a failed change handler retried when a related object changes', async () => {
  const { admin, namespace, start, create, created, state } = await rig()
  const maps = admin.resource('v1/configmaps')
  const map = await maps.create({ metadata: { name: 'server', namespace } })
  const watches = [{ resource: 'v1/configmaps', references: () => 'server' }]
  await start((on) => {
    on.create(WIDGETS, { id: 'make', backoff: '1h' }, async () => {
      if (!(await maps.get(map)).data) throw new Error('not yet')
    })
    on.reconcile(WIDGETS, { id: 'follow', watches }, ({ cache, patch }) => {
      const { resourceVersion } = cache.get('v1/configmaps', 'server', { namespace }).metadata
      patch.merge({ metadata: { annotations: { [`${NAME}/retry`]: resourceVersion } } })
    })
  })
  await create('w')
  await expect
    .poll(() => state('w'))
    .toMatchObject({ retried: expect.any(String), create: { make: { work: { attempts: 1 } } } })
  await maps.patch(map, { data: { is: 'mended' } })
  await created('w')
})
