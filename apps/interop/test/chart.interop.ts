// A real Helm judges the chart of `keelson manifests --helm`, and actionlint the workflow of `keelson init`.

import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { crdFor, installCrd, kubeconfigFor, testCluster, testProxy, uniqueName } from 'test-support'
import { expect, inject, test } from 'vitest'
import { projectOn } from './project.ts'

const TEXT = `{{ fail "no" }} {{{ }} <no value> "it's": # \\n`

async function setup() {
  const cluster = await testCluster()
  const [group, project] = [`${uniqueName()}.example.com`, projectOn(cluster.plane)]
  const helm = (...args) => project.succeed(inject('helm'), ...args, '-n', cluster.namespace)
  async function writeChart(fields = '') {
    project.write(`const spec = z.object({ note: z.string().describe(${JSON.stringify(TEXT)}).default(${JSON.stringify(TEXT)}), ${fields} })
      const Disk = defineResource({ group: '${group}', version: 'v1', kind: 'Disk', ready: true, spec })
      const operator = createOperator({ name: '${group}', webhooks: { managed: true }, signing: { keys: process.env.KEELSON_SIGNING_KEYS } })
      operator.on.create(Disk, 'make', () => {})
      operator.on.validate(Disk, 'check', () => {})`)
    await project.keelson('manifests', '--helm', 'chart', '--image', 'example.com/disks:1')
  }
  await writeChart()
  const name = group.replaceAll('.', '-')
  const read = (kind, suffix = '') => cluster.admin.resource(kind).find(name + suffix, { namespace: cluster.namespace })
  return { ...cluster, ...project, group, name, helm, writeChart, read }
}

test('Helm lints, installs, upgrades, rolls back and uninstalls the chart, which keeps its CRDs and their objects', async () => {
  const { admin, plane, namespace, addNamespace, cwd, group, name, helm, writeChart, read, run } = await setup()
  for (const [kind, plural] of [
    ['ServiceMonitor', 'servicemonitors'],
    ['PrometheusRule', 'prometheusrules'],
  ])
    await installCrd(admin, crdFor({ group: 'monitoring.coreos.com', kind, plural }))
  const [watched, other] = [await addNamespace(), await addNamespace()]
  const values = {
    replicas: 3,
    imagePullSecrets: ['registry'],
    resources: { limits: { memory: '1Gi' } },
    env: { TEXT, LARGE: 10_000_000, ON: true, PASSWORD: { secretKeyRef: { name: 'db', key: 'password' } } },
    nodeSelector: { pool: 'system' },
    tolerations: [{ key: 'system', operator: 'Exists' }],
    watchNamespaces: [watched, namespace],
    signing: { keys: 'a-key-that-is-long-enough' },
    ...Object.fromEntries(
      ['serviceMonitor', 'alerts', 'dashboard'].map((key) => [
        key,
        { enabled: true, labels: { release: 'prometheus' } },
      ]),
    ),
  }
  writeFileSync(join(cwd, 'mine.yaml'), JSON.stringify(values))
  for (const more of [[], ['-f', 'mine.yaml']]) await helm('lint', '--strict', 'chart', ...more)
  await helm('install', 'disks', 'chart', '-f', 'mine.yaml')

  const fields = async () =>
    (await admin.resource('customresourcedefinitions').get(`disks.${group}`)).spec.versions[0].schema.openAPIV3Schema
      .properties.spec.properties
  const { spec } = await read('deployments')
  const [container] = spec.template.spec.containers
  const env = Object.fromEntries(container.env.map((variable) => [variable.name, variable.value]))
  expect([spec.replicas, spec.template.spec, container, env, (await fields()).note]).toMatchObject([
    3,
    { imagePullSecrets: [{ name: 'registry' }], nodeSelector: values.nodeSelector, tolerations: values.tolerations },
    { image: 'example.com/disks:1', resources: { requests: { cpu: '100m' }, limits: { memory: '1Gi' } } },
    { TEXT, LARGE: '10000000', ON: 'true' },
    { description: TEXT, default: TEXT },
  ])
  expect((await read('prometheusrules')).metadata.labels.release).toBe('prometheus')
  expect(
    JSON.parse(Object.values((await read('configmaps', '-dashboard')).data)[0]).panels[0].targets[0],
  ).toMatchObject({
    expr: expect.stringContaining(`namespace="${namespace}"`),
    legendFormat: expect.stringContaining('{{resource}}'),
  })

  // The operator runs with the Deployment's variables and its ServiceAccount's rights.
  const { status } = await admin
    .resource('v1/serviceaccounts')
    .subresource('token')
    .create(name, { spec: {} }, { namespace })
  const proxy = await testProxy()
  writeFileSync(join(cwd, 'kubeconfig'), kubeconfigFor({ server: proxy.server, ca: plane.ca, token: status.token }))
  const operator = run(
    {
      KUBECONFIG: 'kubeconfig',
      KEELSON_NAMESPACE: env.KEELSON_NAMESPACE,
      KEELSON_SIGNING_KEYS: atob((await read('secrets', '-signing')).data.keys),
    },
    '--peering-namespace',
    namespace,
  )
  await expect.poll(() => operator.stderr).toContain('Registered the webhooks')
  const disks = admin.resource(`disks.${group}`)
  const disk = await disks.waitFor(await disks.create({ metadata: { name: 'd', namespace: watched } }), 'Ready')
  const resourceAttributes = { group, resource: 'disks', verb: 'list', namespace: other }
  const review = await admin
    .resource('subjectaccessreviews')
    .create({ spec: { user: `system:serviceaccount:${namespace}:${name}`, resourceAttributes } })
  expect([proxy.count((request) => request.status === 403), review.status.allowed]).toEqual([0, false])

  await writeChart('gb: z.number().optional()')
  await helm('upgrade', 'disks', 'chart', '-f', 'mine.yaml', '--set', 'image.tag=2,replicaCount=0')
  const state = async () => {
    const { replicas, template } = (await read('deployments')).spec
    const { webhooks } = await admin.resource('validatingwebhookconfigurations').get(group)
    return [replicas, template.spec.containers[0].image, Object.keys(await fields()), webhooks.length]
  }
  expect(await state()).toEqual([0, 'example.com/disks:2', ['gb', 'note'], 1])
  await helm('rollback', 'disks', '1')
  expect(await state()).toEqual([3, 'example.com/disks:1', ['note'], 1])

  operator.kill('SIGKILL')
  await helm('uninstall', 'disks')
  expect([await read('deployments'), await admin.resource('validatingwebhookconfigurations').find(group)]).toEqual([
    undefined,
    undefined,
  ])
  expect([(await disks.get(disk)).spec, await read('secrets', '-signing')]).toEqual([{ note: TEXT }, expect.anything()])
  await helm('install', 'disks', 'chart', '-f', 'mine.yaml')
})

