import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { crdFor, installCrd, launch, runToEnd, tempFolder, testClient, uniqueName, WIDGETS } from 'test-support'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { crdsOf, defineResource } from '../src/index.ts'
import { COMMAND, isolatedWorkbenches, workbench } from './project.ts'

const isolatedWorkbench = isolatedWorkbenches()

const CONFIGS = `operator.on.generate('${WIDGETS}', { id: 'parts', condition: 'Ready' }, async ({ spec, client, body }) => {
  if (spec.writes) await client.resource('${WIDGETS}').patch(body, { spec: { written: true } })
  return { children: Object.entries(spec.parts).map(([name, key]) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, stringData: { key } })) }
})`

describe('explain', () => {
  test('tells the cause, the pending diff, steps, attempts, the next retry, children and finalizers', async () => {
    const { create, edit, runUntil, keelson, name, namespace, proxy } = await workbench(`${CONFIGS}
      operator.on.update('${WIDGETS}', { id: 'resize', field: 'spec.size', backoff: '1h' }, async ({ step }) => {
        await step('snapshot', () => {})
        throw new Error('no \\u001b[2J capacity')
      })
      operator.on.timer('${WIDGETS}', { id: 'paid', labels: { tier: 'paid' } }, () => {})
      operator.on.delete('${WIDGETS}', 'drop', () => {})`)
    await create('w', { size: 1, parts: { a: 'x' } })
    await runUntil('generate handler succeeded')
    await edit('w', { size: 2 })
    expect((await keelson('explain', 'wdg/w')).stdout).toMatch(
      /Ready is from before the last edit[^]*update resize: due/,
    )
    await runUntil(/update handler failed[^]*generate handler succeeded/)
    const writes = proxy.count('write')
    const { stdout } = await keelson('explain', WIDGETS, 'w', '-f', 'operator.ts')
    expect(
      stdout
        .split('\nEvents\n')[0]
        .replace(/\S+Z \(in .*\)/, 'TIME')
        .split('\n'),
    ).toEqual([
      `Widget ${namespace}/w`,
      `Finalizers: ${name}/finalizer`,
      'Condition Ready: True, Succeeded',
      '',
      name,
      '  Cause: update',
      '  update resize: failing, after 1 attempt',
      '    last error: no  [2J capacity',
      '    next retry: TIME',
      '    pending: spec.size from 1 to 2',
      '    step snapshot: succeeded',
      '  generate parts: no failure recorded',
      '  timer paid: not matched by its filters',
      '  delete drop: waiting for the deletion',
      `  child Secret ${namespace}/a`,
      '',
    ])
    expect(JSON.parse((await keelson('explain', 'wdg/w', '-o', 'json')).stdout).operators).toMatchObject([
      { cause: 'update' },
    ])
    expect([
      (await keelson('explain', 'wdg/gone')).code,
      (await keelson('explain', 'w')).code,
      proxy.count('write'),
    ]).toEqual([1, 2, writes])
  })

  test('says that a forged state holds the object, from the keys or else from the Event', async () => {
    const { create, read, edit, start, runUntil, keelson, admin, namespace } = await workbench('', {
      'operator.ts': `import { createOperator } from '${new URL('../dist/index.js', import.meta.url).href}'
        const operator = createOperator({ ...JSON.parse(process.env.OPTIONS), signing: { keys: 'a-key-that-is-long-enough' } })
        operator.on.create('${WIDGETS}', 'make', () => {})
        operator.on.update('${WIDGETS}', 'change', () => {})
        export default operator`,
    })
    await create('w', { size: 1 })
    await runUntil('create handler succeeded')
    expect((await keelson('explain', 'wdg/w', '-f', 'operator.ts')).stdout).not.toContain('held')
    const annotations = JSON.parse(JSON.stringify((await read('w')).metadata.annotations).replace(':1}}', ':9}}'))
    await edit('w', undefined, { annotations })
    expect((await keelson('explain', 'wdg/w', '-f', 'operator.ts')).stdout).toContain('signature is not valid')
    start('run', '--standalone')
    await expect
      .poll(async () => (await admin.resource('v1/events').list({ namespace })).items.map(({ reason }) => reason))
      .toContain('CannotHandle')
    expect((await keelson('explain', 'wdg/w')).stdout).toContain('an operator reported: Cannot trust the state')
  })

  test('shows of a Secret only the paths that have changed', async () => {
    const { admin, namespace, runUntil, keelson } = await workbench(`operator.on.create('v1/secrets', 'make', () => {})
      operator.on.update('v1/secrets', 'rotate', () => {})`)
    const secret = await admin
      .resource('v1/secrets')
      .create({ metadata: { name: 's', namespace }, stringData: { key: 'old-canary' } })
    await runUntil('create handler succeeded')
    await admin.resource('v1/secrets').patch(secret, { stringData: { key: 'new-canary' } })
    const { stdout } = await keelson('explain', 'secret/s', '-o', 'yaml')
    expect(stdout).toContain('path: data.key')
    expect(stdout).not.toMatch(new RegExp(`canary|${btoa('new-canary')}`))
  })
})

