// The form in which objects are kept: frozen, and sharing what is equal. That spares memory, and later comparisons.

import { type Logger, messageOf } from '@keelson/contracts'
import { deepFreeze, type Json, type JsonObject, type KubeObject, toJson } from '@keelson/patch'
import { jsonEqual } from '@keelson/patch/internal'
import type { CollectionOptions } from './types.ts'

/** `earlier` is what is kept of it so far. A `borrowed` object is still its writer's. One bad object stops no watch. */
export type Prepare = (object: KubeObject, earlier: KubeObject | undefined, borrowed?: boolean) => KubeObject

const MAX_MANAGERS = 100

export function preparer(options: CollectionOptions<KubeObject>, logger: Logger): Prepare {
  const { metadataOnly, managedFields, transform } = options
  /** A manager sets the same fields on most objects, and the lists of them are often the larger part of a body. */
  const lastEntries = new Map<string, object>()
  let last: KubeObject | undefined

  function sharedEntry(entry: JsonObject, borrowed: boolean): object {
    const key = `${entry.manager as string} ${entry.subresource as string}`
    const like = lastEntries.get(key)
    if (!like && lastEntries.size >= MAX_MANAGERS) lastEntries.clear()
    const kept = like && jsonEqual(entry, like as Json) ? like : sharing({ ...entry }, like, borrowed)
    lastEntries.set(key, kept)
    return kept
  }

  function shared(trimmed: KubeObject, like: KubeObject | undefined, borrowed: boolean): KubeObject {
    const { metadata } = trimmed
    if (metadata.managedFields)
      metadata.managedFields = metadata.managedFields.map((entry) => sharedEntry(entry as JsonObject, borrowed))
    Object.freeze(metadata.managedFields)
    sharing(metadata, like?.metadata, borrowed, 'managedFields')
    return (last = sharing(trimmed, like, borrowed, 'metadata'))
  }

  return (object, earlier, borrowed = false) => {
    const metadata = managedFields ? { ...object.metadata } : withoutManagedFields(object.metadata)
    const trimmed = metadataOnly
      ? { apiVersion: object.apiVersion, kind: object.kind, metadata }
      : { ...object, metadata }
    try {
      if (!transform) return shared(trimmed, earlier && Object.isFrozen(earlier) ? earlier : last, borrowed)
      const kept = transform(borrowed ? (toJson(trimmed) as unknown as KubeObject) : trimmed)
      for (const key of ['name', 'namespace', 'uid', 'resourceVersion'] as const) {
        if (kept.metadata[key] !== object.metadata[key])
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
}

function withoutManagedFields({ managedFields: _dropped, ...lean }: KubeObject['metadata']): KubeObject['metadata'] {
  return lean
}

/** Freezes `own`, after giving it those members of `like` that are equal to its own. */
function sharing<Own extends object>(own: Own, like: object | undefined, borrowed: boolean, except?: string): Own {
  const members = own as JsonObject
  for (const key in members) {
    if (key === except) continue
    const value = members[key]
    const other = like && Object.hasOwn(like, key) ? (like as JsonObject)[key] : undefined
    if (other !== undefined && jsonEqual(value, other)) members[key] = other
    else if (typeof value === 'object') members[key] = deepFreeze(borrowed ? toJson(value) : value)
  }
  return Object.freeze(own)
}
