import { AdmissionError, createOperator } from 'keelson'
import { Site } from './site.ts'

const operator = createOperator({ name: 'sites.example.com', webhooks: { managed: true } })

operator.on.mutate(Site, 'lower-case', ({ spec, patch }) => patch.merge({ spec: { host: spec.host.toLowerCase() } }))

operator.on.validate(Site, { id: 'host', field: 'spec.host', operations: ['UPDATE'] }, ({ before, after }) => {
  throw new AdmissionError(`A site cannot move from ${before} to ${after}. Create a new one.`)
})

operator.on.validate(Site, { id: 'keep', labels: { protected: 'true' }, operations: ['DELETE'] }, () => {
  throw new AdmissionError('Remove the label protected first.')
})

export default operator
