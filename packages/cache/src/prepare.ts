import { type Logger, messageOf } from '@keelson/contracts'
import { deepFreeze, type KubeObject } from '@keelson/patch'
import type { CollectionOptions } from './types.ts'

/** The form in which an object is kept. `copy` is for one that its writer still holds. One bad object stops no watch. */
export function prepare(
  object: KubeObject,
  { metadataOnly, managedFields, transform }: CollectionOptions<KubeObject>,
  logger: Logger,
  copy: (object: KubeObject) => unknown = (same) => same,
): KubeObject {
  const { managedFields: _dropped, ...lean } = object.metadata
  const metadata = managedFields ? object.metadata : lean
  const trimmed = metadataOnly
    ? { apiVersion: object.apiVersion, kind: object.kind, metadata }
    : { ...object, metadata }
  try {
    const own = copy(trimmed) as KubeObject
    const { name, namespace, uid, resourceVersion } = metadata
    const kept = transform ? transform(own) : own
    const { metadata: left } = kept
    if (
      left.name !== name ||
      left.namespace !== namespace ||
      left.uid !== uid ||
      left.resourceVersion !== resourceVersion
    ) {
      throw new Error('a transform must keep the name, namespace, uid and resourceVersion')
    }
    return deepFreeze(kept)
  } catch (error) {
    logger.error(
      `Cannot prepare the ${object.kind} '${object.metadata.name}' for the cache, so it is kept whole: ${messageOf(error)}`,
    )
    return object
  }
}
