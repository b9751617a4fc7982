import { child, childName, createOperator, defineResource } from 'keelson'
import { Deployment, Job } from 'keelson/kinds'
import { z } from 'zod'
import * as cloud from './cloud.ts'
import { migration, server } from './workloads.ts'

const spec = z.object({ version: z.string() })
export const Shop = defineResource({ group: 'example.com', version: 'v1', kind: 'Shop', ready: true, spec })
const operator = createOperator({ name: 'shops.example.com' })

// Each step's success is stored on the Shop. After a crash, the handler goes on where it was.
operator.on.create(Shop, 'database', async ({ name, step }) => {
  const host = await step('server', ({ key }) => cloud.createServer(name, { idempotencyKey: key }))
  await step('schema', () => cloud.loadSchema(host))
})

// Declare the children. Keelson applies them in order, repairs them, and prunes the old ones.
operator.on.generate(Shop, { id: 'parts', kinds: [Job, Deployment] }, ({ name, spec: { version }, pending }) => {
  if (pending.length > 0) return undefined // The database comes first.
  const migrate = child(migration(childName(name, version), version), { once: true })
  return { children: [migrate, child(server(name, version), { dependsOn: [migrate] })], ready: 'children' }
})

// A handler can wait for days, across restarts. This one goes on after `keelson approve shop/<name> drop`.
operator.on.delete(Shop, 'database', async ({ name, wait, step }) => {
  await wait.approval('drop')
  await step('drop', () => cloud.deleteServer(name))
})

export default operator
