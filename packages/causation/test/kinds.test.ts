import { freshState, isBehind } from '@keelson/progress'
import { ABSENT, PRESENT } from '@keelson/registry'
import { describe, expect, test } from 'vitest'
import { nextTask, recordStep, restore } from '../src/index.ts'
import { ERROR, FINALIZER, idsOf, operator, createWorld } from './world.ts'

const held = { finalizers: [FINALIZER] }
const deleting = { ...held, deletionTimestamp: 'now' }
const PERMANENT = { ...ERROR, type: 'permanent' }
const size = (id, options) => ({ id, field: 'spec.size', ...options })

describe('field handlers', () => {
  test('run for the first value and each later one, and need no state until there is one', () => {
    const world = createWorld([['field', size('f')]])
    expect(world.next().isHandled).toBe(false)
    expect(world.next({ spec: { size: 1 } }).tasks[0].reason).toBe('create')
    expect(world.settle()).toEqual([['f', undefined, 1]])
    expect(world.next({ spec: {} }).tasks[0].reason).toBe('update')
    expect(world.settle()).toEqual([['f', 1, undefined]])
  })

  test('do not wait for a failing creation', () => {
    const world = createWorld(
      [
        ['create', 'c'],
        ['field', size('f')],
      ],
      { spec: { size: 1 } },
    )
    world.finish(world.next().tasks[0], ERROR)
    expect(world.settle()).toEqual([['f', undefined, 1]])
  })

  test('get one call during deletion, before the cleanup, and cannot hold it up by failing', () => {
    const world = createWorld(
      [
        ['delete', 'd'],
        ['field', size('f')],
      ],
      { spec: { size: 1 } },
    )
    world.settle()
    const { tasks } = world.next({ spec: { size: 2 }, metadata: deleting })
    expect(tasks).toMatchObject([{ reason: 'delete', before: 1, after: 2 }, { handler: { id: 'd' } }])
    world.finish(tasks[0], ERROR)
    expect(world.settle({ metadata: deleting })).toEqual(['d'])
    expect(world.next({ metadata: deleting }).finalizer).toBe('remove')
  })
})

describe('resume handlers', () => {
  test('run once for each start, and not for an object that this start creates', () => {
    const world = createWorld([
      ['resume', 'r'],
      ['create', 'c'],
    ])
    world.restart()
    expect(world.settle()).toEqual(['c'])
    world.restart()
    const stored = world.state
    expect([world.settle(), world.settle({ spec: 2 }), world.state]).toEqual([['r'], [], stored])
  })

  test('follow a creation that an earlier start had begun', () => {
    const world = createWorld([
      ['resume', 'r'],
      ['create', 'a'],
      ['create', 'b'],
    ])
    world.finish(world.next().tasks[0])
    world.restart()
    expect(world.settle()).toEqual(['b', 'r'])
  })

  test('keep neither a failure nor a step from an earlier start', () => {
    const world = createWorld([['resume', 'r']])
    world.restart()
    const [first] = world.next().tasks
    world.state = recordStep(world, first, 'connect', 1)
    world.finish(first, PERMANENT)
    expect(world.next().tasks).toEqual([])
    world.restart()
    const [{ work, identify }] = world.next().tasks
    expect([work?.steps, identify().key === first.identify().key]).toEqual([undefined, false])
  })

  test('run for an object that is being deleted only if they ask to', () => {
    const world = createWorld([
      ['delete', 'd'],
      ['resume', 'plain'],
      ['resume', { id: 'r', deleted: true }],
    ])
    world.restart()
    expect(world.settle({ metadata: deleting })).toEqual(['r', 'd'])
  })
})

describe('filters on changes', () => {
  const sizes = [1, 2, 3, undefined, 2]
  test.each([
    [
      { to: 2 },
      [
        [1, 2],
        [undefined, 2],
      ],
    ],
    [{ from: 2 }, [[2, 3]]],
    [{ from: PRESENT, to: ABSENT }, [[3, undefined]]],
    [
      { value: 3 },
      [
        [2, 3],
        [3, undefined],
      ],
    ],
    [
      { to: (after, { before }) => after > before },
      [
        [1, 2],
        [2, 3],
      ],
    ],
    [
      { when: ({ before, after }) => after === before + 1 },
      [
        [1, 2],
        [2, 3],
      ],
    ],
  ])('%j skip the others, which still count as seen', (options, expected) => {
    const world = createWorld([['update', size('u', options)]])
    expect(sizes.flatMap((value) => world.settle({ spec: { size: value } })).map((call) => call.slice(1))).toEqual(
      expected,
    )
  })

  test("compare a Secret's old data with a value, and let a predicate that needs it pass", () => {
    const handlers = ['old', 'other', () => false].map((from, id) => [
      'update',
      { id: `h${id}`, field: 'data.key', from },
    ])
    const world = createWorld(handlers, { apiVersion: 'v1', kind: 'Secret', data: { key: 'old' } })
    world.next()
    expect(idsOf(world.next({ data: { key: 'new' } }))).toEqual(['h0', 'h2'])
  })
})

