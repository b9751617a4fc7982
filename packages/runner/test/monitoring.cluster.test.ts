import { PermanentError } from '@keelson/contracts'
import { Counter, Registry } from 'prom-client'
import { failureOf, WIDGETS } from 'test-support'
import { describe, expect, test } from 'vitest'
import { replicas } from './replicas.ts'
import { aborted, QUICK, real, rig, times } from './rig.ts'

const monitoring = { port: 0, address: '127.0.0.1' }
const KIND = 'widgets.test.example.com'

async function ask(operator, path, options) {
  const response = await fetch(`http://127.0.0.1:${operator.health().ports.monitoring}${path}`, options)
  const isJson = response.headers.get('content-type') === 'application/json'
  return [response.status, await (isJson ? response.json() : response.text())]
}

async function scrape(operator) {
  const [, text] = await ask(operator, '/metrics')
  const samples = text.split('\n').filter((line) => line && !line.startsWith('#'))
  return Object.fromEntries(samples.map((line) => line.split(' ')).map(([name, value]) => [name, Number(value)]))
}

const idle = (on) => on.create(WIDGETS, 'make', () => {})

describe('/healthz', () => {
  test('shows what the probes return, and fails for one that throws, without its message', async () => {
    const { start, logger } = await rig()
    const operator = await start(
      (on) => {
        idle(on)
        on.probe('pool', ({ memo }) => ({ idle: memo.idle }))
        on.probe('db', ({ memo }) => {
          if (memo.idle === 0) throw new Error('postgres://canary')
        })
      },
      { monitoring, memo: { idle: 3 } },
    )
    expect(await ask(operator, '/healthz')).toEqual([200, { pool: { idle: 3 } }])
    operator.memo.idle = 0
    for (let count = 0; count < 2; count++)
      expect(await ask(operator, '/healthz')).toEqual([
        500,
        { results: { pool: { idle: 0 } }, errors: { db: 'It failed. The log says why.' } },
      ])
    expect(logger.at('error')).toEqual([expect.stringContaining('postgres://canary')])
  })

  test('fails for a probe that hangs, which is aborted and not called again beside itself', async () => {
    const { start } = await rig()
    const [signals, gate] = [[], Promise.withResolvers()]
    const hang = ({ signal }) => (signals.push(signal), gate.promise)
    const operator = await start((on) => (idle(on), on.probe({ id: 'slow', timeout: '50ms' }, hang)), { monitoring })
    for (let count = 0; count < 2; count++)
      expect(await ask(operator, '/healthz')).toEqual([
        500,
        { results: {}, errors: { slow: 'It gave no answer within 50ms.' } },
      ])
    expect(signals.map((signal) => signal.aborted)).toEqual([true])
    gate.resolve('up')
    await expect.poll(() => ask(operator, '/healthz')).toEqual([200, { slow: 'up' }])
  })

  test('passes during a long startup, while /readyz does not', async () => {
    const { start } = await rig()
    let answers
    await start(
      (on, operator) => {
        idle(on)
        on.probe('early', () => Promise.reject(new Error('not connected')))
        on.startup('connect', async () => (answers = [await ask(operator, '/healthz'), await ask(operator, '/readyz')]))
      },
      { monitoring },
    )
    expect(answers).toEqual([
      [200, {}],
      [503, { ready: false, problems: ['The operator is starting.'] }],
    ])
  })
})

test('/readyz holds through reconnects, and names a watch that is down', async () => {
  const { start, proxy, namespace, flush } = await rig()
  const operator = await start(idle, { monitoring })
  const statuses = new Set()
  // A third within a second of connecting would count as a failure.
  for (let count = 0; count < 2; count++) {
    await flush()
    const watches = proxy.count('watch')
    proxy.cutOpen('watch')
    do statuses.add((await ask(operator, '/readyz'))[0])
    while (proxy.count('watch') === watches)
  }
  expect([...statuses]).toEqual([200])
  const fault = proxy.inject(({ path }) => path.endsWith('/widgets'), { type: 'replace', status: 500 })
  proxy.cutOpen('watch')
  const problems = [expect.stringContaining(`The watch on ${KIND} in namespace '${namespace}' is down`)]
  await expect.poll(() => ask(operator, '/readyz')).toEqual([503, { ready: false, problems }])
  expect((await scrape(operator))[`keelson_watch_up{resource="${KIND}"}`]).toBe(0)
  fault.remove()
  await expect.poll(() => ask(operator, '/readyz')).toEqual([200, { ready: true, problems: [] }])
})

test('a standby is ready, and the metrics tell it from the leader', async () => {
  const { join } = await replicas(idle, { monitoring })
  const both = [await join('a'), await join('b')].map(({ operator }) => operator)
  const facts = async (operator) => [
    (await ask(operator, '/readyz'))[0],
    (await scrape(operator))['leader_election_master_status{name="operator.example.com"}'],
  ]
  expect(await Promise.all(both.map(facts))).toEqual([
    [200, 1],
    [200, 0],
  ])
})

