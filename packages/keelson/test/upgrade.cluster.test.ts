import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { crdFor, installCrd, runToEnd, testAccount, uniqueName } from 'test-support'
import { expect, test } from 'vitest'
import { COMMAND, isolatedWorkbenches, workbench } from './project.ts'

const isolatedWorkbench = isolatedWorkbenches()

/** The file `second` chooses between the two definitions. No other file uses the plane, as check-upgrade lists every kind. */
async function releases(first, second) {
  const group = `${uniqueName()}.example.com`
  const bench = await isolatedWorkbench(`const { defineResource } = await import(FACADE)
    const { z } = await import('${import.meta.resolve('zod')}')
    const define = (spec: object, more = {}) => defineResource({ group: '${group}', version: 'v1', kind: 'Disk', spec: z.object(spec), ...more })
    if (existsSync('second')) { ${second} } else { ${first} }`)
  const { stdout } = await bench.keelson('manifests', '--only', 'crds', '-o', 'json')
  await installCrd(bench.admin, JSON.parse(stdout).items[0])
  const disks = bench.admin.resource(`disks.${group}`)
  return {
    ...bench,
    group,
    released: stdout,
    disks,
    make: (name, spec) => disks.create({ metadata: { name, namespace: bench.namespace }, spec }),
    upgrade: () => writeFileSync(join(bench.cwd, 'second'), ''),
  }
}

test('check-upgrade names the narrowed fields, the objects that would be refused, and the work that would be lost', async () => {
  const handlers = (id, more = '') =>
    `operator.on.create(Disk, { id: '${id}', backoff: '1h', ${more} }, ({ name }) => { if (name === 'fine') throw new Error('no') })`
  const { keelson, make, runUntil, upgrade, group, namespace, proxy, cwd, released } = await releases(
    `const Disk = define({ gb: z.number(), tier: z.string().optional(), note: z.string().optional() })
    ${handlers('dropped')}; ${handlers('renamed')}; operator.on.create(Disk, 'finished', () => {})`,
    `const Disk = define({ gb: z.number().max(10).refine((gb) => gb !== 7), tier: z.string().optional() }, { rules: [{ rule: '!has(self.spec.tier) || self.spec.gb > 1' }] })
    ${handlers('new', "formerly: 'renamed'")}`,
  )
  const specs = {
    fine: { gb: 2 },
    large: { gb: 11 },
    odd: { gb: 7 },
    ruled: { gb: 1, tier: 'a' },
    noted: { gb: 1, note: 'n' },
  }
  for (const [name, spec] of Object.entries(specs)) await make(name, spec)
  await runUntil(/(finished\] The create handler succeeded[^]*){5}/)
  expect(await keelson('check-upgrade')).toMatchObject({ code: 0 })

  upgrade()
  const writes = proxy.count('write')
  const { code, stdout } = await keelson('check-upgrade', '-o', 'json')
  const schema = ['', '/spec.gb', '/spec.note'].map((path) => `disks.${group}/v1${path}`)
  const objects = ['large', 'noted', 'odd', 'ruled'].map((name) => `disks.${group}/v1/Disk/${namespace}/${name}`)
  expect([code, JSON.parse(stdout).map(({ path }) => path), proxy.count('write')]).toEqual([
    1,
    [...schema, ...objects, 'handlers/create/dropped'],
    writes,
  ])

  writeFileSync(join(cwd, 'released.json'), `\uFEFF${released.replaceAll('\n', '\r\n')}`)
  const offline = (...args) =>
    runToEnd(process.execPath, [COMMAND, 'check-upgrade', '--from', 'released.json', ...args], { cwd })
  expect(await offline()).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('The maximum narrows from none to 10'),
  })
  expect(await offline(...schema.flatMap((path) => ['--accept', path]))).toMatchObject({ code: 0 })
  writeFileSync(join(cwd, 'released.json'), released.replaceAll(group, 'other.example.org'))
  expect(await offline()).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no CRD in an API group of this operator'),
  })
})

test('a handler keeps its baseline and its steps in a new version in which its field reads the same', async () => {
  const group = `${uniqueName()}.example.com`
  const { admin, namespace, runUntil, ledger, cwd } =
    await workbench(`const version = existsSync('second') ? 'v2' : 'v1'
    operator.on.create('${group}/' + version + '/widgets', 'make', () => {})
    operator.on.update('${group}/' + version + '/widgets', { id: 'resize', field: 'spec.size', backoff: '10ms' }, async ({ step, before, after }) => {
      await step('snapshot', () => note('snapshot'))
      if (version === 'v1') throw new Error('not yet')
      note(before + ' to ' + after)
    })`)
  await installCrd(admin, crdFor({ group, versions: ['v1', 'v2'] }))
  const widgets = admin.resource(`${group}/v1/widgets`)
  const widget = await widgets.create({ metadata: { name: 'w', namespace }, spec: { size: 1 } })
  await runUntil('create handler succeeded')
  await widgets.patch(widget, { spec: { size: 2 } })
  await runUntil('update handler failed')
  writeFileSync(join(cwd, 'second'), '')
  await runUntil('update handler succeeded')
  expect(ledger()).toEqual(['snapshot', '1 to 2'])
})

