import {
  failureOf,
  installCrd,
  recordingLogger,
  testAccount,
  testClient,
  testCluster,
  testProxy,
  uniqueName,
} from 'test-support'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import replicator, { SecretShare } from '../src/replicator.ts'
import { WebApp } from '../src/web-app-kinds.ts'
import webApps from '../src/web-app.ts'

const SCALE = Number(process.env.KEELSON_CHILDREN ?? 25)
const PATIENT = { timeout: 30_000 + SCALE * 300 }

async function inBatches(items, work) {
  for (let from = 0; from < items.length; from += 25) await Promise.all(items.slice(from, from + 25).map(work))
}

async function running(operator, resource, isNamespaced) {
  const cluster = await testCluster()
  const [proxy, logger] = [await testProxy(), recordingLogger()]
  await installCrd(cluster.admin, resource.crd())
  onTestFinished(() => operator.stop())
  const start = () =>
    operator.start({
      kubeconfig: proxy.kubeconfig,
      namespaces: isNamespaced ? [cluster.namespace] : 'all',
      logging: { logger },
    })
  await start()
  /** The writes of a restart, once that many objects have been handled. */
  async function writesOfRestart(objects) {
    await operator.stop()
    const writes = () =>
      proxy.count(({ kind, path }) => kind === 'write' && !/leases|webhookconfigurations|selfsubjectreviews/.test(path))
    const before = writes()
    logger.lines.length = 0
    await start()
    await expect
      .poll(() => logger.lines.filter((line) => line.includes('generate handler succeeded')).length, PATIENT)
      .toBeGreaterThanOrEqual(objects)
    await operator.stop()
    return writes() - before
  }
  return { ...cluster, proxy, writesOfRestart, api: cluster.admin.resource(resource) }
}

describe('the secret replicator', () => {
  test('shares no Secret that the requester cannot read', async () => {
    const cluster = await running(replicator, SecretShare, false)
    const { admin, namespace, addNamespace } = cluster
    const { user, kubeconfig, grant } = await testAccount(cluster)
    const metadata = { name: uniqueName() }
    await admin
      .resource('clusterroles')
      .create({ metadata, rules: [{ apiGroups: ['example.com'], resources: ['secretshares'], verbs: ['create'] }] })
    await admin
      .resource('clusterrolebindings')
      .create({ metadata, roleRef: { kind: 'ClusterRole', ...metadata }, subjects: [{ kind: 'User', name: user }] })
    await grant(['get'], namespace, ['secrets'])
    const shares = (await testClient({ kubeconfig })).resource(SecretShare)
    const share = (from) =>
      shares.create(
        { metadata, spec: { source: { namespace: from, name: 'token' }, namespaceLabels: {} } },
        { dryRun: true },
      )
    const other = await addNamespace()
    await expect.poll(async () => (await failureOf(share(other))).message).toContain('You may not read the Secret')
    expect((await share(namespace)).metadata).toMatchObject(metadata)
  })

  test(
    'writes each copy once for a rotation, none for a restart, and never a foreign Secret',
    { timeout: 900_000 },
    async () => {
      const { admin, namespace, proxy, api, writesOfRestart } = await running(replicator, SecretShare, false)
      const [secrets, namespaces] = [admin.resource('v1/secrets'), admin.resource('v1/namespaces')]
      const [name, labels] = [uniqueName('shared'), { team: uniqueName() }]
      const [clash, leaver, ...others] = Array.from({ length: SCALE + 1 }, () => uniqueName())
      await inBatches([clash, leaver, ...others], (space) => namespaces.create({ metadata: { name: space, labels } }))
      const foreign = await secrets.create({ metadata: { name, namespace: clash }, stringData: { key: 'theirs' } })
      const source = await secrets.create({ metadata: { name, namespace }, stringData: { key: 'first' } })
      const share = await api.create({
        metadata: { name },
        spec: { source: { namespace, name }, namespaceLabels: labels },
      })
      onTestFinished(() => api.delete(share, { propagationPolicy: 'Orphan' }))
      const holders = async (value) =>
        (await secrets.list({ fieldSelector: `metadata.name=${name}` })).items.filter(
          ({ data, metadata }) => atob(data.key) === value && metadata.namespace !== namespace,
        ).length
      const copyWrites = () => proxy.count(({ kind, path }) => kind === 'write' && path.endsWith(`/secrets/${name}`))
      await expect
        .poll(async () => (await api.get(share)).status, PATIENT)
        .toMatchObject({ copies: SCALE, conditions: [{ status: 'False', reason: 'ChildConflict' }] })

      // A namespace that leaves loses its copy although the clash goes on, and one that comes gets one.
      await namespaces.patch(leaver, { metadata: { labels: { team: null } } })
      await expect.poll(() => secrets.find(name, { namespace: leaver })).toBeUndefined()
      await namespaces.create({ metadata: { name: uniqueName(), labels } })
      await expect.poll(() => holders('first')).toBe(SCALE)
      await namespaces.patch(clash, { metadata: { labels: { team: null } } })
      await api.waitFor(share, 'Ready')

      const before = copyWrites()
      await secrets.patch(source, { stringData: { key: 'second' } })
      await expect.poll(() => holders('second'), { ...PATIENT, interval: 200 }).toBe(SCALE)

      await secrets.delete(source)
      await api.waitFor(share, ({ status }) => status.conditions[0].reason === 'Waiting')
      expect(await holders('second')).toBe(SCALE)
      await secrets.create({ metadata: { name, namespace }, stringData: { key: 'second' } })
      await api.waitFor(share, 'Ready')
      expect([await writesOfRestart(1), copyWrites() - before]).toEqual([0, SCALE])
      expect(await secrets.get(foreign)).toEqual(foreign)
      expect(JSON.stringify((await api.get(share)).metadata.annotations).length).toBeLessThan(600)
    },
  )
})

