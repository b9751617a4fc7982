// Children with the policy `once`, such as a migration Job. Their success is stored in the inventory, so that they are
// not made again after they have been cleaned up.

import type { ChildPolicy, Inventory, SucceededChild } from '@keelson/contracts'
import { isEqual, valueAt } from '@keelson/diff'
import type { JsonObject } from '@keelson/patch'
import type { DesiredChild } from './desired.ts'
import { kindOf } from './kinds.ts'
import { type Mark, markOf, pathOf, provenMark, refOf } from './marks.ts'
import { readinessOf, readinessUnder, SUCCEEDED } from './readiness.ts'
import type { Body, ChildRef, SetContext } from './types.ts'

/** How many successes are kept of children that are no longer declared, in case a rollback declares them again. */
const MAX_UNDECLARED = 50

export function expires(manifest: JsonObject): boolean {
  return kindOf(manifest) === 'batch/Job' && valueAt(manifest, 'spec.ttlSecondsAfterFinished') !== undefined
}

/** Fills in what `once` implies, and its default. */
export function withOnce(policy: ChildPolicy, manifest: JsonObject): ChildPolicy {
  if (!(policy.once ?? expires(manifest))) return policy
  // A Job with `replace` has asked to run again when it changes. It then runs once for each declaration.
  return policy.replace ? { ...policy, once: true } : { ...policy, once: true, createOnly: true }
}

/** The set's own namespace is left out, so that the entry still fits after a restore into another namespace. */
function entryFor(
  set: SetContext,
  { apiVersion = '', kind = '', namespace, name = '' }: ChildRef,
  { applied }: Mark,
): SucceededChild {
  return {
    apiVersion,
    kind,
    name,
    ...(namespace && namespace !== set.namespace && { namespace }),
    ...(applied && { applied }),
  }
}

export function hasSucceeded(
  set: SetContext,
  inventory: Inventory | undefined,
  { ref, mark }: { readonly ref: ChildRef; readonly mark: Mark },
): boolean {
  if (!mark.once) return false
  const wanted = entryFor(set, ref, mark)
  return (
    inventory?.succeeded?.some(
      (entry) => pathOf(entry) === pathOf(wanted) && entry.applied === (wanted.applied ?? entry.applied),
    ) === true
  )
}

/** Returns the stored successes, with those of these children added. The newest come last. */
export function successesAfter(
  set: SetContext,
  inventory: Inventory | undefined,
  children: readonly Body[],
  declared: readonly DesiredChild[] | undefined,
): readonly SucceededChild[] {
  let all = inventory?.succeeded ?? []
  const onceByPath = new Map(
    declared?.flatMap((child) => (child.mark.once ? [[pathOf(child.ref), child] as const] : [])),
  )
  for (const child of children) {
    // A child that was made before it was declared with `once` has no such mark yet.
    const desired = onceByPath.get(pathOf(refOf(child)))
    const own = (desired ?? markOf(set.name, child)?.once) ? provenMark(set, child) : undefined
    const wanted = own && !own.once ? desired?.mark : undefined
    const mark = own?.once ? own : wanted && { ...wanted, applied: wanted.applied && own?.applied }
    // A Job that its time to live is deleting has succeeded all the same.
    const entry = mark && hasFinished(child, desired?.policy) && entryFor(set, refOf(child), mark)
    if (entry && !all.some((other) => isEqual(other, entry)))
      all = [...all.filter((other) => pathOf(other) !== pathOf(entry)), entry]
  }
  if (!declared || all.length <= MAX_UNDECLARED) return all
  const paths = new Set(declared.map(({ ref, mark }) => pathOf(entryFor(set, ref, mark))))
  const forgotten = all.filter((entry) => !paths.has(pathOf(entry))).slice(0, -MAX_UNDECLARED)
  return all.filter((entry) => !forgotten.includes(entry))
}

export function hasFinished(child: Body, policy: ChildPolicy = {}): boolean {
  return readinessUnder(policy, { ...child, metadata: { ...child.metadata, deletionTimestamp: undefined } }).ready
}

/** Whether a member is a `once` child that has neither succeeded nor failed yet. */
export function isRunning(set: SetContext, inventory: Inventory | undefined, member: Body): boolean {
  const mark = provenMark(set, member)
  return (
    mark?.once === true &&
    !hasSucceeded(set, inventory, { ref: refOf(member), mark }) &&
    !member.metadata.deletionTimestamp &&
    readinessOf(member).reason === 'Progressing'
  )
}

/** Returns what `children.get` gives for a child that has succeeded and gone: only its name, and that it is ready. */
export function standInFor(
  set: SetContext,
  { apiVersion, kind, name, namespace = set.namespace }: SucceededChild,
): Body {
  return { apiVersion, kind, metadata: { name, namespace }, [SUCCEEDED]: true } as unknown as Body
}
