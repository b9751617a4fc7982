import { defineResource, type Operator } from 'keelson'
import { Service } from 'keelson/kinds'
import { z } from 'zod'

export interface Cloud {
  startReplica(name: string, version: string): Promise<void>
  promote(host: string): Promise<void>
  backUp(name: string): Promise<void>
}

export const Cluster = defineResource({
  group: 'example.com',
  version: 'v1',
  kind: 'Cluster',
  spec: z.object({ version: z.string(), schedule: z.string().optional() }),
})

export function register(operator: Operator, cloud: Cloud): void {
  operator.on.update(
    Cluster,
    { id: 'upgrade', field: 'spec.version', condition: 'Upgraded', kinds: [Service] },
    async ({ name, after, step, wait }) => {
      await wait.approval('go', { timeout: '7d' }) // keelson approve cluster/orders go
      await step('replica', () => cloud.startReplica(name, after))
      const host = await wait.until('address', { resource: Service, name }, (service) => service?.spec?.clusterIP)
      await wait.sleep('soak', '10m')
      await wait.window('night', { cron: '0 2 * * *', lasts: '2h', timeZone: 'Europe/Paris' })
      await step('switch', () => cloud.promote(host))
    },
  )

  operator.on.timer(
    Cluster,
    { id: 'backup', cron: ({ spec }) => spec.schedule, timeZone: 'UTC', condition: 'BackedUp' },
    ({ name }) => cloud.backUp(name),
  )
}
