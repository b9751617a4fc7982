// The operator of the `sizes` benchmark. Each workload sends a large value down one of the runtime's paths.

import { monitorEventLoopDelay } from 'node:perf_hooks'
import { createOperator, foreignResource } from 'keelson'

const { ACCOUNT: serviceAccountDir, NAMESPACE = '', WORKLOAD = '' } = process.env
interface Spec {
  readonly edit: number
  readonly count: number
  readonly members?: Record<string, number>
}
const Thing = foreignResource<{ spec: Spec; status?: { edit?: number; members?: Record<string, string> } }>({
  group: 'bench.example.com',
  version: 'v1',
  kind: 'Thing',
})
const operator = createOperator({
  name: `${NAMESPACE}.example.com`,
  namespaces: [NAMESPACE],
  logging: { level: 'warn' },
  client: { serviceAccountDir },
  signing: { keys: 'a-key-for-the-benchmark' },
  webhooks: WORKLOAD === 'admission' && { managed: true, host: '127.0.0.1', port: 0, persistent: false },
})
const { on } = operator
/** The last edit that has been handled, for each object. */
const handled = new Map<string, number>()
const note = ({ name, spec }: { name: string; spec: Spec }): void => void handled.set(name, spec.edit)
const pairs = ({ count, edit }: Spec): [string, string][] =>
  Array.from({ length: count }, (_, index) => [`k${index.toString(36)}`, String(edit)])

if (WORKLOAD === 'cache') on.event(Thing, 'see', note)
if (WORKLOAD === 'changes') {
  on.create(Thing, 'make', async (context) => (await context.step('one', () => {}), note(context)))
  on.update(Thing, 'change', async (context) => {
    await context.step('one', () => context.diff.length)
    context.patch.merge({ status: { edit: context.spec.edit } })
    note(context)
  })
}
if (WORKLOAD === 'status')
  on.status(Thing, 'copy', ({ spec }) => ({ edit: spec.edit, members: Object.fromEntries(pairs(spec)) }))
if (WORKLOAD === 'child map')
  on.generate(Thing, 'make', ({ name, spec }) => ({
    children: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: Object.fromEntries(pairs(spec)) }],
    status: { edit: spec.edit },
    ready: true,
  }))
if (WORKLOAD === 'child list')
  on.generate(Thing, 'make', ({ name, spec }) => {
    const containers = [{ name: 'main', image: 'none', env: pairs(spec).map(([key, value]) => ({ name: key, value })) }]
    const children = [{ apiVersion: 'v1', kind: 'PodTemplate', metadata: { name }, template: { spec: { containers } } }]
    return { children, status: { edit: spec.edit }, ready: true }
  })
if (WORKLOAD === 'status' || WORKLOAD.startsWith('child'))
  on.event(Thing, 'see', (context) => {
    if (context.status?.edit === context.spec.edit) note(context)
  })
if (WORKLOAD === 'admission') {
  on.mutate(Thing, 'stamp', ({ patch }) => patch.transform((body) => (body.metadata.labels = { seen: 'yes' })))
  on.validate(Thing, 'check', (context) => {
    if (context.diff.length > 0) note(context)
  })
}

const stalls = monitorEventLoopDelay({ resolution: 10 })
process.on('message', () => {
  const calls = [...handled.values()].reduce((sum, edit) => sum + edit, 0)
  process.send?.({ calls, stall: stalls.max / 1e9, health: operator.health() })
})
process.on('SIGTERM', () => void operator.stop().then(() => process.exit()))
await operator.start()
stalls.enable()
process.on('disconnect', () => process.exit(1))
process.send?.('ready')
