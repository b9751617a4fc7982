// Prepares objects for the cache. A cached object is frozen, and shares its unchanged parts with the previous version
// or with a similar object. Sharing saves memory, and lets later comparisons succeed by identity.

import { type Logger, messageOf } from '@keelson/contracts'
import { deepFreeze, type Json, type JsonObject, type KubeObject, toJson } from '@keelson/patch'
import { jsonEqual } from '@keelson/patch/internal'
import type { CollectionOptions } from './types.ts'

/**
 * Returns the form of `object` to store. `earlier` is the version that the cache holds so far. If `borrowed` is true,
 * the caller of a write also holds `object`, so its parts are copied before they are frozen.
 *
 * An object that cannot be prepared is logged and returned unchanged, so that one bad object does not stop the watch.
 */
export type Prepare = (object: KubeObject, earlier: KubeObject | undefined, borrowed?: boolean) => KubeObject

const MAX_MANAGERS = 100

export function preparer(options: CollectionOptions<KubeObject>, logger: Logger): Prepare {
  const { metadataOnly, managedFields, transform } = options
  /**
   * The last `managedFields` entry of each field manager. A field manager sets the same fields on most objects, and
   * these entries are often the larger part of a body, so they are worth sharing between objects.
   */
  const lastEntries = new Map<string, object>()
  let last: KubeObject | undefined

  function sharedEntry(entry: JsonObject, borrowed: boolean): object {
    const key = `${entry.manager as string} ${entry.subresource as string}`
    const template = lastEntries.get(key)
    if (!template && lastEntries.size >= MAX_MANAGERS) lastEntries.clear()
    const kept =
      template && jsonEqual(entry, template as Json) ? template : shareAndFreeze({ ...entry }, template, borrowed)
    lastEntries.set(key, kept)
    return kept
  }

  function shared(trimmed: KubeObject, template: KubeObject | undefined, borrowed: boolean): KubeObject {
    const { metadata } = trimmed
    if (metadata.managedFields)
      metadata.managedFields = metadata.managedFields.map((entry) => sharedEntry(entry as JsonObject, borrowed))
    Object.freeze(metadata.managedFields)
    shareAndFreeze(metadata, template?.metadata, borrowed, 'managedFields')
    return (last = shareAndFreeze(trimmed, template, borrowed, 'metadata'))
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

/**
 * Replaces each property of `own` with the same property of `template` if the two are equal, and then freezes `own`.
 */
function shareAndFreeze<Own extends object>(
  own: Own,
  template: object | undefined,
  borrowed: boolean,
  except?: string,
): Own {
  const members = own as JsonObject
  for (const key in members) {
    if (key === except) continue
    const value = members[key]
    const other = template && Object.hasOwn(template, key) ? (template as JsonObject)[key] : undefined
    if (other !== undefined && jsonEqual(value, other)) members[key] = other
    else if (typeof value === 'object') members[key] = deepFreeze(borrowed ? toJson(value) : value)
  }
  return Object.freeze(own)
}
