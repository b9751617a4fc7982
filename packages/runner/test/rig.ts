import { createOperator } from 'keelson'
import { recordingLogger, testCluster, testProxy, uniqueName } from 'test-support'
import { expect, onTestFinished } from 'vitest'

export const NAME = 'operator.example.com'
export const FINALIZER = `${NAME}/finalizer`
export const QUICK = { backoff: '20ms' }

export function stateKeyOf(body) {
  return Object.keys(body?.metadata.annotations ?? {}).find((key) => key.startsWith(`${NAME}/keelson-state.`))
}

export function stateOf(body) {
  const key = stateKeyOf(body)
  return key && JSON.parse(body.metadata.annotations[key])
}

/** A namespace, a fault proxy in front of the operator, and a ledger of calls that outlives any one operator. */
export async function rig(plane) {
  const cluster = await testCluster(plane)
  const proxy = await testProxy({}, cluster.plane)
  const logger = recordingLogger()

  async function start(register, options = {}) {
    const operator = createOperator({
      name: NAME,
      standalone: true,
      kubeconfig: proxy.kubeconfig,
      namespaces: [cluster.namespace],
      logging: { logger },
      shutdownGrace: '2s',
      watching: { maxBackoff: '200ms' },
      ...options,
    })
    register(operator.on, operator)
    onTestFinished(() => operator.stop())
    await operator.start()
    return operator
  }

  const state = async (name) => stateOf(await cluster.read(name))
  return {
    ...cluster,
    proxy,
    logger,
    start,
    state,
    calls: [],
    created: (name) => expect.poll(() => state(name)).toMatchObject({ created: true }),
    gone: (name) => expect.poll(() => cluster.read(name)).toBeUndefined(),
    annotate: (name, key, value) => cluster.edit(name, undefined, { annotations: { [`${NAME}/${key}`]: value } }),
    label: (name, labels) => cluster.edit(name, undefined, { labels }),
    events: async () => (await cluster.admin.resource('v1/events').list({ namespace: cluster.namespace })).items,
    writes: (name) => proxy.count(({ kind, path }) => kind === 'write' && path.split('/').includes(name)),

    /** Sends another object through the operator. Watches keep their order, so all earlier events have been seen by then. */
    flush: async () => {
      const api = cluster.widgets
      const marker = await api.create({ metadata: { name: uniqueName('marker'), namespace: cluster.namespace } })
      await api.waitFor(marker, (body) => stateKeyOf(body) ?? body?.metadata.finalizers)
    },
  }
}

/** Wraps a handler so that it ignores the objects that `flush` sends. */
export const real = (handler) => (context) => (context.name.startsWith('marker-') ? undefined : handler(context))

export const aborted = (signal) =>
  new Promise((resolve) => (signal.aborted ? resolve() : signal.addEventListener('abort', resolve)))

/** Runs `work` for 0 to `count - 1`, some at a time. */
export async function times(count, work) {
  for (let from = 0; from < count; from += 25)
    await Promise.all(Array.from({ length: Math.min(25, count - from) }, (_, index) => work(from + index)))
}

export const byText = (left, right) => (left < right ? -1 : 1)

export const conditionOf = (body, type = 'Ready') =>
  body?.status?.conditions?.find((condition) => condition.type === type)
