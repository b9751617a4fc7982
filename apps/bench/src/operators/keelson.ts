import { createOperator, defineResource, type OperatorOptions } from 'keelson'
import { ConfigMap } from 'keelson/kinds'
import { z } from 'zod'

const { ACCOUNT: serviceAccountDir, NAMESPACE = '', WORKLOAD, OPTIONS = '{}' } = process.env
const settings = Object.fromEntries(
  Array.from({ length: 10 }, (_, index) => [`setting${index}`, z.string().optional()]),
)
const Thing = defineResource({
  group: 'bench.example.com',
  version: 'v1',
  kind: 'Thing',
  spec: z.object({ ...settings, size: z.number().int() }),
  status: z.object({ size: z.number().int() }),
})
const operator = createOperator({
  name: `${NAMESPACE}.example.com`,
  namespaces: [NAMESPACE],
  logging: { level: 'warn' },
  client: { serviceAccountDir },
  ...(JSON.parse(OPTIONS) as Partial<OperatorOptions>),
})
const { on } = operator
let calls = 0

if (WORKLOAD === 'level' || WORKLOAD === 'status')
  on.status(Thing, 'copy', ({ spec }) => (calls++, { size: spec.size }))
if (WORKLOAD === 'changes') {
  on.create(Thing, 'copy', ({ spec, patch }) => patch.merge({ status: { size: spec.size } }))
  on.update(Thing, { id: 'copy', field: 'spec.size' }, ({ after, patch }) => patch.merge({ status: { size: after } }))
}
if (WORKLOAD === 'level' || WORKLOAD === 'changes') on.delete(Thing, 'hold', () => {})
if (WORKLOAD === 'children')
  on.generate(Thing, { id: 'config', kinds: [ConfigMap] }, ({ name, spec }) => ({
    children: [ConfigMap.manifest({ metadata: { name }, data: { size: String(spec.size) } })],
    status: { size: spec.size },
  }))
if (WORKLOAD === 'timers') on.timer(Thing, { id: 'hourly', interval: '1h' }, () => calls++)
if (WORKLOAD === 'waits')
  on.create(Thing, { id: 'wait', kinds: ['v1/configmaps'] }, async ({ name, wait }) => {
    calls++
    await Promise.all([
      wait.sleep('soak', '1d'),
      wait.approval('go', { timeout: '7d' }),
      wait.until('config', { resource: 'v1/configmaps', name }, Boolean),
      wait.window('never', { cron: '0 0 29 2 *', lasts: '1m' }),
    ])
  })
if (WORKLOAD === 'admission') on.validate(Thing, 'pass', () => {})

process.on('message', (question) => {
  if (question === 'heap') globalThis.gc?.()
  process.send?.({ calls, heap: process.memoryUsage().heapUsed, health: operator.health() })
})
process.on('disconnect', () => process.exit(1))
const starting = setInterval(() => {
  if (!operator.health().ready) return
  clearInterval(starting)
  process.send?.('ready')
}, 50)

export default operator