describe('/metrics', () => {
  test('count outcomes, the queue and requests, with no label that comes from an object', async () => {
    const { start, create, created, namespace, proxy } = await rig()
    const gate = Promise.withResolvers()
    const operator = await start(
      (on) => {
        on.event(WIDGETS, { id: 'hear', labels: { never: 'set' } }, () => {})
        on.create(WIDGETS, { id: 'make', ...QUICK }, async ({ name, retry }) => {
          await gate.promise
          if (name === 'canary-0') throw new PermanentError('no')
          if (name === 'canary-1' && retry < 2) throw new Error('not yet')
        })
      },
      { monitoring, concurrency: 2 },
    )
    await times(5, (index) => create(`canary-${index}`))
    const queue = `{controller="${KIND}",name="${KIND}"}`
    await expect
      .poll(() => scrape(operator))
      .toMatchObject({ [`workqueue_depth${queue}`]: 3, [`controller_runtime_active_workers{controller="${KIND}"}`]: 2 })
    await expect.poll(async () => (await scrape(operator))[`keelson_queue_age_seconds${queue}`]).toBeGreaterThan(0)
    gate.resolve()
    await times(4, (index) => created(`canary-${index + 1}`))
    const call = `controller="${KIND}",handler="create/make"`
    await expect
      .poll(() => scrape(operator))
      .toMatchObject({
        [`controller_runtime_reconcile_total{${call},result="success"}`]: 4,
        [`controller_runtime_reconcile_total{${call},result="error"}`]: 3,
        [`controller_runtime_terminal_reconcile_errors_total{${call}}`]: 1,
        [`controller_runtime_reconcile_time_seconds_count{${call}}`]: 7,
        [`keelson_failing_objects{controller="${KIND}"}`]: 1,
        [`keelson_watch_lists_total{resource="${KIND}"}`]: 1,
        [`keelson_watch_age_seconds{resource="${KIND}"}`]: expect.any(Number),
        [`workqueue_depth${queue}`]: 0,
      })
    const patches = `rest_client_requests_total{code="200",method="PATCH",host="${new URL(proxy.server).host}"}`
    const uncounted = async () =>
      (await scrape(operator))[patches] - proxy.count(({ method, status }) => method === 'PATCH' && status === 200)
    await expect.poll(uncounted).toBe(0)
    expect(Object.keys(await scrape(operator)).join()).not.toMatch(new RegExp(`canary|${namespace}|event/hear`))
  })

  test('show a call that ignores its timeout until it ends', async () => {
    const { start, create } = await rig()
    const gate = Promise.withResolvers()
    const operator = await start(
      (on) => {
        on.create(WIDGETS, { id: 'make', timeout: '20ms' }, () => gate.promise)
        on.event(WIDGETS, { id: 'hear', timeout: '20ms' }, () => gate.promise)
      },
      { monitoring },
    )
    await create('w')
    const stuck = async () => (await scrape(operator))[`keelson_stuck_calls{controller="${KIND}"}`]
    await expect.poll(stuck).toBe(2)
    gate.resolve()
    await expect.poll(stuck).toBe(0)
  })

  test("share a registry with the user's own, and leave it as it was", async () => {
    const { start } = await rig()
    const metrics = new Registry()
    new Counter({ name: 'mine_total', help: 'Mine.', registers: [metrics] }).inc(7)
    const operator = await start(idle, { monitoring: { ...monitoring, metrics } })
    expect(await scrape(operator)).toMatchObject({ mine_total: 7, 'keelson_ready{name="operator.example.com"}': 1 })
    expect((await failureOf(start(idle, { monitoring: { metrics } }))).message).toContain('a registry of its own')
    await operator.stop()
    expect(metrics.getMetricsAsArray().map(({ name }) => name)).toEqual(['mine_total'])
  })
})

test('other paths and methods are refused, and a port in use fails the start with the fix', async () => {
  const { start } = await rig()
  const operator = await start(idle, { monitoring: { ...monitoring, metrics: false } })
  expect([(await ask(operator, '/metrics'))[0], (await ask(operator, '/healthz', { method: 'POST' }))[0]]).toEqual([
    404, 405,
  ])
  const taken = { ...monitoring, port: operator.health().ports.monitoring }
  expect((await failureOf(start(idle, { monitoring: taken }))).message).toMatch(/Cannot listen on .* Stop what uses it/)
})

describe('middleware', () => {
  test('wraps every kind of call, the first added outermost', async () => {
    const { start, create, calls } = await rig()
    await start((on, operator) => {
      on.create(WIDGETS, 'make', () => void calls.push('make'))
      for (const layer of ['outer', 'inner']) {
        operator.use(async ({ kind, id, context }, next) => {
          if (kind !== 'create') return (calls.push(kind), next())
          calls.push(`${layer} ${id} ${context.name}`)
          await next()
          return calls.push(`${layer} ends`)
        })
      }
      on.daemon(WIDGETS, 'guard', ({ stopping }) => aborted(stopping))
      on.timer(WIDGETS, { id: 'tick', interval: '1h' }, () => {})
      on.event(WIDGETS, 'hear', () => {})
      on.generate(WIDGETS, 'none', () => ({ children: [] }))
    })
    await create('w')
    const others = ['daemon', 'timer', 'event', 'generate']
    await expect.poll(() => calls).toEqual(expect.arrayContaining(others))
    expect(calls.filter((call) => !others.includes(call))).toEqual([
      'outer make w',
      'inner make w',
      'make',
      'inner ends',
      'outer ends',
    ])
  })

  test.each([
    ['swallows the failure', (_, next) => next().catch(() => {}), 'no capacity'],
    ['does not wait', (_, next) => void next(), 'no capacity'],
    ['skips the handler', () => {}, 'did not call next()'],
  ])('that %s cannot make a success of it', async (_, middleware, message) => {
    const { start, create, state } = await rig()
    await start((on, operator) => {
      operator.use(middleware)
      on.create(
        WIDGETS,
        'make',
        real(() => Promise.reject(new Error('no capacity'))),
      )
    })
    await create('w')
    await expect.poll(async () => JSON.stringify(await state('w'))).toContain(message)
  })
})
