// What a handler watches in a body: the essence, or one field. Bookkeeping is never part of it.

import { valueAt } from '@keelson/diff'
import type { DeepReadonly, Json, KubeObject } from '@keelson/patch'
import { conceal, fingerprint, type Progress, recall, saltOf } from '@keelson/progress'
import { type Handler, watchesChanges } from '@keelson/registry'
import { annotationsOf, finalizerOf, statusOf } from './bookkeeping.ts'

export type Body = DeepReadonly<KubeObject>

export interface Subject {
  readonly body: Body
  /** The operator's name. */
  readonly operator: string
  readonly digestKey?: string
}

export function isSecret({ apiVersion, kind }: Body): boolean {
  return apiVersion === 'v1' && kind === 'Secret'
}

/** The path whose change ends a handler's unfinished work. Only for update and field handlers is that their field. */
export function watchedPath(handler: Handler): readonly string[] {
  return watchesChanges(handler) ? handler.field : []
}

export function watchedValue(subject: Subject, field: readonly string[]): unknown {
  const { body, operator } = subject
  if (field.length === 0) return essenceOf(subject)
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

/** A quick test that two bodies have the same essence, since the cache shares equal parts. False proves nothing. */
export function sharesEssence(left: Body, right: Body): boolean {
  if (left.metadata.labels !== right.metadata.labels || left.metadata.annotations !== right.metadata.annotations)
    return false
  for (const key in left) if (left[key] !== right[key] && key !== 'metadata' && key !== 'status') return false
  for (const key in right) if (!(key in left) && key !== 'status') return false
  return true
}

function essenceOf(subject: Subject): object {
  const { apiVersion: _apiVersion, kind: _kind, status: _status, metadata, ...content } = subject.body
  const [labels, annotations] = [metadata.labels, annotationsOf(subject.body, subject.operator)]
  return (labels ?? annotations) ? { ...content, metadata: withoutUndefined({ labels, annotations }) } : content
}

function withoutUndefined(object: object): object {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined))
}

function saltFor({ body, digestKey }: Subject): string {
  return saltOf(body.metadata.uid, digestKey)
}

export function targetOf(subject: Subject, field: readonly string[]): string {
  return fingerprint(watchedValue(subject, field), saltFor(subject))
}

/** A watched value in the form in which it may be stored. */
export function toSeen(subject: Subject, field: readonly string[], value: unknown): Json | undefined {
  // Deployment tools copy a Secret's data into its annotations, so those count too, unless the handler names one.
  const isHidden = ([first, second, ...rest]: readonly string[]): boolean =>
    (first === 'data' && second !== undefined) || (second === 'annotations' && rest.length > 0 && field.length < 3)
  return conceal(value, { salt: saltFor(subject), path: field }, isSecret(subject.body) ? isHidden : () => false)
}

/** What an update handler last saw, with digests resolved against the `current` value where they still match. */
export function fromSeen(subject: Subject, { seen, field = [] }: Progress, current: unknown): unknown {
  return recall(seen, current, { salt: saltFor(subject), path: field })
}
