// The benchmark's operator, written directly on the informer and the generated API of @kubernetes/client-node.

import { readFileSync } from 'node:fs'
import {
  CoreV1Api,
  CustomObjectsApi,
  KubeConfig,
  type KubernetesListObject,
  type KubernetesObject,
  makeInformer,
  PatchStrategy,
  setHeaderOptions,
} from '@kubernetes/client-node'

type Thing = KubernetesObject & { spec: { size: number }; status?: { size?: number } }

const { ACCOUNT, KUBERNETES_SERVICE_PORT, NAMESPACE: namespace = '', WORKLOAD } = process.env
const config = new KubeConfig()
config.loadFromClusterAndUser(
  {
    name: 'bench',
    server: `https://127.0.0.1:${KUBERNETES_SERVICE_PORT}`,
    caFile: `${ACCOUNT}/ca.crt`,
    skipTLSVerify: false,
  },
  { name: 'bench', token: readFileSync(`${ACCOUNT}/token`, 'utf8') },
)
const [custom, core] = [config.makeApiClient(CustomObjectsApi), config.makeApiClient(CoreV1Api)]
const things = { group: 'bench.example.com', version: 'v1', plural: 'things', namespace }
const MERGE = setHeaderOptions('Content-Type', PatchStrategy.MergePatch)
const sent = new Map<string, number>()
const queue: Thing[] = []
let running = 0

async function handle({
  metadata: { name = '', uid = '', finalizers, deletionTimestamp } = {},
  spec: { size },
}: Thing): Promise<unknown> {
  if (WORKLOAD === 'children') {
    const ownerReferences = [{ apiVersion: 'bench.example.com/v1', kind: 'Thing', name, uid, controller: true }]
    const body = {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name, ownerReferences },
      data: { size: String(size) },
    }
    return core.patchNamespacedConfigMap(
      { name, namespace, body, fieldManager: 'informer', force: true },
      setHeaderOptions('Content-Type', PatchStrategy.ServerSideApply),
    )
  }
  const hold = (names: string[] | null): Promise<unknown> =>
    custom.patchNamespacedCustomObject({ ...things, name, body: { metadata: { finalizers: names } } }, MERGE)
  if (deletionTimestamp) return hold(null)
  if (!finalizers) await hold(['example.com/informer'])
  return custom.patchNamespacedCustomObjectStatus({ ...things, name, body: { status: { size } } }, MERGE)
}

function pump(): void {
  for (; running < 16 && queue.length > 0; running++)
    void handle(queue.shift() as Thing).then(() => (running--, pump()))
}

function notice(thing: Thing): void {
  const { uid = '', deletionTimestamp } = thing.metadata ?? {}
  const wanted = deletionTimestamp ? -1 : thing.spec.size
  if (sent.get(uid) === wanted || thing.status?.size === wanted) return
  sent.set(uid, wanted)
  queue.push(thing)
  pump()
}

const list = (): Promise<KubernetesListObject<Thing>> =>
  custom.listNamespacedCustomObject(things) as Promise<KubernetesListObject<Thing>>
const informer = makeInformer(config, `/apis/bench.example.com/v1/namespaces/${namespace}/things`, list)
informer.on('add', notice)
informer.on('update', notice)
informer.on('delete', ({ metadata }) => void sent.delete(metadata?.uid ?? ''))
informer.on('error', () => void informer.start())
await informer.start()
process.on('disconnect', () => process.exit(1))
process.send?.('ready')
