import { child } from '@keelson/apply'
import { AdmissionError, PermanentError, TemporaryError } from '@keelson/contracts'
import { defineResource } from '@keelson/schema'
import { ConfigMap } from '@keelson/schema/internal'
import { createOperator } from 'keelson'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { callHandler } from '../src/index.ts'

const Disk = defineResource({
  group: 'example.com',
  version: 'v1',
  kind: 'Disk',
  spec: z.object({ gb: z.number().default(1) }),
})
const sized = (gb) => ({ spec: { gb } })

function operatorWith(register) {
  const operator = createOperator({ name: 'disks.example.com', memo: { zone: 'a' } })
  register(operator.on, operator)
  return operator
}

test('a result has the patch, the body after it, the events and the logs', async () => {
  const operator = operatorWith((on) =>
    on.create(Disk, { id: 'make', result: true }, ({ spec, memo, patch, events, logger, requeueAfter }) => {
      patch.merge({ status: { gb: spec.gb } })
      events.normal('Made', memo.zone)
      logger.info('Made.')
      requeueAfter('2s')
      return 'done'
    }),
  )
  expect(await callHandler(operator, 'make', {}, { memo: { zone: 'b' } })).toMatchObject({
    outcome: 'success',
    patch: { status: { gb: 1, make: 'done' } },
    body: { kind: 'Disk', metadata: { name: 'test', namespace: 'default' }, status: { gb: 1 } },
    events: [{ type: 'Normal', reason: 'Made', message: 'b' }],
    logs: [{ level: 'info', message: 'Made.' }],
    requeueAfter: 2000,
  })
})

test('an update handler gets its diff, and is skipped as it would be', async () => {
  const diffs = []
  const operator = operatorWith((on) =>
    on.update(Disk, { id: 'grow', field: 'spec.gb', from: 1 }, ({ diff }) => diffs.push(diff)),
  )
  const outcomeOf = async (from, to) =>
    (await callHandler(operator, 'grow', sized(to), { before: sized(from) })).outcome
  expect([await outcomeOf(1, 2), await outcomeOf(1, 1), await outcomeOf(2, 3)]).toEqual([
    'success',
    'skipped',
    'skipped',
  ])
  expect(diffs).toEqual([[{ op: 'change', path: [], before: 1, after: 2 }]])
})

test.each([
  [new Error('x'), {}, 'retry'],
  [new Error('x'), { retries: 1 }, 'failed'],
  [new Error('x'), { errors: 'ignored' }, 'success'],
  [new TemporaryError('x'), { errors: 'permanent' }, 'retry'],
  [new PermanentError('x'), {}, 'failed'],
])('%o under %j comes to %s', async (error, options, outcome) => {
  const operator = operatorWith((on) => on.create(Disk, { id: 'make', ...options }, () => Promise.reject(error)))
  expect(await callHandler(operator, 'make', {})).toMatchObject({ outcome, error })
})

test("a second attempt goes on from the first one's steps", async () => {
  const ran = []
  const operator = operatorWith((on) =>
    on.create(Disk, 'make', async ({ step, retry }) => {
      const since = await step('one', () => (ran.push('one'), new Date(0)))
      await step('two', () => (retry === 0 ? Promise.reject(new Error('later')) : void ran.push(since)))
    }),
  )
  const { steps } = await callHandler(operator, 'make', {})
  await callHandler(operator, 'make', {}, { steps, retry: 1 })
  expect(ran).toEqual(['one', '1970-01-01T00:00:00.000Z'])
})

test.each([
  ['two steps with one id', (step) => step('a', () => 1).then(() => step('a', () => 2)), "Two steps have the id 'a'"],
  ['a step result of 5,000 bytes', (step) => step('a', () => 'x'.repeat(5000)), 'more than 4096 bytes'],
  ['a failing step that nobody awaits', (step) => void step('a', () => Promise.reject(new Error('lost'))), 'lost'],
])('%s fails the call, as in a cluster', async (_, work, message) => {
  const operator = operatorWith((on) => on.create(Disk, 'make', ({ step }) => work(step)))
  const { outcome, error } = await callHandler(operator, 'make', {})
  expect([outcome, error.message]).toEqual(['retry', expect.stringContaining(message)])
})

test.each([
  [{ errors: 'ignored' }, 0, 'success'],
  [{ errors: 'permanent' }, 0, 'failed'],
  [{ retries: 2 }, 0, 'retry'],
  [{ retries: 2 }, 1, 'failed'],
])('a step that throws under %j, after %i failures, comes to %s', async (options, retry, outcome) => {
  const operator = operatorWith((on) =>
    on.create(Disk, 'make', ({ step }) => step({ id: 'a', ...options }, () => Promise.reject(new Error('x')))),
  )
  expect((await callHandler(operator, 'make', {}, { retry })).outcome).toBe(outcome)
})

test("a timeout drops the handler's patch, but not that of a finished step", async () => {
  const operator = operatorWith((on) =>
    on.create(Disk, { id: 'make', timeout: '20ms' }, async ({ step, patch }) => {
      await step({ id: 'a', result: true }, ({ key }) => key)
      patch.merge({ status: { late: true } })
      await new Promise(() => {})
    }),
  )
  const { outcome, error, patch } = await callHandler(operator, 'make', {})
  expect([outcome, error.reason, patch]).toEqual(['retry', 'timeout', { status: { 'make/a': 'test-a' } }])
})

