import { createOperator, type Operator } from 'keelson'
import { fromKopf } from 'keelson/kopf'
import { Site } from './site.ts'

export function successor(provision: (host: string) => void): Operator {
  const operator = createOperator({ name: 'sites.example.com', migrate: fromKopf() })

  operator.on.create(Site, { id: 'provision', formerly: 'create_fn' }, ({ spec }) => provision(spec.host))

  return operator
}
