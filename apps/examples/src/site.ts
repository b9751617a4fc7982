// The resource that the short examples share.

import { defineResource } from 'keelson'
import { z } from 'zod'

export const Site = defineResource({
  group: 'example.com',
  version: 'v1',
  kind: 'Site',
  spec: z.object({
    host: z.string(),
    tier: z.enum(['free', 'paid']).default('free'),
    tls: z.object({ hosts: z.array(z.string()) }).optional(),
  }),
  status: z.object({ isUp: z.boolean(), visitors: z.number(), clashesWith: z.array(z.string()) }),
})
