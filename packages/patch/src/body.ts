import { checkDepth } from './json.ts'

/** An entry of `metadata.ownerReferences`. */
export interface OwnerReference {
  apiVersion: string
  kind: string
  name: string
  uid: string
  controller?: boolean
  blockOwnerDeletion?: boolean
}

/** Object metadata as the API server sends it. Timestamps are strings, not Dates. */
export interface Metadata {
  name?: string
  generateName?: string
  namespace?: string
  uid?: string
  resourceVersion?: string
  generation?: number
  creationTimestamp?: string
  deletionTimestamp?: string
  deletionGracePeriodSeconds?: number
  labels?: Record<string, string>
  annotations?: Record<string, string>
  finalizers?: string[]
  ownerReferences?: OwnerReference[]
  managedFields?: unknown[]
}

/** The metadata of a stored object, in which the API server has filled in `name`, `uid` and `resourceVersion`. */
export interface StoredMetadata extends Metadata {
  name: string
  uid: string
  resourceVersion: string
}

/** An object that came from the server. */
export interface KubeObject {
  apiVersion: string
  kind: string
  metadata: StoredMetadata
  [member: string]: unknown
}

/** Makes a type read-only at every level, as the frozen objects of the cache are. */
export type DeepReadonly<T> = T extends Date | ((...parameters: never[]) => unknown)
  ? T
  : T extends object
    ? { readonly [Key in keyof T]: DeepReadonly<T[Key]> }
    : T

/** The parts of an object, with `{}` in the place of each that is missing. */
export interface BodyView {
  readonly body: DeepReadonly<KubeObject>
  readonly metadata: DeepReadonly<StoredMetadata>
  readonly spec: Readonly<Record<string, unknown>>
  readonly status: Readonly<Record<string, unknown>>
  readonly labels: Readonly<Record<string, string>>
  readonly annotations: Readonly<Record<string, string>>
  readonly name: string
  readonly namespace: string | undefined
  readonly uid: string
}

const EMPTY = Object.freeze({})

/**
 * Returns the commonly used parts of an object. A missing `spec`, `status`, `labels` or `annotations` becomes `{}`. The
 * body is frozen in place, not copied.
 *
 * @example
 * const { name, labels, spec } = viewOf(body)
 */
export function viewOf(body: DeepReadonly<KubeObject>): BodyView {
  const { metadata } = Object.isFrozen(body) && Object.isFrozen(body.metadata) ? body : deepFreeze(body)
  return {
    body,
    metadata,
    spec: (body.spec ?? EMPTY) as BodyView['spec'],
    status: (body.status ?? EMPTY) as BodyView['status'],
    labels: metadata.labels ?? EMPTY,
    annotations: metadata.annotations ?? EMPTY,
    name: metadata.name,
    namespace: metadata.namespace,
    uid: metadata.uid,
  }
}

/**
 * Freezes a JSON value and all that it holds, in place, so that an accidental edit throws.
 *
 * @example
 * const defaults = deepFreeze({ ports: [80] })
 */
export function deepFreeze<T>(value: T): T {
  freeze(value, 0)
  return value
}

function freeze(value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null) return
  checkDepth(depth)
  if (Array.isArray(value)) for (const item of value) freeze(item, depth + 1)
  else for (const key in value) freeze((value as Record<string, unknown>)[key], depth + 1)
  Object.freeze(value)
}
