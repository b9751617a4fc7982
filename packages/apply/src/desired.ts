// Turns each declared child into the exact manifest to apply, or into a failure that says why it cannot be applied.

import { type ApiResource, type ChildPolicy, DiscoveryError, messageOf } from '@keelson/contracts'
import { isJsonObject, type JsonObject, type Metadata, toJson, withOwner } from '@keelson/patch'
import { apiFor } from './apis.ts'
import { checkCreateOnly, withoutCreateOnly } from './create-only.ts'
import { failed } from './failure.ts'
import { type Declared, flatten } from './flatten.ts'
import { digest, type Mark, markKeyOf, parentLabelOf, pathOf, proofFor, refOf, signed } from './marks.ts'
import { normalize } from './normalize.ts'
import { withOnce } from './once.ts'
import type { ChildRef, ChildResult, SetContext } from './types.ts'

export interface DesiredChild {
  readonly ref: ChildRef & { readonly name: string }
  readonly resource: ApiResource
  readonly policy: ChildPolicy
  readonly manifest: JsonObject & { readonly metadata: JsonObject }
  readonly mark: Mark
  /** 0 if the child depends on nothing, and otherwise one more than the deepest child that it depends on. */
  readonly depth: number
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
  const entries = await Promise.all(flatten(children).map((declared) => prepareOne(set, declared)))
  if (entries.length < 2) return entries
  const counts = Map.groupBy(entries.filter(isDesired), ({ ref }) => pathOf(ref))
  return entries.map((entry) => {
    if (!isDesired(entry) || counts.get(pathOf(entry.ref))?.length === 1) return entry
    return {
      path: pathOf(entry.ref),
      result: failed(entry.ref, 'ChildInvalid', 'it is in the list more than once. Declare it once'),
    }
  })
}

async function prepareOne(
  set: SetContext,
  { manifest: given, policy: asked, position }: Declared,
): Promise<DesiredChild | RejectedChild> {
  const ref = refOf(isJsonObject(given) ? given : {})
  const lacking = (['apiVersion', 'kind', 'name'] as const).filter(
    (key) => typeof ref[key] !== 'string' || ref[key] === '',
  )
  if (lacking.length > 0) {
    const error = `Child ${position} has no ${lacking.join(' and no ')}. Each needs apiVersion, kind and metadata.name.`
    return { result: { ...ref, action: 'failed', reason: 'ChildInvalid', error } }
  }
  if (isJsonObject(given) && ('dependsOn' in given || 'readyWhen' in given))
    return {
      result: failed(
        ref,
        'ChildInvalid',
        'a policy is no part of a manifest. Write child(manifest, { dependsOn, readyWhen })',
      ),
    }
  try {
    const resource = await apiFor(set.client, ref).describe()
    const namespace = resource.namespaced ? ref.namespace || set.namespace : undefined
    const placed = { ...ref, namespace, name: ref.name as string }
    const problem = scopeProblem(set, resource, namespace)
    if (problem)
      return {
        result: failed(placed, 'ChildNotAllowed', problem),
        path: resource.namespaced && !namespace ? undefined : pathOf(placed),
      }
    const normal = normalize(toJson(given) as JsonObject, set.name)
    const policy = withOnce(asked, normal)
    return { ref: placed, resource, policy, depth: 0, ...withMark(set, normal, placed, policy) }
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
  normal: JsonObject,
  ref: DesiredChild['ref'],
  policy: ChildPolicy,
): Pick<DesiredChild, 'manifest' | 'mark'> {
  const { name, owner, parent, digestKey = '' } = set
  const { status: _status, metadata: given, ...content } = normal
  const { labels, annotations, finalizers, ownerReferences = [] } = given as Metadata
  const ownerNamespace = owner?.metadata?.namespace
  // An owner reference cannot cross namespaces: the garbage collector would treat the owner as missing.
  const isOwned =
    owner !== undefined &&
    !policy.keep &&
    !policy.outlastsCleanup &&
    (!ownerNamespace || ownerNamespace === ref.namespace)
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
  checkCreateOnly(content, policy)
  const mark = signed(set, {
    set: set.id,
    owner: set.ownerPath,
    proof: proofFor(set, ref),
    applied:
      policy.createOnly === true
        ? undefined
        : digest(sorted(withoutCreateOnly(manifest, policy)), `${parent}/${digestKey}`),
    keep: policy.keep ? true : undefined,
    owned: isOwned ? true : undefined,
    once: policy.once ? true : undefined,
  })
  Object.assign(manifest.metadata.annotations as JsonObject, { [markKeyOf(name)]: JSON.stringify(mark) })
  return { manifest, mark }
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
