// Builds the operator's Deployment and its PodDisruptionBudget. No I/O.

import { type Json, type JsonObject, toJson } from '@keelson/patch'
import { variableOf } from '../command.ts'
import { labelsOf, type Workload } from './workload.ts'

/** The parts of the Deployment that an installation chooses. In a Helm chart, each is a template expression. */
export interface Tuning {
  readonly image: Json
  readonly replicas: Json
  readonly resources: Json
  /** All the variables, including those of `ownVariablesOf`. */
  readonly env: Json
  readonly envFrom?: Json
  readonly imagePullPolicy?: Json
  readonly podAnnotations?: Json
  readonly podLabels?: Json
  /** Members of the Pod's spec, which replace the defaults. */
  readonly pod?: JsonObject
}

/** There is no CPU limit, because throttling would also delay the renewal of Leases. */
export const DEFAULT_RESOURCES = { requests: { cpu: '100m', memory: '192Mi' }, limits: { memory: '512Mi' } }
export const PORT_VARIABLE: string = variableOf('monitoring-port')
export const KEYS_VARIABLE = 'KEELSON_SIGNING_KEYS'

/** The length of the preStop sleep. A Service keeps sending requests to a Pod for a moment after termination begins. */
const PRE_STOP_S = 5

export const defaultReplicasOf = ({ settings }: Workload): number => (settings.isStandalone ? 1 : 2)
export const monitoringPortOf = ({ settings }: Workload): number => settings.monitoring.port || 8080
export const signingSecretOf = ({ name }: Workload): string => `${name}-signing`

/**
 * Returns the variables that Keelson itself reads. The Secret with the signing keys is not among the manifests, because
 * they would then hold the key. It is optional, since the operator may get its keys in another way. Without any key,
 * the operator says so and does not start.
 */
export function ownVariablesOf(workload: Workload): JsonObject[] {
  const secretKeyRef = { name: signingSecretOf(workload), key: 'keys', optional: true }
  return [
    { name: PORT_VARIABLE, value: String(monitoringPortOf(workload)) },
    ...(workload.settings.wantsSigning ? [{ name: KEYS_VARIABLE, valueFrom: { secretKeyRef } }] : []),
  ]
}

/** Prefers different zones and nodes for the replicas, but still schedules them on a cluster with a single node. */
export function spreadingOf(workload: Workload): JsonObject[] {
  return ['kubernetes.io/hostname', 'topology.kubernetes.io/zone'].map((topologyKey) => ({
    maxSkew: 1,
    topologyKey,
    whenUnsatisfiable: 'ScheduleAnyway',
    labelSelector: { matchLabels: labelsOf(workload) },
  }))
}

export function deploymentOf(workload: Workload, tuning: Tuning): JsonObject {
  const { settings, name, namespace, endpoint } = workload
  const labels = labelsOf(workload)
  const spec = {
    serviceAccountName: name,
    // Service links set variables such as KEELSON_WEBHOOK_PORT, which the command could mistake for its flags.
    enableServiceLinks: false,
    terminationGracePeriodSeconds: Math.ceil(settings.shutdownGrace / 1000) + 5 + (endpoint ? PRE_STOP_S : 0),
    // The user comes from the image. OpenShift assigns one itself, and refuses a Pod that asks for another.
    securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
    topologySpreadConstraints: spreadingOf(workload),
    containers: [containerOf(workload, tuning)],
    volumes: [{ name: 'tmp', emptyDir: {} }],
    ...tuning.pod,
  }
  return toJson({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, namespace, labels },
    spec: {
      replicas: tuning.replicas,
      ...(settings.isStandalone && { strategy: { type: 'Recreate' } }),
      selector: { matchLabels: labels },
      template: { metadata: { labels: tuning.podLabels ?? labels, annotations: tuning.podAnnotations }, spec },
    },
  }) as JsonObject
}

const probeOf = (path: string): JsonObject => ({ httpGet: { path, port: 'monitoring' }, timeoutSeconds: 3 })

function containerOf(workload: Workload, { image, imagePullPolicy, env, envFrom, resources }: Tuning): object {
  const { endpoint } = workload
  return {
    name: 'operator',
    image,
    imagePullPolicy,
    env,
    envFrom,
    ports: [
      { name: 'monitoring', containerPort: monitoringPortOf(workload) },
      ...(endpoint ? [{ name: 'webhooks', containerPort: endpoint.port }] : []),
    ],
    startupProbe: { ...probeOf('/healthz'), periodSeconds: 2, failureThreshold: 60 },
    livenessProbe: probeOf('/healthz'),
    readinessProbe: { ...probeOf(endpoint ? '/readyz/webhooks' : '/readyz'), periodSeconds: 5 },
    ...(endpoint && { lifecycle: { preStop: { sleep: { seconds: PRE_STOP_S } } } }),
    resources,
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
    volumeMounts: [{ name: 'tmp', mountPath: '/tmp' }],
  }
}

/** Lets a drain evict one replica at a time. Neither a single replica nor one that is not ready can block a drain. */
export function disruptionBudgetOf(workload: Workload): JsonObject {
  const { name, namespace } = workload
  const labels = labelsOf(workload)
  return {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name, namespace, labels },
    spec: { maxUnavailable: 1, unhealthyPodEvictionPolicy: 'AlwaysAllow', selector: { matchLabels: labels } },
  }
}
