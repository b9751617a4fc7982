import { defineResource, foreignResource } from 'keelson'
import { ResourceRequirements } from 'keelson/zod'
import { z } from 'zod'

export const WebApp = defineResource({
  group: 'example.com',
  version: 'v1',
  kind: 'WebApp',
  ready: true,
  spec: z.object({
    image: z.string(),
    replicas: z.number().int().min(0).default(1),
    maxReplicas: z.number().int().min(1).optional().describe('Hands the number of replicas to an autoscaler.'),
    resources: ResourceRequirements.optional(),
    settings: z.record(z.string(), z.string()).default({}),
    secretName: z.string().optional(),
    storage: z.string().optional().describe('The size of a volume, which outlives the WebApp.'),
    monitored: z.boolean().default(false),
  }),
  status: z.object({ replicas: z.number().int() }),
})

// `keelson import servicemonitors.monitoring.coreos.com` would write the whole type.
export const ServiceMonitor = foreignResource<{ spec: { selector: object; endpoints: { port: string }[] } }>({
  group: 'monitoring.coreos.com',
  version: 'v1',
  kind: 'ServiceMonitor',
})
