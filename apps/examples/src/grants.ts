// Adds an account to groups in an outside system, and leaves alone the memberships that others have given it.

import { defineResource, type Operator } from 'keelson'
import { z } from 'zod'

export const Account = defineResource({
  group: 'example.com',
  version: 'v1',
  kind: 'Account',
  spec: z.object({ groups: z.array(z.string()) }),
  status: z.object({ granted: z.array(z.string()) }),
})

/** Both calls must be safe to repeat. */
export interface Directory {
  grant(account: string, group: string): Promise<void>
  revoke(account: string, group: string): Promise<void>
}

export function register(operator: Operator, directory: Directory): void {
  operator.on.field(Account, { id: 'groups', field: 'spec.groups' }, async ({ uid, after, status, step, patch }) => {
    const granted = status.granted ?? []
    await step('note', () => patch.merge({ status: { granted: [...new Set([...granted, ...after])] } }))
    for (const group of granted) if (!after.includes(group)) await directory.revoke(uid, group)
    for (const group of after) await directory.grant(uid, group)
    patch.merge({ status: { granted: [...after] } })
  })
}
