import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { kubeconfigFor } from '@keelson/control-plane'
import { launch, runToEnd, testAccount, testCluster, testProxy, WIDGETS } from 'test-support'
import { describe, expect, test } from 'vitest'
import { COMMAND, project } from './project.ts'

const IDLE = `operator.on.create('${WIDGETS}', 'make', () => {})`

const run = ({ cwd }, { plane, namespace }, env = {}) =>
  launch(process.execPath, [COMMAND, 'run', 'operator.ts', '-n', namespace, '--standalone'], {
    cwd,
    env: { KUBECONFIG: plane.kubeconfig, ...env },
  })

test('after SIGKILL in the middle of a step, that step repeats with its key, and the one before does not', async () => {
  const cluster = await testCluster()
  const folder = project(
    `operator.on.create('${WIDGETS}', 'make', async ({ step, patch }) => {
      for (const id of ['database', 'user', 'secret']) {
        await step(id, ({ key }) => {
          note(id + ' ' + key)
          if (id === 'user' && existsSync('crash')) process.kill(process.pid, 'SIGKILL')
        })
      }
      patch.merge({ status: { count: 3 } })
    })
    operator.on.delete('${WIDGETS}', 'drop', () => {})`,
    { crash: '' },
  )
  const widget = await cluster.create('w')
  expect(await run(folder, cluster).ended).toBe('SIGKILL')
  expect((await cluster.read('w')).metadata.finalizers).toEqual(['cli.example.com/finalizer'])
  rmSync(join(folder.cwd, 'crash'))
  run(folder, cluster)
  await cluster.widgets.waitFor(widget, (body) => body.status)
  const lines = folder.ledger()
  expect(lines.map((line) => line.split(' ')[0])).toEqual(['database', 'user', 'user', 'secret'])
  expect(lines[1]).toBe(lines[2])
})

describe('SIGTERM', () => {
  async function busyWith(work, env) {
    const cluster = await testCluster()
    const folder = project(`setInterval(() => {}, 1000)
      operator.on.create('${WIDGETS}', 'make', async ({ patch }) => { note('begun'); ${work} })`)
    await cluster.create('w')
    const operator = run(folder, cluster, env)
    await expect.poll(folder.ledger).toEqual(['begun'])
    operator.kill('SIGTERM')
    await expect.poll(() => operator.stderr).toContain('Stopping.')
    return { ...cluster, operator, folder }
  }

  test('lets a running handler finish, stores its work, and exits with 0', async () => {
    const { operator, folder, read } =
      await busyWith(`while (!existsSync('go')) await new Promise((r) => setTimeout(r, 10))
      patch.merge({ status: { count: 1 } })`)
    writeFileSync(join(folder.cwd, 'go'), '')
    expect(await operator.ended).toBe(0)
    expect(operator.stderr).toMatch(/INFO {2}\[Widget t-\w+\/w make\] The create handler succeeded/)
    expect((await read('w')).status).toEqual({ count: 1 })
  })

  test('exits with 1 at the end of the grace period, naming what was stuck', async () => {
    const { operator } = await busyWith('await new Promise(() => {})', { GRACE: '100ms' })
    expect([await operator.ended, operator.stderr]).toEqual([
      1,
      expect.stringContaining("'make' is still running on Widget"),
    ])
  })

  test('exits at once when it comes a second time', async () => {
    const { operator } = await busyWith('await new Promise(() => {})', { GRACE: '1h' })
    operator.kill('SIGTERM')
    expect(await operator.ended).toBe(143)
  })
})

test('an embedded operator that has stopped leaves no socket, timer or listener', async () => {
  const { plane, namespace, create } = await testCluster()
  await create('w')
  const { cwd } = project(`const failed = Promise.withResolvers()
    const listeners = () => process.eventNames().map((name) => [name, process.listenerCount(name)])
    console.error()
    const before = listeners()
    operator.on.create('${WIDGETS}', { id: 'make', backoff: '1h' }, () => { failed.resolve(); throw 'no' })
    operator.on.daemon('${WIDGETS}', 'guard', ({ sleep }) => sleep('1h'))
    operator.on.create('absent.example.com/v1/things', 'make', () => {})
    operator.on.probe({ id: 'hung', timeout: '1h' }, () => { asked.resolve(); return new Promise(() => {}) })
    const asked = Promise.withResolvers()
    await operator.start({ namespaces: ['${namespace}'], shards: 2, monitoring: { port: 0, address: '127.0.0.1' } })
    const { get } = await import('node:http')
    get('http://127.0.0.1:' + operator.health().ports.monitoring + '/healthz', { agent: false }).on('error', () => {})
    await Promise.all([failed.promise, asked.promise])
    await operator.stop()
    const timers = process.getActiveResourcesInfo().filter((type) => type === 'Timeout')
    console.log(JSON.stringify({ before, after: listeners(), timers }))`)
  const { code, stdout } = await runToEnd(process.execPath, ['operator.ts'], {
    cwd,
    env: { KUBECONFIG: plane.kubeconfig },
  })
  const { before, after, timers } = JSON.parse(stdout)
  expect([code, after, timers]).toEqual([0, before, []])
})

