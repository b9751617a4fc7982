// Installs the tarballs with npm, outside the checkout, as a user would.

import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { launch, tempFolder, testCluster, uniqueName } from 'test-support'
import { expect, test } from 'vitest'
import { commitBuild } from '../dist-branch.ts'
import { ROOT } from '../workspace.ts'
import { packed, samplesIn, succeed } from './install.ts'

const tarballOf = packed('diff', 'patch', 'client', 'cache', 'apply', 'keelson')

async function projectWith(name, files, ...others) {
  const cwd = tempFolder({ 'package.json': '{ "type": "module" }', ...files })
  await succeed(cwd, 'npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', tarballOf(name), ...others])
  return cwd
}

const typeCheck = (cwd, file) =>
  succeed(cwd, join(ROOT, 'node_modules/.bin/tsc'), [
    '--noEmit',
    '--declaration',
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2024',
    file,
  ])

test.each([
  ['diff', 'diff({ a: 1 }, { a: 2 })[0]?.op', 'change'],
  ['patch', "createJsonPatch({}, { 'a/b': 1 })[0]?.path", '/a~1b'],
])('@keelson/%s installs alone, and runs its README with its types', async (name, expression, printed) => {
  const source = `${samplesIn(`packages/${name}/README.md`).join('')}console.log(${expression})`
  const cwd = await projectWith(`keelson-${name}`, { 'main.ts': source })
  await typeCheck(cwd, 'main.ts')
  expect(await succeed(cwd, process.execPath, ['main.ts'])).toBe(`${printed}\n`)
})

test("the client and the cache install without a sibling's tarball, and work together", async () => {
  const { plane } = await testCluster()
  const source = `
    import { createCache } from '@keelson/cache'
    import { ConfigError, createClient } from '@keelson/client'
    const client = await createClient()
    const cache = createCache(client)
    const namespaces = cache.watch('namespaces')
    await namespaces.synced()
    console.log(namespaces.get('default')?.kind)
    try { namespaces.byIndex('none', '') } catch (error) { console.log(error instanceof ConfigError) }
    await cache.close()
    await client.close()`
  const cwd = await projectWith('keelson-client', { 'main.ts': source }, tarballOf('keelson-cache'))
  await typeCheck(cwd, 'main.ts')
  expect(await succeed(cwd, process.execPath, ['main.ts'], { KUBECONFIG: plane.kubeconfig })).toBe('Namespace\ntrue\n')
})

test('apply installs with only the client beside it, and works with its types', async () => {
  const { plane, namespace } = await testCluster()
  const main = `import { createApplySet } from '@keelson/apply'
    import { createClient } from '@keelson/client'
    const client = await createClient()
    const set = createApplySet(client, { id: 'one', namespace: '${namespace}' })
    for (const names of [['a', 'b'], ['b']]) {
      const { results } = await set.apply(names.map((name) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } })))
      console.log(results.map(({ action }) => action).join())
    }
    await client.close()`
  const cwd = await projectWith('keelson-apply', { 'main.ts': main }, tarballOf('keelson-client'))
  await typeCheck(cwd, 'main.ts')
  expect(await succeed(cwd, process.execPath, ['main.ts'], { KUBECONFIG: plane.kubeconfig })).toBe(
    'created,created\nunchanged,pruned\n',
  )
})

