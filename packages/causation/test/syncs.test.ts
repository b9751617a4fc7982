import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { levelOutcome, nextAction, retryDelay } from '../src/index.ts'
import { playSyncs } from './sync-model.ts'
import { createWorld, idsOf, operator } from './world.ts'

const ending = fc.constantFrom('success', 'error', 'permanent', 'conflict')
const history = fc.record({
  hasSubresource: fc.boolean(),
  happenings: fc.array(
    fc.oneof(
      { weight: 10, arbitrary: fc.record({ type: fc.constant('sync'), endings: fc.array(ending, { maxLength: 8 }) }) },
      { weight: 2, arbitrary: fc.record({ type: fc.constant('edit'), size: fc.nat(2) }) },
      {
        weight: 10,
        arbitrary: fc.record({
          type: fc.constantFrom('invalidate', 'revert', 'revert', 'key', 'key', 'wait', 'crash', 'retry'),
        }),
      },
      { weight: 1, arbitrary: fc.constant({ type: 'delete' }) },
    ),
    { size: 'max', maxLength: 25 },
  ),
})

test('after every sync the conditions are current and true, and a cleanup that backs off holds up nothing else', async () => {
  const seen = new Set()
  const numRuns = Math.ceil(Number(process.env.KEELSON_HISTORIES ?? 2000) / 2)
  await fc.assert(
    fc.property(history, (played) => playSyncs(played, seen)),
    { seed: 8, numRuns },
  )
  expect(seen).toEqual(
    new Set(['Succeeded', 'Error', 'PermanentError', 'InvalidSpec', 'WaitingForConcurrencyKey', 'backing off']),
  )
})

const actionOf = (world, plan, round = {}) =>
  nextAction({ body: world.body, contextOf: () => ({}), ...world.extra }, plan, 'all-at-once', {
    called: new Set(),
    ...round,
  })

test('a resync that waits for its key leaves a current result alone', () => {
  const conditions = [{ type: 'Ready', status: 'True', reason: 'Succeeded' }]
  const options = { id: 'check', condition: 'Ready', concurrency: { key: 'k', limit: 1 } }
  const world = createWorld([['reconcile', options]], { status: { conditions } })
  const plan = world.next()
  const refused = actionOf(world, plan)
  expect(actionOf(world, plan, { refused })).toEqual({ type: 'wait', until: undefined, isInLine: true })
})

test.each([
  ['set-conditions', { conditions: [{ type: 'Ready', status: false }] }, 'conditionsSetAt'],
  ['prune', { prune: [{ id: 'old' }] }, 'prunedAt'],
])('%s is not repeated in a sync, unless an edit has arrived meanwhile', (type, due, member) => {
  const world = createWorld([])
  const plan = { ...world.next(), ...due }
  expect(actionOf(world, plan, { [member]: '1' }).type).toBe('done')
  world.next({ metadata: { resourceVersion: '2' } })
  expect(actionOf(world, plan, { [member]: '1' }).type).toBe(type)
})

test('nothing is called beside a call that has outlived its timeout', () => {
  const world = createWorld([['reconcile', { id: 'check' }]])
  world.extra = { stuck: world.handlers[0] }
  expect(actionOf(world, world.next())).toMatchObject({ type: 'wait', isInLine: false })
})

test('five write conflicts in a row are retried quickly and silently, and the sixth is a failure', () => {
  const world = createWorld([['reconcile', { id: 'check' }]])
  const outcomes = Array.from({ length: 6 }, () => {
    world.now += 1000
    const [task] = world.next().tasks
    const outcome = levelOutcome(task, { type: 'error', message: 'changed', isConflict: true })
    // An outcome is recorded again after each failed attempt to store it.
    world.finish(task, outcome)
    world.finish(task, outcome)
    return outcome.delay ?? outcome.type
  })
  expect(outcomes).toEqual([50, 100, 150, 200, 250, 'error'])
})

test('the backoff of a restarted cleanup ends when its object has gone, as nobody can edit it any more', () => {
  const world = createWorld([['delete', { id: 'drop', optional: true, backoff: '1h' }]])
  const deleting = { metadata: { deletionTimestamp: 'now' } }
  for (let restarts = 0; restarts < 4; restarts++)
    world.finish(world.next(deleting).tasks[0], { type: 'interrupted', isFruitlessRestart: true })
  expect(world.next(deleting)).toMatchObject({ tasks: [], requeueAt: 3_600_000 })
  world.extra = { isGone: true }
  expect(idsOf(world.next(deleting))).toEqual(['drop'])
})

test('a daemon does not start while an earlier call of it lingers', () => {
  const world = createWorld([['daemon', { id: 'poll' }]])
  expect(world.next().start).toHaveLength(1)
  world.extra = { lingering: world.handlers }
  expect(world.next().start).toEqual([])
})

test('an override with an unclear value is a standing problem', () => {
  const world = createWorld([['create', { id: 'make' }]])
  expect(world.next({ metadata: { annotations: { [`${operator}/paused`]: 'yes' } } }).problem).toContain(
    'has no effect',
  )
  expect(world.next().problem).toBeUndefined()
})

test("the runtime's own retries double up to a limit", () => {
  expect([1, 2, 3, 50].map((failures) => retryDelay('sync', failures, 0))).toEqual([200, 400, 800, 30_000])
})
