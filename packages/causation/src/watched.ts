// What a handler watches in a body: the essence, or one field. Bookkeeping is never part of it.

import { isEqual, valueAt } from '@keelson/diff'
import type { DeepReadonly, Json, KubeObject } from '@keelson/patch'
import { conceal, fingerprint, type Progress, recall, saltOf } from '@keelson/progress'
import { type Handler, watchesChanges } from '@keelson/registry'
import { annotationsOf, finalizerOf, statusOf } from './bookkeeping.ts'

export type Body = DeepReadonly<KubeObject>

/** One version of an object, with what is needed to tell our bookkeeping in it and to make digests of it. */
export interface Snapshot {
  readonly body: Body
  /** The operator's name. */
  readonly operator: string
  readonly digestKey?: string
}

export function isSecret({ apiVersion, kind }: Body): boolean {
  return apiVersion === 'v1' && kind === 'Secret'
}

/** The path whose change makes a handler's unfinished work out of date: its field if it has a baseline, or else the essence. */
export function watchedPath(handler: Handler): readonly string[] {
  return watchesChanges(handler) ? handler.field : []
}

export function watchedValue(snapshot: Snapshot, field: readonly string[]): unknown {
  const { body, operator } = snapshot
  if (field.length === 0) return essenceOf(snapshot)
  if (field[0] === 'status') return valueAt(statusOf(body), field.slice(1))
  if (field[0] !== 'metadata') return valueAt(body, field)
  const { resourceVersion: _version, generation: _generation, managedFields: _fields, ...metadata } = body.metadata
  const finalizers = metadata.finalizers?.filter((name) => name !== finalizerOf(operator)) ?? []
  const visible = {
    ...metadata,
    annotations: annotationsOf(body, operator),
    finalizers: finalizers.length > 0 ? finalizers : undefined,
  }
  return valueAt(withoutUndefined(visible), field.slice(1))
}

/** A quick test for equal essences, which works because the cache shares unchanged parts. False does not prove a difference. */
export function sharesEssence(left: Body, right: Body): boolean {
  if (left.metadata.labels !== right.metadata.labels || left.metadata.annotations !== right.metadata.annotations)
    return false
  for (const key in left) if (left[key] !== right[key] && key !== 'metadata' && key !== 'status') return false
  for (const key in right) if (!(key in left) && key !== 'status') return false
  return true
}

/** Whether two bodies have the same essence, or the same status, apart from the top-level member `ignored`. */
export function agreeOn(
  snapshot: Omit<Snapshot, 'body'>,
  left: Body,
  right: Body,
  field: [] | ['status'],
  ignored?: string,
): boolean {
  if (field.length === 0 ? sharesEssence(left, right) : left.status === right.status) return true
  const at = (body: Body): unknown => {
    const value = watchedValue({ ...snapshot, body }, field)
    return ignored ? { ...(value as object), [ignored]: null } : value
  }
  return isEqual(at(left), at(right))
}

/** Whether a write has changed nothing but the metadata and the status. */
export function keepsContent(
  snapshot: Omit<Snapshot, 'body'>,
  { before, after }: { readonly before: Body; readonly after: Body },
): boolean {
  return agreeOn(snapshot, before, after, [], 'metadata')
}

function essenceOf(snapshot: Snapshot): object {
  const { apiVersion: _apiVersion, kind: _kind, status: _status, metadata, ...content } = snapshot.body
  const [labels, annotations] = [metadata.labels, annotationsOf(snapshot.body, snapshot.operator)]
  return (labels ?? annotations) ? { ...content, metadata: withoutUndefined({ labels, annotations }) } : content
}

function withoutUndefined(object: object): object {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined))
}

function saltFor({ body, digestKey }: Snapshot): string {
  return saltOf(body.metadata.uid, digestKey)
}

/** A digest of the watched value. Unfinished work stores it, to notice when the value has been edited. */
export function targetOf(snapshot: Snapshot, field: readonly string[]): string {
  return fingerprint(watchedValue(snapshot, field), saltFor(snapshot))
}

/** A watched value in the form in which it may be stored. */
export function toSeen(snapshot: Snapshot, field: readonly string[], value: unknown): Json | undefined {
  // Deployment tools copy a Secret's data into its annotations. Those are hidden too, unless the handler's field names one.
  const isHidden = ([first, second, ...rest]: readonly string[]): boolean =>
    (first === 'data' && second !== undefined) || (second === 'annotations' && rest.length > 0 && field.length < 3)
  return conceal(value, { salt: saltFor(snapshot), path: field }, isSecret(snapshot.body) ? isHidden : () => false)
}

/** What an update handler last saw, with digests resolved against the `current` value where they still match. */
export function fromSeen(snapshot: Snapshot, { seen, field = [] }: Progress, current: unknown): unknown {
  return recall(seen, current, { salt: saltFor(snapshot), path: field })
}
