// A watch has a label selector when all handlers of its kind filter on the same labels. That saves memory, but it hides
// objects which may still carry our finalizer.

import { overridesOf } from '@keelson/causation'
import { describeResource } from '@keelson/contracts'
import { type Handler, isCleanup, sharedLabelSelector } from '@keelson/registry'
import type { LeaderContext, OperatorContext, Reporting } from '../model/context.ts'
import { type Body, objectKeyOf, type ServedKind } from '../model/served-kind.ts'
import { reportSkippedCleanup } from '../report/skipped-cleanup.ts'
import { isKindGone } from '../write/live-reads.ts'
import { retry, type Retrying } from '../write/retry.ts'
import { ownFinalizers } from '../write/state.ts'
import type { Sharding } from './terms.ts'

/** Returns no selector if a handler may add our finalizer: such an object must stay in view, whatever its labels become. */
export function labelSelectorFor(handlers: readonly Handler[]): string | undefined {
  const mayHold = (handler: Handler): boolean =>
    handler.kind === 'generate'
      ? handler.applying.otherNamespaces === true || handler.applying.clusterScoped === true
      : handler.needsFinalizer || (isCleanup(handler) && handler.outlastsMismatch)
  return handlers.some(mayHold) ? undefined : sharedLabelSelector(handlers)
}

/** Removes the finalizers that an earlier release left on objects which the selector hides. One listing finds them. */
export async function releaseHidden(
  context: Reporting & Retrying & Pick<OperatorContext, 'migrate' | 'stopping'>,
  kind: ServedKind,
  leaders: readonly LeaderContext[],
  { shardOf }: Sharding,
): Promise<void> {
  const { name: operator, logger, stopping: signal } = context
  const { api, objects, resource } = kind
  const isOurs = (finalizer: string): boolean => ownFinalizers(context).includes(finalizer)
  const stillLeading = (): LeaderContext[] => leaders.filter(({ stopping }) => !stopping.aborted)

  async function releaseIn(namespace: string | undefined): Promise<void> {
    if (stillLeading().length === 0) return
    const held: Body[] = []
    for await (const body of api.iterate({ namespace, metadataOnly: true, signal })) {
      const { name, finalizers } = body.metadata
      if (finalizers?.some(isOurs) && !objects.get(name, body.metadata) && !overridesOf(body, operator).isPaused)
        held.push(body)
    }
    for (const body of held) {
      const leader = stillLeading().find(({ term }) => term.shard === shardOf(body.metadata))
      if (!leader) continue
      try {
        const left = await leader
          .endpointsOf(kind)
          .object.update(
            body,
            ({ metadata }) => void (metadata.finalizers &&= metadata.finalizers.filter((name) => !isOurs(name))),
            { signal },
          )
        reportSkippedCleanup(
          context,
          objectKeyOf(kind, left),
          left,
          'mismatch',
          'Released the object without a cleanup, as it does not match the delete handler.',
        )
      } catch (error) {
        if (!isKindGone(error)) throw error
      }
    }
  }

  await objects.started()
  // With namespace patterns the collection also watches the Namespace objects, and that watch is left out here.
  const namespaces = objects
    .health()
    .flatMap((watch) => (watch.resource === describeResource(resource) ? [watch.namespace] : []))
  const options = {
    what: `look for leftover finalizers on ${resource.plural}`,
    logger,
    signal,
    backoff: 'request',
  } as const
  await Promise.all(namespaces.map((namespace) => retry(context, options, () => releaseIn(namespace))))
}
