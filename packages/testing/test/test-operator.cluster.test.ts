import { setTimeout } from 'node:timers/promises'
import { AdmissionError } from '@keelson/contracts'
import { createOperator } from 'keelson'
import { failureOf, testCluster, uniqueName, WIDGETS } from 'test-support'
import { expect, onTestFinished, test } from 'vitest'
import { testOperator } from '../src/index.ts'

async function running(register, options) {
  const cluster = await testCluster()
  const operator = createOperator({ name: `${uniqueName()}.example.com`, ...options })
  register(operator.on)
  const run = await testOperator(operator, { plane: cluster.plane, namespaces: [cluster.namespace] })
  onTestFinished(run.stop)
  return { ...cluster, ...run, summary: () => run.calls.map(({ id, outcome }) => `${id} ${outcome}`) }
}

test('settled waits for slow handlers, their retries and the echoes of their writes, and for no timer', async () => {
  const seen = []
  const { create, edit, read, settled, restart, summary, calls } = await running((on) => {
    on.create(WIDGETS, { id: 'make', backoff: '300ms' }, async ({ retry, patch }) => {
      await setTimeout(100)
      if (retry === 0) throw new Error('not yet')
      patch.merge({ status: { count: 1 } })
    })
    on.update(WIDGETS, 'change', () => setTimeout(50))
    on.timer(WIDGETS, { id: 'later', initialDelay: '1h' }, () => {})
    on.event(WIDGETS, 'hear', async ({ metadata }) => void seen.push(await setTimeout(30, metadata.resourceVersion)))
  })
  await create('w')
  await settled()
  const changes = () => summary().filter((call) => !call.startsWith('hear'))
  expect([changes(), seen.at(-1)]).toEqual([
    ['make threw', 'make returned'],
    (await read('w')).metadata.resourceVersion,
  ])
  expect(calls.find(({ error }) => error)).toMatchObject({ kind: 'create', name: 'w', error: { message: 'not yet' } })
  await restart(() => edit('w', { size: 2 }))
  await settled()
  expect(changes().slice(2)).toEqual(['change returned'])
})

test('it says what keeps the operator from settling', async () => {
  const { create, edit, settled, proxy } = await running((on) =>
    on.create(WIDGETS, { id: 'make', backoff: '1h' }, () => Promise.reject(new Error('no capacity'))),
  )
  await create('w')
  await settled({ retries: false })
  expect((await failureOf(settled({ timeout: '50ms' }))).message).toMatch(
    /'make' waits for a retry on Widget .*no capacity/,
  )
  proxy.stallOpen('watch')
  await edit('w', { size: 1 })
  expect((await failureOf(settled({ retries: false, timeout: '200ms' }))).message).toContain(
    'the watch on widgets.test.example.com is behind',
  )
})

test('webhooks are in force at once, on loopback whatever the operator names, and go with the test', async () => {
  const { create, stop } = await running(
    (on) => on.validate(WIDGETS, 'no', () => Promise.reject(new AdmissionError('never'))),
    { webhooks: { managed: true, service: { name: 'hooks' } } },
  )
  expect((await failureOf(create('w'))).message).toContain('never')
  await stop()
  await create('w')
})
