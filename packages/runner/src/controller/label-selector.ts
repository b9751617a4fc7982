// What a label selector on the server makes necessary: it hides objects, and makes leaving it look like deletion.

import { finalizerOf, overridesOf } from '@keelson/causation'
import { ApiError, backoffDelay, describeResource, DiscoveryError, messageOf, sleep } from '@keelson/contracts'
import { shardOf } from '@keelson/peering'
import { type Handler, sharedLabelSelector } from '@keelson/registry'
import {
  type Body,
  objectKeyOf,
  type ServedKind,
  type OperatorContext,
  type LeaderContext,
  writerFor,
} from '../model/context.ts'
import { reportSkippedCleanup } from '../report/outcomes.ts'

const BACKOFF = { initial: 200, max: 30_000 }

/** An object that we may hold has to stay in view, whatever happens to its labels. */
export function labelSelectorFor(handlers: readonly Handler[]): string | undefined {
  const mayHold = (handler: Handler): boolean =>
    handler.kind === 'generate'
      ? handler.applying.otherNamespaces === true || handler.applying.clusterScoped === true
      : handler.needsFinalizer || (handler.kind === 'delete' && handler.outlastsMismatch)
  return handlers.some(mayHold) ? undefined : sharedLabelSelector(handlers)
}

/** Repeats a request until it succeeds. Undefined if the operator stops first. */
async function insist<Result>(
  { clock, logger, stopping }: OperatorContext,
  what: string,
  request: () => Promise<Result>,
): Promise<Result | undefined> {
  for (let failures = 1; !stopping.aborted; failures++) {
    try {
      return await request()
    } catch (error) {
      if (failures === 1 && !stopping.aborted) logger.warn(`Cannot ${what} yet. ${messageOf(error)}`)
      await sleep(clock, backoffDelay(BACKOFF, failures, Math.random()), stopping).catch(() => {})
    }
  }
  return undefined
}

function isKindGone(error: unknown): boolean {
  return (
    (error instanceof ApiError && error.isNotFound) || (error instanceof DiscoveryError && error.reason === 'unknown')
  )
}

/** For an object that has gone from the watch. It asks with a list, as an operator that only watches may not `get`. */
export async function isDeleted(
  context: OperatorContext,
  { api, resource }: ServedKind,
  { metadata }: Body,
): Promise<boolean> {
  const { namespace, name, uid } = metadata
  const fieldSelector = `metadata.name=${name.replaceAll(/[\\,=]/g, '\\$&')}`
  const answer = await insist(context, `tell whether the ${resource.kind} '${name}' was deleted`, async () => {
    try {
      const { items } = await api.list({ namespace, fieldSelector, metadataOnly: true, signal: context.stopping })
      return items.every((item) => item.metadata.uid !== uid)
    } catch (error) {
      if (isKindGone(error)) return true
      throw error
    }
  })
  return answer === true
}

/** An earlier release may have held objects that this one does not watch. One listing of metadata finds them. */
export async function releaseHidden(
  context: OperatorContext,
  kind: ServedKind,
  leaders: readonly LeaderContext[],
  shards: number,
): Promise<void> {
  const { name: operator, migrate, stopping: signal } = context
  const { api, objects, resource } = kind
  const isHandled = (finalizer: string): boolean =>
    finalizer === finalizerOf(operator) || finalizer === migrate?.finalizer

  const controllers = (): LeaderContext[] => leaders.filter(({ stopping }) => !stopping.aborted)

  async function releaseIn(namespace: string | undefined): Promise<void> {
    if (controllers().length === 0) return
    const held: Body[] = []
    for await (const body of api.iterate({ namespace, metadataOnly: true, signal })) {
      if (
        body.metadata.finalizers?.some(isHandled) &&
        !objects.get(body.metadata.name, body.metadata) &&
        !overridesOf(body, operator).isPaused
      )
        held.push(body)
    }
    for (const body of held) {
      const leader = controllers().find(({ term }) => term.shard === shardOf(body.metadata, shards))
      if (!leader) continue
      try {
        const left = await writerFor(leader, kind).object.update(
          body,
          ({ metadata }) => void (metadata.finalizers &&= metadata.finalizers.filter((name) => !isHandled(name))),
          { signal },
        )
        reportSkippedCleanup(context, objectKeyOf(kind, left), left, 'mismatch')
      } catch (error) {
        if (!isKindGone(error)) throw error
      }
    }
  }

  await objects.started()
  // With patterns, the collection also watches the namespaces themselves.
  const namespaces = objects
    .health()
    .flatMap((watch) => (watch.resource === describeResource(resource) ? [watch.namespace] : []))
  await Promise.all(
    namespaces.map((namespace) =>
      insist(context, `look for leftover finalizers on ${resource.plural}`, () => releaseIn(namespace)),
    ),
  )
}
