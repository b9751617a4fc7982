// The classes that own the runner's mutable state, each on its own.

import { freshVolatile, plan } from '@keelson/causation'
import { applyMergePatch, createPatch } from '@keelson/patch'
import { freshState, writeState } from '@keelson/progress'
import { manualClock, recordingLogger } from 'test-support'
import { describe, expect, test } from 'vitest'
import { createTerms } from '../src/controller/terms.ts'
import { StagedStop } from '../src/handlers/daemon/staged-stop.ts'
import { LoopGuard } from '../src/handlers/event/loop-guard.ts'
import { ObjectEvents } from '../src/handlers/event/object-events.ts'
import { Checkpoint, NO_WRITES } from '../src/invoke/checkpoint.ts'
import { CallTracker } from '../src/model/call-tracker.ts'
import { ChildTracker } from '../src/model/child-tracker.ts'
import { createIndexStore } from '../src/model/index-store.ts'
import { Memos } from '../src/model/memos.ts'
import { PatchDelivery } from '../src/model/pending-result.ts'
import { ProblemLog } from '../src/model/problem-log.ts'
import { RunningDaemons } from '../src/model/running-daemons.ts'
import { StateStore } from '../src/model/state-store.ts'
import { Tombstones } from '../src/model/tombstones.ts'
import { retry } from '../src/write/retry.ts'
import { NAME, stubbed } from './seams.ts'

const KIND = 'example.com/v1/widgets'
const SUCCESS = { type: 'success' }

describe('TrackedObject', () => {
  test.each([
    ['a new body', (stub) => stub.edit({ spec: { size: 1 } })],
    ['markDirty', ({ object }) => object.markDirty()],
    ['a tombstone', ({ object, body }) => object.tombstones.add(body, object.instance)],
  ])('is settled until %s', (_, disturb) => {
    const stub = stubbed()
    const { object, context } = stub
    object.beginSync(context)
    object.settleOn(stub.body)
    expect(object.beginSync(context)).toBeUndefined()
    disturb(stub)
    expect(object.beginSync(context)).toBe(object.instance)
  })

  test('a successor with the same name inherits nothing', () => {
    const { object, context, edit } = stubbed()
    const first = object.beginSync(context)
    first.memo.server = 'old'
    object.suspendRound(new Set(['handler']))
    edit({ metadata: { uid: 'next' } })
    expect([object.beginSync(context).memo, object.resumeRound()]).toEqual([{}, undefined])
  })

  test('an object that has gone is remembered only while its call is still running', () => {
    const { object, context } = stubbed()
    const end = object.beginSync(context).calls.begin({})
    object.noteGone()
    expect(object.isBusy).toBe(true)
    end()
    object.noteGone()
    expect([object.isBusy, object.instance]).toEqual([false, undefined])
  })
})

describe('StateStore', () => {
  const { kind, body, context } = stubbed()
  const stored = (text) => applyMergePatch(body, kind.storage.patchFor(text, body))
  const created = { ...freshState(body), created: true }
  const newStore = () => new StateStore(freshVolatile('run', 0, false))

  test('returns the state that it knows when another writer has removed it', () => {
    const store = newStore()
    expect(store.load(context, kind, stored(writeState(created))).wasRolledBack).toBeUndefined()
    expect(store.load(context, kind, body)).toMatchObject({ state: { created: true }, wasRolledBack: true })
  })

  test('refuses a damaged state, unless the object is being deleted', () => {
    const damaged = stored('{')
    expect(newStore().load(context, kind, damaged).message).toContain('Restore it')
    const deleting = applyMergePatch(damaged, { metadata: { deletionTimestamp: 'now' } })
    expect(newStore().load(context, kind, deleting)).toMatchObject({ state: freshState(deleting) })
  })

  test('keeps a state that could not be stored, for as long as the text is the same', () => {
    const store = newStore()
    const text = writeState(created)
    const newer = { ...created, invalid: 'only in memory' }
    store.remember(text, newer)
    store.confirm(text)
    expect(store.load(context, kind, stored(text)).state).toBe(newer)
  })
})

describe('CallTracker', () => {
  test('a daemon that ends during a write is kept for the next write', () => {
    const calls = new CallTracker()
    calls.hold({ handler: { traits: {} }, outcome: SUCCESS })
    calls.holdDaemon('early')
    const written = calls.unstored
    calls.holdDaemon('late')
    calls.markStored(written)
    expect([calls.pending, calls.unstored]).toEqual([undefined, ['late']])
  })

  test.each([
    ['error', true],
    ['interrupted', false],
  ])('a cleanup that ends with %s counts as called: %s', (type, expected) => {
    const [calls, handler] = [new CallTracker(), { id: 'drop', traits: { isCleanup: true } }]
    calls.hold({ handler, outcome: { type } })
    expect(calls.hasCleanedUp(handler)).toBe(expected)
  })
})

