// Decides whether an object has reached the state that its spec asks for. A status counts only if it describes the
// object's current generation.

import type { Readiness } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import { type Condition, findCondition, type Referable } from '@keelson/patch'
import { groupOf } from './marks.ts'

interface Facts {
  readonly at: (path: string) => unknown
  /** Reads a count from the status. A missing count is 0, because Kubernetes omits zero values. */
  readonly count: (name: string) => number
  readonly condition: (type: string) => Readonly<Condition> | undefined
  readonly replicas: number
}

/** Returns why an object is not ready, or undefined if the object is ready. */
type Check = (facts: Facts) => [reason: string, why: string] | undefined

const progressing = (why: string): ReturnType<Check> => ['Progressing', why]
const atLeast = (have: number, want: number, what: string): ReturnType<Check> =>
  have < want ? progressing(`${have} of ${want} ${what}`) : undefined
const phaseIs =
  (wanted: string): Check =>
  ({ at }) =>
    at('status.phase') === wanted ? undefined : progressing(`it is not ${wanted}`)
const conditionIs =
  (type: string): Check =>
  ({ condition }) => {
    const { status, message } = condition(type) ?? {}
    return status === 'True' ? undefined : progressing(message || `it is not ${type}`)
  }
const hasAddress: Check = ({ at }) =>
  (at('status.loadBalancer.ingress') as unknown[] | undefined)?.length ? undefined : progressing('it has no address')

const CHECKS: Readonly<Record<string, Check>> = {
  'apps/Deployment': ({ count, condition, replicas }) =>
    condition('Progressing')?.reason === 'ProgressDeadlineExceeded'
      ? ['Failed', 'its rollout has passed its deadline']
      : (atLeast(count('updatedReplicas'), replicas, 'replicas are updated') ??
        atLeast(count('updatedReplicas'), count('replicas'), 'running replicas are of the new version') ??
        atLeast(count('availableReplicas'), replicas, 'replicas are available')),
  'apps/StatefulSet': ({ at, count, replicas }) => {
    const partition = Number(at('spec.updateStrategy.rollingUpdate.partition') ?? 0)
    const toUpdate = at('spec.updateStrategy.type') === 'OnDelete' ? 0 : replicas - partition
    return (
      atLeast(count('updatedReplicas'), toUpdate, 'replicas are updated') ??
      atLeast(count('readyReplicas'), replicas, 'replicas are ready')
    )
  },
  'apps/DaemonSet': ({ count }) =>
    atLeast(count('updatedNumberScheduled'), count('desiredNumberScheduled'), 'Pods are updated') ??
    atLeast(count('numberAvailable'), count('desiredNumberScheduled'), 'Pods are available'),
  'apps/ReplicaSet': ({ count, replicas }) => atLeast(count('availableReplicas'), replicas, 'replicas are available'),
  'batch/Job': (facts) => {
    const failure = facts.condition('Failed')
    return failure?.status === 'True' ? ['Failed', failure.message || 'it has failed'] : conditionIs('Complete')(facts)
  },
  '/Pod': (facts) => {
    const phase = facts.at('status.phase')
    return phase === 'Succeeded'
      ? undefined
      : phase === 'Failed'
        ? ['Failed', 'it has failed']
        : conditionIs('Ready')(facts)
  },
  '/PersistentVolumeClaim': phaseIs('Bound'),
  '/Namespace': phaseIs('Active'),
  '/Service': (facts) => (facts.at('spec.type') === 'LoadBalancer' ? hasAddress(facts) : undefined),
  'networking.k8s.io/Ingress': hasAddress,
  'apiextensions.k8s.io/CustomResourceDefinition': conditionIs('Established'),
}

/**
 * The check for kinds without their own rule, which goes by the `Ready` condition. If that condition is missing, a
 * custom resource is not ready, and a built-in kind is ready.
 */
const byConvention =
  (group: string): Check =>
  (facts) =>
    facts.condition('Ready') || (group.includes('.') && !group.endsWith('.k8s.io'))
      ? conditionIs('Ready')(facts)
      : undefined

/**
 * Reports whether an object is ready, and why. Common built-in kinds, such as Deployments and Jobs, have their own
 * rules. A custom resource is ready when its `Ready` condition is True. Other built-in kinds are ready when they exist.
 * The reason is `Ready`, `Missing`, `Progressing` or `Failed`.
 *
 * @example
 * return { children: [deployment], ready: readinessOf(children.get('Deployment', name)) }
 */
export function readinessOf(object: Referable | undefined): Required<Readiness> {
  if (!object) return { ready: false, reason: 'Missing', message: 'A child does not exist yet.' }
  const { kind, apiVersion, metadata: { name, generation = 0, deletionTimestamp } = {} } = object
  const group = groupOf(apiVersion)
  const at = (path: string): unknown => valueAt(object, path)
  const conditions = at('status.conditions')
  const facts: Facts = {
    at,
    count: (member) => Number(at(`status.${member}`) ?? 0),
    condition: (type) => findCondition(Array.isArray(conditions) ? (conditions as Condition[]) : [], type),
    replicas: Number(at('spec.replicas') ?? 1),
  }
  const observed =
    facts.condition('Ready')?.observedGeneration ??
    at('status.observedGeneration') ??
    (group === 'apps' ? 0 : generation)
  let problem = (CHECKS[`${group}/${kind}`] ?? byConvention(group))(facts)
  if (Number(observed) < generation) problem = progressing('its controller has not seen the latest change')
  if (deletionTimestamp) problem = progressing('it is being deleted')
  if (!problem) return { ready: true, reason: 'Ready', message: '' }
  return { ready: false, reason: problem[0], message: `${kind} ${name}: ${problem[1].replace(/\.$/, '')}.` }
}

/**
 * Whether an object is ready in its current generation, by the rules of `readinessOf`. A missing object is not ready.
 *
 * @example
 * return { children: [deployment], ready: isReady(children.get('Deployment', name)) }
 */
export function isReady(object: Referable | undefined): boolean {
  return readinessOf(object).ready
}
