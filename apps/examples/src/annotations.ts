// Keeps a DNS record for each Service that has an annotation. The operator has no resource of its own.

import { type Operator, PRESENT } from 'keelson'
import { Service } from 'keelson/kinds'

export interface Dns {
  set(owner: string, host: string): Promise<void>
  delete(owner: string): Promise<void>
}

export function register(operator: Operator, dns: Dns): void {
  const HOST = 'dns.example.com/host'

  operator.on.field(Service, { id: 'record', field: ['metadata', 'annotations', HOST] }, ({ uid, after }) =>
    after ? dns.set(uid, after) : dns.delete(uid),
  )
  operator.on.delete(Service, { id: 'remove', annotations: { [HOST]: PRESENT }, onMismatch: 'keep' }, ({ uid }) =>
    dns.delete(uid),
  )
}