describe('PatchDelivery', () => {
  test('a write whose reply was lost counts as delivered only once the body shows it', () => {
    const delivery = new PatchDelivery({}, createPatch())
    delivery.noteDoubt('status', { status: { count: 1 } }, { status: { count: 2 } })
    delivery.resolveDoubt({ status: { count: 1 } })
    expect(delivery.isDelivered('status')).toBe(false)
    delivery.resolveDoubt({ status: { count: 2, theirs: true } })
    expect([delivery.isDelivered('status'), delivery.writes[0].after]).toEqual([true, { status: { count: 2 } }])
  })

  test.each([
    [SUCCESS, 'refused'],
    [{ type: 'permanent', message: 'its own' }, 'its own'],
  ])('a refused patch after %j leaves the error %j', (outcome, message) => {
    const delivery = new PatchDelivery({}, createPatch(), { outcome, writes: [] })
    delivery.reject('refused')
    expect([delivery.outcome.message, delivery.patch]).toEqual([message, undefined])
  })
})

describe('Checkpoint', () => {
  function open(writer) {
    const { kind, body } = stubbed((on) => on.create(KIND, 'make', () => {}))
    const known = { state: freshState(body), volatile: freshVolatile('run', 0, false) }
    const planned = plan({ ...known, body, operator: NAME, handlers: kind.handlers, now: 0, contextOf: () => ({}) })
    return new Checkpoint(planned.tasks[0], planned, { ...NO_WRITES, ...writer })
  }

  test.each([
    ['success', true],
    ['error', true],
    ['timeout', false],
    ['interrupted', false],
  ])('after %s, the unwritten patch is kept: %s', async (type, isKept) => {
    const checkpoint = open()
    checkpoint.patch.merge({ status: { made: true } })
    expect((await checkpoint.close({ type }, recordingLogger())) !== undefined).toBe(isKept)
  })

  test('a patch that would end a cleanup waits for its success', async () => {
    const written = []
    const checkpoint = open({ wouldEndCleanup: async () => true, writePatch: async (patch) => written.push(patch) })
    checkpoint.patch.merge({ spec: { wipe: false } })
    await checkpoint.flushPatch()
    expect(written).toEqual([])
    expect((await checkpoint.close(SUCCESS)).resolve({})).toEqual({ spec: { wipe: false } })
  })

  test('the finalizer is asked for with the first child that has no owner reference', async () => {
    const actions = []
    const checkpoint = open({ writeState: async (_what, _state, finalizer) => actions.push(finalizer) })
    for (const unowned of [undefined, true]) await checkpoint.storeInventory({ kinds: [], unowned })
    expect(actions).toEqual(['keep', 'add'])
  })
})

test('ChildTracker collects only the changes of the handler that is applying', () => {
  const children = new ChildTracker()
  const stop = children.collect('applying')
  expect([children.offer('applying', 'one'), children.offer('other', 'two')]).toEqual([true, false])
  expect([stop(), children.offer('applying', 'three')]).toEqual([['one'], false])
})

test('ProblemLog repeats a problem only after a sync has gone well without it', () => {
  const problems = new ProblemLog()
  problems.record('down')
  problems.syncEnded('failed')
  problems.clear()
  expect(problems.record('down')).toBe(false)
  problems.syncEnded('succeeded')
  problems.clear()
  expect(problems.record('down')).toBe(true)
})

test.each([
  ['same', false, { running: 1, lingering: 0 }],
  ['same', true, { running: 0, lingering: 1 }],
  ['predecessor', false, { running: 0, lingering: 1 }],
  ['predecessor', true, { running: 0, lingering: 0 }],
])('RunningDaemons count a daemon of the %s object, abandoned: %s, as %j', (uid, isAbandoned, expected) => {
  const daemons = new RunningDaemons()
  daemons.add({ uid, isAbandoned, handler: 'poll' })
  expect({ running: daemons.runningFor('same').length, lingering: daemons.lingeringFor('same').length }).toEqual(
    expected,
  )
})

test('StagedStop asks, then aborts, then abandons', async () => {
  const [clock, stages] = [manualClock(), []]
  const actions = { abort: () => stages.push('abort'), abandon: () => stages.push('abandon') }
  const stop = new StagedStop(clock, { abortAfter: 100, abandonAfter: 1000 }, actions)
  stop.ask('paused')
  stop.ask('deleted')
  expect([stop.stopping.reason.reason, stages]).toEqual(['paused', []])
  await clock.advance(100)
  stop.force('handover')
  expect([stages, stop.isAbandoned]).toEqual([['abort'], false])
  await clock.advance(1000)
  expect([stages, stop.isAbandoned]).toEqual([['abort', 'abandon'], true])
})

