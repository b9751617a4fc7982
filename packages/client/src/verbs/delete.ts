import {
  checkChoice,
  checkCount,
  checkOptions,
  ConfigError,
  type DeleteCollectionOptions,
  type DeleteOptions,
  selectionQuery,
  type Target,
} from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { announceWrite, type KindContext, objectOf, resourceOf, send } from './kind.ts'
import { isAbsent } from './read.ts'
import { addressOf, checkCall, namespaceOf, routeOf } from './requests.ts'

export async function remove(
  kind: KindContext,
  target: Target,
  options: DeleteOptions = {},
): Promise<KubeObject | undefined> {
  checkCall('delete', options)
  const { preconditions, signal, timeout } = options
  checkOptions(preconditions ?? {}, ['uid', 'resourceVersion'], 'preconditions')
  const resource = await resourceOf(kind, options)
  const address = addressOf(resource, target, options.namespace)
  const body = { ...deleteOptionsOf(options), preconditions }
  try {
    const answer = (
      await send(kind, { ...routeOf(resource, 'delete', address), method: 'DELETE', body, signal, timeout })
    ).body
    const status = Object(answer) as { kind?: string; details?: { uid?: string } }
    const object = status.kind === 'Status' ? undefined : objectOf(resource, answer)
    const uid = object?.metadata.uid ?? status.details?.uid
    if (options.dryRun) return object
    if (object?.metadata.deletionTimestamp) announceWrite(kind, resource, object, 'delete')
    else if (uid) kind.announce({ type: 'gone', resource, namespace: address.namespace, name: address.name, uid })
    return object
  } catch (error) {
    if (options.ignoreNotFound && isAbsent(error)) return undefined
    throw error
  }
}

export async function removeCollection(kind: KindContext, options: DeleteCollectionOptions): Promise<void> {
  checkCall('deleteCollection', options)
  const query = selectionQuery(options)
  if (!query.labelSelector && !query.fieldSelector && options.all !== true) {
    throw new ConfigError(
      'deleteCollection needs a labelSelector or a fieldSelector, or all: true to delete everything.',
    )
  }
  const resource = await resourceOf(kind, options)
  if (!resource.namespaced && options.namespace !== undefined) {
    throw new ConfigError(
      `${resource.plural} are cluster-scoped, so a namespace would not limit the deletion. Leave it out.`,
    )
  }
  const route = routeOf(resource, 'deletecollection', {
    namespace: namespaceOf(resource, options.namespace, undefined),
  })
  const { signal, timeout } = options
  await send(kind, { ...route, method: 'DELETE', query, body: deleteOptionsOf(options), signal, timeout })
}

/**
 * Builds the body of a DELETE. `dryRun` must go here: when there is a body, the server ignores options in the query.
 */
function deleteOptionsOf({ dryRun, propagationPolicy, gracePeriodSeconds }: DeleteOptions): object {
  checkChoice(propagationPolicy, ['Background', 'Foreground', 'Orphan'], 'propagationPolicy')
  checkCount(gracePeriodSeconds, 0, 'gracePeriodSeconds')
  return {
    apiVersion: 'v1',
    kind: 'DeleteOptions',
    dryRun: dryRun ? ['All'] : undefined,
    propagationPolicy,
    gracePeriodSeconds,
  }
}
