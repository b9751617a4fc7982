// Starts a control plane, and runs the operators against it as child processes. The API server's audit log is used to
// count their requests.

import { createReadStream, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout } from 'node:timers/promises'
import { type ControlPlane, startControlPlane } from '@keelson/control-plane'
import { type Client, createClient } from 'keelson'
import { type Contender, launch, type Running } from './contenders.ts'

export interface Rig extends AsyncDisposable {
  readonly client: Client
  readonly plane: ControlPlane
  /** The environment variables that make a process behave as if it ran in a Pod. */
  readonly pod: NodeJS.ProcessEnv
  addNamespace(): Promise<string>
  launch(contender: Contender, namespace: string, workload: string, env?: NodeJS.ProcessEnv): Running
  /** Returns a function that counts the operators' requests on objects from now on, apart from those on Leases. */
  countRequests(only?: 'writes'): () => Promise<number>
}

const USER = 'system:serviceaccount:default:operator'
const ANYTHING = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true }

export async function openRig({ controllerManager = false } = {}): Promise<Rig> {
  await using stack = new AsyncDisposableStack()
  const folder = stack.adopt(mkdtempSync(join(tmpdir(), 'keelson-bench-')), (path) => rmSync(path, { recursive: true }))
  const [policy, audit] = [join(folder, 'policy.json'), join(folder, 'audit.log')]
  const rules = [
    { level: 'None', resources: [{ group: 'coordination.k8s.io' }, { group: 'authentication.k8s.io' }] },
    { level: 'None', nonResourceURLs: ['*'] },
    { level: 'Metadata', users: [USER], verbs: ['get', 'create', 'update', 'patch', 'delete'] },
  ]
  writeFileSync(
    policy,
    JSON.stringify({ apiVersion: 'audit.k8s.io/v1', kind: 'Policy', omitStages: ['RequestReceived'], rules }),
  )
  const apiServerFlags = [`--audit-policy-file=${policy}`, `--audit-log-path=${audit}`, '--audit-log-maxsize=100000']
  const plane = stack.adopt(await startControlPlane({ controllerManager, apiServerFlags }), (own) => own.stop())
  const { info } = plane
  const client = stack.adopt(await createClient({ kubeconfig: info.kubeconfig }), (own) => own.close())
  await install(client)
  const { status } = await client
    .resource('v1/serviceaccounts')
    .subresource<{ spec: object; status?: { token: string } }>('token')
    .create('operator', { spec: { expirationSeconds: 86_400 } }, { namespace: 'default' })
  for (const [name, text] of Object.entries({ token: status?.token ?? '', 'ca.crt': info.ca, namespace: 'default' }))
    writeFileSync(join(folder, name), text)
  const pod = {
    ACCOUNT: folder,
    KUBERNETES_SERVICE_HOST: '127.0.0.1',
    KUBERNETES_SERVICE_PORT: new URL(info.server).port,
    HOME: folder,
    NODE_OPTIONS: process.env.NODE_OPTIONS,
  }
  const owned = stack.move()
  let namespaces = 0

  return {
    client,
    plane,
    pod,
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
    addNamespace: async () =>
      (await client.resource('v1/namespaces').create({ metadata: { name: `run-${++namespaces}` } })).metadata.name,
    launch: (contender, NAMESPACE, WORKLOAD, env) =>
      owned.adopt(launch(contender, { ...pod, NAMESPACE, WORKLOAD, ...env }), (running) => void running.stop()),
    countRequests(only): () => Promise<number> {
      const start = statSync(audit, { throwIfNoEntry: false })?.size ?? 0
      return async () => {
        // The API server writes an audit entry just after its response, so wait for the last entries.
        await setTimeout(200)
        let count = 0
        for await (const line of createInterface({ input: createReadStream(audit, { start }) }))
          if (line.includes(USER) && !(only && line.includes('"verb":"get"'))) count++
        return count
      }
    },
  }
}

async function install(client: Client): Promise<void> {
  const crds = client.resource('customresourcedefinitions')
  const schema = { openAPIV3Schema: { type: 'object', properties: { spec: ANYTHING, status: ANYTHING } } }
  const versions = [{ name: 'v1', served: true, storage: true, subresources: { status: {} }, schema }]
  const spec = { group: 'bench.example.com', scope: 'Namespaced', names: { kind: 'Thing', plural: 'things' }, versions }
  await crds.waitFor(await crds.create({ metadata: { name: 'things.bench.example.com' }, spec }), 'Established')
  while ((await client.discovery.search('things')).length === 0) await setTimeout(50)
  // The API server delays every create request during the first five seconds of a new CRD. Wait until that is over.
  await client.resource('things').list()
  await setTimeout(5000)
  await client.resource('v1/serviceaccounts').create({ metadata: { name: 'operator', namespace: 'default' } })
  await client.resource('clusterrolebindings').create({
    metadata: { name: 'operator' },
    roleRef: { kind: 'ClusterRole', name: 'cluster-admin' },
    subjects: [{ kind: 'User', name: USER }],
  })
}
