import { createOperator, defineResource } from 'keelson'
import { ConfigMap } from 'keelson/kinds'
import { z } from 'zod'
import { partsOf } from './parts.ts'

const names = { group: 'example.com', kind: 'Volume', ready: true }
const gigabytes = z.number().int().min(1)
const Volume = defineResource({ ...names, version: 'v1', spec: z.object({ disk: z.object({ gb: gigabytes }) }) })
const VolumeV1alpha1 = defineResource({
  ...names,
  version: 'v1alpha1',
  deprecated: 'Use example.com/v1.',
  spec: z.object({ sizeGb: gigabytes }),
})

const operator = createOperator({ name: 'volumes.example.com', webhooks: { managed: true } })

operator.on.convert(Volume, [
  {
    resource: VolumeV1alpha1,
    toHub: ({ spec }) => ({ spec: { disk: { gb: spec.sizeGb } } }),
    fromHub: ({ spec }) => ({ spec: { sizeGb: spec.disk?.gb } }),
  },
])

operator.on.create(Volume, 'provision', ({ name, logger }) => logger.info(`Provisioned ${name}.`))
operator.on.update(Volume, { id: 'resize', field: 'spec.disk.gb' }, ({ name, after, logger }) => {
  logger.info(`Resized ${name} to ${after} GB.`)
})
operator.on.generate(Volume, { id: 'parts', kinds: [ConfigMap] }, ({ name }) => ({ children: partsOf(name) }))

export default operator
