import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { runToEnd, testAccount, uniqueName, WIDGETS } from 'test-support'
import { describe, expect, test } from 'vitest'
import { COMMAND, project, workbench } from './project.ts'

const IDLE = `operator.on.create('${WIDGETS}', 'make', () => {})`
const commandIn =
  ({ cwd }, options = {}) =>
  (...args) =>
    runToEnd(process.execPath, [COMMAND, ...args], { cwd, env: { OPTIONS: JSON.stringify(options) } })

test('the server takes the production parts, and the built-in roles view and edit reach the resource', async () => {
  const group = `${uniqueName()}.example.com`
  const cluster = await workbench(`const { defineResource } = await import(FACADE)
    const { z } = await import('${import.meta.resolve('zod')}')
    operator.on.create(defineResource({ group: '${group}', version: 'v1', kind: 'Disk', spec: z.object({}) }), 'make', () => {})`)
  const { admin, namespace, keelson } = cluster
  const flags = '--image i:1 --env-from secret/db --requests cpu=1 --limits memory=1Gi --with dashboard -o json'.split(
    ' ',
  )
  const { stdout } = await keelson('manifests', '-n', namespace, '-e', 'NOTE=a=b, c', ...flags)
  const stored = {}
  for (const item of JSON.parse(stdout).items)
    stored[item.kind] = await admin
      .resource({ apiVersion: item.apiVersion, kind: item.kind })
      .apply(item, { fieldValidation: 'Strict' })

  const { metadata, spec } = stored.Deployment.spec.template
  expect(spec.securityContext).toEqual({ runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } })
  expect(spec.containers[0]).toMatchObject({
    env: expect.arrayContaining([{ name: 'NOTE', value: 'a=b, c' }]),
    envFrom: [{ secretRef: { name: 'db' } }],
    resources: { requests: { cpu: '1', memory: '192Mi' }, limits: { memory: '1Gi' } },
  })
  expect([stored.Service.spec.selector, stored.PodDisruptionBudget.spec.selector.matchLabels]).toEqual([
    metadata.labels,
    metadata.labels,
  ])

  for (const [role, verbs] of Object.entries({ view: ['list'], edit: ['list', 'patch'] })) {
    const { user } = await testAccount(cluster)
    const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: role }
    await admin
      .resource('rolebindings')
      .create({ metadata: { name: role, namespace }, roleRef, subjects: [{ kind: 'User', name: user }] })
    const allowed = async () => {
      const actions = ['list', 'patch', 'patch status']
      const reviews = actions.map((action) => {
        const [verb, subresource] = action.split(' ')
        const resourceAttributes = { group, resource: 'disks', namespace, verb, subresource }
        return admin.resource('subjectaccessreviews').create({ spec: { user, resourceAttributes } })
      })
      return (await Promise.all(reviews)).flatMap(({ status }, index) => (status.allowed ? actions[index] : []))
    }
    await expect.poll(allowed).toEqual(verbs)
  }
})

test.each([
  ['--env hunter2', /^(?!.*hunter2).*not NAME=value/],
  ['--env KEELSON_MONITORING_PORT=1', /monitoring.port/],
  ['--env-from db', /secret\/<name>/],
  ['--limits memory=512m', /Write memory=512Mi/],
  ['--limits memory=1GB', /Write it like/],
  ['--requests memory=1Gi', /above its limit/],
  ['--with grafana', /Use one of: service-monitor/],
  ['--helm chart --only crds', /contradict/],
])('manifests refuses %s, with the fix', async (flags, message) => {
  expect(await commandIn(project(IDLE))('manifests', ...flags.split(' '))).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  })
})

test("writing a chart again keeps the author's files, removes our own stale ones, and never undoes an edit", async () => {
  const folder = project(`operator.on.create('v1/configmaps', 'make', () => {})`)
  const at = (path) => join(folder.cwd, 'chart', path)
  const read = (path) => readFileSync(at(path), 'utf8')
  await commandIn(folder, { signing: {} })('manifests', '--helm', 'chart', '--image', 'localhost:5000/sites:1.10')
  expect(read('values.yaml')).toContain("repository: localhost:5000/sites\n  tag: '1.10'")
  const deployment = 'templates/keelson/deployment.yaml'
  const [generated, own] = [
    read(deployment),
    ['values.yaml', 'Chart.yaml', 'templates/mine.yaml', 'templates/keelson/mine.yaml'],
  ]
  for (const path of own) writeFileSync(at(path), '# mine')
  writeFileSync(at(deployment), generated.replaceAll('\n', '\r\n'))

  const again = () => commandIn(folder)('manifests', '--helm', 'chart', '--replicas', '3')
  expect(await again()).toMatchObject({ code: 0, stderr: expect.stringContaining('--replicas had no effect') })
  expect([own.map(read), read(deployment), existsSync(at('templates/keelson/signing.yaml'))]).toEqual([
    own.map(() => '# mine'),
    generated,
    false,
  ])

  appendFileSync(at(deployment), '# edited\n')
  expect([await again(), read(deployment)]).toMatchObject([
    { code: 1, stderr: expect.stringContaining(deployment) },
    `${generated}# edited\n`,
  ])
})

describe('build', () => {
  test('keeps every file that registers handlers, and maps a stack trace to the source', async () => {
    const handlers = (id, from) =>
      `import operator from '${from}operator.ts'\nexport const unused = operator.on.create('${WIDGETS}', '${id}', () => { throw new Error('no') })`
    const { cwd, keelson, create, node } = await workbench('', {
      'package.json': '{ "type": "module", "sideEffects": false }',
      'more.ts': "import { unused } from './lib/more.ts'",
      'lib/more.ts': handlers('from-file', '../'),
      'node_modules/extra/package.json': '{ "type": "module", "sideEffects": false, "exports": "./main.js" }',
      'node_modules/extra/main.js': handlers('from-package', '../../'),
    })
    expect(await keelson('build', 'operator.ts', 'more.ts', '-m', 'extra')).toMatchObject({ code: 0, stderr: '' })
    await create('w')
    const bundle = node(join(cwd, 'dist/operator.mjs'), '--standalone')
    await expect
      .poll(() => bundle.stderr)
      .toMatch(/from-file\] The create handler failed[^]*lib\/more.ts:2:[^]*dist\/operator.mjs:\d+/)
    await expect.poll(() => bundle.stderr).toContain('from-package] The create handler failed')
  })

  test.each([
    ["import 'absent'", 1, /Cannot find absent. Install it/],
    ["import './absent.ts'", 1, /Cannot bundle the operator[^]*absent.ts/],
    ["import './addon.node'", 1, /native addon.*--external/],
    ['const = 1', 1, /Cannot bundle the operator[^]*operator.ts/],
    ["import './optional.cjs'", 0, /not in the bundle: absent/],
    ["await import('absent').catch(() => {})", 0, /not in the bundle: absent/],
    ["note(new URL('schema.sql', import.meta.url).href)", 0, /operator.ts uses import.meta/],
  ])('says what is wrong with %s', async (line, code, message) => {
    const folder = project(line, { 'addon.node': '', 'optional.cjs': "exports.native = () => require('absent')" })
    const { stderr, code: ended } = await commandIn(folder)('build')
    expect([ended, stderr, existsSync(join(folder.cwd, 'dist/operator.mjs'))]).toEqual([
      code,
      expect.stringMatching(message),
      code === 0,
    ])
  })
})
