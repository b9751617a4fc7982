// Decides what Kubernetes' own controllers would do next. The real garbage collector needs up to 30 s to notice a new CRD,
// and a namespace takes 5 s to go, which is too slow for hundreds of runs. No I/O.

import { valueAt } from '@keelson/diff'
import type { JsonObject, KubeObject } from '@keelson/patch'
import { statusFor } from '@keelson/testing/internal'

export type Chore = { readonly object: KubeObject } & (
  | { readonly type: 'delete' | 'finalize' }
  | { readonly type: 'patch' | 'status'; readonly patch: JsonObject }
)

/** The finalizers that Kubernetes removes by itself, once nothing depends on the object. */
const BUILT_IN = /^(orphan|foregroundDeletion|kubernetes\.io\/pvc?-protection|service\.kubernetes\.io\/.*)$/

/** `uids` has every object that exists, those that the control plane came with included. */
export function choresFor(objects: readonly KubeObject[], uids: ReadonlySet<string | undefined>): Chore[] {
  const holding = (finalizer: string): Set<string | undefined> =>
    new Set(
      objects.flatMap(({ metadata }) =>
        metadata.deletionTimestamp && metadata.finalizers?.includes(finalizer) ? metadata.uid : [],
      ),
    )
  const [orphaning, cascading] = [holding('orphan'), holding('foregroundDeletion')]
  const terminating = objects.filter(({ kind, metadata }) => kind === 'Namespace' && metadata.deletionTimestamp)

  return objects.flatMap((object): Chore[] => {
    const { uid, name, namespace, deletionTimestamp, finalizers = [], ownerReferences: owners = [] } = object.metadata
    const setting = (metadata: object): Chore[] => [{ object, type: 'patch', patch: { metadata } as JsonObject }]
    if (owners.some((owner) => orphaning.has(owner.uid)))
      return setting({ ownerReferences: owners.filter((owner) => !orphaning.has(owner.uid)) })
    if (!deletionTimestamp) {
      const isGarbage = owners.length > 0 && owners.every((owner) => !uids.has(owner.uid) || cascading.has(owner.uid))
      if (isGarbage || terminating.some(({ metadata }) => metadata.name === namespace))
        return [{ object, type: 'delete' }]
      const status = statusFor(object)
      return status ? [{ object, type: 'status', patch: { status } }] : []
    }
    const hasDependents = objects.some(({ metadata }) => metadata.ownerReferences?.some((owner) => owner.uid === uid))
    if (finalizers.some((one) => BUILT_IN.test(one)) && !hasDependents)
      return setting({ finalizers: finalizers.filter((one) => !BUILT_IN.test(one)) })
    const isEmptied = terminating.includes(object) && !objects.some(({ metadata }) => metadata.namespace === name)
    return isEmptied && valueAt(object, 'spec.finalizers') ? [{ object, type: 'finalize' }] : []
  })
}

/** Returns what removes all of the objects, whatever holds them. */
export function choresToEmpty(objects: readonly KubeObject[]): Chore[] {
  return objects.flatMap((object): Chore[] => {
    if (object.metadata.finalizers) return [{ object, type: 'patch', patch: { metadata: { finalizers: null } } }]
    return [{ object, type: object.kind === 'Namespace' && object.metadata.deletionTimestamp ? 'finalize' : 'delete' }]
  })
}
