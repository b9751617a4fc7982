import { ok } from 'node:assert'
import { withProgress } from '@keelson/progress'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { approvalOf, isSettled, judgeWait, progressOf, recordStep, recordWait } from '../src/index.ts'
import { createWorld, idsOf, operator } from './world.ts'

const [MINUTE, HOUR] = [60_000, 3_600_000]
const NIGHT = { type: 'window', schedule: { cron: '0 2 * * *', timeZone: 'UTC' }, lasts: 2 * HOUR }
/** The handler that the simulation plays: each wait, and then the step of the same name. */
const SCRIPT = [
  ['soak', { type: 'sleep', duration: 10 * MINUTE }],
  ['go', { type: 'approval', timeout: 48 * HOUR }],
  ['night', NIGHT],
]

const happening = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({
      type: fc.constant('time'),
      by: fc.constantFrom(MINUTE, 20 * MINUTE, HOUR, 7 * HOUR, 20 * HOUR),
    }),
  },
  {
    weight: 4,
    arbitrary: fc.record({ type: fc.constantFrom('approve', 'approve', 'crash', 'fail', 'retry', 'pause', 'label') }),
  },
  { weight: 1, arbitrary: fc.record({ type: fc.constantFrom('edit', 'other') }) },
)

function play(happenings, seen) {
  const world = createWorld([['update', { id: 'upgrade', field: 'spec.version', backoff: '1h' }]], {
    spec: { version: 0 },
  })
  world.next()
  const [spec, annotations, labels] = [{ version: 1, other: 0 }, {}, {}]
  const plan = () =>
    world.next({ spec: { ...spec }, metadata: { annotations: { ...annotations }, labels: { ...labels } } })
  const workOf = () => world.state.update.upgrade.work
  const site = (id) => ({ body: world.body, operator, handler: world.handlers[0], id })
  /** What has happened to the present change, as a person would see it. */
  let change = {}
  let failsNext = false

  function call(task) {
    change.began ??= world.now
    for (const [id, request] of SCRIPT) {
      let wait = workOf()?.waits?.[id]
      if (!wait || !isSettled(wait, workOf().steps)) wait = judgeWait(site(id), request, wait, world.now)
      world.state = recordWait(world, task, id, wait)
      if (wait.timedOut) return (seen.add('timeout'), { type: 'permanent', message: 'Timed out.' })
      if (!wait.done) return { type: 'suspended', awaiting: [id] }
      if (workOf().steps?.[id]) continue
      ok(id !== 'soak' || world.now >= change.began + 10 * MINUTE, 'a sleep was cut short')
      ok(id !== 'go' || wait.admitted || change.approved === JSON.stringify(spec), 'this spec was not approved')
      ok(id !== 'night' || [2, 3].includes(new Date(world.now).getUTCHours()), 'the window is closed')
      world.state = recordWait(world, task, id, { ...wait, admitted: [id] })
      if (failsNext) return ((failsNext = false), { type: 'error', message: 'no' })
      world.state = recordStep(world, task, id, undefined)
      seen.add(id)
    }
    return { type: 'success' }
  }

  function sync() {
    for (let calls = 0, task; (task = plan().tasks[0]); calls++) {
      // A handler that is called again at once, and again, would be a busy loop.
      expect(calls).toBeLessThan(2)
      world.finish(task, call(task))
    }
    const { awaiting = [], waits } = workOf() ?? {}
    ok(
      !awaiting.includes('soak') || Date.parse(waits.soak.deadline) === change.began + 10 * MINUTE,
      'a deadline has moved',
    )
    // A wait with an end never rests without a time at which it is looked at again.
    ok(awaiting.length === 0 || plan().requeueAt > world.now, 'a wait would never end')
  }

  const ACTIONS = {
    time: ({ by }) => (world.now += by),
    crash: () => world.restart(),
    fail: () => (failsNext = true),
    retry: () => (annotations[`${operator}/retry`] = `${annotations[`${operator}/retry`]}!`),
    label: () => (labels.n = `${labels.n}!`),
    other: () => spec.other++,
    edit: () => (spec.version++, (change = {})),
    pause: () =>
      annotations[`${operator}/paused`]
        ? delete annotations[`${operator}/paused`]
        : (annotations[`${operator}/paused`] = 'true'),
    approve() {
      if (!workOf()?.awaiting?.includes('go')) return
      annotations[`${operator}/approve`] = approvalOf(site('go'), workOf().waits.go)
      change.approved = JSON.stringify(spec)
    },
  }
  for (const one of happenings) {
    ACTIONS[one.type](one)
    if (annotations[`${operator}/paused`]) plan()
    else sync()
  }
}

test('whatever happens meanwhile, no step begins before its sleep is over, without its approval or outside its window', async () => {
  const seen = new Set()
  const numRuns = Math.ceil(Number(process.env.KEELSON_HISTORIES ?? 2000) / 4)
  await fc.assert(
    fc.property(fc.array(happening, { size: 'max', maxLength: 60 }), (happenings) => play(happenings, seen)),
    { seed: 21, numRuns },
  )
  expect(seen).toEqual(new Set(['soak', 'go', 'night', 'timeout']))
})

test.each([
  [[], []],
  [['begin'], ['upgrade']],
])('after the steps %j and a stored wait, a revert calls %j', (steps, calls) => {
  const world = createWorld([['update', { id: 'upgrade', field: 'spec.version' }]], { spec: { version: 1 } })
  world.next()
  const [task] = world.next({ spec: { version: 2 } }).tasks
  for (const id of steps) world.state = recordStep(world, task, id, undefined)
  world.state = recordWait(world, task, 'go', { type: 'approval', since: new Date(0).toISOString() })
  world.finish(task, { type: 'suspended', awaiting: ['go'] })
  expect([idsOf(world.next()), idsOf(world.next({ spec: { version: 1 } }))]).toEqual([[], calls])
})

test('a stored state that names a wait which it lacks makes the handler due', () => {
  const world = createWorld([['create', 'make']])
  const [task] = world.next().tasks
  world.state = withProgress(world.state, 'create', 'make', { work: { ...task.identify(), awaiting: ['none'] } })
  expect([progressOf(world.state, task).work.awaiting, idsOf(world.next())]).toEqual([['none'], ['make']])
})