describe('filters on objects', () => {
  const labels = { app: 'web' }

  test('make the first match a creation, and a return an update from what was last seen', () => {
    const world = createWorld([
      ['create', { id: 'c', labels }],
      ['update', size('u', { labels })],
      ['delete', { id: 'd', labels }],
    ])
    const { state } = world
    expect(world.next({ spec: { size: 1 } })).toMatchObject({ isHandled: false, finalizer: 'keep', state })
    expect(world.settle({ metadata: { labels } })).toEqual(['c'])
    expect(world.settle({ spec: { size: 2 } })).toEqual([])
    expect(world.settle({ metadata: { labels } })).toEqual([['u', 1, 2]])
  })

  test('let a creation that they interrupted go on when the object matches again', () => {
    const world = createWorld([
      ['create', { id: 'c', labels }],
      ['update', size('u')],
    ])
    const [first] = world.next({ metadata: { labels } }).tasks
    world.state = recordStep(world, first, 'one', 1)
    expect(world.settle({ spec: { size: 1 } })).toEqual([['u', undefined, 1]])
    expect(world.next({ metadata: { labels } }).tasks).toMatchObject([
      { reason: 'create', work: { steps: { one: {} } } },
    ])
    expect([world.settle({ metadata: { labels } }), world.state.create]).toEqual([['c'], {}])
  })

  test.each([
    ['stops matching after it has begun', {}, { spec: { policy: { retain: true } } }],
    ['throws on a spec that does not parse', { specProblem: 'bad' }, { spec: {} }],
  ])('a delete handler whose filter %s is not called, and that is said', (_, extra, changes) => {
    const world = createWorld(
      [
        ['delete', { id: 'drop', when: ({ spec }) => !spec.policy.retain }],
        ['delete', 'other'],
      ],
      { spec: { policy: {} } },
    )
    world.finish(world.next({ metadata: deleting }).tasks[0], ERROR)
    world.extra = extra
    expect(world.settle({ ...changes, metadata: deleting })).toEqual(['other'])
    expect(world.next({ metadata: deleting })).toMatchObject({ finalizer: 'remove', cleanupSkipped: 'mismatch' })
  })

  test('release an object that stops matching, and say so', () => {
    const world = createWorld([['delete', { id: 'd', labels }]])
    expect(world.next({ metadata: { labels } }).finalizer).toBe('add')
    for (const metadata of [held, deleting])
      expect(world.next({ metadata })).toMatchObject({ finalizer: 'remove', cleanupSkipped: 'mismatch', tasks: [] })
  })

  test('keep it for a delete handler that asks to, but only if it has matched', () => {
    const world = createWorld([['delete', { id: 'd', labels, onMismatch: 'keep' }]])
    expect(world.next().finalizer).toBe('keep')
    world.next({ metadata: { labels } })
    world.restart()
    expect(world.next({ metadata: held }).finalizer).toBe('keep')
    expect(world.settle({ metadata: deleting })).toEqual(['d'])
  })
})

describe('deletion', () => {
  test("an optional handler adds no finalizer, and runs once under someone else's", () => {
    const world = createWorld([['delete', { id: 'd', optional: true }]])
    expect(world.next().finalizer).toBe('keep')
    expect(world.settle({ metadata: { deletionTimestamp: 'now', finalizers: ['x/y'] } })).toEqual(['d'])
  })

  test.each([
    [true, 'remove'],
    [false, 'keep'],
  ])('after a final failure with optional: %s, the finalizer: %s', (optional, action) => {
    const world = createWorld([['delete', { id: 'd', optional }]])
    world.finish(world.next({ metadata: deleting }).tasks[0], PERMANENT)
    expect(world.next({ metadata: deleting }).finalizer).toBe(action)
  })

  test('one id for create and delete is two records', () => {
    const world = createWorld([
      ['create', 'sync'],
      ['create', 'other'],
      ['delete', 'sync'],
    ])
    world.finish(world.next().tasks[0])
    expect(world.next({ metadata: deleting }).tasks).toMatchObject([{ reason: 'delete' }])
  })
})

