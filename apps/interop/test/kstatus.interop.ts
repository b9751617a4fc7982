// Helm 4's `--wait` reads a custom resource's status with the kstatus library.

import { join } from 'node:path'
import apps, { App, Route } from 'examples/src/application.ts'
import { createOperator, defineResource, PermanentError } from 'keelson'
import { crdFor, finishJob, installCrd, launch, recordingLogger, tempFolder, testCluster } from 'test-support'
import { expect, inject, onTestFinished, test } from 'vitest'
import { z } from 'zod'

/** Sets up a chart that holds one object of the resource, whose spec is the chart's values. */
async function chartOf(resource, operator) {
  const cluster = await testCluster()
  const { admin, namespace, plane } = cluster
  await installCrd(admin, resource.crd())
  const cwd = tempFolder({
    'Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0',
    'templates/object.yaml': `apiVersion: ${resource.apiVersion}\nkind: ${resource.kind}\nmetadata: { name: shop }\nspec: {{ toJson .Values }}`,
  })
  const homes = Object.fromEntries(
    ['CACHE', 'CONFIG', 'DATA'].map((name) => [`HELM_${name}_HOME`, join(tempFolder(), name)]),
  )
  const env = { KUBECONFIG: plane.kubeconfig, ...homes }
  onTestFinished(() => operator.stop())
  return {
    ...cluster,
    start: () =>
      operator.start({
        kubeconfig: plane.kubeconfig,
        namespaces: [namespace],
        standalone: true,
        logging: { logger: recordingLogger() },
      }),
    deploy: (values, timeout = '60s') =>
      launch(
        inject('helm'),
        ['upgrade', '--install', 'shop', '.', '-n', namespace, '--wait', '--timeout', timeout, '--set-string', values],
        { cwd, env },
      ),
  }
}

const endOf = async (helm) => [await helm.ended, helm.stderr]

test('Helm waits for the handlers at an install and an upgrade, and sees a permanent error and an invalid spec as failed', async () => {
  const spec = z.object({ size: z.string().refine((size) => size !== 'odd') })
  const Disk = defineResource({ group: 'example.com', version: 'v1', kind: 'Disk', ready: true, spec })
  const operator = createOperator({ name: 'disks.example.com' })
  operator.on.field(Disk, { id: 'resize', field: 'spec.size' }, ({ after }) => {
    if (after === 'busy') throw new Error('Try later.')
    if (after === 'huge') throw new PermanentError('No disk is that large.')
  })
  const { start, deploy } = await chartOf(Disk, operator)
  const refusal = (status) => [1, expect.stringContaining(`status: ${status}`)]

  expect(await endOf(deploy('size=small', '3s'))).toEqual(refusal('InProgress'))
  await start()
  expect(await endOf(deploy('size=small'))).toEqual([0, ''])
  await operator.stop()
  expect(await endOf(deploy('size=large', '3s'))).toEqual(refusal('InProgress'))
  await start()
  expect(await endOf(deploy('size=busy', '3s'))).toEqual(refusal('InProgress'))
  expect(await endOf(deploy('size=huge', '5s'))).toEqual(refusal('Failed'))
  expect(await endOf(deploy('size=odd', '5s'))).toEqual(refusal('Failed'))
  expect(await endOf(deploy('size=large'))).toEqual([0, ''])
})

test("Helm's install of the documented application ends only when its last child is ready", async () => {
  const { admin, namespace, start, deploy } = await chartOf(App, apps)
  await installCrd(admin, crdFor({ group: Route.group, kind: Route.kind, plural: Route.plural }))
  await start()
  let hasEnded = false
  const helm = endOf(deploy('version=1,host=shop.test')).finally(() => (hasEnded = true))
  const waitsFor = (text) =>
    admin
      .resource(App)
      .waitFor('shop', (app) => app?.status.conditions?.some(({ message }) => message.startsWith(text)), { namespace })
  const pods = admin.resource('v1/pods')

  await waitsFor('Job shop-1')
  await finishJob(admin, 'shop-1', namespace)
  await waitsFor('Deployment shop')
  const serverPods = async () => (await pods.list({ namespace, labelSelector: { app: 'shop' } })).items
  await expect.poll(serverPods).toHaveLength(1)
  await pods
    .subresource('status')
    .patch((await serverPods())[0], { status: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] } })
  await waitsFor('Route shop')
  expect(hasEnded).toBe(false)
  await admin
    .resource(Route)
    .subresource('status')
    .patch('shop', { status: { isAccepted: true } }, { namespace })
  expect([await helm, (await admin.resource(App).get('shop', { namespace })).status.replicas]).toEqual([[0, ''], 1])
})
