import type { Operator } from 'keelson'
import { Site } from './site.ts'

export function register(operator: Operator, dns: Map<string, string>): void {
  operator.on.field(Site, { id: 'dns', field: 'spec.host' }, ({ name, before, after }) => {
    if (before) dns.delete(before) // undefined on creation
    dns.set(after, name)
  })

  operator.on.delete(Site, 'dns', ({ spec }) => dns.delete(spec.host))
}
