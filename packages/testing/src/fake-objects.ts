// Stands in for the cluster's objects in `callHandler`. Only the objects that the test supplies exist.

import { randomUUID } from 'node:crypto'
import {
  type ApiResource,
  ConfigError,
  matchesLabels,
  matchesSelector,
  namedSelectorOf,
  type ResourceRef,
  type ResourceSelector,
  type TypedResource,
} from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import type { Internals } from '@keelson/operator'
import {
  deepFreeze,
  type DeepReadonly,
  isJsonObject,
  type Json,
  type KubeObject,
  type Metadata,
  toJson,
} from '@keelson/patch'
import { type AnyMemo, type CacheReader, ofKind } from '@keelson/registry'
import { copyOfMemo, invokeIndex, parseSpec } from '@keelson/runner'
import { BUILT_IN_KINDS, isOwn } from '@keelson/schema'
import { loggerInto } from './logs.ts'

export type Body = DeepReadonly<KubeObject>

/** As much of an object as the test cares about. */
export interface Sketch {
  readonly apiVersion?: string
  readonly kind?: string
  readonly metadata?: DeepReadonly<Metadata>
  readonly [member: string]: unknown
}

/** Completes a sketch with the metadata and the defaults that the server would add. `like` lends its identity. */
export function bodyOf(sketch: Sketch, typed?: TypedResource, like?: Body): Body {
  const {
    apiVersion = like?.apiVersion ?? (typed && [typed.group, typed.version].filter(Boolean).join('/')),
    kind = like?.kind ?? typed?.kind,
  } = sketch
  if (!apiVersion || !kind)
    throw new ConfigError('The object needs an apiVersion and a kind, as no typed resource says what it is.')
  const known = typed ?? BUILT_IN_KINDS.find((builtIn) => builtIn.kind === kind)
  const usual = like?.metadata ?? {
    name: 'test',
    namespace: known?.scope === 'Cluster' ? undefined : 'default',
    uid: randomUUID(),
  }
  const metadata = {
    name: usual.name,
    namespace: usual.namespace,
    uid: usual.uid,
    resourceVersion: '1',
    generation: 1,
    ...sketch.metadata,
  }
  const body = toJson({ ...sketch, apiVersion, kind, metadata })
  if (typed && isOwn(typed))
    applyDefaults(body, valueAt((typed.crd().spec.versions as Json[])[0], 'schema.openAPIV3Schema'))
  return deepFreeze(body) as unknown as Body
}

function applyDefaults(value: Json | undefined, schema: unknown): void {
  if (!isJsonObject(schema)) return
  if (Array.isArray(value)) for (const item of value) applyDefaults(item, schema.items)
  if (!isJsonObject(value)) return
  for (const [key, member] of Object.entries(schema.properties ?? {})) {
    const fallback = valueAt(member, ['default'])
    if (value[key] === undefined && fallback !== undefined) value[key] = toJson(fallback)
  }
  for (const [key, member] of Object.entries(value))
    applyDefaults(member, valueAt(schema, ['properties', key]) ?? schema.additionalProperties)
}

/** Describes an object's kind. Without discovery, the plural of an unknown kind is a guess. */
export function resourceOf({ apiVersion, kind, metadata }: Body, typed?: TypedResource): ApiResource {
  const [version = '', group = ''] = apiVersion.split('/').toReversed()
  const singular = kind.toLowerCase()
  const known = typed ?? BUILT_IN_KINDS.find((builtIn) => builtIn.kind === kind && builtIn.group === group)
  const plural =
    known?.plural ??
    singular
      .replace(/(s|x|z|ch|sh)$/, '$1e')
      .replace(/([^aeiou])y$/, '$1ie')
      .concat('s')
  const namespaced = metadata.namespace !== undefined
  return {
    group,
    version,
    apiVersion,
    kind,
    plural,
    singular,
    namespaced,
    preferred: true,
    shortNames: [],
    categories: [],
    verbs: [],
    subresources: ['status'],
  }
}

export function isOf(selector: ResourceSelector, body: Body): boolean {
  return matchesSelector(resourceOf(body), selector)
}

export function cacheOver(objects: readonly Body[]): CacheReader {
  const within = (ref: ResourceRef<unknown>, namespace: string | undefined): Body[] =>
    objects.filter(
      (body) =>
        isOf(namedSelectorOf(ref), body) &&
        [undefined, namespace ?? body.metadata.namespace].includes(body.metadata.namespace),
    )
  return {
    get: (ref, name, { namespace } = {}) =>
      within(ref, namespace).find(({ metadata }) => metadata.name === name) as never,
    list: (ref, { namespace, labelSelector } = {}) =>
      within(ref, namespace).filter(({ metadata }) => matchesLabels(labelSelector, metadata.labels)) as never,
  }
}

/** Fills the operator's indexes from these objects. As in a cluster, an object with an invalid spec gets no entries. */
export async function fillIndexes(
  { registry, indexes }: Internals,
  memo: AnyMemo,
  objects: readonly Body[],
): Promise<void> {
  const own = { logger: loggerInto([]), signal: new AbortController().signal, retry: 0, started: new Date() }
  for (const handler of ofKind(registry.handlers, 'index')) {
    const store = indexes.get(handler)
    store?.clear()
    for (const body of objects.filter((candidate) => isOf(handler.selector, candidate))) {
      if ((await parseSpec(handler.typed, body)).problem !== undefined) continue
      const call = { ...own, body, resource: resourceOf(body, handler.typed), memo: copyOfMemo(memo) }
      store?.put(body.metadata.uid, await invokeIndex(handler, call))
    }
  }
}
