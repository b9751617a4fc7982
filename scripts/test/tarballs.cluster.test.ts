// Installs the tarballs with npm, outside the checkout, as a user would.

import { globSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { launch, runToEnd, tempFolder, testCluster, uniqueName } from 'test-support'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { writeTarballs } from '../tarballs.ts'
import { ROOT } from '../workspace.ts'

let release, tarballs

beforeAll(() => {
  release = mkdtempSync(join(tmpdir(), 'keelson-release-'))
  tarballs = writeTarballs(release)
})
afterAll(() => rmSync(release, { recursive: true }))

async function succeed(cwd, program, args, env = {}) {
  const { code, stdout, stderr } = await runToEnd(program, args, { cwd, env })
  if (code !== 0) throw new Error(`${program} ended with ${code}:\n${stdout}${stderr}`)
  return stdout
}

async function projectWith(name, files, ...others) {
  const cwd = tempFolder({ 'package.json': '{ "type": "module" }', ...files })
  const tarball = tarballs.find((file) => new RegExp(`/${name}-\\d[^/]*$`).test(file))
  await succeed(cwd, 'npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', tarball, ...others])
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
])('@keelson/%s installs alone, and works with its types', async (name, expression, printed) => {
  const source = `import { ${expression.split('(')[0]} } from '@keelson/${name}'\nconsole.log(${expression})`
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
  const cwd = await projectWith(
    'keelson-client',
    { 'main.ts': source },
    tarballs.find((file) => file.includes('/keelson-cache-')),
  )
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
  const cwd = await projectWith(
    'keelson-apply',
    { 'main.ts': main },
    tarballs.find((file) => file.includes('/keelson-client-')),
  )
  await typeCheck(cwd, 'main.ts')
  expect(await succeed(cwd, process.execPath, ['main.ts'], { KUBECONFIG: plane.kubeconfig })).toBe(
    'created,created\nunchanged,pruned\n',
  )
})

test("the facade installs alone, and runs the README's operator from its own command", async () => {
  const { admin, plane, namespace } = await testCluster()
  const group = `${uniqueName()}.example.com`
  const source = readFileSync(join(ROOT, 'apps/examples/src/greeter.ts'), 'utf8').replace("'example.com'", `'${group}'`)
  const takeover = `import { adopt, createOperator, type KubeObject, referenceTo } from 'keelson'
    import { fromKopf } from 'keelson/kopf'
    export const migrate = fromKopf()
    export const { name, on, index } = createOperator({ name: 'a.example.com', migrate })
    export const names = index('pods', 'names', (pod) => ({ [pod.name]: pod.body }))
    export const family = (owner: KubeObject) => [adopt({}, owner), referenceTo(owner)] as const
    console.log(name)`
  const cwd = await projectWith('keelson', { 'operator.ts': source, 'kopf.ts': takeover }, 'zod@4')
  expect(globSync('node_modules/@{keelson,kubernetes}', { cwd })).toEqual([])
  await typeCheck(cwd, 'operator.ts')
  await typeCheck(cwd, 'kopf.ts')
  expect(await succeed(cwd, process.execPath, ['kopf.ts'])).toBe('a.example.com\n')

  const command = join(cwd, 'node_modules/.bin/keelson')
  const body = await succeed(cwd, command, ['manifests', 'operator.ts'])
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
  const { dependencies } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  expect(new Set(imported)).toEqual(new Set(Object.keys(dependencies)))
})
