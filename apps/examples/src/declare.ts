import type { Operator } from 'keelson'
import { ConfigMap } from 'keelson/kinds'
import { Site } from './site.ts'

export function register(operator: Operator, ping: (host: string) => Promise<boolean>): void {
  operator.on.status(Site, { id: 'ping', condition: 'Reachable', resync: '5m' }, async ({ spec }) => {
    const isUp = await ping(spec.host)
    return { status: { isUp }, ready: isUp }
  })

  operator.on.generate(Site, { id: 'settings', condition: 'Ready' }, ({ name, spec }) => ({
    children: [ConfigMap.manifest({ metadata: { name }, data: { host: spec.host } })],
  }))

  operator.on.status(Site, { id: 'progress', condition: 'Provisioned' }, ({ pending: [first] }) => ({
    ready: !first || { ready: false, reason: 'Pending', message: first.error },
  }))
}
