import { expect, test } from 'vitest'
import { onDisappeared } from '../src/controller/interrupts.ts'
import { stubbed } from './seams.ts'

const KIND = 'example.com/v1/widgets'
const traced = (trace) => (name) => () => void trace.push(name)

test('the state is stored before the first call, and a patch before the success that it belongs to', async () => {
  const { sync, trace, object } = stubbed((on, calls) => {
    on.create(KIND, 'make', ({ patch }) => (calls.push('make'), patch.merge({ status: { made: true } })))
    on.delete(KIND, 'drop', () => {})
  })
  expect(await sync()).toBeUndefined()
  expect(trace).toEqual(['write object', 'make', 'write status', 'write object'])
  expect(object.isSettled).toBe(true)
  await sync()
  expect(trace).toHaveLength(4)
})

test('a failed write backs off by the given clock and randomness, is logged once, and reruns no handler', async () => {
  const stub = stubbed((on, trace) => on.create(KIND, 'make', traced(trace)('make')), { random: () => 1 })
  stub.failures.push(new Error('down'), new Error('down'))
  expect(await stub.sync()).toBe(160)
  await stub.clock.advance(160)
  expect(await stub.sync()).toBe(160 + 320)
  expect(await stub.sync()).toBeUndefined()
  expect(stub.trace).toEqual(['make', 'write object'])
  expect(stub.logger.at('error')).toEqual([expect.stringContaining('down')])
})

test('a handler that fails is called again at the time that the sync returns, and not before', async () => {
  const { sync, trace, clock } = stubbed((on, calls) =>
    on.create(
      KIND,
      { id: 'make', backoff: '1m' },
      ({ retry }) => (calls.push(retry), retry || Promise.reject(new Error('no'))),
    ),
  )
  expect([await sync(), await sync()]).toEqual([60_000, 60_000])
  await clock.advance(60_000)
  await sync()
  expect(trace).toEqual([0, 'write object', 1, 'write object'])
})

test('one-by-one gives up the worker after each call', async () => {
  const stub = stubbed((on, trace) => ['a', 'b'].forEach((id) => on.create(KIND, id, traced(trace)(id))), {
    lifecycle: 'one-by-one',
  })
  await stub.sync()
  expect([stub.trace, stub.enqueued]).toEqual([['a', 'write object'], 1])
  await stub.sync()
  expect(stub.trace.slice(2)).toEqual(['b', 'write object'])
})

test('an object that is refused its key says so once, keeps its place, and is enqueued in its turn', async () => {
  const options = { id: 'check', condition: 'Ready', concurrency: { key: 'k', limit: 1 } }
  const stub = stubbed((on, trace) => on.reconcile(KIND, options, traced(trace)('check')))
  const release = stub.context.limiter.acquire('another object', 'key:k', 1)
  await stub.sync()
  await stub.sync()
  expect([stub.trace, stub.body.status.conditions[0].reason]).toEqual([['write status'], 'WaitingForConcurrencyKey'])
  release()
  expect(stub.enqueued).toBe(1)
  await stub.sync()
  expect(stub.body.status.conditions[0].status).toBe('True')
})

test('a call that outlives its timeout frees the worker, and no retry runs beside it', async () => {
  const gate = Promise.withResolvers()
  const stub = stubbed((on, trace) =>
    on.create(KIND, { id: 'make', timeout: '1s', backoff: '1s' }, () => (trace.push('make'), gate.promise)),
  )
  const first = stub.sync()
  await stub.clock.advance(0)
  await stub.clock.advance(1000)
  await first
  await stub.clock.advance(5000)
  await stub.sync()
  expect([stub.trace, stub.object.instance.calls.isStuck]).toEqual([['make', 'write object'], true])
  gate.resolve()
  await expect.poll(() => stub.enqueued).toBe(1)
  await stub.sync()
  expect(stub.trace.slice(2)).toEqual(['make', 'write object'])
})

test('once the term is over, a finished call is still stored but no other begins', async () => {
  const stub = stubbed((on, trace) => {
    on.create(KIND, 'first', () => (trace.push('first'), stub.stopping.abort()))
    on.create(KIND, 'second', traced(trace)('second'))
  })
  await stub.sync()
  expect(stub.trace).toEqual(['first', 'write object'])
})

test("a deleted object's optional cleanup runs before anything of its successor", async () => {
  const stub = stubbed((on, trace) => {
    on.delete(KIND, { id: 'drop', optional: true }, ({ uid }) => void trace.push(`drop ${uid}`))
    on.reconcile(KIND, 'check', ({ uid }) => void trace.push(`check ${uid}`))
  })
  await stub.sync()
  onDisappeared(stub.context, stub.object, stub.body, () => {})
  stub.edit({ metadata: { uid: 'next' } })
  await stub.sync()
  expect(stub.trace).toEqual(['check u', 'drop u', 'check next'])
})
