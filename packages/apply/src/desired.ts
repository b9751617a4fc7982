// Turns each declared child into the exact manifest to apply, or into a failure that says why it cannot be applied.

import { type ApiResource, type ChildPolicy, type ChildWithPolicy, DiscoveryError, messageOf } from '@keelson/contracts'
import { applyDiff, formatPath, valueAt } from '@keelson/diff'
import { isJsonObject, type JsonObject, type Metadata, toJson, withOwner } from '@keelson/patch'
import { failed } from './failure.ts'
import { digest, type Mark, markKeyOf, parentLabelOf, pathOf, proofFor, refOf } from './marks.ts'
import type { ChildRef, ChildResult, SetContext } from './types.ts'

export interface DesiredChild {
  readonly ref: ChildRef & { readonly name: string }
  readonly resource: ApiResource
  readonly policy: ChildPolicy
  readonly manifest: JsonObject & { readonly metadata: JsonObject }
  readonly mark: Mark
}

export interface RejectedChild {
  readonly result: ChildResult
  /** The child's `pathOf`. Set only if it is certain which object the declaration meant. */
  readonly path?: string
}

export const isDesired = (entry: DesiredChild | RejectedChild): entry is DesiredChild => 'manifest' in entry

export async function prepare(
  set: SetContext,
  children: readonly unknown[],
): Promise<(DesiredChild | RejectedChild)[]> {
  const entries = await Promise.all(
    children.flatMap((entry, index) => (entry === false ? [] : prepareOne(set, entry, index))),
  )
  const counts = Map.groupBy(entries.filter(isDesired), ({ ref }) => pathOf(ref))
  return entries.map((entry) => {
    if (!isDesired(entry) || counts.get(pathOf(entry.ref))?.length === 1) return entry
    return {
      path: pathOf(entry.ref),
      result: failed(entry.ref, 'ChildInvalid', 'it is in the list more than once. Declare it once'),
    }
  })
}

async function prepareOne(set: SetContext, entry: unknown, index: number): Promise<DesiredChild | RejectedChild> {
  const hasPolicy = isJsonObject(entry) && 'policy' in entry && 'manifest' in entry && !('kind' in entry)
  const { manifest: given, policy } = hasPolicy
    ? (entry as unknown as ChildWithPolicy)
    : { manifest: entry, policy: {} }
  const ref = refOf(isJsonObject(given) ? given : {})
  const lacking = (['apiVersion', 'kind', 'name'] as const).filter(
    (key) => typeof ref[key] !== 'string' || ref[key] === '',
  )
  if (lacking.length > 0) {
    const error = `Child ${index + 1} has no ${lacking.join(' and no ')}. Each needs apiVersion, kind and metadata.name.`
    return { result: { ...ref, action: 'failed', reason: 'ChildInvalid', error } }
  }
  try {
    const resource = await set.client.discovery.find({ apiVersion: ref.apiVersion, kind: ref.kind })
    const namespace = resource.namespaced ? ref.namespace || set.namespace : undefined
    const placed = { ...ref, namespace, name: ref.name as string }
    const problem = scopeProblem(set, resource, namespace)
    if (problem)
      return {
        result: failed(placed, 'ChildNotAllowed', problem),
        path: resource.namespaced && !namespace ? undefined : pathOf(placed),
      }
    return { ref: placed, resource, policy, ...withMark(set, toJson(given) as JsonObject, placed, policy) }
  } catch (error) {
    return {
      result: failed(ref, error instanceof DiscoveryError ? 'ChildKindUnknown' : 'ChildInvalid', messageOf(error)),
    }
  }
}

function scopeProblem(set: SetContext, resource: ApiResource, namespace: string | undefined): string | undefined {
  if (!resource.namespaced)
    return set.clusterScoped ? undefined : "its kind is cluster-scoped. Allow that with 'clusterScoped: true'"
  if (!namespace) return 'it has no namespace, and there is none to default to. Set metadata.namespace'
  return namespace === set.namespace || set.otherNamespaces
    ? undefined
    : "it is in another namespace. Allow that with 'otherNamespaces: true'"
}

