import { createOperator, defineResource } from 'keelson'
import { ConfigMap } from 'keelson/kinds'
import { z } from 'zod'
import { partsOf } from './parts.ts'

const Volume = defineResource({
  group: 'example.com',
  version: 'v1',
  kind: 'Volume',
  ready: true,
  spec: z.object({ disk: z.object({ gb: z.number().int().min(1) }) }),
})

const operator = createOperator({ name: 'volumes.example.com' })

operator.on.create(Volume, 'provision', ({ name, logger }) => logger.info(`Provisioned ${name}.`))
operator.on.update(Volume, { id: 'resize', field: 'spec.disk.gb' }, ({ name, after, logger }) => {
  logger.info(`Resized ${name} to ${after} GB.`)
})
operator.on.generate(Volume, { id: 'parts', kinds: [ConfigMap] }, ({ name }) => ({ children: partsOf(name) }))

export default operator
