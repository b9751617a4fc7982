// Separates an object's real content from the bookkeeping that Keelson, Kopf and kubectl keep on it.

import { type DeepReadonly, isJsonObject, type KubeObject } from '@keelson/patch'
import { isStateAnnotation, MARKER, STATUS_MEMBER } from '@keelson/progress'
import { OVERRIDES } from './overrides.ts'

export function finalizerOf(operator: string): string {
  return `${operator}/finalizer`
}

export function statusOf({ status }: DeepReadonly<KubeObject>): unknown {
  if (!isJsonObject(status)) return status
  if (!(STATUS_MEMBER in status || 'kopf' in status)) return Object.keys(status).length > 0 ? status : undefined
  const { [STATUS_MEMBER]: _ours, kopf: _kopfs, ...rest } = status
  return Object.keys(rest).length > 0 ? rest : undefined
}

export function annotationsOf(body: DeepReadonly<KubeObject>, operator: string): Record<string, string> | undefined {
  const all = body.metadata.annotations
  if (!all) return undefined
  const isBookkeeping = ([key, value]: [string, string]): boolean => {
    if (isStateAnnotation(key) || key === 'kubectl.kubernetes.io/last-applied-configuration') return true
    const [prefix = '', name = ''] = key.split('/')
    if (name === MARKER.name || (prefix === operator && OVERRIDES.includes(name))) return true
    if (/(^|\.)kopf\.zalando\.org$/.test(prefix)) return true
    // Kopf adds a marker annotation under its prefix, unless the prefix begins with 'kopf.'.
    return (prefix.startsWith('kopf.') || `${prefix}/${MARKER.name}` in all) && isKopfsAnnotation(name, value)
  }
  const kept = Object.entries(all).filter((entry) => !isBookkeeping(entry))
  return kept.length > 0 ? Object.fromEntries(kept) : undefined
}

/** Users may share Kopf's prefix. Kopf's own annotations are known by their names, or by the shape of their JSON. */
export function isKopfsAnnotation(name: string, value: string): boolean {
  return /^(last-handled-configuration|touch-dummy)/.test(name) || /^\{(.*"(retries|success)":|".*\}\n$)/.test(value)
}

/** A quick test for operators without `fromKopf`, which has a thorough one. */
export function hasSignsOfKopf({ metadata, status }: DeepReadonly<KubeObject>): boolean {
  return (
    (isJsonObject(status) && 'kopf' in status) ||
    metadata.finalizers?.some((name) => name.endsWith('/KopfFinalizerMarker')) === true ||
    Object.entries(metadata.annotations ?? {}).some(
      ([key, value]) =>
        /^kopf\.zalando\.org\/|\/last-handled-configuration/.test(key) ||
        (key.endsWith(`/${MARKER.name}`) && value === 'yes'),
    )
  )
}
