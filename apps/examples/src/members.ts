// Keeps a set in an outside system equal to a list in the spec, also when a half-done edit is reverted.

import type { Operator } from 'keelson'
import { Site } from './site.ts'

export interface Certificate {
  hosts(owner: string): Promise<string[]>
  add(owner: string, host: string): Promise<void>
  remove(owner: string, host: string): Promise<void>
}

export function register(operator: Operator, certificate: Certificate): void {
  operator.on.field(Site, { id: 'hosts', field: 'spec.tls.hosts' }, async ({ uid, after = [], step }) => {
    await step('begin', () => {})
    const present = await certificate.hosts(uid)
    for (const host of present) if (!after.includes(host)) await certificate.remove(uid, host)
    for (const host of after) if (!present.includes(host)) await certificate.add(uid, host)
  })
}
