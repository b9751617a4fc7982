// Decides whether an existing object that has a child's name is ours to change.

import type { OwnerReference } from '@keelson/patch'
import { ownershipOf } from '@keelson/patch/internal'
import { kindOf } from './kinds.ts'
import { isMember, isTrusted, managerOf, markOf, parentLabelOf, proofFor, provenMark, refOf } from './marks.ts'
import type { Body, SetContext } from './types.ts'

/** Returns the reason why the set may not change the object, or undefined if it may. */
export function conflictWith(set: SetContext, body: Body, adopts: boolean): string | undefined {
  const proven = provenMark(set, body)
  if (proven) {
    const isFree = isMember(set, body) || proven.released || set.siblings?.includes(proven.set) === false
    return isFree ? undefined : `'${proven.set}' declares it too. Declare it in one place`
  }
  const controller = body.metadata.ownerReferences?.find((reference) => reference.controller)
  if (controller && controller.uid === set.owner?.metadata?.uid) return undefined
  if (controller && !namesOwner(set, body, controller))
    return `the ${controller.kind} '${controller.name}' controls it. Use another name`
  if (!controller && hasLostMarks(set, body)) return undefined

  const other = markOf(set.name, body)
  const parent = body.metadata.labels?.[parentLabelOf(set.name)]
  // A mark that was made for another object came here with a copy, or with a restore into another namespace.
  const isCopied = parent !== undefined && other?.proof !== proofFor({ parent }, refOf(body))
  if (other && !isCopied && other.owner !== set.ownerPath)
    return `it belongs to ${other.owner.replaceAll(/\/+/g, ' ').trim()}. Use another name`
  const withoutNamespace = (path: string): string => path.split('/').toSpliced(2, 1).join('/')
  const isInherited =
    set.inherit &&
    other &&
    withoutNamespace(other.owner) === withoutNamespace(set.ownerPath) &&
    isTrusted(set, other) &&
    (!isCopied || acceptsTraces(set, body))
  if (isInherited || (adopts && (!controller || isCopied))) return undefined
  // The garbage collector can miss an owner's deletion if the owner is recreated while the collector's watch is down.
  return controller
    ? `it is left from an earlier ${controller.kind} of this name. If the garbage collector does not come for it, delete it`
    : "it exists, and is someone else's. Delete it, use another name, or allow this with 'adopt'"
}

/** Whoever can edit an object can forge `managedFields` or copy a mark. Under signing, these count only beside the owner. */
function acceptsTraces({ signer, namespace }: SetContext, body: Body): boolean {
  return !signer || signer.acceptsUnsigned || (namespace !== undefined && body.metadata.namespace === namespace)
}

/** Whether the object is our child, whose label or mark has been removed, as `kubectl replace` does. */
function hasLostMarks(set: SetContext, body: Body): boolean {
  const { labels, creationTimestamp = '' } = body.metadata
  const parent = labels?.[parentLabelOf(set.name)]
  const hasOurFields = acceptsTraces(set, body) && ownershipOf(body, managerOf(set, set.id)).ours !== undefined
  if (parent !== undefined) return parent === set.parent && (hasOurFields || set.history.knows(body))
  if (set.history.knows(body)) return true
  // All owners share one field manager, so an object that is older than this owner may be the child of another.
  return hasOurFields && !markOf(set.name, body) && creationTimestamp >= (set.owner?.metadata?.creationTimestamp ?? '')
}

/** Whether an owner reference on `body` is to the set's owner, or to an earlier object that had its name. */
export function namesOwner({ owner }: SetContext, body: Body, reference: OwnerReference): boolean {
  if (!owner) return false
  const { name, namespace = body.metadata.namespace } = owner.metadata ?? {}
  return kindOf(reference) === kindOf(owner) && reference.name === name && namespace === body.metadata.namespace
}

export function hasStaleOwner(set: SetContext, body: Body): boolean {
  return (
    body.metadata.ownerReferences?.some(
      (reference) => reference.uid !== set.parent && namesOwner(set, body, reference),
    ) === true
  )
}
