// Brings the marks up to date on children whose content is left as it is: those that are unchanged or held, have failed or
// wait, and those that stay without being declared.

import type { ChildPolicy } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { guardPatch, type JsonObject, toJson } from '@keelson/patch'
import { apiFor } from './apis.ts'
import { isMember, markKeyOf, pathOf, provenMark, signed } from './marks.ts'
import { inParallel } from './parallel.ts'
import { resultOf } from './prune.ts'
import { retryOnConflict } from './requests.ts'
import type { Body, ChildResult, Run } from './types.ts'

/** `results` are those of this run. `policies` are those of the declared children, by path. */
export function remark(
  run: Run,
  results: readonly ChildResult[],
  members: ReadonlyMap<string, Body>,
  policies: ReadonlyMap<string, ChildPolicy>,
): Promise<ChildResult[]> {
  return inParallel(results, run.parallelism, async (result) => {
    const isUntouched =
      UNTOUCHED.has(result.action) || (result.action === 'unchanged' && hasOutdatedOwner(run, result.object))
    const member = isUntouched ? (result.object ?? members.get(pathOf(result))) : undefined
    const policy = policies.get(pathOf(result)) ?? {}
    if (run.dryRun || !member || !editsFor(run, member, policy)) return result
    const api = apiFor(run.client, member)
    const patching = retryOnConflict(run, api, result, member, async (live) => {
      const edits = live && isMember(run, live) && editsFor(run, live, policy)
      if (!edits) return result
      await run.checkOwner()
      return { ...result, object: await api.patch(live, guardPatch(edits, live), { signal: run.signal }) }
    })
    const patched = await resultOf(run, result, patching)
    return result.action === 'failed' ? result : patched
  })
}

const UNTOUCHED = new Set<ChildResult['action']>(['held', 'failed', 'waiting', 'kept', 'spared'])

function hasOutdatedOwner({ owner, parent }: Run, child: Body | undefined): boolean {
  const reference = child?.metadata.ownerReferences?.find(({ uid }) => uid === parent)
  return reference !== undefined && reference.apiVersion !== (owner?.apiVersion ?? reference.apiVersion)
}

/**
 * The policies must take effect at once, or the child would be deleted with its parent while its other changes wait. An
 * owner reference must follow the owner's API version, because the garbage collector cannot resolve one that is retired.
 */
function editsFor(run: Run, live: Body, { keep, outlastsCleanup }: ChildPolicy): JsonObject | undefined {
  const { ownerReferences: owners = [], deletionTimestamp } = live.metadata
  const { apiVersion } = run.owner ?? {}
  const mark = provenMark(run, live)
  if (!mark || deletionTimestamp) return undefined
  const isDisowned = keep === true || outlastsCleanup === true
  const wanted = signed(run, isDisowned ? { ...mark, keep: keep ? true : mark.keep, owned: undefined } : mark)
  if (isEqual(wanted, mark) && !hasOutdatedOwner(run, live)) return undefined
  const ownerReferences = owners.flatMap((owner) =>
    owner.uid === run.parent ? (isDisowned ? [] : { ...owner, apiVersion: apiVersion ?? owner.apiVersion }) : owner,
  )
  const annotations = { [markKeyOf(run.name)]: JSON.stringify(wanted) }
  return toJson({ metadata: { annotations, ownerReferences } }) as JsonObject
}
