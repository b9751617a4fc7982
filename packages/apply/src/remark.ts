// Brings the marks up to date on children whose content is left as it is: those that are held, have failed or wait, and
// those that stay without being declared.

import { isEqual } from '@keelson/diff'
import { guardPatch, type JsonObject, toJson } from '@keelson/patch'
import { isMember, markKeyOf, pathOf, provenMark, signed } from './marks.ts'
import { inParallel } from './parallel.ts'
import { resultOf } from './prune.ts'
import { retryOnConflict } from './requests.ts'
import type { Body, ChildResult, Run } from './types.ts'

/** `results` are those of this run. `keeps` holds the paths of the children that are declared with `keep`. */
export function remark(
  run: Run,
  results: readonly ChildResult[],
  members: ReadonlyMap<string, Body>,
  keeps: ReadonlySet<string>,
): Promise<ChildResult[]> {
  return inParallel(results, run.parallelism, async (result) => {
    const member = UNTOUCHED.has(result.action) ? (result.object ?? members.get(pathOf(result))) : undefined
    const mustKeep = keeps.has(pathOf(result))
    if (run.dryRun || !member || !editsFor(run, member, mustKeep)) return result
    const api = run.client.resource({ apiVersion: member.apiVersion, kind: member.kind })
    const patching = retryOnConflict(run, api, result, member, async (live) => {
      const edits = live && isMember(run, live) && editsFor(run, live, mustKeep)
      if (!edits) return result
      await run.checkOwner()
      return { ...result, object: await api.patch(live, guardPatch(edits, live), { signal: run.signal }) }
    })
    const patched = await resultOf(run, result, patching)
    return result.action === 'failed' ? result : patched
  })
}

const UNTOUCHED = new Set<ChildResult['action']>(['held', 'failed', 'waiting', 'kept', 'spared'])

/** `keep` must take effect at once, or the child would be deleted with its parent while its other changes wait. */
function editsFor(run: Run, live: Body, mustKeep: boolean): JsonObject | undefined {
  const mark = provenMark(run, live)
  if (!mark || live.metadata.deletionTimestamp) return undefined
  const wanted = signed(run, mustKeep ? { ...mark, keep: true, owned: undefined } : mark)
  if (isEqual(wanted, mark)) return undefined
  const ownerReferences = mustKeep ? live.metadata.ownerReferences?.filter(({ uid }) => uid !== run.parent) : undefined
  const annotations = { [markKeyOf(run.name)]: JSON.stringify(wanted) }
  return toJson({ metadata: { annotations, ownerReferences } }) as JsonObject
}
