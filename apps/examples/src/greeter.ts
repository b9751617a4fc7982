import { createOperator, defineResource } from 'keelson'
import { z } from 'zod'

const Spec = z.object({ to: z.string() })
export const Greeting = defineResource({ group: 'example.com', version: 'v1', kind: 'Greeting', spec: Spec })
const operator = createOperator({ name: 'greetings.example.com' })

operator.on.create(Greeting, 'greet', ({ spec, patch }) => patch.merge({ status: { text: `Hello, ${spec.to}` } }))
operator.on.update(Greeting, { id: 'regreet', field: 'spec.to' }, ({ before, after, patch }) => {
  patch.merge({ status: { text: `Goodbye, ${before}. Hello, ${after}` } })
})
operator.on.delete(Greeting, 'part', ({ spec, logger }) => logger.info(`Goodbye, ${spec.to}`))
export default operator
