// Tells from `managedFields` whether a value was edited after Kopf had finished with it.

import { entriesOf, type FieldSet } from '@keelson/patch/internal'
import type { Body } from './stored.ts'

/**
 * `field` is empty for the whole essence. The server keeps only the time of each manager's last write, to the second. So
 * this may be true for a later edit of another field, and is false for an edit within the same second.
 */
export function wasEditedSince(body: Body, field: readonly string[], time: string | undefined): boolean {
  if (time === undefined) return false
  // An object that was restored from a backup is newer than its records, without having been edited.
  const since = Math.max(Date.parse(time), Date.parse(body.metadata.creationTimestamp ?? time))
  return entriesOf(body).some(({ manager, time: at = '', fieldsV1 = {} }) => {
    if (manager === 'kopf' || !(Date.parse(at) > since)) return false
    if (field.length > 0) return owns(fieldsV1, field)
    const hasContent = Object.keys(fieldsV1).some((key) => key !== 'f:metadata' && key !== 'f:status')
    return hasContent || owns(fieldsV1, ['metadata', 'labels'])
  })
}

function owns(fields: FieldSet | undefined, [key, ...rest]: readonly string[]): boolean {
  if (!fields || key === undefined) return fields !== undefined
  return owns(fields[`f:${key}`], rest)
}