function withMark(
  set: SetContext,
  copy: JsonObject,
  ref: DesiredChild['ref'],
  policy: ChildPolicy,
): Pick<DesiredChild, 'manifest' | 'mark'> {
  const { name, owner, parent, digestKey = '' } = set
  const { status: _status, metadata: given, ...content } = withoutStringData(copy)
  const { labels, annotations, finalizers, ownerReferences = [] } = given as Metadata
  const ownerNamespace = owner?.metadata?.namespace
  // An owner reference cannot cross namespaces: the garbage collector would treat the owner as missing.
  const isOwned = owner !== undefined && !policy.keep && (!ownerNamespace || ownerNamespace === ref.namespace)
  const others = ownerReferences.filter(({ uid }) => uid !== owner?.metadata?.uid)
  const metadata = {
    name: ref.name,
    namespace: ref.namespace,
    labels: { ...labels, [parentLabelOf(name)]: parent },
    annotations: { ...annotations, [markKeyOf(name)]: undefined },
    ownerReferences: others.length > 0 ? others : undefined,
    finalizers,
  }
  const bare = { ...content, metadata }
  const manifest = (isOwned ? withOwner(bare, owner) : toJson(bare)) as DesiredChild['manifest']
  // Reject a `createOnly` path that matches nothing, or a typo would silently leave the field unprotected.
  const stray = createOnlyPaths(manifest, policy.createOnly).find((path) => valueAt(content, path) === undefined)
  if (stray)
    throw new TypeError(
      `'createOnly' names ${formatPath(stray)}, which is not in its content. For a key that holds a dot, use an array of keys`,
    )
  const mark: Mark = {
    set: set.id,
    owner: set.ownerPath,
    proof: proofFor(set, ref),
    applied:
      policy.createOnly === true
        ? undefined
        : digest(sorted(withCreateOnly(manifest, policy, () => undefined)), `${parent}/${digestKey}`),
    keep: policy.keep ? true : undefined,
    owned: isOwned ? true : undefined,
  }
  Object.assign(manifest.metadata.annotations as JsonObject, { [markKeyOf(name)]: JSON.stringify(mark) })
  return { manifest, mark }
}

function createOnlyPaths({ kind }: JsonObject, createOnly: ChildPolicy['createOnly']): string[][] {
  const paths =
    typeof createOnly === 'object' ? createOnly.map((path) => (typeof path === 'string' ? path.split('.') : path)) : []
  return paths.map(([first = '', ...rest]) => [kind === 'Secret' && first === 'stringData' ? 'data' : first, ...rest])
}

/** Returns the manifest with each `createOnly` path set to `valueFor(path)`. An undefined value removes the field. */
export function withCreateOnly(
  manifest: DesiredChild['manifest'],
  { createOnly }: ChildPolicy,
  valueFor: (path: string[]) => unknown,
): DesiredChild['manifest'] {
  const paths = createOnlyPaths(manifest, createOnly)
  if (paths.length === 0) return manifest
  return applyDiff(
    manifest,
    paths.map((path) => ({ op: 'change', path, before: undefined, after: valueFor(path) })),
  ) as DesiredChild['manifest']
}

/**
 * Converts a Secret's `stringData` to `data`. The API server would do that too, but without recording a field manager
 * for the keys in `data`, so we could not detect drift in them.
 */
function withoutStringData(manifest: JsonObject): JsonObject {
  const { stringData, ...rest } = manifest
  if (manifest.apiVersion !== 'v1' || manifest.kind !== 'Secret' || !isJsonObject(stringData)) return manifest
  const encoded = Object.entries(stringData).map(([key, value]): [string, string] => {
    if (typeof value === 'string') return [key, Buffer.from(value).toString('base64')]
    throw new TypeError(`stringData.${key} is not a string.`)
  })
  return { ...rest, data: { ...(rest.data as JsonObject | undefined), ...Object.fromEntries(encoded) } }
}

export function sorted(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sorted)
  if (!isJsonObject(value)) return value
  return Object.fromEntries(
    Object.keys(value)
      .toSorted()
      .map((key) => [key, sorted(value[key])]),
  )
}
