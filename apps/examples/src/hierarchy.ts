import { adopt, type Operator } from 'keelson'
import { Site } from './site.ts'

export function register(operator: Operator): void {
  operator.on.field(Site, { id: 'settings', field: 'spec.host' }, async ({ body, after, client }) => {
    await client.resource('v1/configmaps').apply(adopt({ data: { host: after } }, body, { strict: true }))
  })
}