test('the chart has the same objects as the plain manifests, also with an empty values.yaml', async () => {
  const { cwd, plane, namespace, helm, keelson, succeed } = await setup()
  const stored = async (yaml) => {
    writeFileSync(join(cwd, 'all.yaml'), yaml)
    const { items } = JSON.parse(
      await succeed(plane.kubectl, 'apply', '--server-side', '--dry-run=server', '-f', 'all.yaml', '-o', 'json'),
    )
    return Object.fromEntries(
      items.map(({ metadata, ...rest }) => {
        const content = JSON.stringify(rest, (key, value) => (key.startsWith('clusterIP') ? undefined : value))
        return [`${rest.kind} ${metadata.name}`, [metadata.labels, JSON.parse(content)]]
      }),
    )
  }
  const plain = await stored(await keelson('manifests', '-n', namespace, '--image', 'example.com/disks:1'))
  const rendered = async (...args) =>
    stored((await helm('template', 'disks', 'chart', ...args)).replace('affinity: {}', ''))
  expect(await rendered()).toEqual(plain)
  writeFileSync(join(cwd, 'chart/values.yaml'), '')
  expect(Object.keys(await rendered('--set', 'image=example.com/disks:1'))).toEqual(
    expect.arrayContaining(Object.keys(plain)),
  )
})

test.each([
  ['image: { tag: 1.10 }', 'Put it in quotes'],
  ["watchNamespaces: ['team-*']", 'List each namespace by its name'],
  ['env: [{ name: KEELSON_MONITORING_PORT, value: 1 }]', 'monitoring.port'],
  ['signing: { keys: [a-key-that-is-long-enough, short] }', 'at least 16 characters'],
  ['image: { digest: abc }', 'not a digest'],
  ['signing: { keys: a-key-that-is-long-enough, existingSecret: mine }', 'Set only one'],
])('the chart refuses the values %s, with the fix', async (values, message) => {
  const { cwd, attempt } = await setup()
  writeFileSync(join(cwd, 'mine.yaml'), values)
  expect(await attempt(inject('helm'), 'template', 'chart', '-f', 'mine.yaml')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(message),
  })
})

test('Helm retires an API version whose conversion webhook the operator has registered', async () => {
  const { admin, group, helm, keelson, write, run, namespace } = await setup()
  const release = async (versions, ...command) => {
    write(`const [Disk, ...old] = ${JSON.stringify(versions)}.map((version) => defineResource({ group: '${group}', version, kind: 'Disk', spec: z.object({}) }))
      const operator = createOperator({ name: '${group}', webhooks: { managed: true } })
      if (old[0]) operator.on.convert(Disk, [{ resource: old[0], toHub: () => ({}), fromHub: () => ({}) }])
      operator.on.create(Disk, 'make', () => {})`)
    await keelson('manifests', '--helm', 'chart')
    await helm(...command, 'disks', 'chart')
  }
  await release(['v2', 'v1'], 'install')
  const operator = run({}, '-n', namespace, '--webhook-host', '127.0.0.1')
  await expect.poll(() => operator.stderr).toContain('Registered the webhooks')
  await release(['v2'], 'upgrade')
  expect((await admin.resource('customresourcedefinitions').get(`disks.${group}`)).spec.conversion).toEqual({
    strategy: 'None',
  })
})

test("actionlint passes the scaffold's workflow", async () => {
  const { cwd, keelson, succeed } = projectOn(inject('plane'))
  await keelson('init', '--no-install')
  const file = '.github/workflows/operator.yaml'
  expect(await succeed(inject('actionlint'), '-shellcheck', inject('shellcheck'), file)).toBe('')
  expect(readFileSync(join(cwd, file), 'utf8')).toMatch(
    /npm run check[^]*npm test[^]*npm run verify[^]*keelson check-upgrade/,
  )
})
