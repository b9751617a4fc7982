// Stands in for the kubelets, and for the controllers that a local control plane lacks, by writing the status of workloads.

import { ApiError, checkOptions, type Client, ConfigError, type ResourceRef } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import { guardPatch, type JsonObject, type KubeObject } from '@keelson/patch'
import { conditionOn, deploymentConditions, deploymentOf, podStatusFor, statusFor } from './status.ts'

/** Makes single workloads fail in a test that has `workloads: 'ready'`. */
export interface WorkloadControls {
  /**
   * Makes a Deployment, a StatefulSet or a Job fail, now or once it exists. A Job cannot fail after it has succeeded, so
   * call this before the operator creates it. The namespace defaults to the operator's first, or else to `default`.
   *
   * @example
   * await cluster.workloads.fail(Job, 'shop-migrate', { message: 'The schema is locked.' })
   */
  fail(
    kind: ResourceRef<unknown>,
    name: string,
    options?: { readonly namespace?: string; readonly message?: string },
  ): Promise<void>
  /** Lets the workload succeed again. A Job that has failed stays so, but the next one of that name succeeds. */
  recover(kind: ResourceRef<unknown>, name: string, options?: { readonly namespace?: string }): Promise<void>
}

interface Workloads extends WorkloadControls, AsyncDisposable {
  /** Writes what is due, and names the workloads that were not yet as they should be. */
  pending(): Promise<string[]>
}

interface Setting {
  /** Undefined for the whole cluster. */
  readonly namespaces: readonly string[] | undefined
  /** Kubernetes' own Deployment controller runs, and would overwrite a status that does not follow from the Pods. */
  readonly hasControllers: boolean
}

const refuse = (): Promise<never> =>
  Promise.reject(new ConfigError("No workload runs. Pass workloads: 'ready' to testOperator."))
export const NO_WORKLOADS: WorkloadControls = { fail: refuse, recover: refuse }

export function runWorkloads(client: Client, { namespaces, hasControllers }: Setting): Workloads {
  const failures = new Map<string, string>()
  const stopping = new AbortController()
  const kinds = ['apps/v1/deployments', 'apps/v1/statefulsets', 'batch/v1/jobs', ...(hasControllers ? ['v1/pods'] : [])]
  const places = kinds.flatMap((kind) =>
    (namespaces ?? [undefined]).map((namespace) => ({ api: client.resource(kind), namespace })),
  )
  const keyOf = (kind: string, namespace = '', name = ''): string => `${kind} ${namespace}/${name}`

  /** Returns the status to write, or 'wait' if the Deployment controller has yet to catch up. */
  function decide(body: KubeObject): JsonObject | 'wait' | undefined {
    const { name, namespace, generation } = body.metadata
    if (body.kind === 'Pod') {
      const owner = deploymentOf(body)
      return owner ? podStatusFor(body, !failures.has(keyOf('Deployment', namespace, owner))) : undefined
    }
    const failure = failures.get(keyOf(body.kind, namespace, name))
    const status = statusFor(body, failure)
    if (body.kind !== 'Deployment' || !hasControllers) return status
    if (failure === undefined) return status && !valueAt(body, 'spec.paused') ? 'wait' : undefined
    if (valueAt(body, 'status.readyReplicas') ?? valueAt(body, 'status.observedGeneration') !== generation)
      return 'wait'
    return conditionOn(body, 'Progressing')?.reason === 'ProgressDeadlineExceeded'
      ? undefined
      : { conditions: deploymentConditions(failure) }
  }

  async function write(body: KubeObject, status: JsonObject): Promise<void> {
    try {
      await client
        .resource({ apiVersion: body.apiVersion, kind: body.kind })
        .subresource('status')
        .patch(body, guardPatch({ status }, body))
    } catch (error) {
      if (!(error instanceof ApiError)) throw error
      const [first, ...conditions] = (status.conditions ?? []) as JsonObject[]
      // Kubernetes 1.30 refuses this condition on a Job without a success policy, and later versions require it.
      if (error.code === 422 && first?.type === 'SuccessCriteriaMet') return write(body, { ...status, conditions })
      if (![404, 409].includes(error.code)) throw error
    }
  }

  async function bring(body: KubeObject): Promise<string[]> {
    const status = decide(body)
    if (typeof status === 'object') await write(body, status)
    return status ? [`${keyOf(body.kind, body.metadata.namespace, body.metadata.name)} has yet to get its status`] : []
  }

  async function pending(): Promise<string[]> {
    const lists = await Promise.all(places.map(({ api, namespace }) => api.list({ namespace })))
    return (await Promise.all(lists.flatMap(({ items }) => items.map(bring)))).flat()
  }

  // An error here comes up again in `pending`, where the test sees it.
  const watching = Promise.allSettled(
    places.map(async ({ api, namespace }) => {
      for await (const { type, object } of api.watch({ namespace, signal: stopping.signal }))
        if (type !== 'DELETED') await bring(object).catch(() => {})
    }),
  )

  async function set(
    ref: ResourceRef<unknown>,
    name: string,
    namespace = namespaces?.[0] ?? 'default',
    failure?: string,
  ): Promise<void> {
    const { kind } = await client.discovery.find(ref)
    if (!['Deployment', 'StatefulSet', 'Job'].includes(kind))
      throw new ConfigError(`A ${kind} is no workload. Name a Deployment, a StatefulSet or a Job.`)
    const key = keyOf(kind, namespace, name)
    const job =
      kind === 'Job' && failure !== undefined
        ? await client.resource('batch/v1/jobs').find(name, { namespace })
        : undefined
    if (job && conditionOn(job, 'Complete'))
      throw new ConfigError(`${key} has succeeded already. Call fail before it is created.`)
    if (failure === undefined) failures.delete(key)
    else failures.set(key, failure)
    await pending()
  }

  return {
    pending,
    async fail(kind, name, options = {}): Promise<void> {
      checkOptions(options, ['namespace', 'message'], 'workloads.fail')
      await set(kind, name, options.namespace, options.message ?? 'The test has made it fail.')
    },
    async recover(kind, name, options = {}): Promise<void> {
      checkOptions(options, ['namespace'], 'workloads.recover')
      await set(kind, name, options.namespace)
    },
    async [Symbol.asyncDispose](): Promise<void> {
      stopping.abort()
      await watching
    },
  }
}
