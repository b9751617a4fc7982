// Whoever can edit one object cannot crash, stall or starve the operator.

import { testAccount, WIDGETS } from 'test-support'
import { describe, expect, onTestFinished, test } from 'vitest'
import { conditionOf, FINALIZER, QUICK, rig, stateKeyOf, stateOf, times } from './rig.ts'

describe('a forged state', () => {
  async function forged(members, options) {
    const context = await rig()
    const { start, create, created, read, edit } = context
    const operator = await start(
      (on) => {
        on.update(WIDGETS, 'watch', () => {})
        on.generate(WIDGETS, { id: 'none', ...QUICK }, () => ({ children: [] }))
      },
      await options?.(context),
    )
    await create('w')
    await created('w')
    const body = await read('w')
    await edit('w', undefined, {
      annotations: { [stateKeyOf(body)]: JSON.stringify({ ...stateOf(body), ...members(context) }) },
    })
    return { ...context, operator }
  }

  test('that doubles a value again and again is reported as corrupt', async () => {
    const differs = Array.from({ length: 40 }, (_, n) => ({ op: 'copy', from: '', path: `/${n}` }))
    const { events, flush } = await forged(() => ({ update: { watch: { differs } } }))
    await expect
      .poll(async () => (await events()).map(({ message }) => message))
      .toEqual([expect.stringContaining("'update' is not valid")])
    await flush()
  })

  const inventory = (kind, namespace) => ({
    children: { kinds: [{ apiVersion: 'v1', kind, namespaces: [namespace] }] },
  })

  test('starts no watch that outlives its object', async () => {
    const { proxy, remove, edit } = await forged(({ namespace }) => ({
      generate: { none: inventory('Secret', namespace) },
    }))
    const open = () => proxy.count((request) => request.open && request.path.endsWith('/secrets'))
    await edit('w', { size: 1 })
    await expect.poll(open).toBe(1)
    await remove('w')
    await expect.poll(open).toBe(0)
  })

  test('that names a forbidden kind leaves the operator ready', async () => {
    const { operator, edit, state } = await forged(
      ({ namespace }) => ({
        generate: {
          none: {
            children: { kinds: [{ apiVersion: 'v1', kind: 'Secret' }, ...inventory('Pod', namespace).children.kinds] },
          },
        },
      }),
      async (context) => {
        const account = await testAccount(context)
        await account.grant(['get', 'list', 'watch', 'patch'])
        return { kubeconfig: account.kubeconfig, events: false }
      },
    )
    await edit('w', { size: 1 })
    await expect.poll(async () => (await state('w')).generate.none.work?.attempts).toBeGreaterThan(2)
    expect(operator.health().problems).toEqual([])
  })
})

test('an object beyond the limit is refused, and is handled once it is smaller', async () => {
  const { start, create, edit, events, created, calls } = await rig()
  await start((on) => on.create(WIDGETS, 'make', ({ spec }) => void calls.push(spec.items.length)))
  await create('w', { items: Array.from({ length: 260_000 }, () => 0) })
  await expect
    .poll(async () => (await events()).map(({ message }) => message))
    .toEqual([expect.stringMatching(/^The object is too large.*250000/)])
  await edit('w', { items: [0] })
  await created('w')
  expect(calls).toEqual([1])
})

test('a new object goes ahead of the retries of many failing ones', async () => {
  const { start, widgets, namespace, addNamespace, create, calls } = await rig()
  const other = await addNamespace()
  const gate = Promise.withResolvers()
  let isGated = false
  const operator = await start(
    (on) => {
      on.create(WIDGETS, { id: 'make', backoff: { initial: '1ms', max: '1ms' } }, async ({ name, retry }) => {
        calls.push(`${name} ${retry}`)
        if (isGated) await gate.promise
        if (name !== 'new') throw new Error('no')
      })
      on.event(WIDGETS, 'seen', ({ name }) => {
        if (name === 'new') gate.resolve()
      })
    },
    { namespaces: [namespace, other], concurrency: 1, events: false },
  )
  await times(40, (n) => create(`failing-${n}`))
  await expect.poll(() => calls.filter((call) => call.endsWith(' 1')).length).toBe(40)
  isGated = true
  const before = calls.length
  await expect.poll(() => calls.length).toBe(before + 1)
  await widgets.create({ metadata: { name: 'new', namespace: other } })
  await expect.poll(() => calls).toContain('new 0')
  expect(calls[before + 1]).toBe('new 0')
  await operator.stop()
})

test('an object whose status someone writes faster than a request travels is served, and no edit is lost', async () => {
  const { start, create, edit, read, remove, gone, widgets, namespace, proxy, calls, addNamespace, admin } = await rig()
  const far = await addNamespace()
  await create('w', { size: 1 }, { finalizers: ['other.example.com/hold'] })
  let [isWriting, beats] = [true, 0]
  const writing = (async () => {
    // oxlint-disable-next-line no-unmodified-loop-condition
    while (isWriting)
      await widgets
        .subresource('status')
        .patch('w', { status: { beat: ++beats } }, { namespace })
        .catch(() => {})
  })()
  onTestFinished(() => ((isWriting = false), writing))
  proxy.inject(({ kind }) => kind !== 'watch', { type: 'delay', ms: 80 })
  await start((on) => {
    on.create(WIDGETS, 'make', async ({ step, patch }) => {
      await step('one', () => void calls.push('step'))
      patch.merge({ metadata: { labels: { made: 'yes' } }, status: { host: 'h' } })
    })
    on.update(WIDGETS, { id: 'resize', field: 'spec.size' }, ({ after }) => void calls.push(after))
    on.generate(WIDGETS, { id: 'far', condition: 'Ready', otherNamespaces: true, ...QUICK }, ({ spec }) => ({
      children: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'far', namespace: far } }],
      status: { size: spec.size },
    }))
    on.delete(WIDGETS, { id: 'end', when: () => true }, () => void calls.push('delete'))
  })
  await expect
    .poll(() => read('w'))
    .toMatchObject({ metadata: { labels: { made: 'yes' } }, status: { host: 'h', size: 1 } })
  for (const size of [2, 3, 4]) await edit('w', { size })
  await expect.poll(async () => [calls.at(-1), (await read('w')).status.size]).toEqual([4, 4])
  const body = await read('w')
  expect([conditionOf(body).status, body.metadata.finalizers]).toEqual(['True', ['other.example.com/hold', FINALIZER]])
  await remove('w')
  await expect.poll(async () => (await read('w')).metadata.finalizers).toEqual(['other.example.com/hold'])
  await edit('w', undefined, { finalizers: null })
  await gone('w')
  expect(calls.filter((call) => typeof call === 'string')).toEqual(['step', 'delete'])
  expect(await admin.resource('v1/configmaps').find('far', { namespace: far })).toBeUndefined()
  expect(proxy.count(({ status }) => status === 409)).toBeGreaterThan(2)
})
