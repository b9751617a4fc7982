import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { kubeconfigFor } from '@keelson/control-plane'
import { launch, runToEnd, tempFolder, testAccount, testCluster, testProxy, WIDGETS } from 'test-support'
import { describe, expect, test } from 'vitest'

const COMMAND = fileURLToPath(new URL('../bin/keelson.js', import.meta.url))
const FACADE = new URL('../dist/index.js', import.meta.url)
const IDLE = `operator.on.create('${WIDGETS}', 'make', () => {})`

/** A folder with an operator.ts that has these handlers. */
function project(handlers, files = {}) {
  const source = `
    import { appendFileSync, existsSync } from 'node:fs'
    import { createOperator } from '${FACADE.href}'
    const note = (line: string): void => appendFileSync('ledger', line + '\\n')
    const operator = createOperator({ name: 'cli.example.com', shutdownGrace: process.env.GRACE })
    ${handlers}
    export default operator`
  const cwd = tempFolder({ 'package.json': '{ "type": "module" }', 'operator.ts': source, ledger: '', ...files })
  return { cwd, ledger: () => readFileSync(join(cwd, 'ledger'), 'utf8').split('\n').filter(Boolean) }
}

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

test('an embedded operator that has stopped leaves nothing to keep the process alive', async () => {
  const { plane, namespace, create } = await testCluster()
  await create('w')
  const { cwd } = project(`const failed = Promise.withResolvers()
    operator.on.create('${WIDGETS}', { id: 'make', backoff: '1h' }, () => { failed.resolve(); throw 'no' })
    operator.on.create('absent.example.com/v1/things', 'make', () => {})
    await operator.start({ namespaces: ['${namespace}'] })
    await failed.promise
    await operator.stop()`)
  expect((await runToEnd(process.execPath, ['operator.ts'], { cwd, env: { KUBECONFIG: plane.kubeconfig } })).code).toBe(
    0,
  )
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
    ['a wrong log level', IDLE, [...RUN, '--log-level', 'loud'], 1, /Use one of: debug/],
    ['a misspelt flag', IDLE, [...RUN, '--namespce', 'a'], 2, /Did you mean '--namespace'/],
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