test('pino and prom-client are loaded only when they are used', async () => {
  const { plane, namespace } = await testCluster()
  const { cwd } = project(`${IDLE}
    const { createRequire } = await import('node:module')
    for (const options of [{}, { logging: { format: 'json' }, monitoring: { port: 0, address: '127.0.0.1' } }]) {
      await operator.start({ namespaces: ['${namespace}'], ...options })
      await operator.stop()
      const loaded = Object.keys(createRequire(import.meta.url).cache).join()
      console.log(['/pino/', '/prom-client/'].filter((name) => loaded.includes(name)).length)
    }`)
  const { stdout } = await runToEnd(process.execPath, ['operator.ts'], { cwd, env: { KUBECONFIG: plane.kubeconfig } })
  expect(stdout).toBe('0\n2\n')
})

describe('bad input gets one line with the cause and the fix', () => {
  const RUN = ['run', 'operator.ts']

  test.each([
    ['no cluster', IDLE, RUN, 1, /No cluster is configured.*Point KUBECONFIG/],
    [
      'a missing kubeconfig',
      IDLE,
      [...RUN, '--kubeconfig', 'gone', '--log-level', 'silent'],
      1,
      /gone does not exist.*Point KUBECONFIG/,
    ],
    ['a kubeconfig that is a folder', IDLE, [...RUN, '--kubeconfig', '.'], 1, /it is a folder.*Check the path/],
    [
      'a kubeconfig that is not one',
      IDLE,
      [...RUN, '--kubeconfig', 'operator.ts'],
      1,
      /Cannot use the kubeconfig.*Mend it/,
    ],
    ['a duplicate id', `${IDLE}; ${IDLE}`, RUN, 1, /have the id 'make'. Give each its own id/],
    [
      'a misspelt option',
      `operator.on.create('pods', { id: 'a', timout: '1s' }, note)`,
      RUN,
      1,
      /Did you mean 'timeout'/,
    ],
    ['an enum', 'enum Size { Small }', RUN, 1, /operator.ts:\d+.*Node only strips types/],
    ['an import without its ending', "import './other'", RUN, 1, /Cannot find module.*full name/],
    ['a missing file', IDLE, ['run', 'gone.ts'], 1, /There is no file gone.ts/],
    ['a file with no operator', IDLE, ['run', 'other.ts'], 1, /export default operator/],
    ['a wrong log level', IDLE, [...RUN, '--log-level', 'loud'], 2, /Use one of: debug/],
    ['a misspelt flag', IDLE, [...RUN, '--namespce', 'a'], 2, /Did you mean '--namespace'/],
    ['a priority that is no number', IDLE, [...RUN, '-p', 'high'], 2, /--priority is 'high'. Pass a whole number/],
    ['two priorities', IDLE, [...RUN, '--dev', '-p', '1'], 2, /contradict each other/],
    ['a priority with no peers', IDLE, [...RUN, '--dev', '--standalone'], 1, /has no peers.*Remove one/],
    ['a freeze with no end', IDLE, ['freeze', 'cli.example.com'], 2, /--for 10m/],
    ['a freeze for no duration', IDLE, ['freeze', 'cli.example.com', '--for', 'long'], 1, /--for/],
    ['a misspelt command', IDLE, ['rnu', 'operator.ts'], 2, /Did you mean 'run'/],
  ])('%s', async (_, handlers, args, code, message) => {
    const { cwd } = project(handlers, { 'other.ts': '' })
    const result = await runToEnd(process.execPath, [COMMAND, ...args], { cwd, env: { KUBECONFIG: '', HOME: cwd } })
    expect([result.code, result.stderr.trimEnd().split('\n')]).toEqual([code, [expect.stringMatching(message)]])
    expect(existsSync(join(cwd, '.kube'))).toBe(false)
  })

  test('a cluster that is down', async () => {
    const cluster = await testCluster()
    const proxy = await testProxy()
    await proxy.stop()
    const folder = project(IDLE, { config: kubeconfigFor({ ...cluster.plane, server: proxy.server }) })
    const operator = run(folder, cluster, { KUBECONFIG: 'config' })
    expect(await operator.ended).toBe(1)
    expect(operator.stderr).toMatch(
      /^.*Cannot reach the API server at .*ECONNREFUSED.*Check that the cluster is running.*\n$/,
    )
  })

  test.each([
    [
      'a missing CRD',
      'absent.example.com/v1/things',
      ({ path }) => path === '/apis',
      /does not serve.*Install its CustomResourceDefinition/,
    ],
    ['a 403', WIDGETS, ({ status }) => status === 403, /Grant the verb 'list' on 'widgets'/],
  ])('%s, however often the operator tries again', async (_, resource, isTry, message) => {
    const cluster = await testCluster()
    const proxy = await testProxy()
    const { kubeconfig } = await testAccount(cluster, proxy.server)
    const operator = run(project(`operator.on.create('${resource}', 'make', () => {})`), cluster, {
      KUBECONFIG: kubeconfig,
    })
    await expect.poll(() => proxy.count(isTry)).toBeGreaterThan(3)
    operator.kill('SIGTERM')
    expect(await operator.ended).toBe(0)
    expect(operator.stderr.split('\n').filter((line) => line && !line.includes(' INFO '))).toEqual([
      expect.stringMatching(message),
    ])
  })
})

test('a reader that leaves early is no error', async () => {
  const child = spawn(process.execPath, [COMMAND, '--help'], { stdio: ['ignore', 'pipe', 'ignore'] })
  child.stdout.destroy()
  expect(await once(child, 'close')).toEqual([0, null])
})
