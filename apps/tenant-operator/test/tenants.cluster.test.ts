import { failureOf, installCrd, recordingLogger, testCluster, testProxy, uniqueName } from 'test-support'
import { expect, onTestFinished, test } from 'vitest'
import operator from '../src/operator.ts'
import { Tenant } from '../src/tenant.ts'

async function setup(name = uniqueName()) {
  const { admin } = await testCluster()
  const logger = recordingLogger()
  await installCrd(admin, Tenant.crd())
  const proxy = await testProxy()
  onTestFinished(() => operator.stop())
  await operator.start({ kubeconfig: proxy.kubeconfig, shutdownGrace: '1s', logging: { logger } })
  const tenants = admin.resource(Tenant)
  const create = (members = []) =>
    tenants.create({ metadata: { name }, spec: { quota: { cpu: '1', memory: '1Gi' }, members } })
  const remove = () => tenants.delete(name).then(() => tenants.waitFor(name, (body) => !body))
  return { admin, proxy, logger, tenants, name, namespace: `tenant-${name}`, create, remove }
}

test('a member has rights in the namespace, and loses them when taken off the list', async () => {
  const { admin, tenants, name, namespace, create, remove } = await setup()
  const rules = [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }]
  // Without a controller manager nothing fills in the standard roles.
  if (!(await admin.resource('clusterroles').get('view')).rules)
    await admin.resource('clusterroles').patch('view', { rules })
  const mayRead = async (where) => {
    const spec = { user: 'reader', resourceAttributes: { namespace: where, resource: 'pods', verb: 'get' } }
    return (await admin.resource('subjectaccessreviews').create({ spec })).status.allowed
  }
  await create([{ name: 'reader', role: 'view' }])
  await expect.poll(() => mayRead(namespace)).toBe(true)
  expect(await mayRead('default')).toBe(false)
  await tenants.patch(name, { spec: { members: [] } })
  await expect.poll(() => mayRead(namespace)).toBe(false)
  await remove()
})

test('the password is in its Secret and nowhere else', async () => {
  const { admin, logger, tenants, namespace, create, remove } = await setup()
  const tenant = await tenants.waitFor(await create(), 'Ready')
  const { password } = (await admin.resource('secrets').get(tenant.status.credential, { namespace })).data
  expect(atob(password)).toHaveLength(32)
  for (const form of [password, atob(password)]) expect(JSON.stringify([tenant, logger.lines])).not.toContain(form)
  await remove()
})

test("someone else's namespace is neither taken over nor deleted", async () => {
  const { admin, logger, namespace, create, remove } = await setup()
  const theirs = await admin.resource('namespaces').create({ metadata: { name: namespace } })
  await create()
  await expect.poll(() => logger.at('warn').join()).toContain("is someone else's")
  await remove()
  expect(await admin.resource('namespaces').get(namespace)).toEqual(theirs)
  expect((await admin.resource('resourcequotas').list({ namespace })).items).toEqual([])
})

test('a bad name and a double member are refused, and the creator of an empty Tenant becomes its admin', async () => {
  const { tenants } = await setup()
  const tryOut = (name, members) =>
    tenants.create({ metadata: { name }, spec: { quota: { cpu: '1', memory: '1Gi' }, members } }, { dryRun: true })
  await expect
    .poll(() => failureOf(tryOut('with.dots')))
    .toMatchObject({ message: expect.stringContaining('cannot name a namespace') })
  const twice = [
    { name: 'a', role: 'view' },
    { name: 'a', role: 'edit' },
  ]
  expect((await failureOf(tryOut('fine', twice))).message).toContain("User 'a' is listed twice")
  await expect
    .poll(async () => (await tryOut('fine')).spec.members)
    .toEqual([{ kind: 'User', name: 'admin', role: 'admin' }])
})

test('a bad name that got in while the operator was away fails for good, and the Tenant can still be deleted', async () => {
  const { logger, proxy, create, remove } = await setup('with.dots')
  await operator.stop()
  await create()
  await operator.start({ kubeconfig: proxy.kubeconfig, logging: { logger } })
  await expect.poll(() => logger.at('error').join()).toContain('cannot name a namespace')
  await remove()
})

test('a binding that someone edits or deletes is put back, and the password stays', async () => {
  const { admin, tenants, namespace, create, remove } = await setup()
  const bindings = admin.resource('rolebindings')
  const bound = async () => (await bindings.find('tenant-admin', { namespace }))?.subjects.map(({ name }) => name)
  await tenants.waitFor(await create([{ name: 'first', role: 'admin' }]), 'Ready')
  const secret = await admin.resource('secrets').get('tenant-credential', { namespace })
  await bindings.update('tenant-admin', ({ subjects }) => subjects.push({ ...subjects[0], name: 'intruder' }), {
    namespace,
  })
  await expect.poll(bound).toEqual(['first'])
  await bindings.delete('tenant-admin', { namespace })
  await expect.poll(bound).toEqual(['first'])
  expect(await admin.resource('secrets').get(secret)).toEqual(secret)
  await remove()
})

test("the status shows the quota's usage, which costs no read", async () => {
  const { admin, proxy, tenants, name, namespace, create, remove } = await setup()
  await tenants.waitFor(await create(), 'Ready')
  await operator.stop()
  // What the quota controller works out for an empty namespace.
  const used = { pods: '0', 'requests.cpu': '0', 'requests.memory': '0' }
  await admin.resource('resourcequotas').subresource('status').patch('tenant', { status: { used } }, { namespace })
  await operator.start({ kubeconfig: proxy.kubeconfig, logging: { level: 'silent' } })
  await expect.poll(async () => (await tenants.get(name)).status.used).toEqual(used)
  expect(proxy.count(({ kind, path }) => kind === 'read' && path.endsWith('/resourcequotas/tenant'))).toBe(0)
  await remove()
})
