import { remove, untilCurrent } from './converge.ts'
import { failedBy } from './failure.ts'
import { groupOf, isMember, provenMark, refOf } from './marks.ts'
import { inParallel, inWaves } from './parallel.ts'
import type { Body, ChildRef, ChildResult, Run } from './types.ts'

export const kindOf = ({ apiVersion, kind }: ChildRef): string => `${groupOf(apiVersion)}/${kind}`

/** One child's failure is its result. Only the end of the owner, or of the signal, stops the others. */
export async function resultOf(run: Run, ref: ChildRef, work: Promise<ChildResult>): Promise<ChildResult> {
  try {
    return await work
  } catch (error) {
    run.signal?.throwIfAborted()
    await run.checkOwner()
    return failedBy(ref, error)
  }
}

/** Deletes members in the reverse of the order in which they were applied. */
export async function prune(run: Run, members: readonly Body[]): Promise<ChildResult[]> {
  const results: ChildResult[] = []
  for (const wave of inWaves(members, kindOf).toReversed())
    results.push(
      ...(await inParallel(wave, run.parallelism, (member) => resultOf(run, refOf(member), pruneOne(run, member)))),
    )
  return results
}

function pruneOne(run: Run, member: Body): Promise<ChildResult> {
  const ref = refOf(member)
  const api = run.client.resource({ apiVersion: member.apiVersion, kind: member.kind })
  return untilCurrent(run, api, ref, member, async (live) => {
    if (live?.metadata.uid !== member.metadata.uid || !isMember(run, live))
      return { ...ref, action: 'pruned', object: member }
    if (provenMark(run, live)?.keep) return { ...ref, action: 'kept', object: live }
    if (live.metadata.deletionTimestamp) return { ...ref, action: 'waiting', object: live }
    return { ...ref, action: 'pruned', object: (await remove(run, api, live)) ?? live }
  })
}
