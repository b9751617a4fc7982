import type { Operator } from 'keelson'
import { Site } from './site.ts'

export function register(operator: Operator, countVisitors: (host: string) => Promise<number>): void {
  operator.on.daemon(Site, 'count', async ({ spec, patch, sleep }) => {
    do {
      patch.merge({ status: { visitors: await countVisitors(spec.host) } }) // spec follows the object
    } while (await sleep('1s'))
  })
}
