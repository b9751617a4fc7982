import { createOperator, defineResource } from 'keelson'
import { z } from 'zod'

const names = { group: 'example.com', kind: 'Volume' }
export const VolumeV1 = defineResource({ ...names, version: 'v1', spec: z.object({ sizeGb: z.number().int() }) })
export const Volume = defineResource({
  ...names,
  version: 'v2',
  spec: z.object({ disk: z.object({ gb: z.number().int() }) }),
})

const operator = createOperator({ name: 'volumes.example.com', webhooks: { managed: true } })

operator.on.convert(Volume, [
  {
    resource: VolumeV1,
    toHub: ({ spec }) => ({ spec: { disk: { gb: spec.sizeGb } } }),
    fromHub: ({ spec }) => ({ spec: { sizeGb: spec.disk.gb } }),
  },
])

export default operator
