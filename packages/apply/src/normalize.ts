// Rewrites a manifest into the form in which server-side apply does what `kubectl apply` would do with the original.

import { stringifyJson } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import { isJsonObject, type Json, type JsonObject, type Metadata } from '@keelson/patch'
import { CRD, groupOf, isBuiltInGroup, kindOf } from './kinds.ts'

/** The annotations in which Keelson, Kopf and kubectl describe one particular object. A copy on a child would be wrong. */
const BOOKKEEPING =
  /\/(keelson-state\.\w+|keelson-child|keelson-set\.\w+|kopf-managed|last-handled-configuration|last-applied-configuration)$/

/** `name` is the operator's. The manifest must be a copy, because this may edit it. */
export function normalize(manifest: JsonObject, name: string): JsonObject {
  const kind = kindOf(manifest)
  const isBuiltIn = isBuiltInGroup(groupOf(manifest.apiVersion as string))
  // In a custom resource, or in a CRD's schema, null can be a value.
  const clean = isBuiltIn && kind !== CRD ? (withoutLeniencies(manifest) as JsonObject) : manifest
  const metadata = withoutLeniencies(clean.metadata ?? {}) as JsonObject & Metadata
  metadata.finalizers &&= metadata.finalizers.filter((finalizer) => finalizer !== `${name}/finalizer`)
  clean.metadata = metadata
  removeBookkeeping(clean)
  removeFilledByOthers(kind, clean)
  renameReservedWords(kind, clean)
  return kind === '/Secret' ? withoutStringData(clean) : clean
}

/** The lists that the server merges by key, and in which Kubernetes has always tolerated a repeated key. */
const KEY_OF: Readonly<Record<string, (item: Json) => unknown>> = {
  env: (item) => valueAt(item, 'name'),
  imagePullSecrets: (item) => valueAt(item, 'name'),
  ports: stringifyJson,
  hostAliases: stringifyJson,
}

/**
 * Removes what templates often render and a client-side apply tolerates. Server-side apply would take ownership of a
 * null, and refuses a repeated key. Of two variables with one name the last stays, as it is the one that a Pod gets.
 */
function withoutLeniencies(value: Json, member = ''): Json {
  if (Array.isArray(value)) {
    const items = value
      .filter((item) => item !== null || member === 'args' || member === 'command')
      .map((item) => withoutLeniencies(item))
    const keys = Object.hasOwn(KEY_OF, member) ? items.map((item) => KEY_OF[member]?.(item)) : undefined
    const lastAt = keys && new Map(keys.map((key, at) => [key, at]))
    return keys ? items.filter((_, at) => keys[at] === undefined || lastAt?.get(keys[at]) === at) : items
  }
  if (!isJsonObject(value)) return value
  const members = Object.entries(value).filter(([, part]) => part !== null)
  return Object.fromEntries(members.map(([key, part]) => [key, withoutLeniencies(part, key)]))
}

/** Handlers often copy the parent's annotations onto a child, or into its Pod template. */
function removeBookkeeping(value: Json | undefined): void {
  if (typeof value !== 'object' || value === null) return
  const annotations = isJsonObject(value) && isJsonObject(value.metadata) ? value.metadata.annotations : undefined
  if (isJsonObject(annotations))
    for (const key of Object.keys(annotations)) if (BOOKKEEPING.test(key)) delete annotations[key]
  for (const part of Object.values(value)) removeBookkeeping(part)
}

/** The types of `@kubernetes/client-node` spell two fields with an underscore, because their names are reserved words. */
function renameReservedWords(kind: string, manifest: JsonObject): void {
  const [list, name] = kind === '/LimitRange' ? ['spec.limits', 'default'] : ['spec.ingress', 'from']
  const items =
    kind === '/LimitRange' || kind === 'networking.k8s.io/NetworkPolicy' ? valueAt(manifest, list) : undefined
  for (const item of Array.isArray(items) ? items.filter(isJsonObject) : []) {
    if (item[`_${name}`] !== undefined) item[name] = item[`_${name}`] as Json
    delete item[`_${name}`]
  }
}

/** Removes the placeholders that a controller is meant to fill. Declaring them would empty the field again and again. */
function removeFilledByOthers(kind: string, manifest: JsonObject): void {
  if (kind === 'rbac.authorization.k8s.io/ClusterRole' && manifest.aggregationRule) delete manifest.rules
  const webhooks =
    kind.startsWith('admissionregistration.k8s.io/') && Array.isArray(manifest.webhooks) ? manifest.webhooks : []
  const holders = [
    ...webhooks.map((webhook) => valueAt(webhook, 'clientConfig')),
    kind === CRD && valueAt(manifest, 'spec.conversion.webhook.clientConfig'),
    kind === 'apiregistration.k8s.io/APIService' && manifest.spec,
  ]
  // `Cg==` is a line break in base64, which older generators write for a CA that is injected later.
  for (const holder of holders)
    if (isJsonObject(holder) && (holder.caBundle === '' || holder.caBundle === 'Cg==')) delete holder.caBundle
}

/**
 * Converts a Secret's `stringData` to `data`. The API server would do that too, but without recording a field manager
 * for the keys in `data`, so we could not detect drift in them.
 */
function withoutStringData(manifest: JsonObject): JsonObject {
  const { stringData, ...rest } = manifest
  if (!isJsonObject(stringData)) return manifest
  const encoded = Object.entries(stringData).map(([key, value]): [string, string] => {
    if (typeof value === 'string') return [key, Buffer.from(value).toString('base64')]
    throw new TypeError(`stringData.${key} is not a string.`)
  })
  return { ...rest, data: { ...(rest.data as JsonObject | undefined), ...Object.fromEntries(encoded) } }
}
