// Deletes each Preview when its time to live is over.

import { AdmissionError, createOperator, defineResource, parseDuration } from 'keelson'
import { z } from 'zod'

export const Preview = defineResource({
  group: 'example.com',
  version: 'v1',
  kind: 'Preview',
  spec: z.object({ ttl: z.string().regex(/^\d{1,4}[dhm]$/) }),
})

const operator = createOperator({
  name: 'previews.example.com',
  permissions: [{ resource: Preview, verbs: ['delete'] }],
  webhooks: { managed: true },
})

operator.on.timer(Preview, { id: 'expire', durable: true, initialDelay: ({ spec }) => spec.ttl }, ({ body, client }) =>
  client.resource(Preview).delete(body),
)

operator.on.validate(Preview, { id: 'limit', field: 'spec.ttl' }, ({ spec }) => {
  if (parseDuration(spec.ttl) > parseDuration('7d')) throw new AdmissionError('A Preview may live for 7 days at most.')
})

export default operator