test("migrate-version passes the operator's own webhooks, keeps each manager's fields, and trims nothing after a failure", async () => {
  const group = `${uniqueName()}.example.com`
  const { admin, namespace, start, keelson, proxy, plane } = await workbench(
    `
    operator.on.mutate('${group}/v2/widgets', 'stamp', ({ patch }) => patch.merge({ spec: { stamped: true } }))
    operator.on.validate('${group}/v2/widgets', 'deny', () => { throw new Error('no') })`,
    {},
    { webhooks: { managed: true } },
  )
  await installCrd(admin, crdFor({ group, versions: ['v1', 'v2'] }))
  const [old, widgets] = ['v1', 'v2'].map((version) => admin.resource(`${group}/${version}/widgets`))
  const metadata = { name: 'w', namespace }
  await old.apply({ metadata, spec: { kept: 1, dropped: 1 } }, { fieldManager: 'gitops' })
  await old.patch({ metadata }, { spec: { early: 1 } })
  await widgets.patch({ metadata }, { spec: { late: 1 } })
  await installCrd(admin, crdFor({ group, versions: ['v2', 'v1'] }))
  const storedVersions = async () =>
    (await admin.resource('customresourcedefinitions').get(`widgets.${group}`)).status.storedVersions

  const refusal = proxy.inject('write', { type: 'replace', status: 403 })
  expect(await keelson('migrate-version', `widgets.${group}`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Widget ${namespace}/w`),
  })
  expect(await storedVersions()).toEqual(['v1', 'v2'])
  refusal.remove()

  // The operator never reviews a write of its own account that changes nothing, so it needs another account.
  const { user, kubeconfig } = await testAccount({ admin, namespace, plane })
  const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'cluster-admin' }
  await admin
    .resource('clusterrolebindings')
    .create({ metadata: { name: group }, roleRef, subjects: [{ kind: 'User', name: user }] })
  const operator = start('run', '--standalone', '--kubeconfig', kubeconfig)
  const isGuarded = () =>
    widgets.patch({ metadata }, {}, { dryRun: true }).then(
      () => false,
      () => true,
    )
  await expect.poll(isGuarded).toBe(true)
  expect([(await keelson('migrate-version', `widgets.${group}`)).code, await storedVersions()]).toEqual([0, ['v2']])
  operator.kill('SIGTERM')
  await operator.ended

  await installCrd(admin, crdFor({ group, versions: ['v2'] }))
  const { spec, metadata: stored } = await widgets.apply({ metadata, spec: { kept: 2 } }, { fieldManager: 'gitops' })
  expect(spec).toEqual({ kept: 2, early: 1, late: 1 })
  expect(stored.managedFields.find(({ manager }) => manager === 'tester').fieldsV1).toEqual({
    'f:spec': { 'f:early': {}, 'f:late': {} },
  })
})

test.each([
  ['({ spec }) => ({ spec: { gb: spec.gb } })', 'spec.note'],
  ['({ spec }) => ({ spec: { gb: spec.disc.gb } })', 'conversion'],
])('check-upgrade finds that the conversion %s does not bring an object back', async (fromHub, path) => {
  const fields = 'const fields = { gb: z.number(), note: z.string().optional() };'
  const { keelson, make, upgrade, group } = await releases(
    `${fields} operator.on.create(define(fields), 'make', () => {})`,
    `${fields} operator.on.convert(define(fields, { version: 'v2' }), [{ resource: define(fields), toHub: () => ({}), fromHub: ${fromHub} }])`,
  )
  await make('d', { gb: 1, note: 'n' })
  upgrade()
  const { code, stdout, stderr } = await keelson('check-upgrade', '-o', 'json')
  expect(stderr).toContain('The upgrade is not safe')
  expect([code, JSON.parse(stdout)]).toMatchObject([1, [{ path: `disks.${group}/v1/${path}` }]])
})

test('migrate-version that is killed halfway trims nothing, and finishes when it is run again', async () => {
  const group = `${uniqueName()}.example.com`
  const { admin, namespace, start, keelson, proxy } = await workbench('')
  await installCrd(admin, crdFor({ group, versions: ['v1', 'v2'] }))
  for (const name of ['done', 'late'])
    await admin.resource(`${group}/v1/widgets`).create({ metadata: { name, namespace }, spec: { name } })
  await installCrd(admin, crdFor({ group, versions: ['v2', 'v1'] }))
  const storedVersions = async () =>
    (await admin.resource('customresourcedefinitions').get(`widgets.${group}`)).status.storedVersions
  const isWriteOf = (name) => (request) => request.method !== 'GET' && request.path.includes(`/widgets/${name}`)

  const stall = proxy.inject(isWriteOf('late'), { type: 'stall' })
  const first = start('migrate-version', `widgets.${group}`)
  await expect.poll(() => proxy.count((request) => isWriteOf('done')(request) && request.status === 200)).toBeTruthy()
  await expect.poll(() => proxy.count(isWriteOf('late'))).toBeTruthy()
  first.kill('SIGKILL')
  await first.ended
  stall.remove()
  expect(await storedVersions()).toEqual(['v1', 'v2'])

  expect([(await keelson('migrate-version', `widgets.${group}`)).code, await storedVersions()]).toEqual([0, ['v2']])
  await installCrd(admin, crdFor({ group, versions: ['v2'] }))
  const { items } = await admin.resource(`${group}/v2/widgets`).list({ namespace })
  expect(items.map(({ spec }) => spec.name)).toEqual(['done', 'late'])
})