test('plan and explain show the tree of children, and what each waits for', async () => {
  const { create, runUntil, keelson, namespace } = await workbench(`const { child } = await import(FACADE)
    const map = (name: string) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } })
    operator.on.generate('${WIDGETS}', 'parts', () => ({ children: [
      child(map('web'), { dependsOn: [map('api')] }),
      child(map('api'), { dependsOn: [map('db')], readyWhen: () => false }),
      map('db'),
    ] }))`)
  const linesOf = async (...args) => (await keelson(...args)).stdout.replaceAll(`${namespace}/`, '').split('\n')
  await create('w')
  expect(await linesOf('plan')).toEqual([
    'Widget w, by parts:',
    '  create ConfigMap db',
    '    create ConfigMap api',
    "      wait ConfigMap web: it waits for ConfigMap api: its 'readyWhen' does not hold yet.",
    '2 to create, 0 to change, 0 to prune, 1 waiting, 0 unchanged.',
    '',
  ])
  await runUntil('generate handler succeeded')
  expect((await linesOf('explain', 'wdg/w')).filter((line) => line.includes('child '))).toEqual([
    '  child ConfigMap db',
    '    child ConfigMap api',
    '      child ConfigMap web (its creation waits for ConfigMap api)',
  ])
  const [, owner] = /^Owned by (.+)$/m.exec((await keelson('explain', 'configmap/db')).stdout)
  expect(await linesOf('explain', owner)).toContain('Widget w')
})

test('plan shows what would be created, changed and pruned, and writes nothing, not even for a handler', async () => {
  const { create, edit, runUntil, keelson, proxy, namespace } = await workbench(CONFIGS)
  await create('w', { parts: { same: 'x', changed: 'x', dropped: 'x' } })
  await runUntil('generate handler succeeded')
  await edit('w', { parts: { changed: 'canary', dropped: null, added: 'canary' } })
  const writes = () =>
    proxy.count(({ kind, query, body }) => kind === 'write' && !query.has('dryRun') && !body.includes('dryRun'))
  const before = writes()
  expect(await keelson('plan')).toEqual({
    code: 0,
    stderr: '',
    stdout: `Widget ${namespace}/w, by parts:
  create Secret ${namespace}/added
  change Secret ${namespace}/changed: data.key
  prune Secret ${namespace}/dropped
1 to create, 1 to change, 1 to prune, 1 unchanged.\n`,
  })
  expect((await keelson('plan', '-o', 'json')).stdout).not.toMatch(new RegExp(`canary|${btoa('canary')}`))
  await edit('w', { writes: true })
  expect(await keelson('plan')).toMatchObject({ code: 1, stdout: expect.stringContaining('A plan writes nothing') })
  expect(writes()).toBe(before)
})

