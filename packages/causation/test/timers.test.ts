import { writeState } from '@keelson/progress'
import { expect, test } from 'vitest'
import { ERROR, FINALIZER, idsOf, createWorld, SUCCESS } from './world.ts'

/** The times at which a timer fires before `until`, if each call takes `takes`. `happenings` act at given times. */
function ticksOf(options, { takes = 0, until = 100, outcomeAt = () => SUCCESS, happenings = {} } = {}) {
  const world = createWorld([['timer', { id: 't', ...options }]])
  const ticks = []
  const times = Object.keys(happenings).map(Number)
  while (world.now < until) {
    if (times[0] <= world.now) happenings[times.shift()](world)
    const { tasks, requeueAt = Infinity } = world.next()
    if (tasks.length === 0) {
      world.now = Math.min(requeueAt, times[0] ?? Infinity)
      continue
    }
    ticks.push(world.now)
    world.now += takes
    world.finish(tasks[0], outcomeAt(ticks.at(-1)))
  }
  return ticks
}

const edit = (world) => world.next({ spec: world.now })
const restart = (world) => world.restart()

test.each([
  ['an interval counts from the end of a call', { interval: 30 }, { takes: 5 }, [0, 35, 70]],
  ['a sharp one keeps its grid', { interval: 30, sharp: true, initialDelay: 3 }, { takes: 5 }, [3, 33, 63, 93]],
  ['a sharp one skips the ticks that it missed', { interval: 20, sharp: true }, { takes: 25 }, [0, 40, 80]],
  ['with no interval, it fires once', { initialDelay: ({ name }) => name.length }, {}, [1]],
  ['an idle one fires once after each quiet', { idle: 20 }, { happenings: { 10: edit, 60: edit } }, [30, 80]],
  ['idle holds an interval back', { idle: 20, interval: 15 }, { happenings: { 40: edit } }, [20, 35, 60, 75, 90]],
  ['an edit does not fire it', { interval: 60 }, { happenings: { 10: edit } }, [0, 60]],
  ['a restart fires it', { interval: 60 }, { happenings: { 10: restart } }, [0, 10, 70]],
  ['a restart does not fire a durable one', { interval: 60, durable: true }, { happenings: { 10: restart } }, [0, 60]],
  [
    'nor put off its first call',
    { initialDelay: 50, durable: true },
    { happenings: { 40: restart, 70: restart } },
    [50],
  ],
  [
    'a retry takes the place of the interval',
    { interval: 50, backoff: 5 },
    { outcomeAt: (at) => (at < 10 ? ERROR : SUCCESS) },
    [0, 5, 10, 60],
  ],
  [
    'running out of attempts loses one tick',
    { interval: 50, backoff: 5, retries: 2 },
    { outcomeAt: () => ERROR },
    [0, 5, 55, 60],
  ],
  [
    'a permanent error stops it until an edit',
    { interval: 10 },
    { outcomeAt: () => ({ ...ERROR, type: 'permanent' }), happenings: { 20: restart, 45: edit } },
    [0, 45],
  ],
])('%s', (_, options, story, expected) => {
  expect(ticksOf(options, story)).toEqual(expected)
})

test('jitter delays each tick by a different amount within its bound', () => {
  const ticks = ticksOf({ interval: 1000, jitter: 100 }, { until: 30_000 })
  const delays = ticks.slice(1).map((at, index) => at - ticks[index] - 1000)
  expect(delays.filter((delay) => delay < 0 || delay > 100)).toEqual([])
  expect(new Set(delays).size).toBeGreaterThan(15)
})

test('a timer stores nothing but its failures, and holds the object only on request', () => {
  const world = createWorld([['timer', { id: 't', interval: 10, retries: 1 }]])
  expect(world.next().finalizer).toBe('keep')
  expect(world.finish(world.next().tasks[0], ERROR)).toMatchObject({ gaveUp: 'no' })
  world.now += 10
  world.finish(world.next().tasks[0])
  expect(writeState(world.state)).toBeUndefined()
  expect(createWorld([['timer', { id: 't', finalizer: true }]]).next().finalizer).toBe('add')
})

test('a timer waits for creation, and does not fire during deletion', () => {
  const world = createWorld([
    ['timer', { id: 't', interval: 1 }],
    ['create', 'c'],
    ['delete', 'd'],
  ])
  expect(world.settle()).toEqual(['c', 't'])
  world.now += 10
  expect(idsOf(world.next({ metadata: { deletionTimestamp: 'now', finalizers: [FINALIZER] } }))).toEqual(['d'])
})

test("a durable tick has the same key after a crash, and another than the next tick's", () => {
  const world = createWorld([['timer', { id: 't', interval: 10, durable: true }]])
  const lost = world.next().tasks[0]
  world.restart()
  const [repeated] = world.next().tasks
  world.finish(repeated)
  world.now += 10
  expect(repeated.identify().key).toBe(lost.identify().key)
  expect(world.next().tasks[0].identify().key).not.toBe(lost.identify().key)
})

test("a daemon's failures are forgotten once it has run for ten minutes", () => {
  const world = createWorld([['daemon', 'd']])
  world.finish(world.next().start[0], ERROR)
  world.now = world.next().requeueAt
  const [{ handler, work }] = world.next().start
  world.extra = { daemons: [{ handler, since: world.now }] }
  expect([work.attempts, world.next().requeueAt]).toEqual([1, world.now + 600_000])
  world.now += 600_000
  expect(writeState(world.next().state)).toBeUndefined()
})
