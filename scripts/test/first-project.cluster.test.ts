// From an empty folder and the tarball to an operator that runs with no more rights than its manifests give it.

import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { failureOf, launch, runToEnd, tempFolder, testClient, testProxy } from 'test-support'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { kubeconfigFor, startControlPlane } from '../../packages/control-plane/src/index.ts'
import { ROOT } from '../workspace.ts'
import { packed, samplesIn, succeed } from './install.ts'
import { buildImage, canRunPods, runPod } from './pod.ts'

const tarballOf = packed('keelson')
const QUICK = { npm_config_prefer_offline: 'true' }
// The manifests use fixed names, and the reference operator serves the whole cluster.
let plane
beforeAll(async () => void (plane = await startControlPlane()))
afterAll(() => plane.stop())

/** With an `image`, the operator runs as its Pod would. Otherwise `keelson run` starts it, as the earlier Dockerfile does. */
async function deploy(cwd, args, env = {}, afterApply = () => Promise.resolve(), image) {
  const command = join(cwd, 'node_modules/.bin/keelson')
  const admin = await testClient({ kubeconfig: plane.info.kubeconfig })
  const { items } = JSON.parse(await succeed(cwd, command, ['manifests', '--image', 'image:1', '-o', 'json']))
  for (const item of items)
    await admin.resource({ apiVersion: item.apiVersion, kind: item.kind }).apply(item, { fieldValidation: 'Strict' })
  const { metadata, spec } = items.find(({ kind }) => kind === 'Deployment')
  const { namespace } = metadata
  await afterApply()
  for (const { name, valueFrom } of spec.template.spec.containers[0].env.filter((variable) => variable.valueFrom)) {
    const { data } = await admin.resource('v1/secrets').get(valueFrom.secretKeyRef.name, { namespace })
    env[name] = atob(data[valueFrom.secretKeyRef.key])
  }

  await admin
    .resource('v1/namespaces')
    .patch(namespace, { metadata: { labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } } })
  const pod = { metadata: { name: 'p', namespace }, spec: spec.template.spec }
  await expect.poll(() => admin.resource('v1/pods').create(pod, { dryRun: true })).toBeTruthy()

  const { status } = await admin
    .resource('v1/serviceaccounts')
    .subresource('token')
    .create(spec.template.spec.serviceAccountName, { spec: {} }, { namespace })
  const proxy = await testProxy({}, plane.info)
  const config = kubeconfigFor({ server: proxy.server, ca: plane.info.ca, token: status.token })
  writeFileSync(join(cwd, 'kubeconfig'), env.KUBERNETES_SERVICE_HOST ? withNamespace(config, namespace) : config)
  const operator =
    image && canRunPods
      ? runPod(image, { server: proxy.server, ca: plane.info.ca, token: status.token, namespace }, env, args)
      : launch(
          ...(image
            ? [process.execPath, [join(image.folder, image.command.at(-1)), ...args]]
            : [command, ['run', ...args]]),
          {
            cwd,
            env: { KUBECONFIG: 'kubeconfig', ...env },
          },
        )
  await expect.poll(() => operator.stderr).toContain('Started')
  async function finish() {
    operator.kill('SIGTERM')
    expect([
      await operator.ended,
      proxy.requests.filter((request) => request.status === 403).map(({ method, path }) => `${method} ${path}`),
    ]).toEqual([0, []])
    expect(operator.stderr).not.toMatch(/ERROR|"level":"error"/)
  }
  return { admin, finish }
}

function withNamespace(text, namespace) {
  const config = JSON.parse(text)
  config.contexts[0].context.namespace = namespace
  return JSON.stringify(config)
}

