import { createOperator, defineResource } from 'keelson'
import { ConfigMap } from 'keelson/kinds'
import { z } from 'zod'

export const Site = defineResource({
  group: 'example.com',
  version: 'v1',
  kind: 'Site',
  ready: true,
  spec: z.object({ title: z.string().min(1) }),
  status: z.object({ page: z.string() }),
  columns: [{ field: 'spec.title' }, { condition: 'Ready' }],
})

const operator = createOperator({
  name: 'sites.example.com',
  // Signing keeps those who may edit a Site from forging its stored state. Tests and `keelson dev` need no key.
  signing: { keys: process.env.KEELSON_SIGNING_KEYS },
})

// Say what should exist. Keelson creates it, repairs it, and removes it with the Site.
operator.on.generate(Site, { id: 'page', kinds: [ConfigMap] }, ({ name, spec }) => ({
  children: [ConfigMap.manifest({ metadata: { name }, data: { 'index.md': `# ${spec.title}` } })],
  status: { page: name },
}))

// Or react to a change, also to one that was made while the operator was down.
operator.on.update(Site, { id: 'rename', field: 'spec.title' }, ({ before, after, events }) => {
  events.normal('Renamed', `From ${before} to ${after}.`)
})

export default operator
