// Decides whether an object has reached the state that its spec asks for. A status counts only if it describes the
// object's current generation.

import { type ChildPolicy, messageOf, type Readiness } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import { type Condition, findCondition, isJsonObject, type Referable } from '@keelson/patch'
import { groupOf, isBuiltInGroup } from './kinds.ts'
import type { Body } from './types.ts'

/** Marks the stand-in for a `once` child that has succeeded and gone. The symbol is shared between copies of this package. */
export const SUCCEEDED = Symbol.for('keelson.succeeded')

const READY = Object.freeze({ ready: true, reason: 'Ready', message: '' })

interface Facts {
  readonly at: (path: string) => unknown
  /** Reads a count from the status. A missing count is 0, because Kubernetes omits zero values. */
  readonly count: (name: string) => number
  readonly condition: (type: string) => Readonly<Condition> | undefined
  readonly replicas: number
  readonly generation: number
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

/** Checks a list of conditions in which each of `types` must be True for the present generation, if it is there at all. */
function problemIn(list: unknown, generation: number, required: string, ...optional: string[]): ReturnType<Check> {
  const conditions = Array.isArray(list) ? (list as Condition[]) : []
  for (const type of [required, ...optional]) {
    const condition = findCondition(conditions, type)
    if (!condition && type !== required) continue
    if (condition?.status !== 'True') return progressing(condition?.message || `it is not ${type}`)
    if ((condition.observedGeneration ?? generation) < generation)
      return progressing('its controller has not seen the latest change')
  }
  return undefined
}

const conditionsAre =
  (required: string, ...optional: string[]): Check =>
  ({ at, generation }) =>
    problemIn(at('status.conditions'), generation, required, ...optional)

/** A route or a policy has a status for each Gateway that it attaches to, and every one must have accepted it. */
const isAcceptedByAll =
  (reports: string, references: string): Check =>
  ({ at, generation }) => {
    const [reported = [], wanted = []] = [at(reports), at(references)] as (unknown[] | undefined)[]
    return (
      reported
        .map((one) => problemIn(valueAt(one, 'conditions'), generation, 'Accepted', 'ResolvedRefs'))
        .find(Boolean) ?? atLeast(reported.length, wanted.length, 'parents have accepted it')
    )
  }

const isTrue =
  (path: string, what: string): Check =>
  ({ at }) =>
    at(path) === true
      ? undefined
      : progressing(String((at('status.error.message') as string | undefined) ?? `it is not ${what}`))

/** Gives each of a group's kinds the same check. */
const each = (group: string, kinds: string, check: Check): Record<string, Check> =>
  Object.fromEntries(kinds.split(' ').map((kind) => [`${group}/${kind}`, check]))

/** For a kind that no controller reports on, so that it is ready as soon as it exists. */
const exists: Check = () => undefined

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

  'gateway.networking.k8s.io/GatewayClass': conditionsAre('Accepted'),
  ...each('gateway.networking.k8s.io', 'Gateway ListenerSet', conditionsAre('Programmed', 'Accepted')),
  ...each(
    'gateway.networking.k8s.io',
    'HTTPRoute GRPCRoute TLSRoute TCPRoute UDPRoute',
    isAcceptedByAll('status.parents', 'spec.parentRefs'),
  ),
  'gateway.networking.k8s.io/BackendTLSPolicy': (facts) =>
    (facts.at('status.ancestors') as unknown[] | undefined)?.length
      ? isAcceptedByAll('status.ancestors', 'none')(facts)
      : progressing('no Gateway has accepted it'),
  ...each(
    'snapshot.storage.k8s.io',
    'VolumeSnapshot VolumeSnapshotContent',
    isTrue('status.readyToUse', 'ready to use'),
  ),
  ...each(
    'groupsnapshot.storage.k8s.io',
    'VolumeGroupSnapshot VolumeGroupSnapshotContent',
    isTrue('status.readyToUse', 'ready to use'),
  ),
  ...each('objectstorage.k8s.io', 'Bucket BucketClaim', isTrue('status.bucketReady', 'ready')),
  ...each('monitoring.coreos.com', 'Prometheus PrometheusAgent Alertmanager ThanosRuler', conditionsAre('Available')),
  ...each(
    'monitoring.coreos.com',
    'ServiceMonitor PodMonitor Probe PrometheusRule ScrapeConfig AlertmanagerConfig',
    exists,
  ),
  ...each('networking.istio.io', 'VirtualService DestinationRule Gateway ServiceEntry Sidecar EnvoyFilter', exists),
  ...each('security.istio.io', 'AuthorizationPolicy PeerAuthentication RequestAuthentication', exists),
  ...each(
    'traefik.io',
    'IngressRoute IngressRouteTCP IngressRouteUDP Middleware MiddlewareTCP TLSOption TLSStore',
    exists,
  ),
  ...each('cilium.io', 'CiliumNetworkPolicy CiliumClusterwideNetworkPolicy', exists),
  'k8s.cni.cncf.io/NetworkAttachmentDefinition': exists,
  'secrets-store.csi.x-k8s.io/SecretProviderClass': exists,
}

