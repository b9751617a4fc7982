import { installCrd, recordingLogger, testCluster, WIDGETS } from 'test-support'
import { expect, onTestFinished, test } from 'vitest'
import { createOperator } from '../src/index.ts'
import { fromKopf } from '../src/kopf.ts'

const OURS = 'keelson:successor.example.com'
const ANYTHING = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true }
const crdOf = (kind, scope) => ({
  metadata: { name: `${kind.toLowerCase()}s.kopf.dev` },
  spec: {
    group: 'kopf.dev',
    scope,
    names: { kind, plural: `${kind.toLowerCase()}s` },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', properties: { status: ANYTHING } } },
      },
    ],
  },
})
const kopf = (priority) => ({
  kopf: { priority, lifetime: 60, lastseen: new Date().toISOString().replace('Z', '000+00:00') },
})

async function beside(peering, kind = 'KopfPeering', scope = 'Namespaced') {
  const cluster = await testCluster()
  await installCrd(cluster.admin, crdOf(kind, scope))
  await cluster.create('w')
  const calls = []
  const operator = createOperator({
    name: 'successor.example.com',
    kubeconfig: cluster.plane.kubeconfig,
    namespaces: [cluster.namespace],
    logging: { logger: recordingLogger() },
    peering: { retryPeriod: '100ms' },
    migrate: fromKopf({ peering: { name: cluster.namespace, ...peering } }),
  })
  operator.on.create(WIDGETS, 'make', () => void calls.push(Date.now()))
  onTestFinished(() => operator.stop())
  const metadata = { name: cluster.namespace, namespace: scope === 'Cluster' ? undefined : cluster.namespace }
  return { operator, calls, metadata, peerings: cluster.admin.resource(`kopf.dev/v1/${kind.toLowerCase()}s`) }
}

test.each([
  ['KopfPeering', 'Namespaced', undefined],
  ['ClusterKopfPeering', 'Cluster', 'all'],
])(
  "the operator outranks Kopf in its %s, and acts only once Kopf's handlers have had their time",
  async (kind, scope, namespaces) => {
    const { operator, calls, metadata, peerings } = await beside({ wait: '1500ms', namespaces }, kind, scope)
    const { status } = await peerings.create({ metadata, status: kopf(100) })
    const began = Date.now()
    await operator.start()
    expect(operator.health()).toMatchObject({ ready: true, peering: { waitingFor: 'kopf' } })
    await expect.poll(() => calls).toHaveLength(1)
    expect(calls[0] - began).toBeGreaterThanOrEqual(1500)
    // The entry stays, so that a restart does not wake Kopf.
    await operator.stop()
    expect((await peerings.get({ metadata })).status).toEqual({
      ...status,
      [OURS]: expect.objectContaining({ priority: 1000, lifetime: 60 }),
    })
  },
)

test('a missing peering object, or a Kopf that outranks us, holds the operator back and is named', async () => {
  const { operator, calls, metadata, peerings } = await beside({ wait: '1h' })
  await operator.start()
  expect(operator.health().problems).toEqual([expect.stringContaining('There is no KopfPeering')])
  await peerings.create({ metadata, status: kopf(5000) })
  await expect
    .poll(() => operator.health().problems)
    .toEqual([expect.stringContaining("Raise fromKopf's 'peering.priority'")])
  expect(calls).toEqual([])
  await peerings.patch({ metadata }, { status: { kopf: null } })
  await expect.poll(() => calls).toHaveLength(1)
})
