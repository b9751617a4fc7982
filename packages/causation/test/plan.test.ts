import { describe, expect, test } from 'vitest'
import { describeChange } from '../src/index.ts'
import { ERROR, idsOf, operator, createWorld, SUCCESS } from './world.ts'

describe('retries', () => {
  /** The waits between attempts, until the handler stops being retried. */
  function waitsFor(options, outcome, most = 11) {
    const world = createWorld([['create', { id: 'a', ...options }]])
    const waits = []
    while (waits.length < most) {
      world.finish(world.next().tasks[0], outcome)
      const { requeueAt, cause, tasks } = world.next()
      if (requeueAt === undefined) return [...waits, cause === 'none' ? 'done' : `${tasks.length} due`]
      waits.push((requeueAt - world.now) / 1000)
      world.now = requeueAt
    }
    return waits
  }

  test.each([
    ['double from 1 s to 5 min', {}, ERROR, [1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300]],
    [
      'keep an `initial` above the usual maximum',
      { retries: 3, backoff: { initial: '30m' } },
      ERROR,
      [1800, 1800, '0 due'],
    ],
    ['use the backoff for a delay of 0', { retries: 2 }, { ...ERROR, type: 'temporary', delay: 0 }, [1, '0 due']],
    ['end after `retries` attempts', { retries: 3, backoff: '7s' }, ERROR, [7, 7, '0 due']],
    ['end when none could start within `giveUpAfter`', { giveUpAfter: '10s' }, ERROR, [1, 2, 4, '0 due']],
    [
      'use the delay of a temporary error, in any mode',
      { errors: 'permanent', retries: 2 },
      { ...ERROR, type: 'temporary', delay: 9000 },
      [9, '0 due'],
    ],
    ['never follow a permanent error, in any mode', { errors: 'ignored' }, { ...ERROR, type: 'permanent' }, ['0 due']],
    ['never follow an error in permanent mode', { errors: 'permanent' }, ERROR, ['0 due']],
    ['are not needed for an ignored error', { errors: 'ignored' }, ERROR, ['done']],
  ])('%s', (_, options, outcome, expected) => {
    expect(waitsFor(options, outcome)).toEqual(expected)
  })
})

test('a waiting create handler holds back updates, but not its siblings', () => {
  const world = createWorld(
    [
      ['create', 'a'],
      ['create', 'b'],
      ['update', 'u'],
    ],
    { spec: 1 },
  )
  world.next()
  world.finish(world.next({ spec: 2 }).tasks[0], ERROR)
  expect(world.next()).toMatchObject({ cause: 'create', requeueAt: 1000, tasks: [{ handler: { id: 'b' } }] })
})

test('a creation that was refused for good starts over on an edit, with new keys and no update after it', () => {
  const world = createWorld(
    [
      ['create', 'a'],
      ['update', 'u'],
    ],
    { spec: 'refused' },
  )
  const [first] = world.next().tasks
  world.finish(first, { ...ERROR, type: 'permanent' })
  const [second] = world.next({ spec: 'mended' }).tasks
  expect(second.identify().key).not.toBe(first.identify().key)
  world.finish(second, SUCCESS)
  expect(world.next().cause).toBe('none')
})

test('an update that timed out is called again on a revert', () => {
  const world = createWorld([['update', { id: 'u', field: 'spec' }]], { spec: 1 })
  world.next()
  world.finish(world.next({ spec: 2 }).tasks[0], { ...ERROR, type: 'timeout' })
  expect(world.next({ spec: 1 }).tasks).toMatchObject([{ before: 1, after: 1 }])
})

test('each change has its own key, even to a value that came before', () => {
  const world = createWorld([['update', 'u']], { spec: 1 })
  world.next()
  const lost = world.next({ spec: 9 }).tasks[0].identify().key
  const keys = [2, 1, 2].map((spec) => {
    const [task] = world.next({ spec }).tasks
    world.finish(task, SUCCESS)
    return task.identify().key
  })
  expect(new Set([lost, ...keys]).size).toBe(4)
})

test.each([
  ['a label', { metadata: { labels: { a: 'b' } } }, ['all', 'metadata']],
  ['any top-level member', { data: { a: 'b' } }, ['all']],
  ['status', { status: { phase: 'up' } }, ['phase', 'status']],
  ["someone else's finalizer", { metadata: { finalizers: ['x/y'] } }, ['metadata']],
  [
    'our own bookkeeping',
    {
      metadata: {
        generation: 2,
        resourceVersion: '2',
        annotations: { [`${operator}/keelson-state.1`]: '' },
        finalizers: [`${operator}/finalizer`],
      },
    },
    [],
  ],
  ['state kept in the status', { status: { keelson: { other: '{}' }, kopf: { progress: {} } } }, []],
  ...[
    { 'kopf.zalando.org/anything': 'x', 'sub.kopf.zalando.org/a': 'x' },
    {
      'k.example.com/kopf-managed': 'yes',
      'k.example.com/fn': '{"retries":0}',
      'k.example.com/own-key': '{"spec":1}\n',
    },
    { 'kopf.example.com/last-handled-configuration': '{}', 'kopf.example.com/fn': '{"started":"x","retries":0}' },
    { 'other.example.com/kopf-managed': 'keelson', 'other.example.com/keelson-state.1a': '{}' },
  ].map((annotations) => [Object.keys(annotations)[0], { metadata: { annotations } }, []]),
  [
    "a user's annotation under an operator's prefix",
    { metadata: { annotations: { [`${operator}/kopf-managed`]: 'yes', [`${operator}/tier`]: 'a' } } },
    ['all', 'metadata'],
  ],
  ['a new API version', { apiVersion: 'example.com/v2', spec: { renamed: 1 } }, []],
])('a change to %s calls only the handlers that watch it', (_, changes, ids) => {
  const world = createWorld([
    ['update', 'all'],
    ['update', { id: 'phase', field: 'status.phase' }],
    ['update', { id: 'status', field: 'status' }],
    ['update', { id: 'metadata', field: 'metadata' }],
  ])
  world.next()
  expect(idsOf(world.next(changes))).toEqual(ids)
})

test('an object that is being deleted without our finalizer is left alone', () => {
  const world = createWorld([
    ['create', 'a'],
    ['delete', 'd'],
  ])
  const { state } = world
  expect(world.next({ metadata: { deletionTimestamp: 'now' } })).toMatchObject({
    isHandled: false,
    cause: 'none',
    state,
    finalizer: 'keep',
    tasks: [],
  })
})

test("of a Secret's old data, what has not changed can be read, and the rest throws", () => {
  const world = createWorld([['update', 'u']], {
    apiVersion: 'v1',
    kind: 'Secret',
    data: { same: 'a', changed: 'b', removed: 'c' },
  })
  world.next()
  const { before, diff } = describeChange({}, world.next({ data: { same: 'a', changed: 'x', added: 'y' } }).tasks[0])
  expect(diff.map(({ op, path, after }) => [op, path[1], after])).toEqual([
    ['change', 'changed', 'x'],
    ['remove', 'removed', undefined],
    ['add', 'added', 'y'],
  ])
  expect(before.data.same).toBe('a')
  for (const readOld of [() => before.data.changed, () => diff[0].before])
    expect(readOld).toThrow('data.changed was not kept')
})