describe('the web app', () => {
  async function setup() {
    const cluster = await running(webApps, WebApp, true)
    const { admin, namespace, plane } = cluster
    const [jobs, pods, deployments] = ['jobs', 'v1/pods', 'deployments'].map((name) => admin.resource(name))

    async function finishJob(name, image) {
      const isWanted = ({ metadata, spec }) =>
        metadata.name.startsWith(`${name}-`) && spec.template.spec.containers[0].image === image
      const job = await vi.waitUntil(async () => (await jobs.list({ namespace })).items.find(isWanted), PATIENT)
      const time = new Date().toISOString().replace(/\.\d+/, '')
      // Kubernetes 1.30 refuses the first of these, and later ones demand it.
      const { minor } = await admin.discovery.serverVersion()
      const conditions = ['SuccessCriteriaMet', 'Complete']
        .slice(parseInt(minor) > 30 ? 0 : 1)
        .map((type) => ({ type, status: 'True' }))
      await jobs
        .subresource('status')
        .patch(job, { status: { startTime: time, completionTime: time, succeeded: 1, conditions } })
    }

    /** Does what a kubelet would, and where there is no controller manager, what that would. */
    async function runPods(name) {
      if (!plane.hasControllerManager) {
        const {
          metadata,
          spec: { replicas },
        } = await deployments.get(name, { namespace })
        const status = {
          observedGeneration: metadata.generation,
          replicas,
          updatedReplicas: replicas,
          readyReplicas: replicas,
          availableReplicas: replicas,
        }
        return deployments.subresource('status').patch(name, { status }, { namespace })
      }
      const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] }
      const waiting = (await pods.list({ namespace, labelSelector: { app: name } })).items.filter(
        (pod) => pod.status.phase !== 'Running',
      )
      return Promise.allSettled(waiting.map((pod) => pods.subresource('status').patch(pod, { status })))
    }

    const readyOf = ({ status, metadata }) =>
      status?.conditions?.find(
        ({ type, observedGeneration }) => type === 'Ready' && observedGeneration === metadata.generation,
      )
    const rollOut = (name) =>
      expect
        .poll(
          async () => (
            await runPods(name).catch(() => {}),
            readyOf(await cluster.api.get(name, { namespace }))?.status
          ),
        )
        .toBe('True')
    return { ...cluster, deployments, finishJob, rollOut, readyOf }
  }

  test('is not Ready for a new generation until its migration and its Deployment are', async () => {
    const { api, namespace, deployments, finishJob, rollOut, readyOf } = await setup()
    const app = await api.create({ metadata: { name: 'shop', namespace }, spec: { image: 'shop:1' } })
    await finishJob('shop', 'shop:1')
    await rollOut('shop')
    const imageOf = async () => (await deployments.get(app)).spec.template.spec.containers[0].image

    const verdicts = []
    const watching = new AbortController()
    onTestFinished(() => watching.abort())
    const { resourceVersion } = (await api.patch(app, { spec: { image: 'shop:2' } })).metadata
    void (async () => {
      for await (const { object } of api.watch({ namespace, resourceVersion, signal: watching.signal }))
        verdicts.push(readyOf(object))
    })()
    await expect.poll(() => verdicts.at(-1)?.message).toMatch(/^Job shop-/)
    expect(await imageOf()).toBe('shop:1')
    await finishJob('shop', 'shop:2')
    await expect.poll(() => verdicts.at(-1)?.message).toContain('Deployment shop')
    expect([await imageOf(), verdicts.filter((verdict) => verdict?.status === 'True')]).toEqual(['shop:2', []])
    await rollOut('shop')
    expect((await api.get(app)).status.conditions.map(({ type, status }) => `${type}=${status}`).toSorted()).toEqual([
      'Ready=True',
      'Reconciling=False',
      'Stalled=False',
    ])
  })

  test("a rolling restart and an autoscaler's change survive, and the handover keeps the replicas", async () => {
    const { api, namespace, deployments, finishJob, rollOut } = await setup()
    const app = await api.create({ metadata: { name: 'shop', namespace }, spec: { image: 'shop:1', replicas: 2 } })
    await finishJob('shop', 'shop:1')
    await rollOut('shop')
    await api.patch(app, { spec: { maxReplicas: 9, replicas: 1 } })
    await rollOut('shop')
    expect((await deployments.get(app)).spec.replicas).toBe(2)

    await deployments.subresource('scale').patch(app, { spec: { replicas: 3 } })
    const annotations = { 'kubectl.kubernetes.io/restartedAt': 'noon' }
    await deployments.patch(app, { spec: { template: { metadata: { annotations } } } })
    await api.patch(app, { spec: { settings: { colour: 'red' } } })
    await rollOut('shop')
    expect((await deployments.get(app)).spec).toMatchObject({ replicas: 3, template: { metadata: { annotations } } })
  })

  test('settled apps make no writes', { timeout: 900_000 }, async () => {
    const { api, namespace, finishJob, writesOfRestart, readyOf, plane, rollOut } = await setup()
    const names = Array.from({ length: Math.ceil((SCALE * 5) / 8) }, (_, index) => `app${index}`)
    const spec = { image: 'shop:1', replicas: 0, storage: '1024Mi', monitored: true }
    await inBatches(names, async (name) => {
      await api.create({ metadata: { name, namespace }, spec })
      await finishJob(name, 'shop:1')
      if (!plane.hasControllerManager) await rollOut(name)
    })
    await expect
      .poll(async () => (await api.list({ namespace })).items.filter((app) => readyOf(app)?.status === 'True'), {
        ...PATIENT,
        interval: 200,
      })
      .toHaveLength(names.length)
    expect(await writesOfRestart(names.length)).toBe(0)
  })
})
