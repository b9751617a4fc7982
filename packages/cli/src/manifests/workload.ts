// Builds the operator's Deployment, and the Service and configurations for its webhooks. No I/O.

import { ADMISSION_KINDS, configurationNameOf, type Install } from '@keelson/operator'
import type { JsonObject } from '@keelson/patch'
import { variableOf } from '../command.ts'

export interface Workload extends Install {
  readonly name: string
  readonly image: string
  readonly replicas: number
}

/** The length of the preStop sleep. A Service keeps sending requests to a Pod for a moment after termination begins. */
const PRE_STOP_S = 5
const NOBODY = 65_532

const labelsOf = ({ name }: Workload): JsonObject => ({ 'app.kubernetes.io/name': name })

/**
 * The Secret is not among the manifests, because they would then hold the key. It is optional, since the operator may get
 * its keys in another way. Without any, the operator says so and does not start.
 */
function signingKeysFor(name: string): JsonObject {
  return {
    name: 'KEELSON_SIGNING_KEYS',
    valueFrom: { secretKeyRef: { name: `${name}-signing`, key: 'keys', optional: true } },
  }
}

export function deploymentOf(workload: Workload): JsonObject {
  const { settings, name, namespace, image, replicas, endpoint } = workload
  const labels = labelsOf(workload)
  const port = settings.monitoring.port || 8080
  const probe = (path: string): JsonObject => ({ httpGet: { path, port: 'monitoring' }, timeoutSeconds: 3 })
  const container = {
    name: 'operator',
    image,
    env: [
      { name: variableOf('monitoring-port'), value: String(port) },
      ...(settings.wantsSigning ? [signingKeysFor(name)] : []),
    ],
    ports: [
      { name: 'monitoring', containerPort: port },
      ...(endpoint ? [{ name: 'webhooks', containerPort: endpoint.port }] : []),
    ],
    startupProbe: { ...probe('/healthz'), periodSeconds: 2, failureThreshold: 60 },
    livenessProbe: probe('/healthz'),
    readinessProbe: { ...probe(endpoint ? '/readyz/webhooks' : '/readyz'), periodSeconds: 5 },
    ...(endpoint && { lifecycle: { preStop: { sleep: { seconds: PRE_STOP_S } } } }),
    // There is no CPU limit, because throttling would also delay the renewal of Leases.
    resources: { requests: { cpu: '100m', memory: '192Mi' }, limits: { memory: '512Mi' } },
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
    volumeMounts: [{ name: 'tmp', mountPath: '/tmp' }],
  }
  const spec = {
    serviceAccountName: name,
    // Service links set variables such as KEELSON_WEBHOOK_PORT, which the command could mistake for its flags.
    enableServiceLinks: false,
    terminationGracePeriodSeconds: Math.ceil(settings.shutdownGrace / 1000) + 5 + (endpoint ? PRE_STOP_S : 0),
    securityContext: {
      runAsNonRoot: true,
      runAsUser: NOBODY,
      runAsGroup: NOBODY,
      seccompProfile: { type: 'RuntimeDefault' },
    },
    topologySpreadConstraints: [
      {
        maxSkew: 1,
        topologyKey: 'kubernetes.io/hostname',
        whenUnsatisfiable: 'ScheduleAnyway',
        labelSelector: { matchLabels: labels },
      },
    ],
    containers: [container],
    volumes: [{ name: 'tmp', emptyDir: {} }],
  }
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, namespace, labels },
    spec: {
      replicas,
      ...(settings.isStandalone && { strategy: { type: 'Recreate' } }),
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec },
    },
  }
}

/**
 * Returns the webhooks' Service and configurations. The configurations are empty until the operator fills them in. They
 * are part of the manifests so that `kubectl delete` removes them along with everything else.
 */
export function webhookObjectsOf(workload: Workload): JsonObject[] {
  const { settings, registry, endpoint } = workload
  const name = configurationNameOf(settings)
  const configurations = Object.entries(ADMISSION_KINDS).flatMap(([type, kind]): JsonObject[] =>
    name && registry.admissions.some((handler) => handler.kind === type)
      ? [{ apiVersion: 'admissionregistration.k8s.io/v1', kind, metadata: { name, labels: labelsOf(workload) } }]
      : [],
  )
  if (!endpoint?.service) return configurations
  const { port, ...metadata } = endpoint.service
  const spec = { selector: labelsOf(workload), ports: [{ name: 'webhooks', port, targetPort: 'webhooks' }] }
  return [{ apiVersion: 'v1', kind: 'Service', metadata, spec }, ...configurations]
}
