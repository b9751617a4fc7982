import { X509Certificate } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { connect as connectPlain } from 'node:net'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { connect, createServer } from 'node:tls'
import { defineResource, crdsOf } from '@keelson/schema'
import { makeAuthority, makeServerPair } from '@keelson/webhooks'
import { failureOf, installCrd, recordingLogger, tempFolder, uniqueName, WIDGETS } from 'test-support'
import { describe, expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import { stateKeyOf } from './rig.ts'
import { admissionRig, balancer, post, reached, reviewOf } from './webhooks.ts'

const PATH = '/validate/pass'
const pass = (on) => on.validate(WIDGETS, 'pass', () => {})
const validity = () => ({ now: Date.now(), lifetime: 3_600_000 })
const REPLICA = { standalone: false, peering: { leaseDuration: '1h', retryPeriod: '200ms' } }

/** Creates Widgets, each over a new connection to the next replica, until `isDone` says so. */
async function keepCreating({ widgets, namespace }, front, isDone) {
  do {
    await widgets.create({ metadata: { name: 'w', namespace } }, { dryRun: true })
    await front.hangUp()
  } while (!(await isDone()))
}

describe('bad input', () => {
  test('gets a 4xx and never an answer, and the server carries on', async () => {
    const operator = await (await admissionRig()).launch(pass)
    const json = (overrides) => JSON.stringify(reviewOf(overrides))
    const chunked = { headers: { 'content-type': 'application/json', 'transfer-encoding': 'chunked' } }
    const cases = [
      [400, PATH, '{"canary'],
      [400, PATH, 'null'],
      [400, PATH, JSON.stringify({ ...reviewOf(), kind: 'ConversionReview' })],
      ...[
        { object: null },
        { userInfo: undefined },
        { userInfo: {} },
        { uid: 1 },
        { operation: 'PATCH' },
        { operation: 'UPDATE' },
        { resource: 'widgets' },
        { object: { metadata: [] } },
      ].map((overrides) => [400, PATH, json(overrides)]),
      [400, PATH, json({ object: 'DEEP' }).replace('"DEEP"', `${'{"a":'.repeat(50_000)}1${'}'.repeat(50_000)}`)],
      [404, PATH, json({ resource: { version: 'v1', resource: 'pods' } })],
      [404, '/validate/other', json()],
      [404, '/', json()],
      [405, PATH, '', { method: 'GET' }],
      [415, PATH, json(), { headers: { 'content-type': 'text/plain' } }],
      [413, PATH, '', { headers: { 'content-type': 'application/json', 'content-length': 9 * 2 ** 20 } }],
    ]
    for (const [status, ...request] of cases)
      expect([request[1].slice(0, 300), await post(operator, ...request)]).toMatchObject([
        expect.anything(),
        { status, text: expect.not.stringMatching(/allowed|canary/) },
      ])
    const flood = await post(operator, PATH, json({ pad: 'x'.repeat(9 * 2 ** 20) }), chunked).then(
      ({ status }) => status,
      () => 'closed',
    )
    expect([413, 'closed']).toContain(flood)
    expect(JSON.parse((await post(operator, PATH)).text).response).toEqual({ uid: 'u', allowed: true })
  })

  test('a client that stalls, at any stage, is cut off', async () => {
    const operator = await (await admissionRig()).launch(pass)
    const { ports, webhooks } = operator.health()
    const address = { host: '127.0.0.1', port: ports.webhooks, ca: webhooks.ca }
    const head = `POST ${PATH} HTTP/1.1\r\nhost: a\r\n`
    const sockets = ['', head, `${head}content-type: application/json\r\ncontent-length: 9\r\n\r\n{`].map((sent) => {
      const socket = connect(address, () => sent && socket.write(sent))
      return socket
    })
    const closings = [connectPlain(address), ...sockets].map(
      (socket) =>
        new Promise((resolve) =>
          socket
            .on('error', () => {})
            .on('close', resolve)
            .resume(),
        ),
    )
    expect((await post(operator, PATH)).status).toBe(200)
    await Promise.all(closings)
  })
})

test('a stop answers a review that takes longer than a release may', async () => {
  const { serve, create, calls } = await admissionRig()
  const operator = await serve(
    (on) => on.validate(WIDGETS, { id: 'slow', field: 'spec.slow' }, () => (calls.push('begun'), setTimeout(2500))),
    { shutdownGrace: '25s' },
  )
  const creation = create('w', { slow: true })
  await expect.poll(() => calls).toHaveLength(1)
  await Promise.all([operator.stop(), creation])
})

test.each([false, true])('a stop does not wait for an unused connection (review in flight: %s)', async (isBusy) => {
  const { serve, create, calls } = await admissionRig()
  const operator = await serve(
    // The review outlasts the second for which a stop waits for a first request.
    (on) => on.validate(WIDGETS, { id: 'slow', field: 'spec.slow' }, () => (calls.push('begun'), setTimeout(2500))),
    { shutdownGrace: '1h' },
  )
  const { ports, webhooks } = operator.health()
  const spare = connect({ host: '127.0.0.1', port: ports.webhooks, ca: webhooks.ca }).on('error', () => {})
  onTestFinished(() => void spare.destroy())
  await once(spare.resume(), 'secureConnect')
  const creation = isBusy ? create('w', { slow: true }) : undefined
  await expect.poll(() => calls).toHaveLength(isBusy ? 1 : 0)
  const stopping = operator.stop()
  await creation
  await expect.poll(() => spare.closed).toBe(true)
  await stopping
})

test('with a client CA, only its callers get in, and the handler learns who they are', async () => {
  const [ca, other] = [await makeAuthority(validity()), await makeAuthority(validity())]
  const { launch, calls } = await admissionRig()
  const clientCaFile = join(tempFolder({ ca: ca.cert }), 'ca')
  const operator = await launch((on) => on.validate(WIDGETS, 'pass', ({ peer }) => void calls.push(peer.subject)), {
    webhooks: { managed: false, clientCaFile },
  })
  const { generate } = await import('selfsigned')
  const callerFrom = async (issuer) => {
    const made = await generate([{ name: 'commonName', value: 'kube-apiserver' }], {
      keyType: 'ec',
      algorithm: 'sha256',
      ca: issuer,
    })
    return { cert: made.cert, key: made.private }
  }
  for (const options of [{}, await callerFrom(other)]) await failureOf(post(operator, PATH, undefined, options))
  await post(operator, PATH, undefined, await callerFrom(ca))
  expect(calls).toEqual(['CN=kube-apiserver'])
})

describe('two replicas', () => {
  async function pair(webhooks) {
    const cluster = await admissionRig()
    const front = await balancer()
    const replicas = await Promise.all(
      [0, 1].map(async () => {
        const logger = recordingLogger()
        const options = {
          ...REPLICA,
          logging: { logger },
          webhooks: { url: `https://127.0.0.1:${front.port}`, persistent: true, ...webhooks(cluster) },
        }
        return Object.assign(await cluster.launch(pass, options), { logger })
      }),
    )
    front.ports.push(...replicas.map((operator) => operator.health().ports.webhooks))
    await reached(cluster)
    const serials = (options) =>
      Promise.all(replicas.map(async (operator) => (await post(operator, PATH, undefined, options)).serialNumber))
    return { cluster, front, replicas, serials }
  }

  test('take up each new pair of files, serve the last good one meanwhile, and fail no request', async () => {
    const ca = await makeAuthority(validity())
    const folder = tempFolder({ ca: ca.cert })
    const live = join(folder, 'live')
    async function swap(key) {
      const made = await makeServerPair(ca, '127.0.0.1', validity())
      const version = join(folder, uniqueName())
      mkdirSync(version)
      writeFileSync(join(version, 'crt'), made.cert)
      writeFileSync(join(version, 'key'), key ?? made.key)
      symlinkSync(version, `${live}.next`)
      renameSync(`${live}.next`, live)
      return new X509Certificate(made.cert).serialNumber
    }
    let good = await swap()
    const { cluster, front, replicas, serials } = await pair(() => ({
      caFile: join(folder, 'ca'),
      certificate: { certFile: join(live, 'crt'), keyFile: join(live, 'key') },
    }))
    const bothLog = (text) =>
      keepCreating(cluster, front, () => replicas.every(({ logger }) => logger.at('error').join().includes(text)))
    for (const trouble of [
      () => Promise.resolve(),
      () => (rmSync(live), bothLog('ENOENT')),
      () => swap(ca.key).then(() => bothLog('mismatch')),
    ]) {
      await trouble()
      expect([await serials(), replicas.map((operator) => operator.health().ready)]).toEqual([
        [good, good],
        [true, true],
      ])
      const next = (good = await swap())
      await keepCreating(cluster, front, async () => (await serials()).every((serial) => serial === next))
    }
  })

  test('share a CA, and renew it and their certificates past its expiry with no failed request', async () => {
    const { cluster, front, replicas, serials } = await pair(({ namespace }) => ({
      certificate: { namespace, lifetime: '9s' },
    }))
    const [first, second] = replicas.map((operator) => operator.health().webhooks.ca)
    const before = await serials()
    expect(first).toBe(second)
    const expiry = new X509Certificate(first).validToDate.getTime()
    await keepCreating(cluster, front, () => Date.now() > expiry + 1500)
    expect((await serials()).filter((serial) => before.includes(serial))).toEqual([])
    expect(replicas.flatMap(({ logger }) => logger.lines).join()).not.toMatch(/PRIVATE KEY|LS0tLS1/)
  })

  test('move to a new CA when its Secret is deleted, with no failed request', async () => {
    const { cluster, front, serials } = await pair(({ namespace }) => ({
      checkInterval: '400ms',
      certificate: { namespace, secret: 'ca' },
    }))
    const [before, [{ clientConfig }]] = [await serials(), await cluster.entries()]
    await cluster.admin.resource('v1/secrets').delete('ca', { namespace: cluster.namespace })
    await keepCreating(
      cluster,
      front,
      async () => !atob((await cluster.entries())[0].clientConfig.caBundle).includes(atob(clientConfig.caBundle)),
    )
    expect((await serials()).filter((serial) => before.includes(serial))).toEqual([])
  })

  test('leave the configuration alone when one stops, and when both do', async () => {
    const { cluster, replicas } = await pair(({ namespace }) => ({ certificate: { namespace } }))
    const stored = await cluster.configurations('validating').get(cluster.managed)
    const [leader, standby] = replicas.toSorted(
      (a, b) => b.health().peering.shards.length - a.health().peering.shards.length,
    )
    await leader.stop()
    await expect.poll(() => standby.health().peering.shards).toEqual([0])
    await standby.stop()
    expect(await cluster.configurations('validating').get(cluster.managed)).toEqual(stored)
  })
})

test("files that are unusable at the start, and someone else's Secret, fail it with the fix", async () => {
  const { launch, admin, namespace } = await admissionRig()
  const secret = await admin
    .resource('v1/secrets')
    .create({ metadata: { name: 'theirs', namespace }, stringData: { a: 'b' } })
  const problemWith = async (certificate) => (await failureOf(launch(pass, { webhooks: { certificate } }))).message
  expect(await problemWith({ certFile: 'gone.crt', keyFile: 'gone.key' })).toMatch(
    /Cannot use the certificate gone.crt.*Put a valid pair/,
  )
  expect(await problemWith({ secret: 'theirs', namespace })).toContain('does not hold a CA that Keelson made')
  expect(await admin.resource('v1/secrets').get(secret)).toEqual(secret)
})

test("a CA's Secret that keeps being deleted is reported, and still comes back", async () => {
  const { launch, admin, namespace, logger } = await admissionRig()
  const secrets = admin.resource('v1/secrets')
  await launch(pass, { webhooks: { certificate: { secret: 'ca', namespace } } })
  for (let deletions = 0; deletions < 4; deletions++) {
    await secrets.delete('ca', { namespace })
    await expect.poll(() => secrets.find('ca', { namespace })).toBeDefined()
  }
  expect(logger.at('warn')).toEqual([expect.stringContaining(`keeps deleting Secret ${namespace}/ca`)])
})

describe('the managed configuration', () => {
  test('costs no idle write, is repaired, and goes with a development run', async () => {
    const { serve, proxy, entries, configurations, managed, create } = await admissionRig()
    const operator = await serve((on) => {
      on.validate(
        WIDGETS,
        { id: 'Check_size/é', sideEffects: true, failurePolicy: 'ignore', timeout: '2500ms' },
        () => {},
      )
    })
    expect((await configurations('validating').get(managed)).metadata.annotations).toEqual({
      'operator.example.com/installation': expect.any(String),
      'operator.example.com/temporary': 'true',
    })
    const stored = await entries()
    expect(stored.at(-1)).toMatchObject({ sideEffects: 'NoneOnDryRun', failurePolicy: 'Ignore', timeoutSeconds: 3 })
    const [writes, reads] = [proxy.count('write'), proxy.count('read')]
    await expect.poll(() => proxy.count('read')).toBeGreaterThan(reads + 10)
    expect(proxy.count('write')).toBe(writes)
    await configurations('validating').patch(managed, [{ op: 'remove', path: '/webhooks/0' }])
    await expect.poll(() => entries()).toEqual(stored)
    await configurations('validating').delete(managed)
    await expect.poll(() => entries()).toEqual(stored)
    await operator.stop()
    expect([await entries(), await entries('mutating')]).toEqual([undefined, undefined])
    await create('w')
  })

  test.each([
    [
      'adds to a selector',
      'left alone',
      {
        op: 'add',
        path: '/webhooks/0/namespaceSelector/matchExpressions/-',
        value: { key: 'theirs', operator: 'Exists' },
      },
    ],
    [
      'changes a value',
      'keeps undoing webhooks[name=heard',
      { op: 'replace', path: '/webhooks/0/timeoutSeconds', value: 1 },
    ],
  ])('is not fought over with a controller that %s', async (_, message, edit) => {
    const { serve, proxy, entries, configurations, managed, logger } = await admissionRig()
    const operator = await serve(pass)
    const stored = await entries()
    const undo = () => configurations('validating').patch(managed, [edit], { fieldManager: 'enforcer' })
    for (let repairs = 0; repairs < 3; repairs++) {
      await undo()
      await expect.poll(() => entries()).toEqual(stored)
    }
    const writes = proxy.count(({ kind, path }) => kind === 'write' && path.endsWith(managed))
    await undo()
    await expect.poll(() => logger.at('warn').join()).toContain(message)
    expect(logger.at('warn').join()).toContain("The field manager 'enforcer'")
    expect(proxy.count(({ kind, path }) => kind === 'write' && path.endsWith(managed))).toBe(writes)
    // A value is still put back after the wait, and either way the configuration goes with a development run.
    await expect.poll(async () => (await entries())[0].timeoutSeconds).toBe(stored[0].timeoutSeconds)
    await operator.stop()
    expect(await entries()).toBeUndefined()
  })

  async function deployed(register = pass) {
    const cluster = await admissionRig()
    const { admin, namespace, launch } = cluster
    const front = await balancer()
    const home = await cluster.addNamespace()
    // With no cluster network, this is how a Service can lead to loopback.
    await admin.resource('v1/services').create({
      metadata: { name: 'hooks', namespace: home },
      spec: { type: 'ExternalName', externalName: 'localhost' },
    })
    const operator = await launch(register, {
      ...REPLICA,
      namespaces: [namespace, home],
      peering: { ...REPLICA.peering, namespace: home },
      webhooks: { service: { name: 'hooks', namespace: home, port: front.port } },
    })
    front.ports.push(operator.health().ports.webhooks)
    await reached(cluster)
    return { ...cluster, operator, home }
  }

  test("behind a Service, never keeps the operator's own Pods or a kubelet's Node out, even while it is down", async () => {
    const labels = { only: uniqueName() }
    const { operator, admin, namespace, home, widgets } = await deployed((on) => {
      pass(on)
      on.mutate('v1/pods', 'pods', () => {})
      on.validate('v1/nodes', { id: 'nodes', labels }, () => {})
    })
    await operator.stop()
    const tryOut = (request) =>
      request.then(
        () => 'allowed',
        ({ message }) => (message.includes('failed calling webhook') ? 'blocked' : message),
      )
    const podIn = (where) =>
      admin
        .resource('v1/pods')
        .create(
          { metadata: { name: 'p', namespace: where }, spec: { containers: [{ name: 'c', image: 'i' }] } },
          { dryRun: true },
        )
    const nodeFrom = (headers) =>
      admin.request({
        method: 'POST',
        path: '/api/v1/nodes',
        query: { dryRun: 'All' },
        headers,
        body: { metadata: { name: 'n', labels } },
      })
    const controller = { 'impersonate-user': 'system:kube-controller-manager', 'impersonate-group': 'system:masters' }
    const requests = [
      podIn(home),
      podIn(namespace),
      nodeFrom(controller),
      nodeFrom({}),
      widgets.create({ metadata: { name: 'w', namespace: home } }),
    ]
    expect(await Promise.all(requests.map(tryOut))).toEqual(['allowed', 'blocked', 'allowed', 'blocked', 'blocked'])
  })

  test('goes to a laptop along with the Lease, and is put back when that exits', async () => {
    const { entries, launch, home, ...cluster } = await deployed()
    const before = await entries()
    const laptop = await launch(pass, { ...REPLICA, peering: { ...REPLICA.peering, namespace: home, priority: 1 } })
    await expect.poll(async () => (await entries())[0].clientConfig.url).toContain(laptop.health().webhooks.url)
    await reached(cluster)
    await laptop.stop()
    expect(await entries()).toEqual(before)
  })

  test('advertises a tunnel that ends TLS in front of plain HTTP', async () => {
    const cluster = await admissionRig()
    const ca = await makeAuthority(validity())
    const ports = []
    const tunnel = createServer(await makeServerPair(ca, '127.0.0.1', validity()), (socket) => {
      const inner = connectPlain(ports[0], '127.0.0.1')
        .on('error', () => {})
        .on('close', () => socket.destroy())
      socket
        .on('error', () => {})
        .pipe(inner)
        .pipe(socket)
    })
    await once(tunnel.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => void tunnel.close())
    const webhooks = {
      url: `https://127.0.0.1:${tunnel.address().port}/`,
      certificate: false,
      caFile: join(tempFolder({ ca: ca.cert }), 'ca'),
    }
    ports.push((await cluster.launch(pass, { webhooks })).health().ports.webhooks)
    await reached(cluster)
    expect((await cluster.entries()).at(-1).clientConfig.url).toBe(`${webhooks.url}validate/pass`)
  })

  test("never overwrites someone else's, and readiness says so", async () => {
    const { launch, configurations, managed } = await admissionRig()
    const entry = {
      name: 'a.b.c',
      clientConfig: { service: { name: 'a', namespace: 'b' } },
      sideEffects: 'None',
      admissionReviewVersions: ['v1'],
    }
    const theirs = await configurations('validating').create({ metadata: { name: managed }, webhooks: [entry] })
    const operator = await launch(pass)
    expect(operator.health().problems).toEqual([expect.stringContaining("is someone else's")])
    await operator.stop()
    expect(await configurations('validating').get(managed)).toEqual(theirs)
  })

  test('is emptied rather than deleted by a development run, if the manifests have made it', async () => {
    const { serve, configurations, managed } = await admissionRig()
    await configurations('validating').create({
      metadata: { name: managed, labels: { 'app.kubernetes.io/name': 'a' } },
    })
    await (await serve(pass)).stop()
    expect((await configurations('validating').get(managed)).webhooks).toBeUndefined()
  })

  test('is not fought over by two installations', async () => {
    const { launch, entries, addNamespace } = await admissionRig()
    const installedIn = (namespace) =>
      launch(pass, {
        ...REPLICA,
        namespaces: [namespace],
        peering: { ...REPLICA.peering, namespace },
        webhooks: { persistent: true, certificate: { namespace } },
      })
    await installedIn(await addNamespace())
    const stored = await entries()
    const second = await installedIn(await addNamespace())
    expect([second.health().problems, await entries()]).toEqual([
      [expect.stringContaining('that of the installation in namespace')],
      stored,
    ])
  })

  test('takes in a kind whose CRD comes later, and meanwhile the replica stays in its Service', async () => {
    const { launch, admin, entries } = await admissionRig()
    const Late = defineResource({
      group: `${uniqueName()}.example.com`,
      version: 'v1',
      kind: 'Late',
      spec: z.object({}),
    })
    const operator = await launch((on) => on.validate(Late, 'late', () => {}), {
      monitoring: { port: 0, address: '127.0.0.1' },
    })
    const statusOf = async (path) =>
      (await fetch(`http://127.0.0.1:${operator.health().ports.monitoring}${path}`)).status
    expect([await statusOf('/readyz'), await statusOf('/readyz/webhooks'), (await entries()).length]).toEqual([
      503, 200, 1,
    ])
    await installCrd(admin, Late.crd())
    await expect.poll(() => statusOf('/readyz')).toBe(200)
    expect(await entries()).toHaveLength(2)
  })
})

test("objects convert between three versions through the hub, and keep the operator's state on the way", async () => {
  const { launch, admin, namespace, calls, proxy } = await admissionRig()
  const group = `${uniqueName()}.example.com`
  const [V1, V2, V3] = ['size', 'gb', 'mb'].map((key, index) =>
    defineResource({ group, version: `v${index + 1}`, kind: 'Disk', spec: z.object({ [key]: z.number() }) }),
  )
  const crds = admin.resource('customresourcedefinitions')
  await installCrd(admin, V1.crd())
  const target = await admin.resource(V1).create({ metadata: { name: 'd', namespace }, spec: { size: 2 } })
  const [crd] = crdsOf([V2, V1, V3])
  await installCrd(admin, crd)
  await expect
    .poll(async () => (await failureOf(admin.resource(V2).get(target))).message)
    .toContain('has-not-registered')

  const operator = await launch((on) => {
    on.convert(V2, [
      {
        resource: V1,
        toHub: ({ spec }) => ({ spec: { gb: spec.size } }),
        fromHub: ({ spec }) => ({ spec: { size: spec.gb }, metadata: { annotations: null } }),
      },
      {
        resource: V3,
        toHub: ({ spec }) => ({ spec: { gb: spec.mb / 1000 } }),
        fromHub: async ({ spec }) => ({ spec: { mb: spec.gb * 1000 } }),
      },
    ])
    on.create(V2, 'make', ({ spec }) => void calls.push(spec))
    on.update(V2, 'change', ({ spec }) => void calls.push(spec))
    on.validate(V2, 'small', ({ spec }) => (spec.gb > 9 ? Promise.reject(new Error('large')) : undefined))
  })
  await expect.poll(() => calls).toEqual([{ gb: 2 }])
  await expect.poll(async () => (await admin.resource(V3).get(target)).spec).toEqual({ mb: 2000 })
  expect(stateKeyOf(await admin.resource(V1).get(target))).toBeDefined()
  await admin.resource(V1).patch(target, { spec: { size: 3 } })
  await expect.poll(() => calls).toEqual([{ gb: 2 }, { gb: 3 }])
  expect((await failureOf(admin.resource(V3).patch(target, { spec: { mb: 10_000 } }))).message).toContain(
    "'small' failed",
  )
  const toCrd = (wanted) =>
    proxy.count(({ kind, path }) => kind === wanted && path.includes('/customresourcedefinitions/'))
  const [writes, reads] = [toCrd('write'), toCrd('read')]
  await expect.poll(() => toCrd('read')).toBeGreaterThan(reads + 5)
  expect(toCrd('write')).toBe(writes)
  const applied = { metadata: { name: 'applied', namespace } }
  await admin.resource(V1).apply({ ...applied, spec: { size: 1 } })
  expect((await admin.resource(V2).apply({ ...applied, spec: { gb: 4 } })).spec).toEqual({ gb: 4 })
  await admin.resource(V2).deleteCollection({ namespace, labelSelector: '!none' })
  await operator.stop()
  expect((await crds.get(crd)).spec.conversion).toEqual(crd.spec.conversion)
  await crds.delete(crd)
})
