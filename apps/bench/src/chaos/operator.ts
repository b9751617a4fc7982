// The operator that the soak test runs. Its handlers are slow, fail at random, and record all they do in the ledger.

import { setTimeout } from 'node:timers/promises'
import { createOperator, foreignResource, type Middleware, type Step, type Waits } from 'keelson'
import { ConfigMap } from 'keelson/kinds'
import { append, type Entry } from './ledger.ts'
import { childrenOf, HOME, OPERATOR, type Spec } from './model.ts'

const { ACCOUNT: serviceAccountDir, LEDGER = '', REPLICA: replica = '', SHARDS, CAN_OWN } = process.env
const Thing = foreignResource<{ spec: Spec; status?: { size?: number } }>({
  group: 'bench.example.com',
  version: 'v1',
  kind: 'Thing',
})
const operator = createOperator({
  name: OPERATOR,
  namespaces: [HOME],
  shards: Number(SHARDS),
  // Times are short, so that many recoveries fit into a run.
  peering: { leaseDuration: '4s', renewDeadline: '3s', retryPeriod: '300ms' },
  watching: { idleTimeout: '6s', maxBackoff: '2s' },
  client: { serviceAccountDir, timeout: '5s' },
  logging: { level: 'info', format: 'text' },
})
const backoff = { initial: '200ms', max: '2s' } as const
const note = (entry: Entry): void => append(LEDGER, entry)

/** The id of each handler call, keyed by the call's `signal`, which no other call shares. */
const calls = new WeakMap<AbortSignal, string>()
let count = 0

const noting: Middleware = async ({ id: handler, context }, next) => {
  const { uid, metadata, signal, before, after } = context as typeof context & { before?: number; after?: number }
  const call = `${replica}.${++count}`
  const [version, isDeleting] = [Number(metadata.resourceVersion), metadata.deletionTimestamp !== undefined]
  calls.set(signal, call)
  note({
    what: 'begin',
    call,
    replica,
    uid,
    handler,
    version,
    isDeleting,
    ...(handler === 'recolor' && { before, after }),
  })
  let hasSucceeded = false
  try {
    await next()
    hasSucceeded = true
  } finally {
    note({ what: 'end', call, replica, hasSucceeded })
  }
}
operator.use(noting)

interface Call {
  readonly signal: AbortSignal
  readonly retry: number
}
type Effect = Omit<Extract<Entry, { what: 'effect' }>, 'what' | 'call' | 'replica'>

/** Simulates a call to an external system, which can fail even after it has taken effect. */
async function work({ signal, retry }: Call, effect?: Effect): Promise<void> {
  await setTimeout(Math.random() * 60, undefined, { signal })
  if (effect) note({ what: 'effect', call: calls.get(signal) ?? '', replica, ...effect })
  if (retry < 2 && Math.random() < 0.1) throw new Error('The outside system is busy.')
}

function stepOf(
  context: Call & { readonly step: Step },
  id: string,
  size?: number,
): Promise<{ size?: number; at: number }> {
  return context.step(id, async ({ key }) => {
    const token = `${replica}.${++count}`
    note({ what: 'step', call: calls.get(context.signal) ?? '', replica, key, token })
    await work(context, size === undefined ? undefined : { size })
    return { token, size, at: Date.now() }
  })
}

const SLEEP_MS = 300

async function sleep({ wait, signal }: Call & { readonly wait: Waits }, since: number): Promise<void> {
  await wait.sleep('settle', `${SLEEP_MS}ms`)
  note({ what: 'woke', call: calls.get(signal) ?? '', replica, early: since + SLEEP_MS - Date.now() })
}

operator.on.create(Thing, { id: 'provision', backoff }, async (context) => {
  const { size } = await stepOf(context, 'server', context.spec.size)
  await stepOf(context, 'schema')
  await work(context, { color: context.spec.color })
  context.patch.merge({ status: { size } })
})

operator.on.update(Thing, { id: 'resize', field: 'spec.size', kinds: [ConfigMap], backoff }, async (context) => {
  // This step stores that the work has begun, before it has any effect. If the process then dies and the edit is
  // reverted, Keelson still calls the handler again, which undoes the effect.
  const { at } = await stepOf(context, 'begin')
  // The generate handler must run while this one waits, or the child never gets the new size.
  const [config] = childrenOf(context.name, context.spec, false)
  const { name = '', namespace } = config?.metadata ?? {}
  await Promise.all([
    sleep(context, at),
    context.wait.until(
      'config',
      { resource: ConfigMap, name, namespace },
      (map) => map?.data?.size === config?.data.size,
    ),
  ])
  await stepOf(context, 'resize', context.after)
  context.patch.merge({ status: { size: context.after } })
})

operator.on.update(Thing, { id: 'recolor', field: 'spec.color', backoff }, (context) =>
  work(context, { color: context.after }),
)

operator.on.generate(Thing, { id: 'config', condition: 'Ready', otherNamespaces: true, backoff }, ({ name, spec }) => ({
  children: childrenOf(name, spec, CAN_OWN === 'true'),
}))

operator.on.timer(Thing, { id: 'tick', interval: '3s' }, ({ signal }) => setTimeout(50, undefined, { signal }))

operator.on.delete(Thing, { id: 'teardown', backoff }, async (context) => {
  await sleep(context, (await stepOf(context, 'backup')).at)
  await work(context, { isGone: true })
})

setInterval(() => {
  globalThis.gc?.()
  const { heapUsed, external } = process.memoryUsage()
  note({ what: 'heap', replica, bytes: heapUsed + external })
}, 3000).unref()
process.on('SIGCONT', () => note({ what: 'awake', replica }))
// Exit with the parent process, so that the operator does not outlive a soak test that was killed.
process.on('disconnect', () => process.exit(1)).channel?.unref()

await operator.run()
