import { describe, expect, test } from 'vitest'
import {
  createPatch,
  findCondition,
  findUnkept,
  guardPatch,
  hasFinalizer,
  splitPatch,
  viewOf,
  withCondition,
  withFinalizer,
  withoutCondition,
  withoutFinalizer,
} from '../src/index.ts'

test('a view gives {} for missing stanzas and refuses edits at any depth', () => {
  const view = viewOf({ metadata: { name: 'a', uid: 'u' }, spec: { list: [{ n: 1 }] } })
  expect(view).toMatchObject({ name: 'a', uid: 'u', namespace: undefined })
  expect([view.status, view.labels, view.annotations]).toEqual([{}, {}, {}])
  expect(() => (view.spec.list[0].n = 2)).toThrow(TypeError)
  expect(() => (view.labels.a = 'b')).toThrow(TypeError)
})

describe('an accumulated patch', () => {
  test('applies its edits in order, so a removal followed by a merge clears the old members', () => {
    const patch = createPatch()
    patch.merge({ status: { hosts: null } })
    patch.merge({ status: { hosts: { b: 1 } } })
    patch.transform((body) => body.status.hosts.b++)
    expect(patch.resolve({ status: { hosts: { a: 1 } } })).toEqual({ status: { hosts: { a: null, b: 2 } } })
  })

  test('can be resolved again on a fresher body', () => {
    const patch = createPatch()
    patch.merge({ own: [1] })
    patch.transform((body) => body.own.push(...body.theirs))
    expect(patch.resolve({ theirs: [2] })).toEqual({ own: [1, 2] })
    expect(patch.resolve({ theirs: [3] })).toEqual({ own: [1, 3] })
  })

  test('resolves to nothing when the body already agrees', () => {
    const patch = createPatch()
    expect(patch.isEmpty).toBe(true)
    patch.merge({ status: { ready: true, absent: null } })
    expect(patch.isEmpty).toBe(false)
    expect(patch.resolve({ status: { ready: true } })).toEqual({})
  })

  test('takes the value at the time of the call', () => {
    const patch = createPatch()
    const status = { n: 1 }
    patch.merge({ status })
    status.n = 2
    expect(patch.resolve({})).toEqual({ status: { n: 1 } })
  })

  test('refuses a merge that is no object, and an asynchronous transform', () => {
    const patch = createPatch()
    expect(() => patch.merge(null)).toThrow('takes an object')
    patch.transform(() => Promise.reject(new Error('late')))
    expect(() => patch.resolve({})).toThrow('must be synchronous')
  })
})

test('status is split off only where the kind has the subresource', () => {
  const patch = { spec: { a: 1 }, status: null }
  const withStatus = { statusSubresource: true }
  expect(splitPatch(patch, withStatus)).toEqual({ object: { spec: { a: 1 } }, status: { status: null } })
  expect(splitPatch(patch, { statusSubresource: false })).toEqual({ object: patch, status: undefined })
  expect(splitPatch({ status: { a: 1 } }, withStatus).object).toBeUndefined()
})

test('a guard adds the version and keeps the rest of the metadata', () => {
  const guarded = guardPatch({ metadata: { labels: { a: 'b' } } }, { metadata: { resourceVersion: '7' } })
  expect(guarded).toEqual({ metadata: { labels: { a: 'b' }, resourceVersion: '7' } })
  expect(() => guardPatch({}, { metadata: {} })).toThrow('no metadata.resourceVersion')
})

test('what the server dropped, changed or did not remove is reported, but not what it added', () => {
  const sent = {
    metadata: { resourceVersion: '1' },
    spec: { kept: 1, pruned: 1, changed: 1, removed: null, stuck: null, zero: 0, ports: [{ port: 80, typo: 1 }] },
  }
  const stored = {
    metadata: { resourceVersion: '2' },
    spec: { kept: 1, changed: 2, stuck: 1, added: 1, ports: [{ port: 80, protocol: 'TCP' }] },
  }
  expect(findUnkept(sent, stored).map((path) => path.join('.'))).toEqual([
    'spec.pruned',
    'spec.changed',
    'spec.stuck',
    'spec.ports.0.typo',
  ])
})

test("finalizer edits are idempotent and keep others' finalizers", () => {
  expect(withFinalizer(undefined, 'ours')).toEqual(['ours'])
  expect(withFinalizer(Object.freeze(['ours', 'a']), 'ours')).toEqual(['ours', 'a'])
  expect(withoutFinalizer(['a', 'ours', 'b', 'ours'], 'ours')).toEqual(['a', 'b'])
  expect([hasFinalizer(['ours'], 'ours'), hasFinalizer(undefined, 'ours')]).toEqual([true, false])
})

describe('conditions', () => {
  const ready = { type: 'Ready', status: true, reason: 'Done' }
  const foreign = { type: 'Other', status: 'False' }
  const first = withCondition([foreign], ready, new Date(1500))

  test('the transition time moves only with the status', () => {
    const reworded = withCondition(first, { ...ready, message: 'new', observedGeneration: 2 }, new Date(9000))
    expect(findCondition(reworded, 'Ready')).toEqual({
      type: 'Ready',
      status: 'True',
      reason: 'Done',
      message: 'new',
      observedGeneration: 2,
      lastTransitionTime: '1970-01-01T00:00:01Z',
    })
    const flipped = withCondition(first, { ...ready, status: false }, new Date(9000))
    expect(flipped).toMatchObject([foreign, { status: 'False', lastTransitionTime: '1970-01-01T00:00:09Z' }])
    expect(withoutCondition(flipped, 'Ready')).toEqual([foreign])
  })

  test('a long message is cut between characters, and prose as a reason is refused', () => {
    const [condition] = withCondition([], { ...ready, message: '€'.repeat(20_000) }, new Date())
    expect(condition.message).toBe('€'.repeat(10_922))
    expect(() => withCondition([], { ...ready, reason: 'not ready' }, new Date())).toThrow('one CamelCase word')
  })
})