test("release shows what it will touch, asks, and removes only the operator's finalizer and state", async () => {
  const { create, read, remove, start, keelson, name, admin, namespace } =
    await isolatedWorkbench(`operator.on.create('${WIDGETS}', 'make', () => {})
    operator.on.delete('${WIDGETS}', 'drop', () => {})`)
  const theirs = { finalizers: ['example.com/other'], annotations: { 'other.example.com/keelson-state.1': '{}' } }
  await create('kept', {}, theirs)
  await create('stuck')
  const config = await admin
    .resource('v1/configmaps')
    .create({ metadata: { name: 'c', namespace, finalizers: [`${name}/finalizer`] } })
  await admin
    .resource(WIDGETS)
    .subresource('status')
    .patch(await create('in-status', {}, { annotations: { [`${name}/paused`]: 'true' } }), {
      status: { count: 1, keelson: { [name]: '{}' } },
    })
  const operator = start('run')
  await expect.poll(() => operator.stderr.match(/create handler succeeded/g)).toHaveLength(2)
  expect(await keelson('release', name, '-y')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Stop it first'),
  })
  operator.kill('SIGTERM')
  await operator.ended
  await remove('stuck')
  expect((await keelson('release', name, '-n', 'team-*')).stderr).toContain('There is no namespace')

  const answering = async (answer) => {
    const release = start('release', name)
    await expect.poll(() => release.stderr).toContain('from 4 objects')
    release.type(answer)
    return [await release.ended, release.stdout]
  }
  expect(await answering('\n')).toEqual([
    1,
    expect.stringContaining(`Widget ${namespace}/stuck: finalizer and state (it is being deleted`),
  ])
  expect(await read('stuck')).toBeDefined()
  expect(await answering('y\n')).toEqual([0, expect.stringContaining('Released 4 of 4')])
  const { finalizers, annotations } = (await read('kept')).metadata
  expect([{ finalizers, annotations }, await read('stuck'), (await read('in-status')).status]).toEqual([
    theirs,
    undefined,
    { count: 1, keelson: {} },
  ])
  expect((await admin.resource('v1/configmaps').get(config)).metadata.finalizers).toBeUndefined()
})

test('release succeeds although a CRD is removed while it searches', async () => {
  const { admin, create, start, proxy, name, namespace } = await isolatedWorkbench('')
  const crd = crdFor({ group: 'gone.example.com' })
  await installCrd(admin, crd)
  await create('kept', {}, { finalizers: [`${name}/finalizer`] })
  // The core kinds are searched first.
  const stall = proxy.inject((request) => request.path.endsWith('/configmaps'), { type: 'stall' })
  const release = start('release', name, '--yes', '--force')
  const statusOf = (ending) => proxy.requests.find((request) => request.path.endsWith(ending))?.status
  await expect.poll(() => statusOf('/configmaps')).toBe(200)

  await admin.resource('customresourcedefinitions').delete(crd)
  const path = `/apis/gone.example.com/v1/namespaces/${namespace}/widgets`
  await expect.poll(() => admin.request({ path }).catch((error) => error.code)).toBe(404)
  stall.remove()
  expect([await release.ended, release.stdout]).toEqual([0, expect.stringContaining('Released 1 of 1')])
  expect(statusOf(path)).toBe(404)
})

test('run takes more files, packages, and its flags from the environment', async () => {
  const handlers = (id, from) =>
    `import operator from '${from}operator.ts'\noperator.on.create('${WIDGETS}', '${id}', () => {})`
  const { create, runUntil, keelson } = await workbench('', {
    'more.ts': handlers('from-file', './'),
    'node_modules/extra/package.json': '{ "type": "module", "exports": { "import": "./main.js" } }',
    'node_modules/extra/main.js': handlers('from-package', '../../'),
  })
  await create('w')
  await runUntil(
    /from-file\] The create handler succeeded[^]*from-package\] The create handler succeeded/,
    'operator.ts',
    'more.ts',
    '-m',
    'extra',
    '-L',
    'http://127.0.0.1:0/healthz',
  )
  expect(await keelson('run', 'operator.ts', '-m', 'absent')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Install the package'),
  })
})