test('Tombstones stay in order, each with its own answer', () => {
  const tombstones = new Tombstones()
  tombstones.add({}, { uid: 'first' })
  tombstones.add({}, { uid: 'second' })(true)
  expect(tombstones.all.map(({ wasDeleted }) => wasDeleted)).toEqual([undefined, true])
  tombstones.removeOldest()
  expect([tombstones.find('first'), tombstones.find('second').wasDeleted]).toEqual([undefined, true])
})

test('Memos are shallow copies that last until they are dropped', () => {
  const pool = {}
  const memos = new Memos({ pool })
  memos.of('a').own = 1
  expect([memos.of('a').own, memos.of('b').own]).toEqual([1, undefined])
  expect(memos.of('b').pool).toBe(pool)
  memos.drop('a')
  expect(memos.find('a')).toBeUndefined()
})

test("an index replaces an object's entries, and cannot be read while it is incomplete", () => {
  const store = createIndexStore('hosts')
  store.put('u', { old: 1 })
  store.put('u', { new: 2 })
  expect([...store.view]).toEqual([['new', [2]]])
  store.setIncomplete(true)
  expect(() => store.view.get('new')).toThrow('not full yet')
})

test('LoopGuard stops a chain of our own writes, until someone else changes the object', () => {
  const guard = new LoopGuard()
  function answer(version, isOurs) {
    const body = { metadata: { resourceVersion: String(version) }, spec: { version } }
    if (isOurs) guard.noteOwnWrite(String(version))
    guard.begin(NAME, body)
    const isAllowed = guard.allowsPatch(body)
    guard.end(body, { isAnswered: true, isDeleted: false })
    return isAllowed
  }
  expect([1, 2, 3, 4, 5, 6].map((version) => answer(version, true))).toEqual([true, true, true, true, true, false])
  expect(answer(7, false)).toBe(true)
})

test('ObjectEvents are handled in order, and the one that may be in progress is never dropped', async () => {
  const { kind, context, body, trace } = stubbed((on, seen) => on.event(KIND, 'see', ({ spec }) => seen.push(spec.n)))
  const events = new ObjectEvents({ kind: { ...kind, eventHandlers: kind.handlers }, name: 'w' }, context)
  for (const n of [1, 2]) events.add(context, { type: 'MODIFIED', object: { ...body, spec: { n } } })
  expect([events.dropNewestChange(), events.dropNewestChange()]).toEqual([true, false])
  events.add(context, { type: 'DELETED', object: { ...body, spec: { n: 3 } } })
  while (await events.handleOldest(() => {}));
  expect([trace, events.isIdle]).toEqual([[1, 3], true])
})

test('Terms serve an object only once it is let through, and keep it cached until its calls have ended', () => {
  const terms = createTerms(
    { shards: 2, shardOf: ({ name }) => Number(name) },
    { fenced: () => ({}), sharing: () => ({}) },
  )
  const [term, object] = [{ shard: 1 }, { name: '1', namespace: 'shop' }]
  const leader = terms.begin({ newRunId: () => 'run' }, term)
  const letThrough = terms.holdBack(term, 'kind', 'shop')
  expect(terms.leaderFor('kind', object)).toBeUndefined()
  letThrough()
  expect([terms.leaderFor('kind', object), terms.leaderFor('kind', { name: '0' })]).toEqual([leader, undefined])
  terms.end(term)
  expect([terms.leaderFor('kind', object), terms.keeps(object)]).toEqual([undefined, true])
  terms.forget(term)
  expect(terms.keeps(object)).toBe(false)
})

test.each([
  [false, 2],
  [true, 3],
])('an abort ends the retries of a request; with hasLastTry: %s, after %i attempts', async (hasLastTry, expected) => {
  const [clock, logger, stop] = [manualClock(), recordingLogger(), new AbortController()]
  let attempts = 0
  const options = { what: 'write', backoff: 'request', signal: stop.signal, logger, hasLastTry }
  const ended = retry({ clock, random: () => 0 }, options, () => Promise.reject(new Error(`no ${++attempts}`))).catch(
    String,
  )
  await clock.advance(0)
  await clock.advance(200)
  stop.abort()
  expect([await ended, logger.at('warn')]).toEqual([
    `Error: no ${expected}`,
    [expect.stringContaining('Cannot write yet. no 1')],
  ])
})
