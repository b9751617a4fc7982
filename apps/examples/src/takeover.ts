// The successor of the Kopf operator in ../kopf/sites.py.

import { createOperator, type Operator, TemporaryError } from 'keelson'
import { fromKopf } from 'keelson/kopf'
import { Site } from './site.ts'

export interface Hosting {
  provision(host: string): Promise<void>
  move(host: string, tier: string): Promise<boolean>
  remove(host: string): Promise<void>
  isUp(host: string): Promise<boolean>
}

export function successor(hosting: Hosting): Operator {
  const operator = createOperator({ name: 'sites.example.com', migrate: fromKopf() })

  operator.on.create(Site, { id: 'provision', formerly: 'create_fn' }, ({ spec }) => hosting.provision(spec.host))

  operator.on.update(Site, { id: 'move', formerly: 'change_tier', field: 'spec.tier' }, async ({ spec }) => {
    if (!(await hosting.move(spec.host, spec.tier))) throw new TemporaryError('The tier is full.', { delay: '60s' })
  })

  operator.on.delete(Site, { id: 'remove', formerly: 'delete_fn' }, ({ spec }) => hosting.remove(spec.host))

  operator.on.timer(Site, { id: 'check', interval: '30s' }, async ({ spec, patch }) => {
    patch.merge({ status: { isUp: await hosting.isUp(spec.host) } })
  })

  return operator
}
