// What a small controller-runtime reconciler does: it keeps a ConfigMap for each object, and reports in the status.

import { createOperator, defineResource } from 'keelson'
import { ConfigMap } from 'keelson/kinds'
import { z } from 'zod'

const size = z.object({ size: z.number().int() })
const Thing = defineResource({ group: 'example.com', version: 'v1', kind: 'Thing', spec: size, status: size })
const operator = createOperator({ name: 'things.example.com' })

operator.on.generate(Thing, { id: 'config', kinds: [ConfigMap] }, ({ name, spec }) => ({
  children: [ConfigMap.manifest({ metadata: { name }, data: { size: String(spec.size) } })],
  status: { size: spec.size },
}))

export default operator
