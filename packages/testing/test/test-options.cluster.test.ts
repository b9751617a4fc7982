import { join } from 'node:path'
import { startFaultProxy } from '@keelson/control-plane'
import { child, createOperator, defineResource } from 'keelson'
import { ConfigMap, Deployment, Job, StatefulSet } from 'keelson/kinds'
import { tempFolder, testCluster, uniqueName, WIDGETS } from 'test-support'
import { expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import { testOperator } from '../src/index.ts'

async function running(register, options, declared) {
  const cluster = await testCluster()
  const operator = createOperator({ name: `${uniqueName()}.example.com`, ...declared })
  register(operator.on)
  const run = await testOperator(operator, { plane: cluster.plane, namespaces: [cluster.namespace], ...options })
  onTestFinished(run.stop)
  return { ...cluster, ...run }
}

test("crds installs other people's kinds from a file, without their conversion webhook", async () => {
  const crd = defineResource({
    group: `${uniqueName()}.example.com`,
    version: 'v1',
    kind: 'Route',
    spec: z.object({}),
  }).crd()
  crd.spec.conversion = { strategy: 'Webhook' }
  const folder = tempFolder({ 'all.yaml': `kind: Namespace\n---\n${JSON.stringify(crd)}` })
  const { client, namespace } = await running((on) => on.create(WIDGETS, 'make', () => {}), {
    crds: [join(folder, 'all.yaml')],
  })
  expect((await client.resource(crd.metadata.name).list({ namespace })).items).toEqual([])
})

test.each([
  [[], 'threw'],
  [[{ resource: ConfigMap, verbs: ['list'] }], 'returned'],
])('with rbac a handler has only the rights that the manifests grant: %j', async (permissions, outcome) => {
  const { create, settled, calls } = await running(
    (on) => {
      on.validate(WIDGETS, 'check', () => {})
      on.create(WIDGETS, { id: 'make', retries: 1 }, ({ client, namespace }) =>
        client.resource(ConfigMap).list({ namespace }),
      )
    },
    { rbac: true },
    { permissions, webhooks: { managed: true } },
  )
  await create('w')
  await settled()
  expect([calls[0].id, calls.find(({ id }) => id === 'make').outcome]).toEqual(['check', outcome])
})

test('workloads succeed in their order, and one that the test fails shows in the condition until it recovers', async () => {
  const template = (restartPolicy, app) => ({
    metadata: { labels: { app } },
    spec: { restartPolicy, containers: [{ name: 'c', image: 'i' }] },
  })
  const serving = (kind, name) =>
    kind.manifest({
      metadata: { name },
      spec: { replicas: 2, selector: { matchLabels: { app: name } }, template: template('Always', name) },
    })
  const { create, edit, read, settled, workloads } = await running(
    (on) =>
      on.generate(WIDGETS, { id: 'parts', condition: 'Ready' }, ({ spec }) => {
        const job = Job.manifest({
          metadata: { name: `job-${spec.size}` },
          spec: { template: template('Never', 'job') },
        })
        return {
          children: [job, serving(StatefulSet, 'db'), child(serving(Deployment, 'web'), { dependsOn: [job] })],
          ready: 'children',
        }
      }),
    { workloads: 'ready' },
  )
  const shown = async () => (
    await settled(),
    (await read('w')).status.conditions.map(({ reason, message }) => `${reason} ${message}`).join()
  )
  await create('w', { size: 1 })
  expect(await shown()).toBe('Succeeded ')
  for (const [kind, name, expected] of [
    [Deployment, 'web', /^Failed .*web/],
    [StatefulSet, 'db', /^Progressing .*0 of 2/],
  ]) {
    await workloads.fail(kind, name)
    expect(await shown()).toMatch(expected)
    await workloads.recover(kind, name)
    expect(await shown()).toBe('Succeeded ')
  }
  await expect(workloads.fail(Job, 'job-1')).rejects.toThrow('has succeeded already')
  await workloads.fail(Job, 'job-2', { message: 'The schema is locked.' })
  await edit('w', { size: 2 })
  expect(await shown()).toMatch(/^Failed .*The schema is locked/)
})

test('advance makes waits and timers fall due, also across a restart, and leaves the watches and webhooks working', async () => {
  const done = []
  const { create, advance, restart, proxy } = await running(
    (on) => {
      on.validate(WIDGETS, 'check', () => {})
      on.create(WIDGETS, 'make', async ({ wait }) => (await wait.sleep('trial', '30d'), done.push('expired')))
      on.timer(WIDGETS, { id: 'bill', cron: '@monthly' }, () => done.push('billed'))
    },
    {},
    { webhooks: { managed: true } },
  )
  await create('w')
  await advance('29d')
  expect([done, proxy.count('watch')]).toEqual([[], 1])
  await restart()
  await advance('1d')
  expect(done[0]).toBe('expired')
  await advance('31d')
  expect(done.at(-1)).toBe('billed')
  await create('v')
})

test('a login handler cannot lead a test to another server', async () => {
  const elsewhere = await startFaultProxy((await testCluster()).plane)
  onTestFinished(() => elsewhere.stop())
  const starting = running((on) => {
    on.login('production', () => ({ server: elsewhere.server, token: 'secret' }))
    on.create(WIDGETS, 'make', () => {})
  })
  await expect(starting).rejects.toThrow(/login handler 'production' names the server/)
})
