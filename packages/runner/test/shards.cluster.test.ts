import { setTimeout } from 'node:timers/promises'
import { shardOf } from '@keelson/peering'
import { Registry } from 'prom-client'
import { WIDGETS } from 'test-support'
import { expect, test } from 'vitest'
import { replicas } from './replicas.ts'
import { aborted, byText, NAME, times } from './rig.ts'

async function bodiesIn(registry, resource) {
  const { values } = await registry.getSingleMetric('keelson_cached_objects').get()
  return values.find(({ labels }) => labels.resource === resource)?.value ?? 0
}

const namesIn = (namespace, shards, shard) =>
  Array.from({ length: 60 }, (_, index) => `w${index}`).filter((name) => shardOf({ namespace, name }, shards) === shard)

test('replicas share the shards as they come and go, and each keeps only its own objects and children', async () => {
  const [makers, gone] = [new Map(), []]
  const { join, create, created, namespace, admin } = await replicas(
    (on, id) => {
      on.create(WIDGETS, 'make', ({ name }) => void makers.set(name, [...(makers.get(name) ?? []), id]))
      on.delete(WIDGETS, { id: 'drop', optional: true }, ({ name }) => void gone.push(name))
      on.event(WIDGETS, 'hear', ({ type, name }) => type === 'DELETED' && gone.push(name))
      on.generate(WIDGETS, 'config', ({ name }) => ({
        children: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { name } }],
      }))
    },
    { shards: 6 },
  )
  async function member(id) {
    const metrics = new Registry()
    const replica = await join(id, { monitoring: { metrics } })
    const own = () => replica.shards().flatMap((shard) => namesIn(namespace, 6, shard))
    const bodies = async () => [
      await bodiesIn(metrics, 'widgets.test.example.com'),
      await bodiesIn(metrics, 'configmaps'),
    ]
    return { ...replica, id, own, keepsOwn: () => expect.poll(bodies).toEqual([own().length, own().length]) }
  }
  const [a, b] = [await member('a'), await member('b')]
  await Promise.all([a.holds(3), b.holds(3)])
  await times(60, (index) => create(`w${index}`).then(() => created(`w${index}`)))
  const expected = new Map([a, b].flatMap(({ own, id }) => own().map((name) => [name, [id]])))
  await Promise.all([a.keepsOwn(), b.keepsOwn()])

  const c = await member('c')
  await Promise.all([a, b, c].map(({ holds }) => holds(2)))
  await Promise.all([a, b, c].map(({ keepsOwn }) => keepsOwn()))
  const [moved] = a.own()
  await a.operator.stop()
  await Promise.all([b.holds(3), c.holds(3)])
  await Promise.all([b.keepsOwn(), c.keepsOwn()])
  const configs = admin.resource('v1/configmaps')
  await configs.patch(moved, { data: { name: 'damaged' } }, { namespace })
  await expect.poll(async () => (await configs.get(moved, { namespace })).data.name).toBe(moved)
  expect([makers, gone]).toEqual([expected, []])
})

test('an index is whole on every replica', async () => {
  const sizes = []
  const { join, create } = await replicas(
    (on, id, operator) => {
      const all = operator.index(WIDGETS, 'all', ({ name }) => ({ all: name }))
      on.reconcile(WIDGETS, 'count', () => void sizes.push(`${id} ${all.get('all').length}`))
    },
    { shards: 2 },
  )
  await times(20, (index) => create(`w${index}`))
  await join('a')
  await join('b')
  await expect.poll(() => new Set(sizes)).toEqual(new Set(['a 20', 'b 20']))
})

test('a handler cannot read a part of a kind as if it were the whole, but can read what it watches', async () => {
  const answers = {}
  const { join, create } = await replicas(
    (on, id) => {
      const read = ({ cache, namespace }) => {
        try {
          answers[id] = cache.list(WIDGETS, { namespace }).length
        } catch (error) {
          answers[id] = error.message
        }
      }
      on.reconcile(WIDGETS, { id: 'read', watches: id === 'plain' ? [] : [{ resource: WIDGETS, map: () => [] }] }, read)
    },
    { shards: 2 },
  )
  await times(10, (index) => create(`w${index}`))
  await join('plain')
  await join('watching')
  await expect.poll(() => answers).toEqual({ plain: expect.stringContaining('does not watch all of'), watching: 10 })
})