describe('overrides', () => {
  const annotated = (name, value, rest) => ({ metadata: { ...rest, annotations: { [`${operator}/${name}`]: value } } })

  test('each new value of `retry` brings one attempt, with a new key and the finished steps', () => {
    const world = createWorld([['create', 'c']])
    const keys = []
    for (const value of ['1', '1', '2']) {
      const [task] = world.next(annotated('retry', value)).tasks
      if (!task) continue
      keys.push([task.identify().key, task.work?.steps])
      world.state = recordStep(world, task, 'one', 1)
      world.finish(task, PERMANENT)
    }
    expect(keys).toEqual([
      [expect.any(String), undefined],
      [expect.not.stringMatching(keys[0][0]), { one: { result: 1 } }],
    ])
  })

  test('`paused` holds back everything, deletion included, and loses no edit', () => {
    const world = createWorld(
      [
        ['update', size('u')],
        ['delete', 'd'],
        ['timer', 't'],
      ],
      { spec: { size: 1 } },
    )
    world.settle({ metadata: held })
    for (const rest of [held, deleting])
      expect(world.next({ spec: { size: 2 }, ...annotated('paused', 'true', rest) })).toMatchObject({
        tasks: [],
        finalizer: 'keep',
      })
    expect(world.settle(annotated('paused', 'false'))).toEqual([['u', 1, 2]])
  })

  test('`skip-cleanup` releases a deleted object, even one on which a filter throws, and no living one', () => {
    const world = createWorld([['delete', { id: 'd', when: ({ spec }) => spec.a.b }]], { spec: { a: { b: 1 } } })
    expect(world.next(annotated('skip-cleanup', 'true', held)).finalizer).toBe('keep')
    expect(world.next(annotated('skip-cleanup', 'yes', deleting)).finalizer).toBe('keep')
    expect(world.next({ spec: {}, ...annotated('skip-cleanup', 'true', deleting) })).toMatchObject({
      finalizer: 'remove',
      tasks: [],
    })
  })
})

test('a renamed handler goes on from its former record', () => {
  const world = createWorld([['update', size('old')]], { spec: { size: 1 } })
  world.next()
  world.restart([
    ['update', size('new', { formerly: ['older', 'old'] })],
    ['update', size('added')],
  ])
  expect(world.settle({ spec: { size: 2 } })).toEqual([['new', 1, 2]])
  expect(Object.keys(world.state.update)).toEqual(['new', 'added'])
})

test('an adopted backup still owes the update that it had not finished', () => {
  const world = createWorld(
    [
      ['create', 'c'],
      ['update', size('u')],
    ],
    { spec: { size: 1 } },
  )
  world.settle()
  world.finish(world.next({ spec: { size: 2 } }).tasks[0], PERMANENT)
  world.state = restore({ ...world, operator }, freshState(world.body), world.state, 'adopt')
  expect(world.settle()).toEqual([['u', 1, 2]])
})

test('losing the mark of an owed call counts as a rollback', () => {
  const world = createWorld([['update', size('u')]], { spec: { size: 1 } })
  const { state } = world.next()
  world.finish(world.next({ spec: { size: 2 } }).tasks[0], { type: 'requeue', delay: 1 })
  expect([isBehind(state, world.state), isBehind(world.state, state)]).toEqual([true, false])
})

test('a requeue is no failure, changes the state only once, and is cut short by an edit', () => {
  const world = createWorld([['create', { id: 'c', retries: 1 }]])
  const states = [1, 2].map((round) => {
    world.finish(world.next().tasks[0], { type: 'requeue', delay: 30 })
    expect(world.next()).toMatchObject({ tasks: [], requeueAt: round * 30 })
    if (round === 1) world.now = 30
    return world.state
  })
  expect(states[1]).toEqual(states[0])
  expect(idsOf(world.next({ spec: 1 }))).toEqual(['c'])
})

describe('lifecycles', () => {
  /** The calls of each turn, with `a` having failed once before. */
  function turnsUnder(lifecycle) {
    const world = createWorld([
      ['create', 'a'],
      ['create', 'b'],
      ['create', 'c'],
    ])
    world.finish(world.next().tasks[0], ERROR)
    world.now += 1000
    const [turns, called] = [[''], new Set()]
    for (let task; (task = nextTask(lifecycle, world.next(), { called, hasCalled: turns.at(-1) !== '' }));) {
      if (task === 'later') turns.push('')
      else {
        called.add(task.handler)
        turns.push(turns.pop() + task.handler.id)
        world.finish(task)
      }
    }
    return turns
  }

  test.each([
    ['all-at-once', ['abc']],
    ['one-by-one', ['a', 'b', 'c']],
    ['asap', ['b', 'c', 'a']],
    [(due) => due.at(-1), ['cba']],
    [(due) => due.find(({ retry }) => retry === 0), ['bc']],
  ])('%s orders the calls as %j', (lifecycle, expected) => expect(turnsUnder(lifecycle)).toEqual(expected))

  test('a function that returns something else is refused', () => {
    expect(() => turnsUnder((due) => due)).toThrow('must return one of the handlers')
  })
})

test('the end of a creation, but not a new error of it, retries a level-triggered handler that has failed', () => {
  const world = createWorld([
    ['create', { id: 'make', backoff: 10 }],
    ['status', { id: 'sum', backoff: '1h' }],
  ])
  world.finish(world.next().tasks[0], ERROR)
  const [level] = world.next().tasks
  expect(() => level.pending.shift()).toThrow(TypeError)
  world.finish(level, ERROR)
  world.now += 10
  world.finish(world.next().tasks[0], { ...ERROR, message: 'another' })
  expect(idsOf(world.next())).toEqual([])
  world.now += 10
  world.finish(world.next().tasks[0])
  expect(idsOf(world.next())).toEqual(['sum'])
})
