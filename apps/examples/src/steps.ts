import { createOperator, defineResource, type Operator, PermanentError } from 'keelson'
import { z } from 'zod'

export interface Cloud {
  createServer(name: string, sizeGb: number, options: { idempotencyKey: string }): Promise<string>
  migrate(host: string): Promise<void>
  resize(name: string, sizeGb: number): Promise<void>
}

export const Database = defineResource({
  group: 'example.com',
  version: 'v1',
  kind: 'Database',
  spec: z.object({ sizeGb: z.number().int().min(1) }),
  status: z.object({ host: z.string() }),
})

export function databaseOperator(cloud: Cloud): Operator {
  const operator = createOperator({ name: 'databases.example.com' })

  operator.on.create(Database, 'provision', async ({ name, spec, step, patch }) => {
    const host = await step('server', ({ key }) => cloud.createServer(name, spec.sizeGb, { idempotencyKey: key }))
    await step('schema', () => cloud.migrate(host)) // if this fails, 'server' is not run again
    patch.merge({ status: { host } })
  })

  operator.on.update(Database, { id: 'resize', field: 'spec.sizeGb' }, async ({ name, before, after }) => {
    if (after < before) throw new PermanentError('a database cannot shrink')
    await cloud.resize(name, after)
  })

  return operator
}
