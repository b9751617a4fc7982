import { nextRunOf } from '@keelson/registry'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createWorld, handlersOf, idsOf, operator } from './world.ts'

const HOUR = 3_600_000
const at = Date.parse

/** Lets the timer run whenever it is due, and lists the next few times. */
function runsOf(world, count) {
  return Array.from({ length: count }, () => {
    world.now = world.next().requeueAt
    expect(world.settle()).toHaveLength(1)
    return new Date(world.now).toISOString()
  })
}

function startedAt(time, options, content) {
  const world = createWorld([['timer', { id: 'backup', ...options }]], content)
  world.now = at(time)
  world.restart()
  return world
}

test.each([
  ['skipped', '2026-03-28T00:00:00Z', ['2026-03-28T01:30', '2026-03-29T01:00', '2026-03-30T00:30']],
  ['repeated', '2026-10-24T00:00:00Z', ['2026-10-24T00:30', '2026-10-25T00:30', '2026-10-26T01:30']],
])('a daily run in an hour that daylight saving time has %s happens once on that day', (_, start, runs) => {
  const world = startedAt(start, { cron: '30 2 * * *', timeZone: 'Europe/Paris' })
  expect(runsOf(world, 3)).toEqual(runs.map((run) => `${run}:00.000Z`))
})

test('around a change of the clocks, the next run is in the future, and no day is left out or has two', async () => {
  const changes = [
    ['Europe/Paris', '2026-10-25T01:00Z'],
    ['Europe/Paris', '2026-03-29T01:00Z'],
    ['America/New_York', '2026-11-01T06:00Z'],
    ['Australia/Lord_Howe', '2026-04-04T15:00Z'],
    ['America/Santiago', '2026-09-06T04:00Z'],
  ]
  const cases = fc.record({
    change: fc.constantFrom(...changes),
    hour: fc.nat(3),
    minute: fc.constantFrom(0, 15, 45),
    offset: fc.integer({ min: -120, max: 120 }),
  })
  await fc.assert(
    fc.property(cases, ({ change: [timeZone, time], hour, minute, offset }) => {
      const schedule = { cron: `${minute} ${hour} * * *`, timeZone }
      const from = at(time) + offset * 60_000
      const first = nextRunOf(schedule, from)
      expect(first).toBeGreaterThan(from)
      expect(first - from).toBeLessThanOrEqual(25 * HOUR)
      expect(Math.abs(nextRunOf(schedule, first) - first - 24 * HOUR)).toBeLessThanOrEqual(HOUR)
    }),
    { seed: 21, numRuns: 300 },
  )
})

test.each([
  ['run-once', ['backup']],
  ['skip', []],
])(
  "a cron timer does not fire at the start, and with missed: '%s' makes up for three missed runs with %j",
  (missed, calls) => {
    const world = startedAt('2026-01-01T00:10:00Z', { cron: '@hourly', missed })
    expect(world.settle()).toEqual([])
    world.restart()
    expect(runsOf(world, 1)).toEqual(['2026-01-01T01:00:00.000Z'])
    world.now = at('2026-01-01T04:30:00Z')
    world.restart()
    expect([world.settle(), world.state.timer.backup.next]).toEqual([calls, '2026-01-01T05:00:00.000Z'])
  },
)

test.each([
  ['run-once', ['backup']],
  ['skip', []],
])("with missed: '%s', the times that pass during a long run are made up for with %j", (missed, calls) => {
  const world = startedAt('2026-01-01T00:10:00Z', { cron: '@hourly', missed })
  world.now = world.next().requeueAt
  const [task] = world.next().tasks
  world.now += 2.5 * HOUR
  world.finish(task, { type: 'success' })
  expect([world.settle(), world.state.timer.backup.next]).toEqual([calls, '2026-01-01T04:00:00.000Z'])
})

test('a new schedule counts from when it is seen, and no schedule turns the timer off', () => {
  const world = startedAt(
    '2026-01-01T00:10:00Z',
    { cron: ({ spec }) => spec.schedule },
    { spec: { schedule: '0 23 * * *' } },
  )
  world.next()
  world.now += 5 * HOUR
  expect(world.settle({ spec: { schedule: '0 1 * * *' } })).toEqual([])
  expect(world.next().requeueAt).toBe(at('2026-01-02T01:00:00Z'))
  expect(world.next({ spec: {} })).toMatchObject({ tasks: [], requeueAt: undefined, problem: undefined })
})

test('an interval may come from the object', () => {
  const world = startedAt('2026-01-01T00:00:00Z', { interval: ({ spec }) => spec.every }, { spec: { every: '1h' } })
  expect([world.settle(), world.next().requeueAt - world.now]).toEqual([['backup'], HOUR])
  expect(world.next({ spec: { every: '2h' } }).requeueAt - world.now).toBe(2 * HOUR)
})

test.each([
  [{ cron: '61 * * * *' }, 'is not a cron expression'],
  [{ cron: '2030-01-01T00:00:00' }, 'is not a cron expression'],
  [{ cron: '0 0 31 2 *' }, 'never comes'],
  [{ cron: '@daily', timeZone: 'Paris' }, 'is not a time zone'],
])('%j stops only its own timer, or is refused at once if it is fixed', (spec, message) => {
  const timer = { id: 'backup', cron: (object) => object.spec.cron, timeZone: (object) => object.spec.timeZone }
  const plan = createWorld(
    [
      ['timer', timer],
      ['reconcile', 'check'],
    ],
    { spec },
  ).next()
  expect([idsOf(plan), plan.problem]).toEqual([['check'], expect.stringContaining(message)])
  expect(() => handlersOf([['timer', { id: 'backup', ...spec }]])).toThrow(message)
})

test.each([{ cron: '@daily' }, { interval: '1h' }])(
  'each new trigger runs a timer with %j once, also across a restart',
  (options) => {
    const world = startedAt('2026-01-01T00:10:00Z', options)
    const asking = (value) => ({ metadata: { annotations: { [`${operator}/trigger`]: value } } })
    world.settle()
    expect(world.next(asking('backup=1')).tasks[0].triggeredBy()).toEqual([{ type: 'trigger' }])
    world.restart()
    expect([
      world.settle(asking('backup=1')),
      world.settle(asking('backup=1')),
      world.settle(asking('backup=2')),
    ]).toEqual([['backup'], [], ['backup']])
    expect(world.next(asking('bakup')).problem).toContain("names 'bakup', which is no timer. The timers are: backup.")
  },
)

test('a permanent error costs a cron timer one run, which a retry makes up for', () => {
  const world = startedAt('2026-01-01T00:10:00Z', { cron: '@hourly' })
  world.now = world.next().requeueAt
  world.finish(world.next().tasks[0], { type: 'permanent', message: 'no' })
  expect([world.next().requeueAt, world.state.timer.backup.gaveUp]).toEqual([at('2026-01-01T02:00:00Z'), 'no'])
  expect(world.settle({ metadata: { annotations: { [`${operator}/retry`]: 'now' } } })).toEqual(['backup'])
})
