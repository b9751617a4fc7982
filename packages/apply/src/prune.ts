import { apiFor } from './apis.ts'
import { failedBy } from './failure.ts'
import { kindOf } from './kinds.ts'
import { isMember, markKeyOf, provenMark, refOf, signed } from './marks.ts'
import { inParallel, inWaves } from './parallel.ts'
import { remove, retryOnConflict } from './requests.ts'
import type { Body, ChildRef, ChildResult, Run } from './types.ts'

/**
 * Turns a failure on one child into a `failed` result, so that the other children go on. Rejects only if the signal has
 * aborted or the owner is being deleted.
 */
export async function resultOf(run: Run, ref: ChildRef, work: Promise<ChildResult>): Promise<ChildResult> {
  try {
    return await work
  } catch (error) {
    run.signal?.throwIfAborted()
    await run.checkOwner()
    return failedBy(ref, error)
  }
}

/**
 * Deletes members, taking the waves in reverse order. `staying` are the children that must survive, so a Namespace or
 * CRD that contains one of them is not deleted.
 */
export async function prune(run: Run, members: readonly Body[], staying: readonly Body[]): Promise<ChildResult[]> {
  const results: ChildResult[] = []
  for (const wave of inWaves(members, kindOf).toReversed()) {
    const survivors = [
      ...staying,
      ...results.flatMap(({ action, object }) => (action === 'kept' && object ? object : [])),
    ]
    const pruneUnlessNeeded = async (member: Body): Promise<ChildResult> =>
      wouldCascadeTo(member, survivors)
        ? { ...refOf(member), action: 'spared', object: member }
        : resultOf(run, refOf(member), pruneOne(run, member))
    results.push(...(await inParallel(wave, run.parallelism, pruneUnlessNeeded)))
  }
  return results
}

/** Whether deleting `member` would also delete one of `others`, as deleting their Namespace or CRD does. */
export function wouldCascadeTo(member: Body, others: readonly Body[]): boolean {
  if (kindOf(member) === '/Namespace') return others.some(({ metadata }) => metadata.namespace === member.metadata.name)
  return member.kind === 'CustomResourceDefinition' && others.some((other) => kindOf(other) === kindDefinedBy(member))
}

export function kindDefinedBy(crd: Body | undefined): string {
  const { group, names } = (crd?.spec ?? {}) as { group?: string; names?: { kind?: string } }
  return `${group}/${names?.kind}`
}

function pruneOne(run: Run, member: Body): Promise<ChildResult> {
  const ref = refOf(member)
  const api = apiFor(run.client, member)
  return retryOnConflict(run, api, ref, member, async (live) => {
    if (live?.metadata.uid !== member.metadata.uid || !isMember(run, live))
      return { ...ref, action: 'pruned', object: member }
    const mark = provenMark(run, live)
    if (mark?.keep) {
      if (mark.released || run.dryRun || !run.siblings?.some((id) => id !== run.id))
        return { ...ref, action: 'kept', object: live }
      await run.checkOwner()
      const annotations = { [markKeyOf(run.name)]: JSON.stringify(signed(run, { ...mark, released: true })) }
      const metadata = { resourceVersion: live.metadata.resourceVersion, annotations }
      return { ...ref, action: 'kept', object: await api.patch(live, { metadata }, { signal: run.signal }) }
    }
    if (live.metadata.deletionTimestamp) return { ...ref, action: 'waiting', object: live }
    // A workload has gone only when its Pods have, which is what the children that it depends on wait for.
    const waitsForPods = mark?.dependsOn !== undefined && /^(apps|batch)\//.test(kindOf(live))
    return { ...ref, action: 'pruned', object: (await remove(run, api, live, waitsForPods)) ?? live }
  })
}
