import { existsSync, readdirSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { launch, tempFolder, testClient } from 'test-support'
import { expect, test } from 'vitest'

test("the demo passes, stays up with --keep, cleans up on Ctrl-C, and never looks at the user's kubeconfig", async () => {
  const home = tempFolder({ config: 'not a kubeconfig' })
  const demo = launch(process.execPath, [fileURLToPath(new URL('../src/main.ts', import.meta.url)), '--keep'], {
    env: { KUBECONFIG: `${home}/config` },
  })
  await expect.poll(() => demo.stdout + demo.stderr, { timeout: 120_000 }).toMatch(/export KUBECONFIG|failed/)
  expect(demo.stdout + demo.stderr).not.toContain('The demo failed')
  const [, kubeconfig] = /export KUBECONFIG=(\S+)/.exec(demo.stdout)

  expect(demo.stdout.match(/cloud +\| \w+/g).map((line) => line.split(' ').at(-1))).toEqual([
    'created',
    'loading',
    'loading',
    'loaded',
    'deleted',
  ])

  const shops = (await testClient({ kubeconfig })).resource('shops')
  const shop = await shops.create({ metadata: { name: 'later', namespace: 'default' }, spec: { version: '1' } })
  await shops.waitFor(shop, 'Ready')

  demo.kill('SIGINT')
  expect([await demo.ended, existsSync(kubeconfig), readdirSync(home)]).toEqual([0, false, ['config']])
})