test(
  "init makes a project whose tests and types pass, with the tutorial's code too, and which runs under its own ServiceAccount with no 403",
  { timeout: 300_000 },
  async () => {
    const cwd = tempFolder()
    await succeed(cwd, 'npx', ['--yes', '--package', tarballOf('keelson'), 'keelson', 'init'], QUICK)
    expect(JSON.parse(readFileSync(join(cwd, 'package.json'), 'utf8')).dependencies.keelson).toMatch(/^file:vendor\//)
    const [handler, itsTest] = samplesIn('docs/tutorial.md')
    const [source, tests] = ['operator.ts', 'operator.test.ts'].map((file) => join(cwd, file))
    writeFileSync(
      source,
      readFileSync(source, 'utf8').replace('export default', () => `${handler}export default`),
    )
    appendFileSync(tests, itsTest)
    expect(await succeed(cwd, 'npm', ['test'])).toMatch(/pass 3\b/)
    await succeed(cwd, 'npm', ['run', 'check'])
    expect(await runToEnd('npx', ['keelson', 'init'], { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('operator.ts'),
    })

    const spy = `import { registerHooks } from 'node:module'
    import { appendFileSync } from 'node:fs'
    registerHooks({ load: (url, context, next) => { const loaded = next(url, context); appendFileSync('loaded', String(loaded.source)); return loaded } })`
    writeFileSync(join(cwd, 'spy.js'), spy)
    expect(await runToEnd('npx', ['keelson', 'run', '--kubeconfig', plane.info.kubeconfig], { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("'signing' has no key"),
    })
    const [makeKey] = /^kubectl create secret.*/m.exec(readFileSync(join(ROOT, 'docs/tutorial.md'), 'utf8'))
    expect(readFileSync(join(cwd, 'README.md'), 'utf8')).toContain(makeKey)
    const { admin, finish } = await deploy(cwd, [], { NODE_OPTIONS: '--import ./spy.js' }, () =>
      succeed(cwd, 'sh', ['-c', makeKey.replace('kubectl', '"$KUBECTL"')], {
        KUBECTL: plane.info.kubectl,
        KUBECONFIG: plane.info.kubeconfig,
      }),
    )
    const [sites, events] = [admin.resource('sites'), admin.resource('v1/events')]
    const site = await sites.waitFor(
      await sites.create({ metadata: { name: 'shop', namespace: 'default' }, spec: { title: 'Old' } }),
      'Ready',
    )
    await sites.patch(site, { spec: { title: 'New' } })
    expect(Object.values(site.metadata.annotations).join()).toContain('"signature"')
    await expect
      .poll(async () => (await admin.resource('v1/configmaps').get(site)).data)
      .toEqual({ 'index.md': '# New' })
    await expect
      .poll(async () => (await events.list({ namespace: 'default' })).items.map(({ reason }) => reason))
      .toContain('Renamed')
    await finish()
    const loaded = readFileSync(join(cwd, 'loaded'), 'utf8')
    expect(
      ['createOperator', 'startControlPlane', 'startFaultProxy', 'testOperator'].filter((name) =>
        loaded.includes(`function ${name}(`),
      ),
    ).toEqual(['createOperator'])

    writeFileSync(join(cwd, '.npmrc'), '//registry.example.com/:_authToken=canary')
    const image = await buildImage(cwd, QUICK)
    expect([readdirSync(image.folder), existsSync(join(image.context, '.npmrc'))]).toEqual([
      ['operator.mjs', 'operator.mjs.map'],
      false,
    ])
    const pod = await deploy(cwd, ['--monitoring-port', '0'], {}, undefined, image)
    await sites.patch(site, { spec: { title: 'From the image' } })
    await expect
      .poll(async () => (await admin.resource('v1/configmaps').get(site)).data)
      .toEqual({ 'index.md': '# From the image' })
    await pod.finish()
  },
)

test(
  'the reference operator, copied and built with pnpm, runs under its own ServiceAccount with no 403',
  { timeout: 300_000 },
  async () => {
    const cwd = tempFolder({ 'package.json': '{ "type": "module" }' })
    await succeed(cwd, 'pnpm', ['add', '--prefer-offline', tarballOf('keelson')])
    await succeed(cwd, 'pnpm', ['exec', 'keelson', 'init'], QUICK)
    cpSync(join(ROOT, 'apps/tenant-operator/src'), join(cwd, 'src'), { recursive: true })
    writeFileSync(join(cwd, 'operator.ts'), "export { default } from './src/operator.ts'")
    const image = await buildImage(cwd, QUICK)
    // As in its Pod, but reached on loopback, since no Service leads here.
    const { admin, finish } = await deploy(
      cwd,
      ['--webhook-host', '127.0.0.1', '--webhook-port', '0'],
      {
        KUBERNETES_SERVICE_HOST: '127.0.0.1',
      },
      undefined,
      image,
    )
    const tenants = admin.resource('tenants')
    const create = (name, options) =>
      tenants.create({ metadata: { name }, spec: { quota: { cpu: '1', memory: '1Gi' } } }, options)
    await expect
      .poll(async () => (await failureOf(create('a.b', { dryRun: true }))).message)
      .toContain('cannot name a namespace')
    await tenants.waitFor(await create('acme'), 'Ready')
    await tenants.waitFor(
      await tenants.patch('acme', { spec: { quota: { cpu: '2' }, members: [{ name: 'reader', role: 'view' }] } }),
      'Ready',
    )
    expect(
      (await admin.resource('rolebindings').list({ namespace: 'tenant-acme' })).items.map(
        ({ roleRef }) => roleRef.name,
      ),
    ).toEqual(['view'])
    await tenants.delete('acme')
    await tenants.waitFor('acme', (body) => !body)
    await finish()
  },
)