test("a call that will not end keeps its shard from moving, and the shard's other objects are served meanwhile", async () => {
  const [calls, gate] = [[], Promise.withResolvers()]
  const { join, create, created, namespace } = await replicas(
    (on, id) =>
      on.create(WIDGETS, 'make', async ({ name, spec }) => {
        calls.push(`${id} ${name}`)
        if (spec.hangs) await gate.promise
      }),
    { shards: 2, peering: { renewDeadline: '3s' } },
  )
  const a = await join('a')
  const [[stuck, other], [alsoStuck]] = [0, 1].map((shard) => namesIn(namespace, 2, shard))
  for (const name of [stuck, alsoStuck]) await create(name, { hangs: true })
  await expect.poll(() => calls).toHaveLength(2)
  const b = await join('b')
  await expect
    .poll(() => a.logger.at('warn').join())
    .toContain(`'make' is still running on Widget ${namespace}/${stuck}`)
  await create(other)
  await created(other)
  expect(b.shards()).toEqual([])
  gate.resolve()
  await Promise.all([a.holds(1), b.holds(1), created(stuck), created(alsoStuck)])
  expect(calls.toSorted(byText)).toEqual([stuck, other, alsoStuck].map((name) => `a ${name}`).toSorted(byText))
})

test('replicas with another count of shards wait until the old ones have gone', async () => {
  const [active, overlaps] = [new Set(), []]
  const { join, create } = await replicas((on) =>
    on.daemon(WIDGETS, 'guard', async ({ name, stopping }) => {
      if (active.has(name)) overlaps.push(name)
      active.add(name)
      await aborted(stopping)
      active.delete(name)
    }),
  )
  await times(12, (index) => create(`w${index}`))
  const old = await join('old', { shards: 2 })
  // Leases are dated to the second.
  await old.rounds(8)
  const next = await join('new', { shards: 3 })
  await next.waitsFor('layout')
  await expect.poll(() => active.size).toBe(12)
  await old.operator.stop()
  await next.holds(3)
  await expect.poll(() => active.size).toBe(12)
  expect(overlaps).toEqual([])
})

test('a shard moves in the end, though its daemons take longer to stop than a handover is first given', async () => {
  const { join, create, namespace, calls } = await replicas(
    (on) =>
      on.daemon(
        WIDGETS,
        'slow',
        ({ name, stopping }) => (calls.push(name), aborted(stopping).then(() => setTimeout(2600))),
      ),
    { shards: 2, peering: { renewDeadline: '2s' }, shutdownGrace: '10ms' },
  )
  await join('a')
  for (const shard of [0, 1]) await create(namesIn(namespace, 2, shard)[0])
  await expect.poll(() => calls).toHaveLength(2)
  await (await join('b')).holds(1)
})

test('the Lease of a dead replica with another count of shards is waited for once, and not by each newcomer', async () => {
  const { join, leases, lease, namespace } = await replicas((on) => on.create(WIDGETS, 'make', () => {}), { shards: 2 })
  // Without its namespaces it would stand for the whole cluster, and draw other tests' replicas here.
  const annotations = { [`${NAME}/namespaces`]: namespace }
  const metadata = { name: NAME, namespace, annotations, labels: { [`${NAME}/peering`]: 'shard' } }
  await leases.create({ metadata, spec: { holderIdentity: 'dead', leaseDurationSeconds: 1 } })
  await (await join('a')).holds(2)
  await expect.poll(async () => (await lease()).spec.holderIdentity).toBe('')
})

test('a listing of children that hangs does not keep a stop from releasing the Leases', async () => {
  const { join, create, edit, namespace, calls } = await replicas(
    (on) =>
      on.generate(
        WIDGETS,
        'config',
        ({ name }) => (calls.push(name), { children: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } }] }),
      ),
    { shards: 2 },
  )
  const a = await join('a')
  const [kept] = namesIn(namespace, 2, 1)
  await create(kept)
  await expect.poll(() => a.logger.lines.join()).toContain('generate handler succeeded')
  const stalled = a.proxy.inject(({ kind, path }) => kind === 'read' && path.endsWith('/configmaps'), { type: 'stall' })
  const b = await join('b')
  await expect.poll(() => [stalled.hits > 0, a.shards()]).toEqual([true, [1]])
  a.logger.lines.length = 0
  await edit(kept, { size: 2 })
  await expect.poll(() => a.logger.lines.join()).toContain('Calling the generate handler')
  await a.operator.stop()
  await b.holds(2)
})
