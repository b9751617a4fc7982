import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import {
  crdFor,
  failureOf,
  installCrd,
  jumpingClock,
  tempFolder,
  testClient,
  testCluster,
  testProxy,
  uniqueName,
} from 'test-support'
import { describe, expect, test } from 'vitest'

const isRoot = ({ path }) => path === '/api' || path === '/apis'

/** Shows the client the older format, as the real server gives it to those who do not ask for the newer. */
async function withoutAggregation(proxy, admin) {
  for (const path of ['/api', '/apis']) {
    proxy.inject((request) => request.path === path, {
      type: 'replace',
      status: 200,
      body: (await admin.request({ path })).body,
    })
  }
}

describe.each(['aggregated', 'older'])('with %s discovery', (format) => {
  async function setup(prepare = async (_admin) => {}) {
    const { admin } = await testCluster()
    await prepare(admin)
    const proxy = await testProxy()
    if (format === 'older') await withoutAggregation(proxy, admin)
    return { proxy, discovery: (await testClient({ kubeconfig: proxy.kubeconfig })).discovery }
  }

  test('a kind is found by any of its names', async () => {
    const { discovery } = await setup()
    const deployment = await discovery.find('apps/v1/deployments')
    expect(deployment).toMatchObject({
      kind: 'Deployment',
      namespaced: true,
      preferred: true,
      subresources: ['scale', 'status'],
    })
    for (const ref of [
      'deploy',
      'Deployment',
      'deployment.apps',
      { shortName: 'deploy' },
      { singular: 'deployment' },
    ]) {
      expect(await discovery.find(ref)).toEqual(deployment)
    }
    expect((await discovery.find('events')).group).toBe('')
    expect((await discovery.search({ category: 'toys' })).map(({ kind }) => kind)).toEqual(['Widget'])
    const versions = async (options) => (await discovery.search('hpa', options)).map(({ version }) => version)
    expect([await versions(), await versions({ allVersions: true })]).toEqual([['v2'], ['v2', 'v1']])
    expect((await discovery.search()).length).toBeGreaterThan(50)
  })

  test('one Kind in two groups is an error that lists both, with their real plurals', async () => {
    const id = uniqueName().slice(2)
    const kind = `Mouse${id}`
    const { discovery } = await setup(async (admin) => {
      await installCrd(admin, crdFor({ group: `a${id}.example.com`, kind, plural: 'mice' }))
      await installCrd(admin, crdFor({ group: `b${id}.example.com`, kind, plural: 'mouses' }))
    })
    const { reason, message } = await failureOf(discovery.find({ kind }))
    expect(reason).toBe('ambiguous')
    expect(message).toContain(`'a${id}.example.com/v1/mice', 'b${id}.example.com/v1/mouses'`)
  })

  test('odd entries are passed over', async () => {
    const { proxy, discovery } = await setup()
    const odd = '{"name":"pods/b/c","resource":"a/b/c"},{},'
    const fault = proxy.inject('read', {
      type: 'rewrite',
      edit: (text) => text.replace(/"resources":\s*\[/, `$&${odd}`),
    })
    expect((await discovery.find('v1/pods')).subresources).toContain('status')
    expect(fault.hits).toBeGreaterThan(0)
  })
})

test('nothing is fetched before it is needed, and in the older format only the group in question', async () => {
  const { admin } = await testCluster()
  const proxy = await testProxy()
  await withoutAggregation(proxy, admin)
  const deployments = (await testClient({ kubeconfig: proxy.kubeconfig })).resource('deployments.apps')
  expect(proxy.requests).toEqual([])
  await deployments.describe()
  expect(proxy.requests.filter((request) => !isRoot(request)).map(({ path }) => path)).toEqual(['/apis/apps/v1'])
})

test('misses at the same time share one refresh, and a miss says what to do', async () => {
  const proxy = await testProxy()
  const { discovery } = await testClient({ kubeconfig: proxy.kubeconfig })
  await discovery.find('pods')
  const errors = await Promise.all(
    ['v1/configmapz', 'apps/v9/deployments', 'x.example.com/v1/things'].map((ref) => failureOf(discovery.find(ref))),
  )
  expect(errors).toMatchObject([
    { reason: 'unknown', message: expect.stringContaining("did you mean 'configmaps'") },
    { reason: 'unknown', message: expect.stringContaining('serves the kind as apps/v1') },
    { reason: 'unknown', message: expect.stringContaining('Install its CustomResourceDefinition') },
  ])
  expect(proxy.count(isRoot)).toBe(4)
})

test('a group that does not answer is unavailable, not unknown, and hinders no other', async () => {
  const proxy = await testProxy()
  const markStale = (text) => {
    const document = JSON.parse(text)
    document.items.find(({ metadata }) => metadata.name === 'batch').versions = [{ version: 'v1', freshness: 'Stale' }]
    return JSON.stringify(document)
  }
  proxy.inject(({ path }) => path === '/apis', { type: 'rewrite', edit: markStale })
  const outage = proxy.inject(({ path }) => path === '/apis/batch/v1', { type: 'replace', status: 503 })
  const { discovery } = await testClient({ kubeconfig: proxy.kubeconfig })
  expect(await failureOf(discovery.find('jobs'))).toMatchObject({
    reason: 'unavailable',
    message: expect.stringContaining('batch/v1'),
  })
  expect((await failureOf(discovery.find('apps/v1/jobs'))).reason).toBe('unknown')
  expect((await discovery.find('deployments')).group).toBe('apps')
  outage.remove()
  expect((await discovery.find('jobs')).group).toBe('batch')
})

test('a kind that has been removed is not taken for a missing object', async () => {
  const { admin, namespace } = await testCluster()
  const group = `${uniqueName()}.example.com`
  const crd = crdFor({ group, kind: 'Brief', plural: 'briefs' })
  await installCrd(admin, crd)
  await admin.resource('crd').delete(crd)
  await expect
    .poll(() =>
      admin
        .resource(`briefs.${group}`)
        .find('x', { namespace })
        .catch(({ reason }) => reason),
    )
    .toBe('unknown')
})

test('the disk cache spares requests until it expires or is damaged', async () => {
  const proxy = await testProxy()
  const [dir, clock] = [tempFolder(), jumpingClock()]
  const requestsToFind = async () => {
    const before = proxy.requests.length
    const client = await testClient({ kubeconfig: proxy.kubeconfig, discoveryCache: { dir, ttl: '1m' }, clock })
    expect((await client.discovery.find('pods')).kind).toBe('Pod')
    return proxy.requests.length - before
  }
  expect([await requestsToFind(), await requestsToFind()]).toEqual([2, 0])
  clock.jump(60_000)
  expect(await requestsToFind()).toBe(2)
  writeFileSync(join(dir, readdirSync(dir)[0]), '{"catalog":[')
  expect(await requestsToFind()).toBe(2)
})
