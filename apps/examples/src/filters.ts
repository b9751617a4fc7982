import { ABSENT, type Operator } from 'keelson'
import { Site } from './site.ts'

export function register(operator: Operator): void {
  operator.on.update(
    Site,
    { id: 'upgrade', labels: { trial: ABSENT }, field: 'spec.tier', from: 'free', to: 'paid' },
    ({ events }) => events.normal('Upgraded', 'Billing starts today.'),
  )
}
