import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { expect, inject, onTestFinished } from 'vitest'
import { createClient } from '../packages/client/src/index.ts'
import { kubeconfigFor, startControlPlane, startFaultProxy } from '../packages/control-plane/src/index.ts'
import { recordingLogger, tempFolder } from './doubles.ts'

export const WIDGETS = 'test.example.com/v1/widgets'
const ANYTHING = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true }

export const uniqueName = (prefix = 't') => `${prefix}-${randomUUID().slice(0, 8)}`

export function crdFor({
  group,
  kind = 'Widget',
  plural = 'widgets',
  status = ANYTHING,
  versions = ['v1'],
  subresources = { status: {} },
  names = {},
}) {
  const schema = { openAPIV3Schema: { type: 'object', properties: { spec: ANYTHING, status } } }
  return {
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, plural, ...names },
      versions: versions.map((name, index) => ({ name, served: true, storage: index === 0, subresources, schema })),
    },
  }
}

/** Installs a CRD, and waits until discovery shows it. */
export async function installCrd(client, crd) {
  await client.resource('customresourcedefinitions').apply(crd)
  await client.discovery.refresh()
  for (const { name } of crd.spec.versions) {
    const selector = { group: crd.spec.group, version: name, plural: crd.spec.names.plural }
    await expect.poll(() => client.discovery.search(selector)).toHaveLength(1)
  }
}

export async function testClient(options = {}) {
  const client = await createClient({ kubeconfig: inject('plane').kubeconfig, logger: recordingLogger(), ...options })
  onTestFinished(() => client.close())
  return client
}

/** Starts a control plane for one test. A test that looks at the whole cluster would otherwise see what others do. */
export async function ownPlane(options) {
  const plane = await startControlPlane(options)
  onTestFinished(() => plane.stop())
  return plane.info
}

export async function testProxy(options, plane = inject('plane')) {
  const proxy = await startFaultProxy(plane, options)
  onTestFinished(() => proxy.stop())
  return proxy
}

/**
 * Sets up a test with an admin client, its own namespace, and the Widget kind, which accepts any spec and has a status
 * subresource.
 */
export async function testCluster(plane = inject('plane')) {
  const admin = await testClient({ kubeconfig: plane.kubeconfig, fieldManager: 'tester' })
  if ((await admin.discovery.search(WIDGETS)).length === 0) {
    const status = { ...ANYTHING, properties: { count: { type: 'integer' }, strict: { type: 'object' } } }
    await installCrd(
      admin,
      crdFor({ group: 'test.example.com', status, names: { shortNames: ['wdg'], categories: ['toys'] } }),
    )
  }
  const addNamespace = async (name = uniqueName()) =>
    (await admin.resource('v1/namespaces').create({ metadata: { name } })).metadata.name
  const namespace = await addNamespace()
  const widgets = admin.resource(WIDGETS)
  return {
    plane,
    admin,
    namespace,
    addNamespace,
    widgets,
    create: (name, spec = {}, metadata = {}) => widgets.create({ metadata: { name, namespace, ...metadata }, spec }),
    edit: (name, spec, metadata) => widgets.patch(name, { spec, metadata }, { namespace }),
    read: (name) => widgets.find(name, { namespace }),
    remove: (name) => widgets.delete(name, { namespace }),
  }
}

/** Creates a service account that has no permissions until the test calls `grant`. */
export async function testAccount({ admin, namespace, plane }, server = plane.server) {
  const accounts = admin.resource('v1/serviceaccounts')
  const name = uniqueName('account')
  await accounts.create({ metadata: { name, namespace } })
  const issueToken = async (spec = {}) =>
    (await accounts.subresource('token').create(name, { spec }, { namespace })).status.token
  const token = await issueToken()
  const user = `system:serviceaccount:${namespace}:${name}`

  /**
   * Sets the verbs that the account may use on Widgets and on `coreKinds` in one namespace. Waits until the API
   * server's authorizer applies the change.
   */
  async function grant(verbs, where = namespace, coreKinds = []) {
    const metadata = { name, namespace: where }
    const rules =
      verbs.length > 0 ? [{ apiGroups: ['test.example.com'], resources: ['widgets', 'widgets/status'], verbs }] : []
    if (coreKinds.length > 0) rules.push({ apiGroups: [''], resources: coreKinds, verbs })
    await admin.resource('roles').apply({ metadata, rules })
    const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'Role', name }
    await admin
      .resource('rolebindings')
      .apply({ metadata, roleRef, subjects: [{ kind: 'ServiceAccount', name, namespace }] })
    for (const verb of ['get', 'list', 'watch', 'patch']) {
      const spec = {
        user,
        resourceAttributes: { group: 'test.example.com', resource: 'widgets', namespace: where, verb },
      }
      const isAllowed = async () => (await admin.resource('subjectaccessreviews').create({ spec })).status.allowed
      await expect.poll(isAllowed).toBe(verbs.includes(verb))
    }
  }

  const kubeconfig = join(tempFolder({ config: kubeconfigFor({ server, ca: plane.ca, token }) }), 'config')
  return { user, token, issueToken, kubeconfig, grant }
}

/** Marks a Job as complete. The control plane runs no Pods, so nothing else would. */
export function finishJob(admin, name, namespace) {
  const now = new Date().toISOString().replace(/\.\d+/, '')
  const conditions = ['SuccessCriteriaMet', 'Complete'].map((type) => ({ type, status: 'True' }))
  const status = { startTime: now, completionTime: now, succeeded: 1, conditions }
  return admin.resource('batch/v1/jobs').subresource('status').patch(name, { status }, { namespace })
}
