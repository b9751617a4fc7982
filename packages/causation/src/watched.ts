// What a handler watches in a body: the essence, or one field. Bookkeeping is never part of it.

import { valueAt } from '@keelson/diff'
import type { DeepReadonly, Json, KubeObject } from '@keelson/patch'
import { conceal, isStateAnnotation, type Progress, recall } from '@keelson/progress'

export type Body = DeepReadonly<KubeObject>

export interface Subject {
  readonly body: Body
  /** The operator's name. */
  readonly operator: string
}

const OVERRIDES = ['retry', 'paused', 'skip-cleanup']

export function finalizerOf(operator: string): string {
  return `${operator}/finalizer`
}

export function isSecret({ apiVersion, kind }: Body): boolean {
  return apiVersion === 'v1' && kind === 'Secret'
}

export function watchedValue(subject: Subject, field: readonly string[]): unknown {
  const { body, operator } = subject
  if (field.length === 0) return essenceOf(subject)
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

function essenceOf(subject: Subject): object {
  const { apiVersion: _apiVersion, kind: _kind, status: _status, metadata, ...content } = subject.body
  const tags = withoutUndefined({ labels: metadata.labels, annotations: annotationsOf(subject) })
  return Object.keys(tags).length > 0 ? { ...content, metadata: tags } : content
}

function annotationsOf({ body, operator }: Subject): Record<string, string> | undefined {
  const all = body.metadata.annotations ?? {}
  const isBookkeeping = (key: string): boolean => {
    const [prefix = '', name = ''] = key.split('/')
    // Kopf marks its prefix, unless that is its own domain.
    const isKopfs = /(^|\.)kopf\.zalando\.org$/.test(prefix) || `${prefix}/kopf-managed` in all
    const isOverride = prefix === operator && OVERRIDES.includes(name)
    return isStateAnnotation(key) || key === 'kubectl.kubernetes.io/last-applied-configuration' || isKopfs || isOverride
  }
  const kept = Object.entries(all).filter(([key]) => !isBookkeeping(key))
  return kept.length > 0 ? Object.fromEntries(kept) : undefined
}

function withoutUndefined(object: object): object {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined))
}

/** A watched value in the form in which it may be stored. */
export function toSeen(body: Body, field: readonly string[], value: unknown): Json | undefined {
  // Deployment tools copy a Secret's data into its annotations, so those count too, unless the handler names one.
  const isHidden = ([first, second, ...rest]: readonly string[]): boolean =>
    (first === 'data' && second !== undefined) || (second === 'annotations' && rest.length > 0 && field.length < 3)
  return conceal(value, { salt: body.metadata.uid, path: field }, isSecret(body) ? isHidden : () => false)
}

/** What an update handler last saw, with digests resolved against the `current` value where they still match. */
export function fromSeen(body: Body, { seen, field = [] }: Progress, current: unknown): unknown {
  return recall(seen, current, { salt: body.metadata.uid, path: field })
}
