// What a handler watches in a body: the essence, or one field. Bookkeeping is never part of it.

import { valueAt } from '@keelson/diff'
import { type DeepReadonly, isJsonObject, type Json, type KubeObject } from '@keelson/patch'
import {
  conceal,
  fingerprint,
  isStateAnnotation,
  MARKER,
  type Progress,
  recall,
  saltOf,
  STATUS_MEMBER,
} from '@keelson/progress'
import { type Handler, watchesChanges } from '@keelson/registry'
import { OVERRIDES } from './overrides.ts'

export type Body = DeepReadonly<KubeObject>

export interface Subject {
  readonly body: Body
  /** The operator's name. */
  readonly operator: string
  readonly digestKey?: string
}

export function finalizerOf(operator: string): string {
  return `${operator}/finalizer`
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
    annotations: annotationsOf(subject),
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
  const [labels, annotations] = [metadata.labels, annotationsOf(subject)]
  return (labels ?? annotations) ? { ...content, metadata: withoutUndefined({ labels, annotations }) } : content
}

function statusOf({ status }: Body): unknown {
  if (!isJsonObject(status)) return status
  if (!(STATUS_MEMBER in status || 'kopf' in status)) return Object.keys(status).length > 0 ? status : undefined
  const { [STATUS_MEMBER]: _ours, kopf: _kopfs, ...rest } = status
  return Object.keys(rest).length > 0 ? rest : undefined
}

function annotationsOf({ body, operator }: Subject): Record<string, string> | undefined {
  const all = body.metadata.annotations
  if (!all) return undefined
  const isBookkeeping = ([key, value]: [string, string]): boolean => {
    const [prefix = '', name = ''] = key.split('/')
    if (isStateAnnotation(key) || key === 'kubectl.kubernetes.io/last-applied-configuration') return true
    if (name === MARKER.name || (prefix === operator && OVERRIDES.includes(name))) return true
    if (/(^|\.)kopf\.zalando\.org$/.test(prefix)) return true
    // Kopf marks its prefix, unless that begins with its own name.
    return (prefix.startsWith('kopf.') || `${prefix}/${MARKER.name}` in all) && isKopfsAnnotation(name, value)
  }
  const kept = Object.entries(all).filter((entry) => !isBookkeeping(entry))
  return kept.length > 0 ? Object.fromEntries(kept) : undefined
}

/** Tells Kopf's own annotations from a user's under the same prefix: by name, or as a record or an essence on one line. */
export function isKopfsAnnotation(name: string, value: string): boolean {
  return /^(last-handled-configuration|touch-dummy)/.test(name) || /^\{(.*"(retries|success)":|".*\}\n$)/.test(value)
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
