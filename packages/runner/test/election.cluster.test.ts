import { systemClock } from '@keelson/contracts'
import { freeze, resume } from '@keelson/peering'
import { failureOf, testAccount, uniqueName, WIDGETS } from 'test-support'
import { describe, expect, test } from 'vitest'
import { BRIEF, isLeaseCall, replicas } from './replicas.ts'
import { aborted, NAME, rig } from './rig.ts'

async function noting(common) {
  const calls = []
  const cluster = await replicas((on, id) => {
    on.create(WIDGETS, 'make', ({ name }) => void calls.push(`${id} makes ${name}`))
    on.update(WIDGETS, 'change', ({ name }) => void calls.push(`${id} changes ${name}`))
  }, common)
  return { ...cluster, calls }
}

test('of replicas that start together one acts, and the others are ready, with warm caches', async () => {
  const { join, create, created, calls, lease } = await noting()
  const all = await Promise.all(['a', 'b', 'c'].map((id) => join(id)))
  await create('w')
  await created('w')
  await Promise.all(all.map(({ rounds }) => rounds()))
  const [leader, ...more] = all.filter(({ shards }) => shards().length > 0)
  expect([calls.length, more]).toEqual([1, []])
  expect((await lease()).spec.holderIdentity).toBe(leader.operator.health().peering.identity)
  for (const { operator } of all)
    expect(operator.health()).toMatchObject({ ready: true, watches: [{ state: 'watching' }] })
})

test('a new leader repeats nothing that the last had stored, however late its own watch is', async () => {
  const { join, create, created, edit, calls } = await noting()
  const [first, second] = [await join('a'), await join('b')]
  const held = first.proxy.inject((request) => request.kind === 'write' && !isLeaseCall(request), { type: 'cut' })
  await create('w')
  await expect.poll(() => held.hits).toBeGreaterThan(0)
  // The standby has now seen the object as new, and hears no more.
  await second.rounds()
  second.proxy.stallOpen('watch')
  held.remove()
  await created('w')
  await first.operator.stop()
  await second.holds(1)
  await edit('w', { size: 2 })
  await expect.poll(() => calls).toEqual(['a makes w', 'b changes w'])
})

test.each([-3_600_000, 3_600_000])(
  'a standby whose clock is %i ms off takes only a Lease that has gone silent',
  async (offset) => {
    const { join } = await noting({ peering: BRIEF })
    const leader = await join('a')
    const standby = await join('b', { clock: { ...systemClock, now: () => Date.now() + offset } })
    await standby.rounds(40)
    expect([leader.shards(), standby.shards()]).toEqual([[0], []])
    leader.proxy.inject(isLeaseCall, { type: 'cut' })
    await standby.holds(1)
    expect(leader.shards()).toEqual([])
  },
)

test('a leader whose Lease is taken from it aborts its calls, writes no more, and leads again when that expires', async () => {
  const seen = []
  const { join, create, read, leases, lease } = await replicas((on) =>
    on.create(WIDGETS, 'make', async ({ signal, client, body, patch }) => {
      patch.merge({ status: { count: seen.length } })
      if (seen.push('called') > 1) return
      await aborted(signal)
      seen.push(
        signal.reason.reason,
        (await failureOf(client.resource(WIDGETS).patch(body, { spec: { late: true } }))).reason,
      )
    }),
  )
  const leader = await join('a')
  await create('w')
  await expect.poll(() => seen).toEqual(['called'])
  await leases.patch(await lease(), { spec: { holderIdentity: 'intruder', leaseDurationSeconds: 2 } })
  await expect.poll(() => seen).toEqual(['called', 'handover', 'handover', 'called'])
  await expect.poll(() => read('w')).toMatchObject({ status: { count: 3 } })
  expect((await read('w')).spec).toEqual({})
  expect(leader.logger.at('error')).toEqual([expect.stringContaining('Lost the Lease')])
})

test("a new leader's event handlers begin with the object as it is, however late its watch", async () => {
  const { join, create, edit, calls } = await replicas((on, id) =>
    on.event(WIDGETS, 'hear', ({ spec }) => void calls.push(`${id} ${spec.size}`)),
  )
  await create('w', { size: 1 })
  const [first, second] = [await join('a'), await join('b')]
  await expect.poll(() => second.proxy.count('watch')).toBe(1)
  second.proxy.stallOpen('watch')
  await edit('w', { size: 2 })
  await expect.poll(() => calls).toHaveLength(2)
  await first.operator.stop()
  await expect.poll(() => calls).toEqual(['a 1', 'a 2', 'b 2'])
})

test('a call from before a Lease was lost and regained still keeps that from being handed over', async () => {
  const gate = Promise.withResolvers()
  const { join, create, calls } = await replicas(
    (on, id) => on.create(WIDGETS, 'make', () => (calls.push(id), gate.promise)),
    { peering: BRIEF },
  )
  const first = await join('a')
  await create('w')
  await expect.poll(() => calls).toHaveLength(1)
  const cut = first.proxy.inject(isLeaseCall, { type: 'cut' })
  await first.holds(0)
  cut.remove()
  await first.holds(1)
  const second = await join('b', { peering: { priority: 1 } })
  await first.waitsFor('priority')
  await second.rounds(5)
  expect(second.shards()).toEqual([])
  gate.resolve()
  await second.holds(1)
})

