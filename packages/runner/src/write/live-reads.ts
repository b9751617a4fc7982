// Reads that bypass the cache, for the moments when a late watch could do harm.

import type { OperatorCache } from '@keelson/cache/internal'
import { ApiError, DiscoveryError } from '@keelson/contracts'
import type { OperatorContext } from '../model/context.ts'
import type { Body, ObjectKey, ServedKind } from '../model/served-kind.ts'
import { retry, type Retrying } from './retry.ts'

type Recording = Pick<OperatorCache, 'record'>

/** Returns whatever object the server holds under the body's name, and brings the cache up to date with it. */
export async function readLive(cache: Recording, { kind }: ObjectKey, body: Body): Promise<Body | undefined> {
  const { resource } = kind
  const { name, namespace, uid, resourceVersion } = body.metadata
  const live = await kind.api.find(body)
  if (live?.metadata.uid !== uid) cache.record({ type: 'gone', resource, namespace, name, uid })
  if (live && live.metadata.resourceVersion !== resourceVersion)
    cache.record({ type: 'stored', resource, object: live })
  return live
}

export async function isCurrent(cache: Recording, key: ObjectKey, body: Body): Promise<boolean> {
  const live = await readLive(cache, key, body)
  return live !== undefined && live.metadata.resourceVersion === body.metadata.resourceVersion
}

export function isKindGone(error: unknown): boolean {
  return (
    (error instanceof ApiError && error.isNotFound) || (error instanceof DiscoveryError && error.reason === 'unknown')
  )
}

/**
 * Whether an object that has disappeared from a watch was deleted, or has only left the watch's label selector. The
 * request is a list, because an operator that only watches may lack the right to `get`. A stop makes the answer false.
 */
export function isDeleted(
  context: Retrying & Pick<OperatorContext, 'logger' | 'stopping'>,
  { api, resource }: ServedKind,
  { metadata: { namespace, name, uid } }: Body,
): Promise<boolean> {
  const { logger, stopping: signal } = context
  const fieldSelector = `metadata.name=${name.replaceAll(/[\\,=]/g, '\\$&')}`
  const what = `tell whether the ${resource.kind} '${name}' was deleted`
  return retry(context, { what, logger, signal, backoff: 'request' }, async () => {
    try {
      const { items } = await api.list({ namespace, fieldSelector, metadataOnly: true, signal })
      return items.every((item) => item.metadata.uid !== uid)
    } catch (error) {
      if (isKindGone(error)) return true
      throw error
    }
  }).catch(() => false)
}
