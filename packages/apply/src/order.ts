// Resolves each child's `dependsOn` into the paths in its mark, and into the depth at which it is applied.

import type { JsonObject, Referable } from '@keelson/patch'
import { type DesiredChild, isDesired, type RejectedChild } from './desired.ts'
import { failed } from './failure.ts'
import { flatten } from './flatten.ts'
import { dependenciesIn, describe, markKeyOf, pathOf, refOf, signed } from './marks.ts'
import type { SetContext } from './types.ts'

type Entry = DesiredChild | RejectedChild

export const pathOfEntry = (entry: Entry): string => pathOf(isDesired(entry) ? entry.ref : entry.result)

/** Rejects the children whose `dependsOn` names no declared child, or leads into a cycle. */
export function withOrder(set: SetContext, entries: readonly Entry[]): readonly Entry[] {
  if (!entries.some((entry) => isDesired(entry) && entry.policy.dependsOn?.length)) return entries
  const declared = new Set(entries.map(pathOfEntry))
  const linked = entries.map((entry) => (isDesired(entry) ? withDependencies(set, entry, declared) : entry))
  const children = new Map(linked.filter(isDesired).map((child) => [pathOf(child.ref), child]))
  const depths = depthsOf(children)
  const cycle = cycleIn(new Map([...children].filter(([path]) => !depths.has(path))))
  return linked.map((entry) => {
    if (!isDesired(entry)) return entry
    const depth = depths.get(pathOf(entry.ref))
    if (depth !== undefined) return { ...entry, depth }
    const names = cycle.map(({ ref }) => describe(ref)).join(' -> ')
    return rejected(
      entry,
      entry === cycle[0]
        ? `its 'dependsOn' is in a cycle: ${names}. Remove one of those links`
        : "its 'dependsOn' leads into a cycle",
    )
  })
}

function rejected({ ref }: DesiredChild, problem: string): RejectedChild {
  return { path: pathOf(ref), result: failed(ref, 'ChildInvalid', problem) }
}

function withDependencies(set: SetContext, child: DesiredChild, declared: ReadonlySet<string>): Entry {
  const paths = new Set<string>()
  for (const { manifest } of flatten(child.policy.dependsOn ?? [])) {
    const ref = refOf(manifest as Referable)
    const places = [ref.namespace || set.namespace, undefined].map((namespace) => pathOf({ ...ref, namespace }))
    const path = places.find((one) => declared.has(one))
    if (path === undefined)
      return rejected(
        child,
        `it depends on ${describe(ref) || 'an object without a kind and a name'}, which is not in the list of children. Add that, or remove it from 'dependsOn'`,
      )
    paths.add(path)
  }
  if (paths.size === 0) return child
  const mark = signed(set, { ...child.mark, dependsOn: [...paths].toSorted() })
  const { metadata } = child.manifest
  const annotations = { ...(metadata.annotations as JsonObject), [markKeyOf(set.name)]: JSON.stringify(mark) }
  return { ...child, mark, manifest: { ...child.manifest, metadata: { ...metadata, annotations } } }
}

/** Leaves out the children that are in a cycle or behind one. A rejected dependency has no depth, and does not count. */
function depthsOf(children: ReadonlyMap<string, DesiredChild>): Map<string, number> {
  const depths = new Map<string, number>()
  for (let [depth, left] = [0, [...children]]; ; depth++) {
    const next = left.filter(([, { mark }]) =>
      dependenciesIn(mark).every((path) => depths.has(path) || !children.has(path)),
    )
    if (next.length === 0) return depths
    for (const [path] of next) depths.set(path, depth)
    left = left.filter(([path]) => !depths.has(path))
  }
}

/** Each of these children depends on another of them. Returns one cycle, with its first child again at the end. */
function cycleIn(children: ReadonlyMap<string, DesiredChild>): DesiredChild[] {
  const trail: DesiredChild[] = []
  let [child] = children.values()
  for (
    ;
    child && !trail.includes(child);
    child = dependenciesIn(child.mark).flatMap((path) => children.get(path) ?? [])[0]
  )
    trail.push(child)
  return child ? [...trail.slice(trail.indexOf(child)), child] : []
}