test('the facade installs alone, and runs an operator from its own command', async () => {
  const { admin, plane, namespace } = await testCluster()
  const group = `${uniqueName()}.example.com`
  const source = readFileSync(join(ROOT, 'apps/examples/src/greeter.ts'), 'utf8').replace("'example.com'", `'${group}'`)
  const takeover = `import { adopt, createOperator, type KubeObject, referenceTo } from 'keelson'
    import { fromKopf } from 'keelson/kopf'
    export const migrate = fromKopf()
    export const { name, on, index } = createOperator({ name: 'a.example.com', migrate })
    export const names = index('pods', 'names', (pod) => ({ [pod.name]: pod.body }))
    export const family = (owner: KubeObject) => [adopt({}, owner), referenceTo(owner)] as const
    const { createClient, ConfigError } = await import('keelson')
    const alone = await import('@keelson/client')
    const errors = await Promise.all([createClient, alone.createClient].map((create) => create({ kubeconfig: 'gone' }).catch((error: unknown) => error)))
    console.log(name, ConfigError !== alone.ConfigError, errors.every((error) => error instanceof ConfigError && error instanceof alone.ConfigError))`
  const cwd = await projectWith(
    'keelson',
    { 'operator.ts': source, 'kopf.ts': takeover },
    'zod@4',
    tarballOf('keelson-client'),
  )
  expect(globSync('node_modules/@{keelson,kubernetes}/*', { cwd })).toEqual(['node_modules/@keelson/client'])
  await typeCheck(cwd, 'operator.ts')
  await typeCheck(cwd, 'kopf.ts')
  expect(await succeed(cwd, process.execPath, ['kopf.ts'])).toBe('a.example.com true true\n')

  const command = join(cwd, 'node_modules/.bin/keelson')
  const body = await succeed(cwd, command, ['manifests', 'operator.ts', '--only', 'crds'])
  const path = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions'
  await admin.request({ method: 'POST', path, body, headers: { 'content-type': 'application/yaml' } })
  const operator = launch(command, ['run', 'operator.ts', '-n', namespace], {
    cwd,
    env: { KUBECONFIG: plane.kubeconfig },
  })
  const greetings = admin.resource(`greetings.${group}`)
  await expect.poll(() => greetings.describe()).toBeDefined()
  const greeting = await greetings.create({ metadata: { name: 'g', namespace }, spec: { to: 'you' } })
  expect((await greetings.waitFor(greeting, ({ status }) => status)).status).toEqual({ text: 'Hello, you' })
  operator.kill('SIGTERM')
  expect(await operator.ended).toBe(0)
})

test.each([
  ['npm', 'install', '--no-audit'],
  ['pnpm', 'add'],
])(
  '%s installs the facade from the dist branch of a git URL, with its types and its command',
  async (manager, ...add) => {
    const repository = tempFolder()
    await succeed(repository, 'git', ['init', '--quiet'])
    await succeed(repository, 'git', [
      '-c',
      'user.name=Test',
      '-c',
      'user.email=',
      'commit',
      '--allow-empty',
      '-m',
      'Begin',
    ])
    commitBuild(tarballOf('keelson'), repository)
    const source = readFileSync(join(ROOT, 'apps/examples/src/greeter.ts'), 'utf8')
    const cwd = tempFolder({ 'package.json': '{ "type": "module" }', 'operator.ts': source })
    await succeed(cwd, manager, [...add, '--prefer-offline', `git+file://${repository}#dist`, 'zod@4'])
    await typeCheck(cwd, 'operator.ts')
    expect(await succeed(cwd, join(cwd, 'node_modules/.bin/keelson'), ['manifests'])).toContain('greetings.example.com')
  },
)

test.each(['keelson', 'client', 'cache', 'apply'])('%s depends on exactly what its bundle imports', (name) => {
  const folder = join(ROOT, 'packages', name)
  const imported = globSync('dist/*.{js,ts}', { cwd: folder }).flatMap((file) => {
    const lines = readFileSync(join(folder, file), 'utf8').matchAll(
      /(?:^(?:import|export|\}).* from |await import\()["']([^."'][^"']*)["']/gm,
    )
    return [...lines]
      .map(([, specifier]) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0])
      .filter((specifier) => !specifier.startsWith('node:'))
  })
  const { dependencies, peerDependencies } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  expect(new Set(imported)).toEqual(new Set(Object.keys({ ...dependencies, ...peerDependencies })))
})

test('the root, which stands in for the facade in an install from git, offers the same', () => {
  const [root, facade] = ['.', 'packages/keelson'].map((folder) =>
    JSON.parse(readFileSync(join(ROOT, folder, 'package.json'), 'utf8')),
  )
  const catalog = readFileSync(join(ROOT, 'pnpm-workspace.yaml'), 'utf8').replaceAll("'", '')
  const shape = ({ name, version, bin, exports, dependencies }) =>
    JSON.stringify([name, version, bin, exports, Object.keys(dependencies)])
  expect(shape(root).replaceAll('packages/keelson/', '')).toBe(shape(facade))
  expect(root.files).toEqual([...facade.files, 'package.json'].map((file) => `packages/keelson/${file}`))
  for (const [name, range] of Object.entries(root.dependencies))
    expect(catalog).toContain(`  ${name}: ${String(range)}\n`)
})
