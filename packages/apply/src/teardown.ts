// Deletes children in the reverse of their order. The order is read from their marks, so it needs no declaration and
// outlasts a restart.

import { dependenciesIn, pathOf, provenMark, refOf } from './marks.ts'
import { inParallel } from './parallel.ts'
import { prune, wouldCascadeTo } from './prune.ts'
import type { Body, ChildResult, Run } from './types.ts'

const dependenciesOf = (run: Run, member: Body): string[] => dependenciesIn(provenMark(run, member))

/** Returns the members that depend on another, or that another depends on. */
export function orderedIn(run: Run, members: readonly Body[]): Body[] {
  const needed = dependentsIn(run, members)
  return members.filter((member) => dependenciesOf(run, member).length > 0 || needed.has(pathOf(refOf(member))))
}

/** Maps the path of each child that one of the members depends on to such a member. */
function dependentsIn(run: Run, members: readonly Body[]): Map<string, Body> {
  return new Map(members.flatMap((member) => dependenciesOf(run, member).map((path) => [path, member] as const)))
}

/** Deletes each member once all that depends on it has gone. The others are `spared`, and say what they wait for. */
export async function pruneInOrder(
  run: Run,
  members: readonly Body[],
  staying: readonly Body[],
): Promise<ChildResult[]> {
  if (members.length === 0) return []
  const results: ChildResult[] = []
  const [present, kept] = [[...staying], [] as Body[]]
  for (let left = members; ;) {
    const blockers = blockersOf(run, left, present)
    const free = left.filter((member) => !blockers.has(member))
    if (free.length === 0) return [...results, ...[...blockers].map(([object, blocker]) => waiting(object, blocker))]
    left = [...blockers.keys()]
    const pruned = await prune(run, free, [...staying, ...kept])
    results.push(...pruned)
    kept.push(...pruned.flatMap(({ action, object }) => (action === 'kept' && object ? object : [])))
    const outcomes = new Map(pruned.map((result) => [pathOf(result), result.action]))
    const awaited = left.length === 0 ? [] : free.filter((member) => dependenciesOf(run, member).length > 0)
    const lingering = await inParallel(awaited, run.parallelism, async (member) =>
      (await lingers(run, member, outcomes.get(pathOf(refOf(member))))) ? [member] : [],
    )
    present.push(...lingering.flat())
  }
}

/** Maps each member that must not be deleted yet to a child that has to go first. */
function blockersOf(run: Run, members: readonly Body[], present: readonly Body[]): Map<Body, Body> {
  const blockersAmong = (others: readonly Body[]): Map<Body, Body> => {
    const dependents = dependentsIn(run, others)
    const needed = members.filter((member) => dependents.has(pathOf(refOf(member))))
    // Deleting a Namespace or a CRD would delete the needed children in it, in no order.
    const blockerOf = (member: Body): Body | undefined =>
      dependents.get(pathOf(refOf(member))) ?? needed.find((other) => wouldCascadeTo(member, [other]))
    return new Map(
      members.flatMap((member) => [blockerOf(member) ?? []].flat().map((blocker) => [member, blocker] as const)),
    )
  }
  const all = blockersAmong([...members, ...present])
  // Marks from different declarations can form a cycle, which must not keep its members for ever.
  return all.size < members.length || blockersAmong(present).size > 0 ? all : new Map<Body, Body>()
}

async function lingers(run: Run, member: Body, action: ChildResult['action'] | undefined): Promise<boolean> {
  if (action !== 'pruned') return action !== 'kept'
  if (run.dryRun) return false
  const api = run.client.resource({ apiVersion: member.apiVersion, kind: member.kind })
  return (await api.find(member, { metadataOnly: true, signal: run.signal }))?.metadata.uid === member.metadata.uid
}

function waiting(object: Body, blocker: Body): ChildResult {
  const { finalizers = [], deletionTimestamp } = blocker.metadata
  const held =
    deletionTimestamp && finalizers.length > 0 ? ` That is held by the finalizer ${finalizers.join(' and ')}.` : ''
  const waitsFor = `${object.kind} ${object.metadata.name} waits for ${blocker.kind} ${blocker.metadata.name} to go.${held}`
  return { ...refOf(object), action: 'spared', object, waitsFor }
}