/**
 * The check for kinds without their own rule, which goes by the `Ready` condition. If that condition is missing, a
 * built-in kind is ready, and a custom resource is not. Kubernetes' own CRDs, under `k8s.io`, often have no status, so
 * such an object is ready unless one of the conditions that those CRDs use says otherwise.
 */
const byConvention =
  (group: string): Check =>
  (facts) => {
    if (facts.condition('Ready') || (group.includes('.') && !group.endsWith('.k8s.io')))
      return conditionIs('Ready')(facts)
    const shown = isBuiltInGroup(group) ? [] : ['Accepted', 'Programmed', 'Available'].filter(facts.condition)
    return shown.map((type) => conditionsAre(type)(facts)).find(Boolean)
  }

/**
 * Reports whether an object is ready, and why. Common built-in kinds, such as Deployments and Jobs, and well-known
 * CRDs, such as the Gateway API's, have their own rules. Any other custom resource is ready when its `Ready` condition is True. Other built-in kinds are ready when they exist.
 * The reason is `Ready`, `Missing`, `Progressing` or `Failed`.
 *
 * @example
 * return { children: [deployment], ready: readinessOf(children.get('Deployment', name)) }
 */
export function readinessOf(object: Referable | undefined): Required<Readiness> {
  if (!object) return { ready: false, reason: 'Missing', message: 'A child does not exist yet.' }
  if (SUCCEEDED in object) return READY
  const { kind, apiVersion, metadata: { name, generation = 0, deletionTimestamp } = {} } = object
  const group = groupOf(apiVersion)
  const at = (path: string): unknown => valueAt(object, path)
  const conditions = at('status.conditions')
  const facts: Facts = {
    at,
    count: (member) => Number(at(`status.${member}`) ?? 0),
    condition: (type) => findCondition(Array.isArray(conditions) ? (conditions as Condition[]) : [], type),
    generation,
    replicas: Number(at('spec.replicas') ?? 1),
  }
  const observed =
    facts.condition('Ready')?.observedGeneration ??
    at('status.observedGeneration') ??
    (group === 'apps' ? 0 : generation)
  let problem = (CHECKS[`${group}/${kind}`] ?? byConvention(group))(facts)
  if (Number(observed) < generation) problem = progressing('its controller has not seen the latest change')
  if (deletionTimestamp) problem = progressing('it is being deleted')
  if (!problem) return READY
  return { ready: false, reason: problem[0], message: `${kind} ${name}: ${problem[1].replace(/\.$/, '')}.` }
}

/** Like `readinessOf`, but by the child's `readyWhen` if it has one. */
export function readinessUnder({ readyWhen }: ChildPolicy, live: Body): Required<Readiness> {
  if (!readyWhen || live.metadata.deletionTimestamp) return readinessOf(live)
  let why = "its 'readyWhen' does not hold yet"
  try {
    const verdict: unknown = readyWhen(live)
    if (verdict instanceof Promise) {
      verdict.catch(() => {})
      throw new TypeError('It must not be async')
    }
    // The function may pass on what `readinessOf` has returned.
    // A condition's status is a string, and 'False' must not count as true.
    const isYes = (answer: unknown): boolean => Boolean(answer) && answer !== 'False' && answer !== 'Unknown'
    if (isYes(isJsonObject(verdict) && 'ready' in verdict ? verdict.ready : verdict)) return READY
  } catch (error) {
    // A new object has no status yet, which a function easily forgets.
    why = `its 'readyWhen' throws: ${messageOf(error).replace(/\.$/, '')}`
  }
  return { ready: false, reason: 'Progressing', message: `${live.kind} ${live.metadata.name}: ${why}.` }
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
