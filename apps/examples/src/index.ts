import type { Operator } from 'keelson'
import { Site } from './site.ts'

export function register(operator: Operator): void {
  const sitesByHost = operator.index(Site, 'by-host', ({ name, spec }) => ({ [spec.host]: name }))

  operator.on.field(Site, { id: 'clashes', field: 'spec.host' }, ({ name, after, patch }) => {
    patch.merge({ status: { clashesWith: sitesByHost.get(after).filter((other) => other !== name) } })
  })
}
