import { type ChildManifest, childName, contentDigest, type DeepReadonly, defineResource } from 'keelson'
import { z } from 'zod'

const Spec = z.object({
  image: z.string(),
  replicas: z.number().int().min(0).default(1),
  maxReplicas: z.number().int().min(1).optional().describe('Hands the number of replicas to an autoscaler.'),
  settings: z.record(z.string(), z.string()).default({}),
  secretName: z.string().optional(),
  storage: z.string().optional().describe('The size of a volume, which outlives the WebApp.'),
  monitored: z.boolean().default(false),
})

export const WebApp = defineResource({
  group: 'example.com',
  version: 'v1',
  kind: 'WebApp',
  spec: Spec,
  status: z.object({}),
})

type Part = 'settings' | 'service' | 'job' | 'deployment' | 'autoscaler' | 'volume' | 'monitor'

export function partsOf(
  name: string,
  spec: DeepReadonly<z.output<typeof Spec>>,
  inputs: string,
): Record<Part, ChildManifest> & { release: string } {
  const { image, replicas, maxReplicas, secretName, storage } = spec
  const metadata = { name }
  const labels = { app: childName(name) }
  const envFrom = [{ configMapRef: { name } }, ...(secretName ? [{ secretRef: { name: secretName } }] : [])]
  const release = contentDigest([image, envFrom])
  const volumes = storage ? [{ name: 'data', persistentVolumeClaim: { claimName: name } }] : []
  const volumeMounts = storage ? [{ name: 'data', mountPath: '/data' }] : []

  return {
    release,
    settings: { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: spec.settings },
    service: {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: childName(name), labels },
      spec: { selector: labels, ports: [{ name: 'http', port: 80, targetPort: 8080 }] },
    },
    job: {
      apiVersion: 'batch/v1',
      kind: 'Job',
      metadata: { name: childName(name, 'migrate'), labels: { release } },
      spec: {
        template: {
          spec: { restartPolicy: 'Never', containers: [{ name: 'migrate', image, args: ['migrate'], envFrom }] },
        },
      },
    },
    deployment: {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata,
      spec: {
        replicas,
        selector: { matchLabels: labels },
        template: {
          metadata: { labels, annotations: { 'webapps.example.com/inputs': inputs } },
          spec: { containers: [{ name: 'web', image, envFrom, volumeMounts }], volumes },
        },
      },
    },
    autoscaler: {
      apiVersion: 'autoscaling/v2',
      kind: 'HorizontalPodAutoscaler',
      metadata,
      spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name }, maxReplicas },
    },
    volume: {
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata,
      spec: { accessModes: ['ReadWriteMany'], resources: { requests: { storage } } },
    },
    monitor: {
      apiVersion: 'monitoring.coreos.com/v1',
      kind: 'ServiceMonitor',
      metadata,
      spec: { selector: { matchLabels: labels }, endpoints: [{ port: 'http' }] },
    },
  }
}