test('dev installs the CRDs on a plane of its own, restarts on each save, outlasts a broken one, and leaves nothing', async () => {
  const zod = import.meta.resolve('zod')
  const { cwd, start, ledger, proxy } = await workbench(
    `const { defineResource } = await import(FACADE)
    const { z } = await import('${zod}')
    const { word } = await import('./lib/word.ts')
    operator.on.reconcile(defineResource({ group: 'example.com', version: 'v1', kind: 'Note', scope: 'Cluster', spec: z.object({}) }), 'say', () => note(word))`,
    { 'lib/word.ts': "export const word = 'one'" },
  )
  const dev = start('dev')
  await expect.poll(() => dev.stderr, { timeout: 90_000 }).toContain('Started')
  const [, kubeconfig] = /export KUBECONFIG='(.*)'/.exec(dev.stdout)
  await (await testClient({ kubeconfig })).resource('notes').create({ metadata: { name: 'n' } })
  await expect.poll(ledger).toEqual(['one'])
  function save(text) {
    writeFileSync(join(cwd, 'lib/next'), text)
    renameSync(join(cwd, 'lib/next'), join(cwd, 'lib/word.ts'))
  }
  save('export const word = ')
  await expect.poll(() => dev.stderr).toContain('Save a file to start it again')
  save("process.on('SIGTERM', () => {}); console.error('spinning'); for (;;);")
  await expect.poll(() => dev.stderr).toContain('spinning')
  save("export const word = 'two'")
  await expect.poll(ledger).toEqual(['one', 'two'])
  dev.kill('SIGINT')
  expect([await dev.ended, proxy.requests]).toEqual([0, []])
  expect(() => readFileSync(kubeconfig)).toThrow('ENOENT')
})

test('dev on a named cluster starts no plane, and outranks deployed replicas', async () => {
  const { start, create, ledger, proxy } = await workbench(
    `operator.on.create('${WIDGETS}', 'make', () => note(process.argv[2]))`,
  )
  const deployed = start('run')
  await expect.poll(() => deployed.stderr).toContain('is the leader')
  const dev = start('dev', '--kubeconfig', proxy.kubeconfig)
  await expect.poll(() => dev.stderr).toContain('is the leader')
  await create('w')
  await expect.poll(ledger).toEqual(['dev'])
  dev.kill('SIGTERM')
  expect([await dev.ended, dev.stdout]).toEqual([0, ''])
})

test('a run with a kubeconfig takes over from the deployed replicas, even inside a Pod', async () => {
  const { cwd, name, namespace, start, create, ledger, plane } = await workbench(
    `operator.on.create('${WIDGETS}', 'make', () => note(process.env.ROLE ?? 'deployed'))`,
  )
  const deployed = start('run')
  await expect.poll(() => deployed.stderr).toContain('is the leader')
  const env = {
    KUBECONFIG: plane.kubeconfig,
    KUBERNETES_SERVICE_HOST: '127.0.0.1',
    OPTIONS: JSON.stringify({ name }),
    ROLE: 'ci',
  }
  const ci = launch(process.execPath, [COMMAND, 'run', '--dev', '-n', namespace], { cwd, env })
  await expect.poll(() => ci.stderr).toContain('is the leader')
  await create('w')
  await expect.poll(ledger).toEqual(['ci'])
  const { items } = await (await testClient()).resource('leases').list()
  expect(
    new Set(items.filter(({ metadata }) => metadata.name.includes(name)).map(({ metadata }) => metadata.namespace)),
  ).toEqual(new Set([namespace]))
})

