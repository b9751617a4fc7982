import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { chooseNamespaces } from '../src/namespaces.ts'
import { createStore } from '../src/store.ts'

const KEY = '/a'
const at = (version, uid = 'u1', more = {}) => ({
  metadata: { name: 'a', uid, resourceVersion: String(version), ...more },
})

function listed(version, ...objects) {
  const changes = []
  const store = createStore((before, after) => changes.push([before, after]))
  const relist = (listVersion, events, meanwhile = () => {}) => {
    store.beginListing()
    meanwhile()
    for (const event of events) store.applyEvent(event)
    store.endListing(String(listVersion))
  }
  relist(
    version,
    objects.map((object) => ({ type: 'ADDED', object })),
  )
  return { store, changes, relist, version: () => store.get(KEY)?.metadata.resourceVersion }
}

test('versions are ordered as numbers of any length, and an echo is no change', () => {
  const { store, changes, version } = listed(8, at(8))
  store.applyWrite(at('100000000000000000001'), true)
  for (const late of [9, '100000000000000000000', '100000000000000000001'])
    store.applyEvent({ type: 'MODIFIED', object: at(late) })
  expect([version(), changes.length]).toEqual(['100000000000000000001', 2])
})

test('an object that left a selector before our last write is hidden, until it comes back at least that fresh', () => {
  const { store, version } = listed(1, at(1))
  store.applyWrite(at(4), false)
  store.applyEvent({ type: 'DELETED', object: at(2) })
  store.applyEvent({ type: 'ADDED', object: at(3) })
  expect(version()).toBeUndefined()
  store.applyEvent({ type: 'MODIFIED', object: at(4) })
  expect(version()).toBe('4')
})

test('a write outlives a listing that began before it, but not one that began after, even with lower versions', () => {
  const { store, relist, version } = listed(10, at(10))
  relist(11, [{ type: 'MODIFIED', object: at(11) }], () => store.applyWrite(at(12), true))
  expect(version()).toBe('12')
  relist(5, [{ type: 'MODIFIED', object: at(4) }])
  expect(version()).toBe('4')
})

test('with versions that have no order, the next event ends the wait for an echo', () => {
  const { store, version } = listed('x', at('x'))
  store.applyWrite(at('y'), true)
  expect(version()).toBe('y')
  store.applyEvent({ type: 'MODIFIED', object: at('z') })
  expect(version()).toBe('z')
})

test('however replies and events interleave, the store never goes back in time, and ends at the truth', async () => {
  const action = fc.constantFrom('ours', 'theirs', 'our delete', 'their delete', 'event', 'event', 'reply', 'reply')
  const property = fc.property(fc.array(action, { size: 'medium' }), (actions) => {
    const { store, changes } = listed(1)
    const [events, replies] = [[], []]
    let [revision, lives, live, floor] = [1, 0, undefined, 0]
    const deliver = (queue) => {
      const next = queue.shift()
      if (!next) return
      next.apply()
      floor = Math.max(floor, next.revision)
      expect(Number(store.get(KEY)?.metadata.resourceVersion ?? Infinity)).toBeGreaterThanOrEqual(
        next.isGone ? 0 : floor,
      )
      expect(store.get(KEY)?.metadata.uid ?? 'absent').not.toBe(next.uid)
    }
    for (const name of actions) {
      if (name === 'event' || name === 'reply') {
        deliver(name === 'event' ? events : replies)
        continue
      }
      const isGone = name.endsWith('delete')
      if (isGone && !live) continue
      const object = at(++revision, live?.metadata.uid ?? `u${++lives}`)
      const { uid } = object.metadata
      const type = isGone ? 'DELETED' : live ? 'MODIFIED' : 'ADDED'
      live = isGone ? undefined : object
      events.push({ revision, apply: () => store.applyEvent({ type, object: structuredClone(object) }) })
      if (name === 'ours') replies.push({ revision, apply: () => store.applyWrite(object, true) })
      if (name === 'our delete') replies.push({ revision: 0, isGone, uid, apply: () => store.applyGone(KEY, uid) })
    }
    while (events.length + replies.length > 0) deliver(events.length > 0 ? events : replies)
    expect(store.values()).toEqual(live ? [live] : [])
    // What subscribers were told is one unbroken chain.
    expect(changes.map(([before]) => before)).toEqual([undefined, ...changes.map(([, after]) => after)].slice(0, -1))
  })
  await fc.assert(property, { seed: 5, numRuns: 3000 })
})

test.each([
  ['app-*,!*-pr-*,*-pr-1', ['app-live', 'app-pr-1']],
  ['!app-*', ['other-pr-1', 'a1']],
  ['a?', ['a1']],
  ['[!a]*', ['other-pr-1']],
  [/app-pr-\d|a/, ['app-pr-1', 'app-pr-2']],
])('the pattern %s chooses %j', (pattern, chosen) => {
  expect(['app-live', 'app-pr-1', 'app-pr-2', 'other-pr-1', 'a1'].filter(chooseNamespaces([pattern]).matches)).toEqual(
    chosen,
  )
})
