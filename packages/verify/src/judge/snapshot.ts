// Reduces the objects on the control plane to what two right runs have in common. No I/O.

import { createHash } from 'node:crypto'
import { isJsonObject, type JsonObject, type KubeObject } from '@keelson/patch'
import { nameOf } from '../scenario.ts'

const TIME = /\d{4}-\d\d-\d\d[T ]\d\d:?\d\d(:?\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?/g
const UID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g
const BOOKKEEPING = /\/(keelson-(state|child|set)\b.*|kopf-managed|approve)$/

const mapMembers = (
  members: object | undefined,
  map: (value: unknown, key: string) => unknown,
): Record<string, unknown> =>
  Object.fromEntries(Object.entries(members ?? {}).map(([key, value]) => [key, map(value, key)]))

/** Returns what someone has declared of an object. A Secret's values become digests, so that no report shows them. */
export function contentOf({
  apiVersion: _apiVersion,
  kind,
  metadata,
  status: _status,
  ...content
}: KubeObject): object {
  const digestOf = (value: unknown): string =>
    `sha256:${createHash('sha256').update(String(value)).digest('hex').slice(0, 12)}`
  return {
    ...content,
    ...(kind === 'Secret' && { data: mapMembers(content.data as object | undefined, digestOf) }),
    metadata: {
      labels: metadata.labels ?? {},
      annotations: mapMembers(metadata.annotations, (value, key) => (BOOKKEEPING.test(key) ? undefined : value)),
      finalizers: metadata.finalizers ?? [],
      owners: metadata.ownerReferences?.map((owner) => `${owner.kind} ${owner.name}`) ?? [],
      isBeingDeleted: metadata.deletionTimestamp !== undefined,
    },
  }
}

/** Generations count edits, which a right run may merge or repeat. */
function statusOf({ status }: KubeObject): object {
  if (!isJsonObject(status)) return {}
  const {
    keelson: _state,
    observedGeneration: _generation,
    conditions,
    currentRevision: _current,
    updateRevision: _update,
    ...rest
  } = status
  const shown = (Array.isArray(conditions) ? conditions : []) as JsonObject[]
  return {
    ...rest,
    conditions: Object.fromEntries(
      shown.map((one) => [one.type as string, { status: one.status, reason: one.reason }]),
    ),
  }
}

/** Returns the objects by kind and name, beside `outside`. Times and uids are replaced wherever they stand in a value. */
export function snapshotOf(objects: readonly KubeObject[], outside: unknown): JsonObject {
  const byKind = Object.groupBy(objects, ({ kind }) => kind)
  const kinds = mapMembers(byKind, (some) =>
    Object.fromEntries(
      (some as KubeObject[]).map((object) => [nameOf(object), { ...contentOf(object), status: statusOf(object) }]),
    ),
  )
  const plain = (_key: string, value: unknown): unknown => {
    if (typeof value === 'string') return value.replaceAll(TIME, '<time>').replaceAll(UID, '<uid>')
    return value instanceof Map ? Object.fromEntries(value) : value instanceof Set ? [...value] : value
  }
  return JSON.parse(JSON.stringify({ ...kinds, outside }, plain)) as JsonObject
}
