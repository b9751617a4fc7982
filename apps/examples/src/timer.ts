import type { Operator } from 'keelson'
import { Site } from './site.ts'

export function register(operator: Operator, ping: (host: string) => Promise<boolean>): void {
  operator.on.timer(Site, { id: 'ping', interval: '1m', jitter: '1s' }, async ({ spec, patch }) => {
    patch.merge({ status: { isUp: await ping(spec.host) } }) // written only if it differs
  })
}
