// Decides what status a workload gets on a control plane without nodes. No I/O.

import { valueAt } from '@keelson/diff'
import type { JsonObject, KubeObject } from '@keelson/patch'

/** Far enough back for any `minReadySeconds`. */
const LONG_AGO = '2000-01-01T00:00:00Z'

const condition = (type: string, isTrue: boolean, reason: string, message?: string): JsonObject => ({
  type,
  status: isTrue ? 'True' : 'False',
  reason,
  lastTransitionTime: LONG_AGO,
  ...(message !== undefined && { message }),
})

export function conditionOn(body: KubeObject, type: string): JsonObject | undefined {
  return (valueAt(body, 'status.conditions') as JsonObject[] | undefined)?.find((one) => one.type === type)
}

/**
 * Returns the merge patch for a workload's status, or undefined if it needs none. `failure` is the message with which it is
 * to fail.
 */
export function statusFor(body: KubeObject, failure?: string): JsonObject | undefined {
  if (body.metadata.deletionTimestamp) return undefined
  if (body.apiVersion === 'batch/v1' && body.kind === 'Job') return jobStatus(body, failure)
  if (body.apiVersion !== 'apps/v1' || !['Deployment', 'StatefulSet'].includes(body.kind)) return undefined
  const { generation: observedGeneration = 0 } = body.metadata
  const replicas = Number(valueAt(body, 'spec.replicas') ?? 1)
  const ready = failure === undefined ? replicas : 0
  const counts = {
    observedGeneration,
    replicas,
    updatedReplicas: replicas,
    readyReplicas: ready,
    availableReplicas: ready,
  }
  if (Object.entries(counts).every(([name, count]) => (valueAt(body, ['status', name]) ?? 0) === count))
    return undefined
  if (body.kind === 'Deployment') return { ...counts, conditions: deploymentConditions(failure) }
  const revision = `${body.metadata.name}-${observedGeneration}`
  return { ...counts, currentReplicas: replicas, currentRevision: revision, updateRevision: revision }
}

export function deploymentConditions(failure: string | undefined): JsonObject[] {
  const isUp = failure === undefined
  return [
    condition('Available', isUp, isUp ? 'MinimumReplicasAvailable' : 'MinimumReplicasUnavailable'),
    condition('Progressing', isUp, isUp ? 'NewReplicaSetAvailable' : 'ProgressDeadlineExceeded', failure),
  ]
}

function jobStatus(body: KubeObject, failure: string | undefined): JsonObject | undefined {
  if (conditionOn(body, 'Complete') ?? conditionOn(body, 'Failed') ?? valueAt(body, 'spec.suspend')) return undefined
  const startTime = body.metadata.creationTimestamp ?? LONG_AGO
  if (failure !== undefined) {
    const conditions = ['FailureTarget', 'Failed'].map((type) => condition(type, true, 'BackoffLimitExceeded', failure))
    return { startTime, failed: 1, conditions }
  }
  const conditions = ['SuccessCriteriaMet', 'Complete'].map((type) => condition(type, true, 'CompletionsReached'))
  return { startTime, completionTime: startTime, succeeded: Number(valueAt(body, 'spec.completions') ?? 1), conditions }
}

/** Returns the status for a Pod of a Deployment, from which Kubernetes' own controllers work out the rest. */
export function podStatusFor(pod: KubeObject, isUp: boolean): JsonObject | undefined {
  const ready = condition('Ready', isUp, isUp ? 'Started' : 'ContainersNotReady')
  return conditionOn(pod, 'Ready')?.status === ready.status ? undefined : { phase: 'Running', conditions: [ready] }
}

export function deploymentOf({ metadata: { ownerReferences = [], labels } }: KubeObject): string | undefined {
  const suffix = `-${labels?.['pod-template-hash']}`
  return ownerReferences
    .find(({ kind, name }) => kind === 'ReplicaSet' && name.endsWith(suffix))
    ?.name.slice(0, -suffix.length)
}
