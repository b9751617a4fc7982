// Follows docs/guides/upgrade-an-api.md, command by command.

import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { launch, runToEnd, startControlPlane, tempFolder, testClient, testProxy } from 'test-support'
import { afterAll, beforeAll, expect, test } from 'vitest'

const pathOf = (file) => fileURLToPath(new URL(file, import.meta.url))
const COMMAND = pathOf('../../../packages/keelson/bin/keelson.js')
const [OLD, NEW] = ['v1alpha1', 'v1'].map((version) => `example.com/${version}/volumes`)

// The manifests use fixed names, and the operator serves the whole cluster. With the flag, a conversion webhook
// behind a Service fails at once for want of endpoints, and the server dials no address outside this machine.
let plane
beforeAll(async () => void (plane = await startControlPlane({ apiServerFlags: ['--enable-aggregator-routing'] })))
afterAll(() => plane.stop())

test('an API goes from v1alpha1 to v1 and retires the old version, with no edit lost and no handler called for nothing', async () => {
  const page = readFileSync(pathOf('../../../docs/guides/upgrade-an-api.md'), 'utf8')
  const blocks = [...page.matchAll(/```sh\n([^]*?)```/g)].map(([, block]) => block)
  const cwd = tempFolder({ 'package.json': '{ "type": "module" }' })
  const env = { KUBECONFIG: plane.info.kubeconfig, NODE: process.execPath, COMMAND, KUBECTL: plane.info.kubectl }
  const tools = 'npx() { shift; "$NODE" "$COMMAND" "$@"; }; kubectl() { "$KUBECTL" "$@"; }; set -eo pipefail\n'
  const shell = (script) => runToEnd('bash', ['-c', tools + script], { cwd, env })
  const follow = async (script = blocks.shift()) => {
    const result = await shell(script)
    expect(result).toEqual({ ...result, code: 0 })
    return result
  }
  const checkOut = (release) =>
    writeFileSync(
      join(cwd, 'operator.ts'),
      `export { default } from '${pathOf(`../src/upgrade/release-${release}.ts`)}'`,
    )
  // No Service leads to a process on this machine, so the operator registers its loopback address.
  const start = (...flags) => launch(process.execPath, [COMMAND, 'run', '--standalone', ...flags], { cwd, env })
  const stop = async (operator) => (operator.kill('SIGKILL'), operator.ended)
  const callsOf = (operator) => operator.stderr.match(/(Provisioned|Resized) .*/g) ?? []
  const admin = await testClient({ kubeconfig: plane.info.kubeconfig })
  const apply = (version, name, spec, fieldManager = 'gitops') =>
    admin.resource(version).apply({ metadata: { name, namespace: 'default' }, spec }, { fieldManager })
  const crd = () => admin.resource('customresourcedefinitions').get('volumes.example.com')
  const childOwners = async () =>
    (await admin.resource('v1/configmaps').list({ namespace: 'default' })).items.flatMap(({ metadata }) =>
      metadata.ownerReferences.map(({ apiVersion }) => apiVersion),
    )

  checkOut(1)
  await follow()
  const first = start()
  await expect.poll(() => apply(OLD, 'idle', { sizeGb: 1 })).toBeTruthy()
  for (const name of ['idle', 'edited'])
    await admin.resource(OLD).waitFor(await apply(OLD, name, { sizeGb: 1 }), 'Ready')
  await stop(first)
  await apply(OLD, 'edited', { sizeGb: 2 })

  checkOut(3)
  expect(await shell('npx keelson check-upgrade --accept volumes.example.com/v1alpha1')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('impossible: volumes.example.com/v1alpha1'),
  })

  checkOut(2)
  await follow()
  expect(await shell('npx keelson migrate-version volumes.example.com')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/endpoints[^]*wait for its rollout/),
  })
  const second = start('--webhook-host', '127.0.0.1')
  await expect.poll(() => callsOf(second)).toEqual(['Resized edited to 2 GB.'])
  await expect.poll(childOwners).toEqual(Array(4).fill('example.com/v1'))

  const proxy = await testProxy({}, plane.info)
  proxy.inject(({ path, method }) => method === 'PATCH' && path.endsWith('/idle'), { type: 'stall' })
  const cut = launch(process.execPath, [COMMAND, 'migrate-version', 'volumes', '--kubeconfig', proxy.kubeconfig])
  await expect.poll(() => cut.stderr).toContain('Rewritten 1 of 2.')
  await stop(cut)
  expect((await crd()).status.storedVersions).toEqual(['v1alpha1', 'v1'])
  expect((await follow()).stderr).toContain('Rewritten 2 of 2.')
  expect((await crd()).status.storedVersions).toEqual(['v1'])

  await admin.resource(OLD).patch('idle', { metadata: { labels: { late: 'client' } } }, { namespace: 'default' })
  checkOut(3)
  expect((await shell('npx keelson check-upgrade')).stdout).toContain(
    'impossible: volumes.example.com/v1alpha1/metadata.managedFields',
  )
  await follow()
  expect((await shell('npx keelson check-upgrade')).code).toBe(1)
  await follow()
  expect([blocks, (await crd()).spec.conversion, callsOf(second)]).toEqual([
    [],
    { strategy: 'None' },
    ['Resized edited to 2 GB.'],
  ])

  await stop(second)
  const third = start()
  await expect.poll(() => admin.request({ path: '/apis/example.com/v1alpha1' }).catch(({ code }) => code)).toBe(404)
  await expect(apply(NEW, 'idle', { disk: { gb: 3 } })).resolves.toMatchObject({
    metadata: { labels: { late: 'client' } },
  })
  await expect.poll(() => callsOf(third)).toEqual(['Resized idle to 3 GB.'])
  expect((await admin.resource(NEW).get('edited', { namespace: 'default' })).spec).toEqual({ disk: { gb: 2 } })
})
