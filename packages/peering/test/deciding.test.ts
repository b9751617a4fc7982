import { readFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { rebalance, standbyReasonIn } from '../src/assignment.ts'
import { assessPeers } from '../src/kopf-peers.ts'
import { readLease, shardNames, writeLease } from '../src/leases.ts'
import { mayOverlap } from '../src/locate.ts'
import { createObserver, isHeld } from '../src/observer.ts'
import { peeringSettingsOf } from '../src/settings.ts'
import { shardOf } from '../src/shards.ts'

const NAME = 'op.example.com'
const lease = (fields) => ({
  role: 'shard',
  version: '1',
  created: '1',
  duration: 15_000,
  unchangedFor: 0,
  priority: 0,
  shards: 1,
  ...fields,
})
const replica = (holder, fields) => lease({ role: 'replica', name: `replica-${holder}`, holder, ...fields })
const self = (identity, fields) => ({ identity, name: NAME, priority: 0, shards: 1, retryPeriod: 2000, ...fields })

test('the defaults are 15 s, 10 s and 2 s, and follow the lease', () => {
  expect(peeringSettingsOf(NAME)).toMatchObject({ leaseDuration: 15_000, renewDeadline: 10_000, retryPeriod: 2000 })
  expect(peeringSettingsOf(NAME, { leaseDuration: '1m' })).toMatchObject({ renewDeadline: 40_000, retryPeriod: 8000 })
})

describe('what releases that run side by side must agree on', () => {
  test('the shard of an object', () => {
    const objects = [{ namespace: 'shop', name: 'db' }, { namespace: 'shop', name: 'db-2' }, { name: 'acme' }]
    expect(objects.map((object) => [3, 16, 128].map((shards) => shardOf(object, shards)))).toEqual([
      [1, 14, 62],
      [2, 4, 20],
      [1, 12, 76],
    ])
  })

  test('the names and the form of the Leases', () => {
    expect([shardNames(NAME, 1), shardNames(NAME, 2)]).toEqual([
      [NAME],
      [`${NAME}-shard-0-of-2`, `${NAME}-shard-1-of-2`],
    ])
    const wire = writeLease(NAME, { name: 'a', role: 'replica' }, { priority: 5, shards: 2, scope: ['a', 'b-*'] }, {})
    expect(wire.metadata).toEqual({
      name: 'a',
      labels: { [`${NAME}/peering`]: 'replica' },
      annotations: { [`${NAME}/priority`]: '5', [`${NAME}/shards`]: '2', [`${NAME}/namespaces`]: 'a b-*' },
    })
    expect(readLease(NAME, wire)).toMatchObject({ role: 'replica', priority: 5, shards: 2, scope: ['a', 'b-*'] })
  })
})

test.each([2, 3, 8, 16])('names in a series spread evenly over %i shards', (shards) => {
  const counts = Array.from({ length: shards }, () => 0)
  for (let index = 0; index < 1000 * shards; index++)
    counts[shardOf({ namespace: 'a', name: `w-${index * 16}` }, shards)]++
  expect(Math.min(...counts)).toBeGreaterThan(880)
  expect(Math.max(...counts)).toBeLessThan(1120)
})

describe('a Lease expires by our own clock alone', () => {
  const held = lease({ name: NAME, holder: 'a', renewed: 0 })

  test('counted from the answer that first showed it, to the request that shows it unchanged', () => {
    const observe = createObserver()
    const heldAt = (leases, asked, answered) => isHeld(observe(leases, asked, answered)[0])
    expect([
      heldAt([held], 1e9, 1e9 + 5000),
      heldAt([held], 1e9 + 19_999, 1e9 + 30_000),
      heldAt([held], 1e9 + 20_000, 1e9 + 30_001),
    ]).toEqual([true, true, false])
    expect(heldAt([{ ...held, version: '2' }], 1e9 + 40_000, 1e9 + 40_000)).toBe(true)
  })

  test('and one that is deleted while held counts for its whole duration', () => {
    const observe = createObserver()
    observe([held], 0, 0)
    expect([14_000, 28_999, 29_000].map((time) => observe([], time, time).some(isHeld))).toEqual([true, true, false])
  })
})

describe('a replica stands by', () => {
  const typeOf = (view, own = self('me'), now = 0) => standbyReasonIn(view, now, own)?.type

  test('for a living replica of higher priority, and for no other', () => {
    const others = [{ priority: 1 }, { priority: 1, unchangedFor: 15_000 }, { priority: 0 }, { priority: -1 }]
    expect(others.map((fields) => typeOf([replica('other', fields)]))).toEqual([
      'priority',
      undefined,
      undefined,
      undefined,
    ])
  })

  test("until a freeze is over by the server's clock, whatever its priority", () => {
    const view = [lease({ role: 'freeze', holder: 'admin', renewed: 1000 })]
    expect([15_999, 16_000].map((now) => typeOf(view, self('me', { priority: 999 }), now))).toEqual([
      'freeze',
      undefined,
    ])
  })

  test('if the oldest replica has another count of shards', () => {
    const view = [replica('old', { shards: 2 }), replica('new', { shards: 3, created: '2' })]
    expect([typeOf(view, self('new', { shards: 3 })), typeOf(view, self('old', { shards: 2 }))]).toEqual([
      'layout',
      undefined,
    ])
  })
})

test('nothing is taken while a shard of another count is held', () => {
  const view = [lease({ name: `${NAME}-shard-0-of-2`, holder: 'old' })]
  expect(rebalance(view, self('me'), [], []).take).toEqual([])
  expect(rebalance([{ ...view[0], unchangedFor: 15_000 }], self('me'), [], []).take).toEqual([0])
})

test('from any start and in any order, the shards end up shared fairly, with none moved needlessly', async () => {
  const start = fc.record({
    replicas: fc.integer({ min: 1, max: 7 }),
    owners: fc.array(fc.option(fc.nat(6), { nil: undefined }), { minLength: 1, maxLength: 20 }),
    order: fc.array(fc.nat(6), { maxLength: 30 }),
  })
  await fc.assert(
    fc.property(start, ({ replicas, owners, order }) => {
      const shards = owners.length
      const ids = Array.from({ length: replicas }, (_, index) => `r${index}`)
      const holders = owners.map((owner) => ids[owner])
      const heldBy = (id) => holders.flatMap((holder, shard) => (holder === id ? shard : []))
      const surplus = ids.reduce((sum, id) => sum + Math.max(0, heldBy(id).length - Math.floor(shards / replicas)), 0)
      let moves = 0
      function turn(id) {
        const view = [
          ...ids.map((other) => replica(other, { shards })),
          ...shardNames(NAME, shards).map((name, shard) => lease({ name, holder: holders[shard] })),
        ]
        const { take, give } = rebalance(view, self(id, { shards }), heldBy(id), [])
        expect(take.map((shard) => holders[shard]).filter(Boolean)).toEqual([])
        for (const shard of heldBy(id).slice(0, give)) holders[shard] = undefined
        for (const shard of take) holders[shard] = id
        moves += give
        return give + take.length
      }
      for (const index of order) turn(ids[index % replicas])
      for (let round = 0; round < 3; round++) ids.forEach(turn)
      expect(ids.map(turn)).toEqual(ids.map(() => 0))
      const counts = ids.map((id) => heldBy(id).length)
      expect(holders).not.toContain(undefined)
      expect(Math.max(...counts) - Math.min(...counts)).toBeLessThanOrEqual(1)
      expect(moves).toBeLessThanOrEqual(surplus)
    }),
    { seed: 1, numRuns: 500 },
  )
})

test.each([
  [undefined, ['a'], true],
  [['a'], ['b'], false],
  [['a', 'b'], ['b'], true],
  [['team-*'], ['team-a'], true],
  [['team-*'], ['shop'], false],
  [['team-*'], ['t*'], true],
])('whether the namespaces %j and %j may overlap: %s', (left, right, overlaps) => {
  expect([mayOverlap(left, right), mayOverlap(right, left)]).toEqual([overlaps, overlaps])
})

describe('of a peering object that two Kopf 1.44.6 operators wrote', () => {
  const { status } = JSON.parse(readFileSync(new URL('kopf-peering.json', import.meta.url), 'utf8'))
  const now = Date.parse('2026-12-25T05:17:30Z')
  const options = { priority: 1000, wait: 15_000 }

  test('living peers are waited for, and dead ones are not', () => {
    expect([now, now + 60_000].map((time) => assessPeers(status, 'us', options, time).wait)).toEqual([15_000, 0])
  })

  test('a peer that outranks us is named', () => {
    expect(assessPeers(status, 'us', { ...options, priority: 50 }, now).higherPeer).toMatchObject({
      identity: 'widget-operator-0',
    })
  })

  test("our entry has the form of Kopf's, and a restart does not begin the wait again", () => {
    const { entry } = assessPeers(status, 'us', options, now)
    expect(entry).toMatchObject({ priority: 1000, lifetime: 60, lastseen: '2026-12-25T05:17:30.000000+00:00' })
    expect(assessPeers({ ...status, us: entry }, 'us', options, now + 11_000).wait).toBe(5000)
  })
})
