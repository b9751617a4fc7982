import { crdsOf } from 'keelson'
import { failureOf, installCrd, recordingLogger, testCluster } from 'test-support'
import { expect, onTestFinished, test } from 'vitest'
import admission from '../src/admission.ts'
import conversion, { Volume, VolumeV1 } from '../src/conversion.ts'
import { Site } from '../src/site.ts'

async function running(operator) {
  const { admin, plane, namespace } = await testCluster()
  for (const crd of crdsOf(operator.resources)) await installCrd(admin, crd)
  onTestFinished(() => operator.stop())
  await operator.start({
    kubeconfig: plane.kubeconfig,
    namespaces: [namespace],
    logging: { logger: recordingLogger() },
  })
  return { admin, metadata: { name: 'shop', namespace } }
}

test('a site gets a lower-case host, keeps it, and is not deleted while it is protected', async () => {
  const { admin, metadata } = await running(admission)
  const sites = admin.resource(Site)
  const site = { metadata: { ...metadata, labels: { protected: 'true' } }, spec: { host: 'Shop.Test' } }
  await expect.poll(async () => (await sites.create(site, { dryRun: true })).spec.host).toBe('shop.test')
  await sites.create(site)
  await expect
    .poll(async () => (await failureOf(sites.delete(site, { dryRun: true }))).message)
    .toContain('Remove the label')
  expect((await failureOf(sites.patch(site, { spec: { host: 'b.test' } }))).message).toContain(
    'from shop.test to b.test',
  )
  await sites.patch(site, { metadata: { labels: null } })
  await sites.delete(site)
})

test('a volume written in one version is read in the other', async () => {
  const { admin, metadata } = await running(conversion)
  await expect.poll(() => admin.resource(VolumeV1).create({ metadata, spec: { sizeGb: 5 } })).toBeTruthy()
  expect((await admin.resource(Volume).get({ metadata })).spec).toEqual({ disk: { gb: 5 } })
  await admin.resource('customresourcedefinitions').delete('volumes.example.com')
  await admin.resource('customresourcedefinitions').waitFor('volumes.example.com', (crd) => !crd)
})
