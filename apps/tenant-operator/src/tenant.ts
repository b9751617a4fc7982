import { defineResource } from 'keelson'
import { z } from 'zod'

export const ROLES = ['admin', 'edit', 'view'] as const

const quantity = z.string().regex(/^\d+(\.\d+)?(m|k|M|G|T|Ki|Mi|Gi|Ti)?$/)

const spec = z.object({
  quota: z.object({ cpu: quantity, memory: quantity, pods: z.number().int().min(0).default(20) }),
  members: z
    .array(z.object({ kind: z.enum(['User', 'Group']).default('User'), name: z.string().min(1), role: z.enum(ROLES) }))
    .default([]),
})

export type TenantSpec = z.output<typeof spec>

export const Tenant = defineResource({
  group: 'example.com',
  version: 'v1',
  kind: 'Tenant',
  scope: 'Cluster',
  ready: true,
  columns: [{ field: 'status.namespace' }, { condition: 'Ready' }],
  spec,
  status: z.object({
    namespace: z.string().describe('The namespace made for the tenant.'),
    credential: z.string().describe("The name of the Secret in it that holds the tenant's password."),
    used: z.record(z.string(), z.string()).describe('How much of its quota the tenant uses.'),
  }),
})
