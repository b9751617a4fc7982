import type { Operator } from 'keelson'
import { Site } from './site.ts'

export function register(operator: Operator, upload: (host: string, certificate: unknown) => void): void {
  operator.on.reconcile(
    Site,
    { id: 'certificate', watches: [{ resource: 'v1/secrets', references: ({ name }) => `${name}-tls` }] },
    ({ name, namespace, spec, cache }) =>
      upload(spec.host, cache.get('v1/secrets', `${name}-tls`, { namespace })?.data),
  )
}