test('the flags that we share with kubectl may be spelt as for kubectl', async () => {
  const { plane, namespace, addNamespace, widgets, create } = await workbench('')
  const other = await addNamespace()
  await create('w')
  await widgets.create({ metadata: { name: 'w', namespace: other } })
  const config = JSON.parse(readFileSync(plane.kubeconfig, 'utf8'))
  const [{ context }] = config.contexts
  const contexts = Object.entries({ here: namespace, there: other }).map(([name, home]) => ({
    name,
    context: { ...context, namespace: home },
  }))
  const text = (current) => JSON.stringify({ ...config, contexts, 'current-context': current })
  const cwd = tempFolder({ config: text('here'), 'other:config': text('there') })
  const LINES = [
    [`$ -o json`, namespace],
    [`$ -o json -n ${other}`, other],
    [`$ -ojson -n${other}`, other],
    [`$ -o=json -n=${other}`, other],
    [`$ --output=json --namespace=${other}`, other],
    [`$ -o json -n ${namespace} --namespace ${other}`, other],
    [`$ -o json --namespace=`, namespace],
    [`-n ${other} $ -o json`, other],
    [`--context there -o json $`, other],
    [`$ -o json --context= --kubeconfig=`, namespace],
    [`$ -o json --kubeconfig other:config`, other],
    [`$ -o json --help=false`, namespace],
    [`$ -o json --context nowhere`, 'refused'],
    [`$ -o json -n`, 'refused'],
  ]
  for (const [line, expected] of LINES) {
    const run = async (program, before, verb) => {
      const args = [...before, ...line.replace('$', `${verb} widgets.test.example.com/w`).split(' ')]
      const { code, stdout } = await runToEnd(program, args, { cwd, env: { KUBECONFIG: 'config', HOME: cwd } })
      return code === 0 ? [namespace, other].find((one) => JSON.stringify(JSON.parse(stdout)).includes(one)) : 'refused'
    }
    expect([
      line,
      ...(await Promise.all([run(plane.kubectl, [], 'get'), run(process.execPath, [COMMAND], 'explain')])),
    ]).toEqual([line, expected, expected])
  }
})

test('dev on a named cluster refuses to act without the deployed signing key', async () => {
  const { cwd, create, read, ledger, plane } = await workbench(
    `operator.on.create('${WIDGETS}', 'make', () => note('made'))`,
  )
  const { namespace } = (await create('w')).metadata
  const withKeys = (command, keys) =>
    launch(process.execPath, [COMMAND, command, '--kubeconfig', plane.kubeconfig, '-n', namespace, '--standalone'], {
      cwd,
      env: { OPTIONS: JSON.stringify({ signing: keys === null ? undefined : { keys } }) },
    })
  const deployed = withKeys('run', 'the-deployed-signing-key')
  await expect.poll(async () => JSON.stringify(await read('w'))).toContain('signature')
  deployed.kill('SIGTERM')
  await deployed.ended
  await create('v')
  for (const keys of [null, '', 'some-other-signing-key']) {
    const dev = withKeys('dev', keys)
    await expect.poll(() => dev.stderr).toMatch(/deployed operator's Secret.*Save a file/s)
    dev.kill('SIGTERM')
    await dev.ended
  }
  expect(ledger()).toEqual(['made'])
  withKeys('dev', 'the-deployed-signing-key')
  await expect.poll(ledger).toEqual(['made', 'made'])
})

test('release reaches objects whose conversion webhook has gone with the operator', async () => {
  const { admin, namespace, keelson, name } = await workbench('')
  const group = `${uniqueName()}.example.com`
  const [V1, V2] = ['v1', 'v2'].map((version) => defineResource({ group, version, kind: 'Old', spec: z.object({}) }))
  const [crd] = crdsOf([V1, V2])
  await installCrd(admin, crd)
  const object = await admin
    .resource(V1)
    .create({ metadata: { name: 'o', namespace, finalizers: [`${name}/finalizer`] } })
  expect((await keelson('release', name, '--kind', `olds.${group}`, '--yes')).code).toBe(0)
  expect((await admin.resource(V1).get(object)).metadata.finalizers).toBeUndefined()
  await admin.resource(V1).delete(object)
  await admin.resource('customresourcedefinitions').delete(crd)
})