test('a Lease of the same name that another program holds is honoured until it is released', async () => {
  const { join, leases, namespace } = await noting()
  const foreign = await leases.create({
    metadata: { name: NAME, namespace },
    spec: { holderIdentity: 'go', leaseDurationSeconds: 3600 },
  })
  const standby = await join('a')
  await standby.rounds(6)
  expect(standby.shards()).toEqual([])
  await leases.patch(foreign, { spec: { holderIdentity: '' } })
  await standby.holds(1)
})

test('without the right to Leases nothing is handled, and readiness names the grant; the documented one is enough', async () => {
  const { start, create, created, calls, logger, ...cluster } = await rig()
  const { kubeconfig, grant, user } = await testAccount(cluster)
  await grant(['get', 'list', 'watch', 'patch'])
  await create('w')
  const operator = await start((on) => on.create(WIDGETS, 'make', () => void calls.push('made')), {
    kubeconfig,
    standalone: false,
    peering: { retryPeriod: '200ms' },
  })
  expect([operator.health().problems, calls]).toEqual([
    [expect.stringContaining('get, list, create, patch and delete on leases')],
    [],
  ])
  const metadata = { name: 'leases', namespace: cluster.namespace }
  const rules = [
    { apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs: ['get', 'list', 'create', 'patch', 'delete'] },
  ]
  await cluster.admin.resource('roles').create({ metadata, rules })
  await cluster.admin
    .resource('rolebindings')
    .create({ metadata, roleRef: { kind: 'Role', name: 'leases' }, subjects: [{ kind: 'User', name: user }] })
  await created('w')
  await expect.poll(() => operator.health().ready).toBe(true)
  await operator.stop()
  expect(logger.at('warn')).toEqual([])
})

test('an operator with only indexes takes no Lease', async () => {
  const { join } = await replicas((_, __, operator) => operator.index(WIDGETS, 'all', ({ name }) => ({ [name]: 1 })))
  expect((await join('a')).proxy.count('write')).toBe(0)
})

describe('a replica of higher priority', () => {
  test('acts only once the running handler has ended and is stored, and hands back when it exits', async () => {
    const [calls, gate] = [[], Promise.withResolvers()]
    const { join, create, created } = await replicas((on, id) =>
      on.create(WIDGETS, 'make', async ({ name, signal }) => {
        calls.push(`${id} ${name}`)
        if (name === 'slow') await aborted(signal).then(() => gate.promise)
      }),
    )
    const deployed = await join('deployed')
    await create('slow')
    await expect.poll(() => calls).toHaveLength(1)
    const laptop = await join('laptop', { peering: { priority: 666 } })
    await deployed.waitsFor('priority')
    await create('meanwhile')
    await laptop.rounds()
    expect(calls).toHaveLength(1)
    gate.resolve()
    await created('meanwhile')
    await laptop.operator.stop()
    await create('later')
    await created('later')
    expect(calls).toEqual(['deployed slow', 'laptop meanwhile', 'deployed later'])
  })

  test('is replaced when it goes silent', async () => {
    const { join } = await noting()
    const [deployed, laptop] = [await join('a'), await join('b', { peering: { ...BRIEF, priority: 1 } })]
    await laptop.holds(1)
    laptop.proxy.inject(() => true, { type: 'cut' })
    await deployed.holds(1)
    expect(laptop.shards()).toEqual([])
  })

  test("finds the deployed operator's Leases in whatever namespace they are", async () => {
    const { join, addNamespace } = await noting({ peering: { name: uniqueName() } })
    const namespace = await addNamespace()
    const deployed = await join('a', { peering: { namespace } })
    const laptop = await join('b', { peering: { priority: 1 } })
    await laptop.holds(1)
    expect([laptop.operator.health().peering.namespace, deployed.shards()]).toEqual([namespace, []])
  })
})

describe('a freeze', () => {
  const order = (namespace, duration) => ({ name: NAME, namespace, duration, by: 'tester', timeout: 30_000 })

  test('stops every replica, new ones too, and what happened meanwhile is handled after the resume', async () => {
    const { join, admin, namespace, create, created, calls } = await noting({ shards: 2 })
    const both = [await join('a'), await join('b')]
    await Promise.all(both.map(({ holds }) => holds(1)))
    expect(await freeze(admin, order(namespace, 3_600_000))).toMatchObject({ busy: [] })
    expect(both.flatMap(({ shards }) => shards())).toEqual([])
    await create('w')
    const late = await join('c', { peering: { priority: 9 } })
    await late.waitsFor('freeze')
    await late.rounds()
    expect([calls, late.operator.health().ready]).toEqual([[], true])
    expect([await resume(admin, { name: NAME, namespace }), await resume(admin, { name: NAME, namespace })]).toEqual([
      true,
      false,
    ])
    await created('w')
  })

  test('ends by itself at the stated time', async () => {
    const { join, admin, namespace, lease } = await noting()
    const only = await join('a', { clock: { ...systemClock, now: () => Date.now() + 3_600_000 } })
    const { until } = await freeze(admin, order(namespace, 2000))
    await only.holds(1)
    expect(Date.now()).toBeGreaterThanOrEqual(until.getTime())
    await expect.poll(() => lease(`${NAME}-freeze`)).toBeUndefined()
  })

  test('names a replica whose call will not end', async () => {
    const gate = Promise.withResolvers()
    const { join, admin, namespace, create, calls } = await replicas((on) =>
      on.create(WIDGETS, 'make', () => (calls.push('begun'), gate.promise)),
    )
    const { operator } = await join('a')
    await create('w')
    await expect.poll(() => calls).toHaveLength(1)
    expect((await freeze(admin, { ...order(namespace, 60_000), timeout: 600 })).busy).toEqual([
      operator.health().peering.identity,
    ])
    gate.resolve()
  })
})