test('a validator applies as in the webhook: to an object that leaves its filters, and past a spec that was invalid before', async () => {
  const operator = operatorWith((on) =>
    on.validate(Disk, { id: 'keep', labels: { locked: 'yes' } }, ({ labels }) => {
      if (!labels.locked) throw new AdmissionError('It is locked.')
    }),
  )
  const locked = (gb) => ({ metadata: { labels: { locked: 'yes' } }, spec: { gb } })
  const outcomeOf = async (before, after) => (await callHandler(operator, 'keep', after, { before })).outcome
  expect(await outcomeOf(locked(1), sized(1))).toBe('denied')
  expect(await outcomeOf(locked('x'), locked('x'))).toBe('success')
  expect(await outcomeOf(locked(1), locked('x'))).toBe('denied')
})

test('a generate handler sees the children, cache and indexes that it is given', async () => {
  const operator = operatorWith((on, own) => {
    const notes = own.index('v1/configmaps', 'notes', ({ name, body }) => ({ [name]: body.data.note }))
    on.generate(Disk, 'parts', ({ children, cache, namespace }) => ({
      children: [false, child({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'c' } }, { keep: true })],
      status: { notes: notes.get('a'), cached: cache.list(ConfigMap, { namespace }).length },
      ready: Boolean(children.get('ConfigMap', 'c')),
    }))
  })
  const config = (name) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { note: 'hi' } })
  expect(await callHandler(operator, 'parts', {}, { objects: [config('a')], children: [config('c')] })).toMatchObject({
    children: [{ kind: 'ConfigMap' }],
    status: { notes: ['hi'], cached: 1 },
    ready: { ready: true },
  })
  expect(await callHandler(operator, 'parts', {})).toMatchObject({
    status: { notes: [], cached: 0 },
    ready: { ready: false },
  })
})

test('validators deny, mutators patch, and a daemon ends at its first sleep', async () => {
  const operator = operatorWith((on) => {
    on.validate(Disk, { id: 'size', field: 'spec.gb' }, ({ before, after, warn }) =>
      after < before ? Promise.reject(new AdmissionError('no')) : warn('fine'),
    )
    on.mutate(Disk, 'size', ({ userInfo, patch }) => patch.merge({ metadata: { labels: { by: userInfo.username } } }))
    on.daemon(Disk, 'poll', async ({ sleep, patch }) => {
      do patch.merge({ status: { polled: true } })
      while (await sleep('1h'))
    })
  })
  expect((await callHandler(operator, 'validate/size', sized(1), { before: sized(2) })).outcome).toBe('denied')
  expect((await callHandler(operator, 'validate/size', sized(1))).warnings).toEqual(['fine'])
  expect(
    (await callHandler(operator, 'mutate/size', {}, { userInfo: { username: 'me' } })).body.metadata.labels,
  ).toEqual({ by: 'me' })
  expect((await callHandler(operator, 'poll', {})).patch).toEqual({ status: { polled: true } })
})

test("a body gets the server's defaults, and a child that the manifests would not allow fails", async () => {
  const operator = operatorWith((on) => {
    on.create(Disk, { id: 'small', field: 'spec.gb', value: 1 }, () => {})
    on.generate(Disk, { id: 'parts', kinds: [ConfigMap] }, () => ({
      children: [{ apiVersion: 'v1', kind: 'Secret', metadata: { name: 's' } }],
    }))
  })
  expect((await callHandler(operator, 'small', {})).outcome).toBe('success')
  expect((await callHandler(operator, 'parts', {})).error.message).toContain("Add it to the option 'kinds'")
})

test('mistakes in the test are named', async () => {
  const operator = operatorWith((on) => {
    on.update(Disk, 'change', () => {})
    on.create('pods', 'read', ({ client }) => client.resource('pods'))
  })
  await expect(callHandler(operator, 'chnage', {})).rejects.toThrow("Did you mean 'change'?")
  await expect(callHandler(operator, 'change', {})).rejects.toThrow("Pass it as 'before'")
  await expect(callHandler(operator, 'change', sized('x'))).rejects.toThrow('spec.gb')
  await expect(callHandler(operator, 'read', {})).rejects.toThrow('needs an apiVersion and a kind')
  await expect(callHandler(operator, 'read', { apiVersion: 'v1', kind: 'Pod' })).rejects.toThrow('Pass it a client')
})

test("a result shows each child's policy", async () => {
  const [first, second] = [{ name: 'a' }, { name: 'b', namespace: 'far' }].map((metadata) =>
    ConfigMap.manifest({ metadata }),
  )
  const operator = operatorWith((on) =>
    on.generate(Disk, 'parts', () => ({ children: [first, child(second, { keep: true, dependsOn: [first] })] })),
  )
  expect((await callHandler(operator, 'parts', {})).policies).toEqual({
    'ConfigMap/a': {},
    'ConfigMap/far/b': { keep: true, dependsOn: ['ConfigMap/a'] },
  })
})

test('a missing client fails the test, even if the handler catches the error', async () => {
  const operator = operatorWith((on) =>
    on.create(Disk, 'make', ({ step, client }) => step('read', () => client.resource('pods')).catch(() => {})),
  )
  await expect(callHandler(operator, 'make', {})).rejects.toThrow('Pass it a client')
})
