// Behaviour of the API server that the design rests on. If one of these fails, a workaround may no longer be needed.

import { failureOf, testCluster } from 'test-support'
import { expect, inject, test } from 'vitest'

test("a uid in a patch does not guard a custom resource's status, but a resourceVersion does", async () => {
  const { widgets, create, remove } = await testCluster()
  const { metadata } = await create('w')
  await remove('w')
  const successor = await create('w')
  const patch = (guard) => widgets.subresource('status').patch(successor, { metadata: guard, status: { count: 1 } })
  expect((await failureOf(patch({ resourceVersion: metadata.resourceVersion }))).isConflict).toBe(true)
  expect((await patch({ uid: metadata.uid })).status).toEqual({ count: 1 })
})

test.runIf(inject('plane').hasControllerManager)(
  "a Deployment overwrites its ReplicaSet's annotation of the same name",
  async () => {
    const { admin, namespace } = await testCluster()
    const labels = { app: 'web' }
    const template = { metadata: { labels }, spec: { containers: [{ name: 'web', image: 'web' }] } }
    const saying = (state) => ({ annotations: { 'example.com/state': state } })
    await admin.resource('deployments').create({
      metadata: { name: 'web', namespace, ...saying('deployment') },
      spec: { replicas: 0, selector: { matchLabels: labels }, template },
    })
    const sets = admin.resource('replicasets')
    await expect.poll(async () => (await sets.list({ namespace })).items).toHaveLength(1)
    const [set] = (await sets.list({ namespace })).items
    await sets.patch(set, { metadata: saying('replica set') })
    await expect.poll(() => sets.get(set)).toMatchObject({ metadata: saying('deployment') })
  },
)
